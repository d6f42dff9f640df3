// The controls that choose a plane of an array: the fold of one dimension, or a slice of many.
import { element } from "../../report/page/dom.js";
import { clamp } from "./view.js";
import { choice, field, numberField } from "./widgets.js";

/** @import { View } from "./view.js" */

/** @param {View} view @param {() => void} changed */
function foldControl(view, changed) {
  const width = numberField("Elements in a row", () => {
    if (width.valueAsNumber >= 1) {
      view.fold = clamp(Math.floor(width.valueAsNumber), 1, view.shape[0]);
      view.fit();
      changed();
    }
  });
  width.valueAsNumber = view.fold;
  return element("div.controls", "in rows of", width);
}

/** @param {View} view @param {number} axis @param {() => void} changed */
function cutControls(view, axis, changed) {
  const inputs = ["range", "number"].map((type) => Object.assign(
    field(`Index along axis ${axis}`, type),
    { min: 0, max: view.shape[axis] - 1, value: view.cuts[axis] }));
  for (const [index, input] of inputs.entries()) {
    input.addEventListener("input", () => {
      view.cuts[axis] = clamp(Math.floor(input.valueAsNumber) || 0, 0, view.shape[axis] - 1);
      inputs[1 - index].valueAsNumber = view.cuts[axis];
      changed();
    });
  }
  return inputs;
}

/** @param {HTMLElement} node @param {View} view @param {() => void} changed */
export function showSlicer(node, view, changed) {
  if (view.shape.length <= 2) {
    node.replaceChildren(...(view.shape[0] > view.fold && view.fold
      ? [foldControl(view, changed)] : []));
    return;
  }
  const names = view.shape.map((_, axis) => `axis ${axis}`);
  const [down, across] = ["Axis that runs down", "Axis that runs across"].map((label, side) => {
    const list = choice(label, names, () => {
      if (view.axes[1 - side] === list.selectedIndex) {
        view.axes.reverse();
      }
      view.axes[side] = list.selectedIndex;
      view.fit();
      showSlicer(node, view, changed);
      changed();
    });
    list.selectedIndex = view.axes[side];
    return list;
  });
  const cuts = names.flatMap((name, axis) => (view.axes.includes(axis) ? []
    : [element("div.controls.cut", name, ...cutControls(view, axis, changed))]));
  node.replaceChildren(
    element("div.controls", element("span.fields", "↓", down), element("span.fields", "→", across)),
    ...cuts);
}
