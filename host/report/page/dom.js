// The parts of a page. Strings become text nodes, and are never parsed as HTML.
import { percent } from "./format.js";

/** @typedef {Node | string} Content */

/**
 * @param {string} selector A tag, any id and any classes, such as "div#torus.card.wide".
 * @param {Content[]} children
 */
export function element(selector, ...children) {
  const [name, ...classes] = selector.split(".");
  const [tag, id] = name.split("#");
  const node = Object.assign(document.createElement(tag), id ? { id } : {});
  node.classList.add(...classes);
  node.append(...children);
  return node;
}

/** @param {string} id @param {string} title @param {string} note @param {Content[]} content */
export function card(id, title, note, ...content) {
  return element(`section#${id}`, element("h2", title), element("p.note", note), ...content);
}

/** @param {Content[]} cells */
export const tableRow = (...cells) => element("tr", ...cells.map((cell) => element("td", cell)));

/** @param {string[]} headings @param {HTMLElement[]} rows */
export function table(headings, rows) {
  const head = element("tr", ...headings.map((heading) => element("th", heading)));
  return element("table", element("thead", head), element("tbody", ...rows));
}

/**
 * Buttons of which one is pressed, at first the first.
 * @param {string[]} labels @param {(index: number) => void} choose
 */
export function switcher(labels, choose) {
  const buttons = labels.map((label) => element("button", label));
  /** @param {number} chosen */
  const press = (chosen) => {
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", `${index === chosen}`));
    choose(chosen);
  };
  buttons.forEach((button, index) => button.addEventListener("click", () => press(index)));
  press(0);
  return element("span.switcher", ...buttons);
}

/** @param {Content[]} keys */
export const legend = (...keys) => element("div.legend", ...keys);

/** @param {string} colour The name of a colour of the style sheet, which is also the label. */
export function colourKey(colour) {
  const swatch = element("span.swatch");
  swatch.style.background = `var(--${colour})`;
  return element("span.key", swatch, colour);
}

/** @param {string} label @param {string} ramp @param {string} low @param {string} high */
export function rampKey(label, ramp, low, high) {
  const swatch = element("span.swatch.ramp");
  swatch.style.background = `linear-gradient(to right, var(--${ramp}))`;
  return element("span.key", element("b", label), low, swatch, high);
}

/** @param {number} share */
export function shareBar(share) {
  const bar = element("div.share", percent(share));
  bar.style.setProperty("--share", percent(share));
  return bar;
}

/** @param {{line: number, text: string}} source */
export function sourceLine({ line, text }) {
  return element("div.source", element("span.note", `${line}`), element("code", text));
}
