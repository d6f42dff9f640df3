// Columns of panels, with gaps between them that can be dragged.
import { element } from "../../report/page/dom.js";
import { clamp } from "./view.js";

/** @param {HTMLElement[]} parts @param {"width" | "height"} size */
function split(parts, size) {
  const axis = size === "width" ? "clientX" : "clientY";
  /** @param {HTMLElement} before @param {HTMLElement} after */
  const gap = (before, after) => {
    const node = element("div.gap");
    node.addEventListener("pointerdown", (press) => {
      const [first, second] = [before, after].map((part) => part.getBoundingClientRect()[size]);
      const weight = [before, after].reduce(
        (total, part) => total + Number(getComputedStyle(part).flexGrow), 0);
      node.setPointerCapture(press.pointerId);
      press.preventDefault();
      node.onpointermove = (event) => {
        const share = clamp((first + event[axis] - press[axis]) / (first + second), 0.1, 0.9);
        before.style.flexGrow = `${weight * share}`;
        after.style.flexGrow = `${weight * (1 - share)}`;
      };
    });
    node.addEventListener("lostpointercapture", () => { node.onpointermove = null; });
    return node;
  };
  return parts.flatMap((part, index) => (index > 0 ? [gap(parts[index - 1], part), part] : [part]));
}

/** @param {HTMLElement[][]} panels */
export function columns(...panels) {
  return element("main", ...split(
    panels.map((column) => element("div.column", ...split(column, "height"))), "width"));
}
