// An L program's last step: the rule that applied, and the program that remains.
import { element } from "../../report/page/dom.js";
import { exact } from "../../report/page/format.js";
import { highlight } from "./highlight.js";
import { hint, Panel } from "./widgets.js";

const mostLines = 400;

/** What each rule turns into what, and what else it does. @type {Record<string, string[]>} */
const rules = {
  "assign": ["X := E", "•", "Each active element stores its value of E."],
  "shift": ["shift X along D", "•", "Each active element takes its neighbour's X."],
  "while-true": ["while B do P end", "P; while B do P end", "B holds on some active element."],
  "while-false": ["while B do P end", "•", "B holds on no active element."],
  "where": ["where B do P end", "begin P end",
            "A context is pushed, of the active elements where B holds."],
  "elsewhere": ["begin • elsewhere Q end", "begin Q end", "Those where B failed become active."],
  "end": ["begin • end", "•", "The context is popped."],
  "plural-while": ["plural while B do P end", "again while B do P end",
                   "A context is pushed, of the elements that are in the loop."],
  "turn": ["again while B do P end", "turn P end; again while B do P end",
           "The elements where B fails leave the loop. The others take a turn."],
  "leave": ["again while B do P end", "•", "The loop is empty. Its context is popped."],
  "end-turn": ["turn • end", "•", "All elements that are still in the loop become active."],
  "continue": ["continue", "•", "The active elements are idle until the next turn."],
  "break": ["break", "•", "The active elements are idle until the loop ends."],
};

/** @param {string} text */
function code(text) {
  const lines = highlight(text, "l");
  return lines.slice(0, mostLines).flatMap((pieces, index) => (index ? ["\n", ...pieces] : pieces))
    .concat(lines.length > mostLines ? ["\n…"] : []);
}

export class RulePanel extends Panel {
  #steps = element("span.note");

  constructor() {
    super("rule", "Rule just applied");
    this.title.after(this.#steps);
  }

  /** @param {State} state @param {string} line The text to which the rule applied. */
  update({ steps, rule, ruleAt, remaining }, line) {
    this.#steps.textContent = steps > 0 ? `step ${exact(steps)}` : "";
    const [before, after, meaning] = rules[rule] ?? ["", "", ""];
    const applied = steps === 0 ? hint("None yet. Step in applies one.") : element(
      "div.applied", element("span.kind.rule", rule), " ",
      element("code", ...code(before), " ⟶ ", ...code(after)), element("p", meaning),
      element("p.note", `At line ${ruleAt.line}: `, element("code", line)));
    this.show(applied, element("h3", "The program that remains"),
              element("pre.remaining", ...code(remaining || "•")));
  }
}
