// The variables of a frame and of the top level, which open to show their parts.
import { element } from "../../report/page/dom.js";
import { exact } from "../../report/page/format.js";
import { ask, messageOf } from "./link.js";
import { valueText } from "./values.js";
import { button, hint, Panel } from "./widgets.js";

/**
 * How a picture names a part: see pictures.cpp.
 * @param {string} path @param {Variable} whole @param {Variable} part
 */
function partPath(path, whole, part) {
  return !path || whole.parts === 1 && whole.shape.length === 0 ? path : `${path}.${part.name}`;
}

export class VariablesPanel extends Panel {
  /** Those that are open stay so from one stop to the next. @type {Set<string>} */
  #open = new Set();
  /** What each read at the stop before. @type {Map<string, string>} */
  #before = new Map();
  /** @type {Map<string, string>} */
  #now = new Map();
  #serial = 0;
  #draw;

  /** @param {(expression: string) => void} draw */
  constructor(draw) {
    super("variables", "Variables");
    this.#draw = draw;
  }

  /**
   * @param {HTMLElement} list @param {Variable} whole @param {string} key @param {string} path
   * @param {number} first
   */
  async #addParts(list, whole, key, path, first) {
    try {
      const parts = await ask("parts", { serial: this.#serial, value: whole.id, first });
      list.append(...await Promise.all(parts.map(
        (part) => this.#row(part, `${key}/${part.name}`, partPath(path, whole, part)))));
      const shown = first + parts.length;
      if (shown < whole.parts && parts.length > 0) {
        const more = button(".more", "Show the next ones", () => {
          more.remove();
          this.#addParts(list, whole, key, path, shown);
        }, `${exact(whole.parts - shown)} more…`);
        list.append(more);
      }
    } catch (error) {
      list.append(element("div.problem", messageOf(error)));
    }
  }

  /** @param {Variable} variable @param {string} key @param {string} path */
  async #row(variable, key, path) {
    const parts = element("div.parts");
    const showParts = async () => {
      opener.ariaExpanded = `${this.#open.has(key)}`;
      parts.replaceChildren();
      if (this.#open.has(key)) {
        await this.#addParts(parts, variable, key, path, 0);
      }
    };
    const opener = button(".opener", "Show its parts",
                          () => (this.#open.delete(key) || this.#open.add(key)) && showParts());
    opener.disabled = variable.parts === 0;
    const row = element("div.variable", opener, element("span.name", variable.name),
                        valueText(variable, this.#serial), element("span.type", variable.type));
    row.title = variable.type;
    row.classList.toggle("changed", (this.#before.get(key) ?? variable.text) !== variable.text);
    this.#now.set(key, variable.text);
    if (variable.shape.length > 0 && path) {
      row.append(button(".draw", `Draw ${path}`, () => this.#draw(path), "draw"));
    }
    if (variable.parts > 0) {
      await showParts();
    }
    return element("div", row, parts);
  }

  /** @param {Scope} scope @param {Variable[]} locals @param {Variable[]} globals */
  async update({ serial, process }, locals, globals) {
    if (serial !== this.#serial) {
      [this.#serial, this.#before, this.#now] = [serial, this.#now, new Map()];
    }
    /** A name that is bound twice means the inner value in a picture. @type {Set<string>} */
    const bound = new Set();
    /** @param {Variable[]} variables @param {string} prefix */
    const rows = (variables, prefix) => Promise.all(variables.map((variable, index) => {
      const hidden = bound.has(variable.name);
      bound.add(variable.name);
      const key = `${prefix}/${variable.name}${hidden ? ` ${variables.length - index}` : ""}`;
      return this.#row(variable, key, hidden ? "" : variable.name);
    }));
    // A frame of the main program may list a value of the top level too.
    const isMain = process === "main";
    const own = locals.filter((local) => !isMain || !globals.some(
      ({ name, type, text }) => name === local.name && type === local.type && text === local.text));
    const [inner, outer] = [await rows(own, process), await rows(globals, "")];
    const title = isMain ? "Top level" : "Top level, as the main program has it";
    const heading = process && outer.length > 0 ? [element("h3", title)] : [];
    this.show(...inner, ...heading, ...outer);
    if (inner.length + outer.length === 0) {
      this.show(hint("There are no variables here."));
    }
  }
}
