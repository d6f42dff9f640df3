// Buttons, fields and panels.
import { element } from "../../report/page/dom.js";

/** @import { Content } from "../../report/page/dom.js" */

/**
 * @param {string} selector Its classes, such as ".small". @param {string} title
 * @param {() => unknown} act @param {Content[]} content
 */
export function button(selector, title, act, ...content) {
  const node = /** @type {HTMLButtonElement} */ (element(`button${selector}`, ...content));
  node.type = "button";
  node.title = title;
  node.addEventListener("click", act);
  return node;
}

/** @param {string} label @param {string} type */
export function field(label, type = "text") {
  const node = document.createElement("input");
  Object.assign(node, { type, title: label, ariaLabel: label, spellcheck: false });
  node.autocomplete = "off";
  return node;
}

/** @param {string} label @param {() => void} changed */
export function numberField(label, changed) {
  const node = Object.assign(field(label, "number"), { step: "any" });
  node.addEventListener("input", changed);
  return node;
}

/** @param {string} label @param {string[]} options @param {() => void} changed */
export function choice(label, options, changed) {
  const node = Object.assign(document.createElement("select"), { title: label, ariaLabel: label });
  node.append(...options.map((option) => new Option(option)));
  node.addEventListener("change", changed);
  return node;
}

/** What stands where there is nothing to show. @param {Content[]} text */
export const hint = (...text) => element("p.hint", ...text);

/** A titled box whose body scrolls. */
export class Panel {
  body = element("div.body");

  /** @param {string} id @param {string} title */
  constructor(id, title) {
    this.title = element("h2", title);
    this.node = element(`section#${id}.panel`, element("header", this.title), this.body);
  }

  /** @param {Content[]} content */
  show(...content) {
    this.body.replaceChildren(...content);
  }
}

/** What the page keeps across a reload. @param {string} key @param {unknown} value */
export function remember(key, value) {
  sessionStorage.setItem(location.pathname + key, JSON.stringify(value));
}

/** @template Value @param {string} key @param {Value} otherwise @returns {Value} */
export function recall(key, otherwise) {
  return JSON.parse(sessionStorage.getItem(location.pathname + key) ?? "null") ?? otherwise;
}
