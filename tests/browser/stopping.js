// Drives `paraml debug` through its server, as its page does, for tests of what lies behind that.
import assert from "node:assert/strict";
import { startDebugger } from "./debugging.js";

const kinds = ["running", "stopped", "ended"];
const causes = ["start", "breakpoint", "step", "break", "deadlock", "exception"];
const activityKinds = ["process", "forall", "call", "branch", "loop", "statement"];

export class Session {
  /** Of a program's text, stopped at its first statement. */
  static async start(bench, options, text) {
    const session = new Session();
    session.lines = text.split("\n");
    bench.write("p.sml", text);
    session.server = await startDebugger(bench, [...options, "p.sml"]);
    assert.ok(session.server.address, session.server.errors);
    await session.settle();
    return session;
  }

  async end() {
    this.server.child.kill();
    await this.server.ended;
  }

  async post(ask, details) {
    const reply = await fetch(`${this.server.address}ask`, {
      method: "POST", body: JSON.stringify({ ask, ...details }),
    });
    if (!reply.ok) {
      throw new Error(await reply.text());
    }
    return reply;
  }

  async ask(name, details) {
    return (await this.post(name, details)).json();
  }

  /** Waits until the program does not run. */
  async settle() {
    for (;;) {
      const state = await this.ask("state", { outputVersion: 0 });
      if (kinds[state.kind] !== "running") {
        this.state = state;
        this.cause = kinds[state.kind] === "ended" ? "end" : causes[state.cause];
        this.output = state.output.pieces.map((piece) => piece.text).join("");
        return this.textAt(state.place);
      }
      await new Promise((resolve) => setTimeout(resolve, 2));
    }
  }

  /** From a place to the end of its line. */
  textAt({ line, column }) {
    return line === 0 ? "" : this.lines[line - 1].slice(column - 1);
  }

  /** Gives the text at which it stops. */
  async move(motion, process = this.state.process) {
    await this.ask("resume", { motion, process });
    return this.settle();
  }

  lineOf(text) {
    const line = this.lines.findIndex((each) => each.includes(text)) + 1;
    assert.ok(line > 0, text);
    return line;
  }

  breakAt(text, on = true) {
    return this.ask("breakpoint", { file: "p.sml", line: this.lineOf(text), on });
  }

  async runTo(text) {
    await this.breakAt(text);
    await this.move("run");
    assert.equal(this.cause, "breakpoint", this.state.text + this.output);
    await this.breakAt(text, false);
  }

  process(process = this.state.process) {
    return this.ask("process", { process });
  }

  async stack(process) {
    return (await this.process(process)).stack.map((frame) => frame.function);
  }

  async variables(frame = 0, process = this.state.process) {
    return byName(await this.ask("variables", { process, frame }));
  }

  async globals() {
    return byName(await this.ask("globals"));
  }

  /** The text of each variable of a frame. */
  async values(frame, process) {
    const variables = Object.values(await this.variables(frame, process));
    return Object.fromEntries(variables.map(({ name, text }) => [name, text]));
  }

  async parts({ id }, first = 0) {
    return byName(await this.ask("parts", { value: id, first }));
  }

  set({ id }, text) {
    return this.ask("set", { value: id, text });
  }

  /** Each range is [first, step, count]. */
  async sample(expression, shape, ranges = shape.map((extent) => [0, 1, extent])) {
    const reply = await this.post("picture", {
      process: this.state.process, frame: 0, expression, shape, fold: 0,
      ranges: ranges.map(([first, step, count]) => ({ first, step, count })),
    });
    const bytes = new Uint8Array(await reply.arrayBuffer());
    const samples = bytes.slice(bytes.indexOf(10) + 1);
    const areBools = new TextDecoder().decode(bytes.subarray(0, 4)) === "bool";
    return [...areBools ? samples : new Float64Array(samples.buffer)];
  }

  /** The nodes at which processes stand, each with the way to it from the top. */
  async leaves() {
    const { tree } = await this.ask("activities");
    const way = ({ id, parent, kind, label }) =>
      [...(id === parent ? [] : way(tree[parent])), `${activityKinds[kind]} ${label}`];
    return tree.filter(({ here }) => here > 0).map((node) => ({ ...node, way: way(node) }));
  }
}

function byName(variables) {
  return Object.fromEntries(variables.map((variable) => [variable.name, variable]));
}

/** Shows `check` a session, and ends that. */
export async function session(bench, options, text, check) {
  const started = await Session.start(bench, options, text);
  try {
    await check(started);
  } finally {
    await started.end();
  }
}
