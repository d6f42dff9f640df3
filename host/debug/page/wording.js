// The debugger's enumerations, and its words for places and crowds.
import { exact } from "../../report/page/format.js";

/** @param {State} state */
export const statusOf = (state) => ["running", "stopped", "ended"][state.kind];

/** @param {State} state */
export const causeOf = (state) => (
  ["start", "breakpoint", "step", "break", "deadlock", "exception"][state.cause]);

/** @param {Activity} activity */
export const kindOf = (activity) => (
  ["process", "forall", "call", "branch", "loop", "statement"][activity.kind]);

/** Whether those that stand at a node could not go on. @param {Activity} activity */
export const isIdle = (activity) => !/\b(running|active)\b/.test(activity.doing);

/** Nothing runs at a stop. @param {string} doing @param {number} count How many do so. */
export function doingText(doing, count) {
  const text = doing.replace(/\brunning\b/, "stopped here");
  return count === 1 ? text : text.replace(/\b(wait|sleep)s\b/g, "$1");
}

/** @param {string} file */
export const baseName = (file) => file.slice(file.lastIndexOf("/") + 1);

/** @param {Place} place */
export const placeText = ({ file, line }) => (line > 0 ? `${baseName(file)}:${line}` : "");

/** @param {string} name */
export const processText = (name) => (name === "main" ? "main program" : `process ${name}`);

/** @param {number} count @param {Language} language */
export function crowdText(count, language) {
  const [one, many] = language === "l" ? ["element", "elements"] : ["process", "processes"];
  return `${exact(count)} ${count === 1 ? one : many}`;
}

/** In four characters at most. @param {number} count */
export const compact = (count) => (
  count < 10000 ? `${count}` : count.toLocaleString("en", { notation: "compact" }));
