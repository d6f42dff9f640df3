// Charts that follow their width and the colour scheme, and answer the pointer with a tooltip.
// Nothing here knows what is drawn. Colours and ramps are named by the style sheet's variables.
import { element, tableRow } from "./dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {[number, number]} Point */
/** @typedef {{title: string, rows: string[][]}} Tip */

/**
 * What lies under a point of a chart.
 * @typedef {(x: number, y: number) => {box: Box, tip: Tip} | undefined} Probe
 */

/** @param {Box} box @param {number} x @param {number} y */
export function contains(box, x, y) {
  return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

/** A colour, as red, green and blue from 0 to 255. @typedef {number[]} Rgb */

/** @param {Rgb} from @param {Rgb} to @param {number} share @returns {Rgb} */
export function mix(from, to, share) {
  return from.map((channel, index) => Math.round(channel + (to[index] - channel) * share));
}

/** Black or white, whichever reads better on the colour. @param {Rgb} colour @returns {Rgb} */
export function inkOn([red, green, blue]) {
  return 0.3 * red + 0.59 * green + 0.11 * blue > 130 ? [0, 0, 0] : [255, 255, 255];
}

/** Draws on a canvas, in CSS pixels. */
export class Pen {
  #canvas;
  #context;
  /** @type {Map<string, Rgb[]>} */
  #ramps = new Map();

  /** @param {HTMLCanvasElement} canvas @param {number} width */
  constructor(canvas, width) {
    this.#canvas = canvas;
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.width = width;
  }

  /** Clears the canvas, and must come before any drawing. @param {number} height */
  begin(height) {
    this.#canvas.width = Math.round(this.width * devicePixelRatio);
    this.#canvas.height = Math.round(height * devicePixelRatio);
    this.#canvas.style.height = `${height}px`;
    this.#context.scale(devicePixelRatio, devicePixelRatio);
    this.#context.font = `12px ${getComputedStyle(this.#canvas).fontFamily}`;
    this.#context.textBaseline = "middle";
  }

  /** The colours of a variable, each written #rrggbb. @param {string} name */
  #stops(name) {
    let stops = this.#ramps.get(name);
    if (!stops) {
      const value = getComputedStyle(this.#canvas).getPropertyValue(`--${name}`);
      stops = [...value.matchAll(/#(..)(..)(..)/g)].map(
        (match) => match.slice(1).map((digits) => parseInt(digits, 16)));
      this.#ramps.set(name, stops);
    }
    return stops;
  }

  /** @param {string} name */
  colour(name) {
    return this.#stops(name)[0];
  }

  /** @param {string} name @param {number} share From 0 to 1. */
  ramp(name, share) {
    const stops = this.#stops(name);
    const place = share * (stops.length - 1);
    const index = Math.min(Math.floor(place), stops.length - 2);
    return mix(stops[index], stops[index + 1], place - index);
  }

  /** @param {Rgb} colour */
  #use(colour) {
    this.#context.fillStyle = `rgb(${colour})`;
  }

  /** @param {Point[]} points */
  #trace(points) {
    this.#context.beginPath();
    for (const [x, y] of points) {
      this.#context.lineTo(x, y);
    }
  }

  /**
   * On whole device pixels, so that no seam shows between neighbours.
   * @param {Box} box @param {Rgb} colour
   */
  box({ x, y, width, height }, colour) {
    const [left, top, right, bottom] = [x, y, x + width, y + height].map(
      (edge) => Math.round(edge * devicePixelRatio) / devicePixelRatio);
    this.#use(colour);
    this.#context.fillRect(left, top, right - left, bottom - top);
  }

  /**
   * Fills a box with a grid of colours, far faster than as many boxes would.
   * @param {Box} box @param {Shape} grid Its last column may be a fraction of one.
   * @param {(row: number, column: number) => Rgb} colourAt
   */
  mosaic({ x, y, width, height }, { rows, columns }, colourAt) {
    const image = new ImageData(Math.ceil(columns), rows);
    const { data, width: across } = image;
    for (let row = 0, byte = 0; row < rows; row += 1) {
      for (let column = 0; column < across; column += 1, byte += 4) {
        const colour = colourAt(row, column);
        data[byte] = colour[0];
        data[byte + 1] = colour[1];
        data[byte + 2] = colour[2];
        data[byte + 3] = 255;
      }
    }
    const source = new OffscreenCanvas(across, rows);
    source.getContext("2d")?.putImageData(image, 0, 0);
    this.#context.imageSmoothingEnabled = false;
    this.#context.drawImage(source, 0, 0, columns, rows, x, y, width, height);
  }

  /** @param {Point[]} points @param {Rgb} colour */
  polygon(points, colour) {
    this.#use(colour);
    this.#trace(points);
    this.#context.fill();
  }

  /** @param {Point[]} points @param {Rgb} colour @param {number[]} dashes */
  line(points, colour, dashes = []) {
    this.#context.strokeStyle = `rgb(${colour})`;
    this.#context.lineWidth = 2;
    this.#context.setLineDash(dashes);
    this.#trace(points);
    this.#context.stroke();
  }

  /** @param {Point} centre @param {number} radius @param {Rgb} colour */
  dot([x, y], radius, colour) {
    this.#use(colour);
    this.#context.beginPath();
    this.#context.arc(x, y, radius, 0, 2 * Math.PI);
    this.#context.fill();
  }

  /** @param {string} text @param {Point} place @param {CanvasTextAlign} align */
  text(text, [x, y], align = "center", colour = this.colour("muted")) {
    this.#use(colour);
    this.#context.textAlign = align;
    this.#context.fillText(text, x, y);
  }

  /** Text that is narrowed to fit. @param {string} text @param {Point} end @param {number} room */
  fitted(text, [x, y], room) {
    this.#use(this.colour("muted"));
    this.#context.textAlign = "right";
    this.#context.fillText(text, x, y, room);
  }

  /** Text that hides the lines behind it. @param {string} text @param {Point} centre */
  label(text, [x, y]) {
    const width = this.#context.measureText(text).width + 4;
    this.box({ x: x - width / 2, y: y - 8, width, height: 15 }, this.colour("card"));
    this.text(text, [x, y], "center", this.colour("ink"));
  }

  /**
   * Writes in the middle of a box, if there is room.
   * @param {string[]} lines @param {Box} box @param {Rgb} background
   */
  caption(lines, box, background) {
    const lineHeight = 16;
    if (lines.length * lineHeight > box.height ||
        lines.some((line) => this.#context.measureText(line).width + 6 > box.width)) {
      return;
    }
    lines.forEach((line, index) => {
      const y = box.y + box.height / 2 + (index - (lines.length - 1) / 2) * lineHeight;
      this.text(line, [box.x + box.width / 2, y], "center", inkOn(background));
    });
  }
}

/** Hides the tooltip if there is no tip. @param {Tip | undefined} tip @param {MouseEvent} event */
function showTip(tip, event) {
  const tooltip = /** @type {HTMLElement} */ (document.querySelector("#tooltip"));
  tooltip.hidden = !tip;
  if (!tip) {
    return;
  }
  const rows = tip.rows.map((row) => tableRow(...row));
  tooltip.replaceChildren(element("b", tip.title), element("table", ...rows));

  /** After the pointer, or else before it. @type {(...lengths: number[]) => string} */
  const beside = (pointer, size, room) => {
    const gap = 14;
    return `${pointer + gap + size < room ? pointer + gap : Math.max(0, pointer - gap - size)}px`;
  };
  const { clientWidth, clientHeight } = document.documentElement;
  tooltip.style.left = beside(event.clientX, tooltip.offsetWidth, clientWidth);
  tooltip.style.top = beside(event.clientY, tooltip.offsetHeight, clientHeight);
}

/** Asks again for the tip under the pointer, which may have changed. */
export let refreshTip = () => {};

/** @param {HTMLElement} node @param {(event: MouseEvent) => Tip | undefined} tipAt */
export function withTip(node, tipAt) {
  node.addEventListener("mousemove", (event) => {
    refreshTip = () => showTip(tipAt(event), event);
    refreshTip();
  });
  node.addEventListener("mouseleave", (event) => {
    refreshTip = () => {};
    showTip(undefined, event);
  });
  return node;
}

/**
 * A chart, and a function that draws it again when its data have changed.
 * @param {string} description For those who cannot see it.
 * @param {(pen: Pen) => Probe} draw
 */
export function liveChart(description, draw) {
  const canvas = document.createElement("canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", description);
  const outline = Object.assign(element("div.outline"), { hidden: true });
  const frame = element("div.chart", canvas, outline);

  /** @type {Probe | undefined} */
  let probe;
  let width = 0;
  const redraw = () => {
    width = frame.clientWidth;
    probe = width > 0 ? draw(new Pen(canvas, width)) : undefined;
    refreshTip();
  };
  // Drawing sets the height, which an observer must leave to the next frame.
  new ResizeObserver(() => requestAnimationFrame(() => {
    if (frame.clientWidth !== width) {
      redraw();
    }
  })).observe(frame);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);

  withTip(frame, (event) => {
    const origin = canvas.getBoundingClientRect();
    const found = probe?.(event.clientX - origin.x, event.clientY - origin.y);
    outline.hidden = !found;
    if (found) {
      const { x, y, width, height } = found.box;
      Object.assign(outline.style,
                    { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    }
    return found?.tip;
  });
  return { node: frame, redraw };
}

/** @param {string} description @param {(pen: Pen) => Probe} draw */
export const chart = (description, draw) => liveChart(description, draw).node;
