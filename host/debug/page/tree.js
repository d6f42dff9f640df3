// The activation tree. A node stands for all the processes that have come the same way.
import { element } from "../../report/page/dom.js";
import { exact } from "../../report/page/format.js";
import { button, hint, Panel } from "./widgets.js";
import { crowdText, doingText, isIdle, kindOf, placeText } from "./wording.js";

const mostRows = 1000;
const deepestIndent = 12;

export class TreePanel extends Panel {
  /** @type {Activity[]} */
  #tree = [];
  #language;
  #pick;
  #textAt;
  #total = element("span.note");

  /**
   * @param {Language} language @param {(activity: number) => void} pick
   * @param {(place: Place) => string} textAt
   */
  constructor(language, pick, textAt) {
    super("activities", "Activities");
    this.#language = language;
    this.#pick = pick;
    this.#textAt = textAt;
    this.title.after(this.#total);
  }

  /** The first node at or below one at which processes stand. @param {number} id */
  occupied(id) {
    return this.#tree.slice(id).find((node) => node.here > 0) ?? this.#tree[id];
  }

  /** Those at which processes stand on a line. @param {Place} place */
  nodesAt({ file, line }) {
    return this.#tree.filter(({ here, place }) => here > 0 && place.file === file &&
                                                  place.line === line);
  }

  /** A small word for its kind, and its name. @param {Activity} node */
  #caption(node) {
    const kind = kindOf(node);
    if (kind === "statement") {
      return ["at", this.#language === "ml" && this.#textAt(node.place) || node.label];
    }
    return kind === "process" && node.place.line > 0
      ? ["starts", crowdText(node.processes, this.#language)] : [kind, node.label];
  }

  /** @param {Activity} node @param {number} depth */
  #row(node, depth) {
    const kind = kindOf(node);
    const [word, name] = this.#caption(node);
    const standing = node.here > 0 || kind === "statement";
    const row = button(
      ".activity", `${crowdText(node.processes, this.#language)} at or below this ${kind}`,
      () => this.#pick(node.id),
      element("span.heading", element(`span.kind.${kind}`, word),
              element("code", name, node.repeats > 1 ? ` ×${exact(node.repeats)}` : ""),
              element("span.note", node.place.line > 0 ? `line ${node.place.line}` : "")),
      ...(standing ? [element(isIdle(node) ? "span.doing.idle" : "span.doing",
                              element("b", exact(node.here)),
                              doingText(node.doing, node.here))] : []));
    row.title += node.place.line > 0 ? `, ${placeText(node.place)}` : "";
    row.dataset.id = `${node.id}`;
    row.style.setProperty("--depth", `${Math.min(depth, deepestIndent)}`);
    return row;
  }

  /** @param {Activity[]} tree */
  update(tree) {
    this.#tree = tree;
    /** @type {number[]} */
    const depths = [];
    const rows = tree.slice(0, mostRows).map((node) => {
      depths[node.id] = node.parent === node.id ? 0 : depths[node.parent] + 1;
      return this.#row(node, depths[node.id]);
    });
    const total = tree.reduce((count, node) => count + node.here, 0);
    this.#total.textContent = total > 0 ? crowdText(total, this.#language) : "";
    this.show(...rows);
    if (tree.length === 0) {
      this.show(hint("Nothing is left to run."));
    } else if (tree.length > mostRows) {
      this.body.append(hint(`The markers lead to ${exact(tree.length - mostRows)} more.`));
    }
  }

  /** @param {number | undefined} id */
  select(id) {
    this.body.querySelector(".selected")?.classList.remove("selected");
    const row = this.body.querySelector(`[data-id="${id}"]`);
    row?.classList.add("selected");
    row?.scrollIntoView({ block: "nearest" });
  }
}
