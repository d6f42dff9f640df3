// One traced expression as a picture, which is drawn again at every stop.
import { roundTicks } from "../../report/page/axes.js";
import { element, legend } from "../../report/page/dom.js";
import { contains, liveChart } from "../../report/page/drawing.js";
import { Inspector } from "./inspector.js";
import { messageOf, oneAtATime } from "./link.js";
import { fetchSamples } from "./samples.js";
import { showSlicer } from "./slicer.js";
import { View } from "./view.js";
import { briefly, Visualiser } from "./visualisers.js";
import { button } from "./widgets.js";

/** @import { Box, Pen, Probe, Rgb } from "../../report/page/drawing.js" */
/** @import { Samples } from "./samples.js" */

/** The room for the labels of the axes. */
const margin = { left: 30, top: 16 };
const largestElement = 44;
/** The side of an element from which lines part it from its neighbours. */
const leastRuled = 9;
const mostSamplesOnASide = 2048;

/** @param {number} step @param {string} noun */
const oneIn = (step, noun) => (step > 1 ? [`1 ${noun} in ${step}`] : []);

export class Picture {
  /** @type {View | undefined} */
  #view;
  /** @type {Samples | undefined} */
  #samples;
  /** Where the elements are drawn. @type {Box} */
  #box = { x: 0, y: 0, width: 0, height: 0 };
  #scope;
  #shape = element("span.note");
  #problem = element("p.problem");
  #slicer = element("div");
  #legend = legend();
  #chart;
  #inspector;
  /** The indices of the element that the pointer was last on. @type {number[] | undefined} */
  #pointed;
  #visualiser = new Visualiser(() => this.#chart.redraw());
  #fit = button(".icon", "Show all of it", () => this.#change((view) => view.fit()), "all");

  /** Asks for the values that are in view, and draws them. */
  refresh = oneAtATime(() => this.#load());

  /**
   * @param {string} expression @param {() => Scope | undefined} scope None while the program runs.
   * @param {() => void} close
   */
  constructor(expression, scope, close) {
    this.#inspector = new Inspector(expression, scope);
    this.expression = expression;
    this.#scope = scope;
    this.#chart = liveChart(`The values of ${expression}`, (pen) => this.#draw(pen));
    const tools = element(
      "span.tools", this.#fit,
      button(".icon", "Zoom out", () => this.#change((view) => view.zoom(0.5)), "−"),
      button(".icon", "Zoom in (or double-click the picture)",
             () => this.#change((view) => view.zoom(2)), "+"),
      button(".icon", "Fill the window, or come back (Esc)",
             () => this.node.classList.toggle("enlarged"), "⤢"),
      button(".icon", "Close", close, "×"));
    this.node = element(
      "article.picture", element("header", element("code", expression), this.#shape, tools),
      this.#problem, element("div.drawn", this.#chart.node, this.#legend, this.#visualiser.node,
                             this.#slicer, this.#inspector.node));
    this.node.classList.add("empty");
    this.#followPointer();
  }

  /** Why it has never been drawn, if that is known. */
  get mistake() {
    return this.#samples ? "" : `${this.#problem.textContent}`;
  }

  /** @param {(view: View) => void} move */
  #change(move) {
    if (this.#view) {
      move(this.#view);
      this.refresh();
    }
  }

  #followPointer() {
    const { node } = this.#chart;
    /** How far down and across the picture the pointer is. @param {MouseEvent} event */
    const shares = (event) => {
      const [origin, box] = [node.getBoundingClientRect(), this.#box];
      return [(event.clientY - origin.y - box.y) / box.height,
              (event.clientX - origin.x - box.x) / box.width];
    };
    node.addEventListener("dblclick", (event) => this.#change(
      (view) => view.zoom(event.shiftKey ? 0.25 : 4, shares(event))));
    node.addEventListener("pointerdown", (press) => {
      const [start, window] = [shares(press), this.#view?.window ?? []];
      node.setPointerCapture(press.pointerId);
      if (this.#pointed) {
        this.#inspector.show(this.#pointed);
      }
      node.onpointermove = (event) => {
        const corner = window.map(
          ({ first, length }, side) => first + (start[side] - shares(event)[side]) * length);
        if (!this.#view?.whole) {
          this.#change((view) => view.moveTo(corner));
        }
      };
    });
    node.addEventListener("lostpointercapture", () => { node.onpointermove = null; });
  }

  /** The height and width for the elements. */
  #room() {
    const width = Math.max(64, this.node.clientWidth - margin.left);
    const enlarged = this.node.classList.contains("enlarged");
    return [Math.max(64, enlarged ? this.node.clientHeight - 150 : Math.min(width, 420)),
            enlarged ? width - 48 : width];
  }

  #pixels() {
    return this.#room().map((length) => Math.min(length * devicePixelRatio, mostSamplesOnASide));
  }

  async #load() {
    const scope = this.#scope();
    if (!scope) {
      return;
    }
    this.node.ariaBusy = "true";
    try {
      const subject = { ...scope, expression: this.expression };
      const { shape, samples } = await fetchSamples(subject, this.#view, this.#pixels());
      if (!samples) {
        this.#view = new View(shape);
        this.#inspector.show(undefined);
        showSlicer(this.#slicer, this.#view, this.refresh);
        this.refresh();
        return;
      }
      this.#samples = samples;
      this.#problem.textContent = "";
      this.#shape.textContent = samples.view.shapeText;
      this.#fit.hidden = samples.view.whole;
      this.node.classList.remove("empty");
      this.node.classList.toggle("zoomed", !samples.view.whole);
      this.#chart.redraw();
      await this.#inspector.refresh();
    } catch (error) {
      this.#problem.textContent = messageOf(error);
    }
    this.node.ariaBusy = "false";
  }

  /** Elements are square, unless that would leave a sliver. @param {View} view @returns {Box} */
  #place({ window }) {
    const room = this.#room();
    const fitting = Math.min(largestElement,
                             ...window.map((span, side) => room[side] / span.length));
    const pitch = fitting >= 4 ? Math.floor(fitting) : fitting;
    const [height, width] = window.map(
      ({ length }) => Math.round(Math.max(length * pitch, Math.min(length * 12, 48))));
    return { x: margin.left, y: margin.top, width, height };
  }

  /** @param {Pen} pen @param {View} view */
  #drawAxes(pen, { window, fold }) {
    const box = this.#box;
    window.forEach(({ first, length }, side) => {
      const pixels = side === 0 ? box.height : box.width;
      const [, step = length] = roundTicks(length, Math.max(1, pixels / (side === 0 ? 24 : 44)));
      for (let index = Math.ceil(first / step) * step; index < first + length; index += step) {
        const place = (index - first + 0.5) * pixels / length;
        if (side === 0) {
          pen.fitted(`${index * (fold || 1)}`, [box.x - 4, box.y + place], box.x - 4);
        } else if (box.x + place + 4 * `${index}`.length < pen.width) {
          pen.text(`${index}`, [box.x + place, box.y / 2]);
        }
      }
    });
  }

  /** @param {Samples} samples @param {number} row @param {number} column @returns {Box} */
  #boxOf({ lattice }, row, column) {
    const height = this.#box.height / lattice[0].count;
    const width = this.#box.width / lattice[1].count;
    return { x: this.#box.x + column * width, y: this.#box.y + row * height, width, height };
  }

  /**
   * Rules large elements, and writes their values in them.
   * @param {Pen} pen @param {Samples} samples @param {(value: number) => Rgb} colourOf
   */
  #drawDetails(pen, samples, colourOf) {
    const [rows, columns] = samples.lattice.map((run) => run.count);
    const [box, { width, height }] = [this.#box, this.#boxOf(samples, 0, 0)];
    if (Math.min(width, height) < leastRuled) {
      return;
    }
    for (let row = 1; row < rows; row += 1) {
      pen.box({ ...box, y: box.y + row * height, height: 1 }, pen.colour("card"));
    }
    for (let column = 1; column < columns; column += 1) {
      pen.box({ ...box, x: box.x + column * width, width: 1 }, pen.colour("card"));
    }
    const texts = samples.kind === "bool" || height < 16 ? [] : Array.from(samples.values, briefly);
    if (texts.every((text) => 8 * text.length + 4 <= width)) {
      texts.forEach((text, position) => pen.caption(
        [text], this.#boxOf(samples, Math.floor(position / columns), position % columns),
        colourOf(samples.values[position])));
    }
  }

  /** @param {Pen} pen @returns {Probe} */
  #draw(pen) {
    const samples = this.#samples;
    if (!samples) {
      return () => undefined;
    }
    const { values, view, lattice } = samples;
    if (`${view.lattice(this.#pixels()).map((run) => run.step)}` !==
        `${lattice.map((run) => run.step)}`) {
      this.refresh(); // Its size has changed.
    }
    const [rows, columns] = lattice.map((run) => run.count);
    const box = this.#box = this.#place(view);
    const truths = this.expression === "ACTIF" ? ["active", "idle"] : ["true", "false"];
    const { colourOf, keys } = this.#visualiser.colouring(pen, samples, truths);
    pen.begin(box.y + box.height + 6);
    const blank = pen.colour("card");
    pen.mosaic(box, { rows, columns }, (row, column) => {
      const position = row * columns + column;
      return position < values.length ? colourOf(values[position]) : blank;
    });
    this.#drawDetails(pen, samples, colourOf);
    this.#drawAxes(pen, view);
    const thinned = [...oneIn(lattice[0].step, "row"), ...oneIn(lattice[1].step, "column")];
    this.#legend.replaceChildren(
      ...keys, ...(thinned.length ? [element("span.key", `Shows ${thinned.join(" and ")}`)] : []));

    return (x, y) => {
      const row = Math.floor((y - box.y) / box.height * rows);
      const column = Math.floor((x - box.x) / box.width * columns);
      const indices = contains(box, x, y) ? samples.indices(row, column) : undefined;
      this.#pointed = indices;
      return indices && {
        box: this.#boxOf(samples, row, column),
        tip: { title: samples.text(row, column), rows: [["at", indices.join(", ")]] },
      };
    };
  }
}
