// The element of a picture that was clicked: what each array of its expression holds there.
import { element } from "../../report/page/dom.js";
import { ask } from "./link.js";
import { valueText } from "./values.js";

export class Inspector {
  node = element("div.inspector");
  /** @type {number[] | undefined} */
  #index;
  #expression;
  #scope;

  /** @param {string} expression @param {() => Scope | undefined} scope */
  constructor(expression, scope) {
    this.#expression = expression;
    this.#scope = scope;
  }

  /** @param {number[] | undefined} index */
  show(index) {
    this.#index = index;
    this.refresh();
  }

  async refresh() {
    const [index, scope] = [this.#index, this.#scope()];
    const question = index && scope && { ...scope, expression: this.#expression, index };
    const elements = question ? await ask("elements", question).catch(() => []) : [];
    if (index === this.#index) {
      this.node.replaceChildren(...elements.map((found) => element(
        "div.variable", element("span.name", `${found.name}[${index?.join(", ")}]`),
        valueText(found, scope?.serial ?? 0))));
    }
  }
}
