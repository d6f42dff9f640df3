// Builds the page, and keeps its panels in step with the program.
import { element, switcher } from "../../report/page/dom.js";
import { columns } from "./columns.js";
import { DataView } from "./data.js";
import { ask, messageOf, oneAtATime, watch } from "./link.js";
import { OutputPanel } from "./output.js";
import { ProcessPanel } from "./process.js";
import { profileView } from "./profile.js";
import { RulePanel } from "./rule.js";
import { SourcePanel } from "./source.js";
import { Toolbar } from "./toolbar.js";
import { TreePanel } from "./tree.js";
import { VariablesPanel } from "./variables.js";
import { field, Panel } from "./widgets.js";
import { baseName, causeOf, statusOf } from "./wording.js";

/** While the program runs, the milliseconds between two looks at its output. */
const pause = 40;

const program = await ask("program", {});
const isL = program.language === "l";

/** @type {State | undefined} */
let state;
/** The frame whose variables are shown, and the node of the tree at which its process stands. */
let selection = { process: "", frame: 0, activity: /** @type {number | undefined} */ (undefined) };
/** What has been asked for since the panels were last brought up to date. */
const stale = { stop: true, selection: true };

/** @returns {Scope | undefined} */
function scope() {
  return state && statusOf(state) !== "running"
    ? { serial: state.serial, process: selection.process, frame: selection.frame } : undefined;
}

const toolbar = new Toolbar(program, () => selection.process || (state?.process ?? ""));
const source = new SourcePanel(program.language, (file, line, on) => {
  ask("breakpoint", { file, line, on }).catch((error) => toolbar.complain(messageOf(error)));
}, pickActivity);
const output = new OutputPanel();
const tree = new TreePanel(program.language, pickActivity, (place) => source.textAt(place));
const stack = new ProcessPanel((process, frame) => select({ ...selection, process, frame }));
const rule = new RulePanel();
const data = new DataView(scope, isL ? ["ACTIF", ...program.shown] : []);
const profile = element("div#profile");
const views = new Panel("views", "");
const tabs = switcher(["Data", "Profile"], (tab) => {
  views.show([data.node, profile][tab]);
  data.refresh();
});
const variables = new VariablesPanel(async (expression) => {
  tabs.querySelector("button")?.click();
  toolbar.complain(await data.add(expression));
});
const failures = field("Stop when an exception ends any process", "checkbox");

/** @param {typeof selection} chosen */
function select(chosen) {
  selection = chosen;
  stale.selection = true;
  update();
}

/** @param {number} id */
function pickActivity(id) {
  const node = tree.occupied(id);
  if (isL) {
    source.reveal(node.place, "sought");
  } else {
    select({ process: "", frame: 0, activity: node.id });
  }
}

/** Completes the selection, which may name only a process or only a node. @param {number} serial */
async function showProcess(serial) {
  const chosen = selection;
  /** @param {number} activity */
  const members = (activity) => ask("members", { serial, activity });
  let group = chosen.activity === undefined ? [] : await members(chosen.activity);
  chosen.process ||= group[0] ?? "";
  if (!chosen.process) {
    stack.clear();
    return;
  }
  const view = await ask("process", { serial, process: chosen.process });
  const place = view.stack[0]?.place;
  if (chosen.activity === undefined && place) {
    const nodes = tree.nodesAt(place).slice(0, 20);
    const groups = await Promise.all(nodes.map((node) => members(node.id)));
    const index = Math.max(0, groups.findIndex((names) => names.includes(chosen.process)));
    [chosen.activity, group] = [nodes[index]?.id, groups[index] ?? []];
  }
  stack.update(view, chosen.frame, group);
  tree.select(chosen.activity);
  source.reveal(view.stack[chosen.frame]?.place);
  return view;
}

/** @param {State} now */
async function showSelection(now) {
  const view = isL ? undefined : await showProcess(now.serial);
  const at = { serial: now.serial, process: selection.process, frame: selection.frame };
  const locals = view?.stack.length ? await ask("variables", at) : [];
  const globals = await ask("globals", at).catch(() => []);
  await Promise.all([variables.update(at, locals, globals), data.refresh()]);
}

/** @param {State} now */
async function showStop(now) {
  const { serial } = now;
  const ended = statusOf(now) === "ended";
  const activities = ended ? { tree: [], markers: [] } : await ask("activities", { serial });
  const counts = await ask("profile", { serial });
  // A restart reads the files again, and `use` brings more.
  if (causeOf(now) === "start" || !source.knows(counts.counts.map((count) => count.place))) {
    source.load(await ask("sources", {}));
    source.showBreakpoints(now.breakpoints);
  }
  tree.update(activities.tree);
  source.showMarkers(activities);
  source.showCounts(counts.counts);
  source.reveal(ended ? undefined : now.place);
  profile.replaceChildren(...profileView(counts, program.shape, source));
  if (isL) {
    rule.update(now, source.textAt(now.ruleAt));
  }
}

/** @param {State} now */
function noteState(now) {
  const [changed, edited] = [now.serial !== state?.serial, state && now.edits !== state.edits];
  if (changed || edited) {
    stale.stop = stale.selection = true;
    toolbar.show(now);
  }
  if (changed && !edited) {
    const process = statusOf(now) === "stopped" ? now.process : "";
    selection = { process, frame: 0, activity: undefined };
  }
  state = now;
  document.body.dataset.status = statusOf(now);
  failures.checked = now.stopsAtFailures;
  output.update(now.output);
  source.showBreakpoints(now.breakpoints);
}

const update = oneAtATime(async () => {
  document.body.ariaBusy = "true";
  try {
    const now = await ask("state", { outputVersion: output.version });
    noteState(now);
    if (statusOf(now) === "running") {
      await new Promise((resume) => setTimeout(resume, pause));
      return;
    }
    const wanted = { ...stale };
    stale.stop = stale.selection = false;
    if (wanted.stop) {
      await showStop(now);
    }
    if (wanted.selection) {
      await showSelection(now);
    }
    document.body.dataset.shown = `${now.serial}.${now.edits}`;
  } catch (error) {
    toolbar.complain(messageOf(error));
  } finally {
    document.body.ariaBusy = "false";
  }
});

failures.addEventListener("change", () => ask("stopAtFailures", { stops: failures.checked }));
if (!isL) {
  tree.title.parentElement?.append(element("label.note", failures, "stop at failures"));
}
views.title.replaceWith(tabs);
document.title = `${baseName(program.name)} · paraML debugger`;
document.body.dataset.language = program.language;
document.body.prepend(toolbar.node, toolbar.notice, columns(
  isL ? [source.node, tree.node] : [source.node, output.node],
  isL ? [rule.node, variables.node] : [tree.node, stack.node, variables.node], [views.node]));
source.load(await ask("sources", {}));
watch(update, () => {
  state = undefined;
  document.body.dataset.status = "gone";
  toolbar.showGone();
});
