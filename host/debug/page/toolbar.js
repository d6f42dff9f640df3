// The buttons and keys that move the program, and the line that says how it stands.
import { element } from "../../report/page/dom.js";
import { cellCount, counted } from "../../report/page/format.js";
import { ask, messageOf } from "./link.js";
import { button } from "./widgets.js";
import { baseName, causeOf, placeText, statusOf } from "./wording.js";

/** @type {Record<string, string>} */
const stops = {
  start: "Before the first statement", breakpoint: "At a breakpoint", step: "Stopped",
  break: "Stopped", deadlock: "Deadlock", exception: "Uncaught exception",
};

/** @param {State} state @param {Program} program */
function statusText(state, { language }) {
  if (statusOf(state) !== "stopped") {
    return statusOf(state) === "running" ? "Running…"
      : `Ended${state.status === 0 ? "" : ` with status ${state.status}`}`;
  }
  const cause = causeOf(state);
  const heading = language === "l" && cause === "exception" ? "Error" : stops[cause];
  return [heading, placeText(state.place)].filter(Boolean).join(" · ");
}

export class Toolbar {
  /** @type {State | undefined} */
  #state;
  #program;
  #selected;
  #status = element("span#status");
  /** What ended the program or stopped it, or why a command was refused. */
  notice = element("pre#notice");
  /** @type {Record<string, HTMLButtonElement>} */
  #buttons = {};

  /** @param {Program} program @param {() => string} selected The process that steps. */
  constructor(program, selected) {
    this.#program = program;
    this.#selected = selected;
    const isL = program.language === "l";
    const [unit, inner] = isL ? ["statement", "block"] : ["call", "function"];
    /** @type {[string, string, string, string, () => Promise<unknown>][]} */
    const commands = [
      ["run", "Run", "r", "Run to a breakpoint", () => this.#resume("run")],
      ["break", "Break", "p", "Halt everything now", () => ask("interrupt", {})],
      ["in", "Step in", "s", isL ? "Apply one rule" : "Go to the next statement, even in a call",
       () => this.#resume("in")],
      ["over", "Step over", "n", `Go past this ${unit}`, () => this.#resume("over")],
      ["out", "Step out", "o", `Finish this ${inner}`, () => this.#resume("out")],
      ["back", "Step back", "b", "Go back a step, by replay", () => this.#back()],
      ["restart", "Restart", "R", "Start again, keeping the breakpoints", () => ask("restart", {})],
    ];
    for (const [name, label, key, meaning, act] of commands) {
      const node = button(`.command.${name}`, meaning, () => act().catch((error) => this.complain(
        messageOf(error))), label, element("kbd", key === "R" ? "⇧R" : key.toUpperCase()));
      Object.assign(node.dataset, { key, meaning });
      this.#buttons[name] = node;
    }
    document.addEventListener("keydown", (event) => this.#press(event));

    const cells = counted(cellCount(program.shape), program.simulated ? "simulated cell" : "cell");
    this.#status.role = "status";
    this.node = element(
      "header#toolbar",
      element("div", element("h1", baseName(program.name)),
              element("p.note", isL ? "a program in L" : cells)),
      element("nav", ...Object.values(this.#buttons)), this.#status);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey ||
        (event.target instanceof Element && event.target.closest("input, select"))) {
      return;
    }
    const key = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
    Object.values(this.#buttons).find((node) => node.dataset.key === key)?.click();
  }

  /** @param {Motion} motion */
  #resume(motion) {
    return ask("resume", { motion, process: this.#selected(), serial: this.#state?.serial ?? 0 });
  }

  async #back() {
    const repeats = this.#state?.backRepeats;
    if (!repeats) {
      await this.#resume("back");
    } else if (confirm(`Going back runs the program again, which repeats this:\n\n${repeats}`)) {
      await this.#resume("backRepeating");
    }
  }

  /** @param {string} text */
  complain(text) {
    if (text) {
      this.notice.textContent = text;
      this.notice.classList.add("bad");
    }
  }

  /** @param {State} state */
  show(state) {
    this.#state = state;
    const status = statusOf(state);
    for (const name of ["run", "in", "over", "out"]) {
      this.#buttons[name].disabled = status !== "stopped";
    }
    const { back } = this.#buttons;
    back.disabled = status === "running" || state.whyNotBack !== "";
    back.title = state.whyNotBack || `${back.dataset.meaning}`;
    this.#buttons.break.disabled = status !== "running";
    this.#buttons.restart.disabled = false;

    const bad = status === "ended" ? state.status !== 0
      : status === "stopped" && ["deadlock", "exception"].includes(causeOf(state));
    this.#status.textContent = statusText(state, this.#program);
    this.#status.className = bad ? "bad" : status;
    this.notice.textContent = status === "running" ? "" : state.text.trimEnd();
    this.notice.classList.toggle("bad", bad);
  }

  showGone() {
    for (const node of Object.values(this.#buttons)) {
      node.disabled = true;
    }
    this.#status.textContent = "The debugger has ended";
    this.#status.className = "bad";
  }
}
