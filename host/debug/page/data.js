// The pictures, and the field that adds one.
import { element } from "../../report/page/dom.js";
import { Picture } from "./picture.js";
import { button, field, hint, recall, remember } from "./widgets.js";

export class DataView {
  /** @type {Picture[]} */
  #pictures = [];
  #scope;
  #gallery = element("div.gallery");
  #help = hint(
    "Press ", element("b", "draw"), " beside an array, or type its name above. Or trace a ",
    "predicate over several, in C's syntax: ", element("code", "ACTIF && (A == B + 1)"),
    ". Each picture is drawn again at every stop.");

  /** @param {() => Scope | undefined} scope @param {string[]} expressions Unless it is a reload. */
  constructor(scope, expressions) {
    this.#scope = scope;
    const input = field("An array or a predicate to draw");
    input.placeholder = "An array or a predicate";
    const problem = element("p.problem");
    const add = async () => {
      problem.textContent = await this.add(input.value.trim());
      if (!problem.textContent) {
        input.value = "";
        input.blur();
      }
    };
    input.addEventListener("keydown", ({ key }) => key === "Enter" && add());
    this.node = element("div#data", element("div.asker", input, button("", "Draw it", add, "Draw")),
                        problem, this.#help, this.#gallery);
    document.addEventListener("keydown", ({ key }) => key === "Escape" &&
      this.#gallery.querySelector(".enlarged")?.classList.remove("enlarged"));
    recall("pictures", expressions).forEach((expression) => this.#open(expression));
  }

  #changed() {
    remember("pictures", this.#pictures.map((picture) => picture.expression));
    this.#help.hidden = this.#pictures.length > 0;
    this.#gallery.classList.toggle("many", this.#pictures.length > 1);
  }

  /** @param {string} expression */
  #open(expression) {
    /** @type {Picture} */
    const picture = new Picture(expression, this.#scope, () => this.#close(picture));
    this.#pictures.push(picture);
    this.#gallery.append(picture.node);
    this.#changed();
    return picture;
  }

  /** @param {Picture} picture */
  #close(picture) {
    picture.node.remove();
    this.#pictures = this.#pictures.filter((other) => other !== picture);
    this.#changed();
  }

  /** Gives the reason if it cannot be drawn, and else nothing. @param {string} expression */
  async add(expression) {
    const picture = this.#pictures.find((other) => other.expression === expression) ??
      this.#open(expression);
    await picture.refresh();
    picture.node.scrollIntoView({ block: "nearest" });
    if (picture.mistake) {
      this.#close(picture);
    }
    return picture.mistake;
  }

  /** Nothing is fetched for pictures that cannot be seen. */
  async refresh() {
    if (this.node.isConnected) {
      await Promise.all(this.#pictures.map((picture) => picture.refresh()));
    }
  }
}
