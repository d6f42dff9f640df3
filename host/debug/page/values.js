// A value as text, which becomes a field if it can be set.
import { element } from "../../report/page/dom.js";
import { ask, messageOf } from "./link.js";
import { button, field } from "./widgets.js";

/** @param {Variable} variable @param {number} serial @param {HTMLElement} shown */
function edit(variable, serial, shown) {
  const input = field(`A new value for ${variable.name}`);
  if (variable.shape.length > 0) {
    input.placeholder = "an expression, such as POSITION % 2";
  } else {
    input.value = variable.text.replace(/^ref /, "");
  }
  const problem = element("div.problem");
  const editor = element("span.editor", input, problem);
  input.addEventListener("keydown", async ({ key }) => {
    if (key === "Escape") {
      input.blur();
    } else if (key === "Enter") {
      try {
        await ask("set", { serial, value: variable.id, text: input.value });
        input.blur();
      } catch (error) {
        problem.textContent = messageOf(error);
      }
    }
  });
  input.addEventListener("blur", () => queueMicrotask(() => editor.replaceWith(shown)));
  shown.replaceWith(editor);
  input.focus();
  input.select();
}

/** @param {Variable} variable @param {number} serial */
export function valueText(variable, serial) {
  if (!variable.settable) {
    return element("span.value", variable.text);
  }
  /** @type {HTMLElement} */
  const node = button(".value.settable", "Click to set it", () => edit(variable, serial, node),
                      variable.text);
  return node;
}
