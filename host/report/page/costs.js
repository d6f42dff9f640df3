// The spawn sites and the functions that cost most, with their lines of source.
import { card, element, shareBar, sourceLine, table, tableRow } from "./dom.js";
import { withTip } from "./drawing.js";
import { durationText, exact, exactDuration, shareOf } from "./format.js";

/** @import { Content } from "./dom.js" */

/** @param {LineCost} cost */
function functionName(cost) {
  return cost.file ? cost.function || "top level" : "the library";
}

/** @param {LineCost} cost */
function placeText(cost) {
  return cost.file ? `${cost.file}:${cost.line}` : "";
}

/** @param {string} name @param {string} place */
function costTitle(name, place) {
  return element("div.place", element("b", name), " ", element("span.note", place));
}

/**
 * Its tooltip has the time in full, and what the row has no room for.
 * @param {Content[]} cells @param {string} title @param {number} time @param {number} total
 */
function costRow(cells, title, time, total) {
  const row = tableRow(...cells, durationText(time), shareBar(shareOf(time, total)));
  return withTip(row, () => ({ title, rows: [["time", exactDuration(time)]] }));
}

/**
 * @param {string} id @param {string} title @param {string} note @param {Ranking<unknown>} ranking
 * @param {string[]} headings @param {HTMLElement[]} rows
 */
function rankingCard(id, title, note, { top, count }, headings, rows) {
  if (count === 0) {
    return card(id, title, "Nothing was recorded.");
  }
  const cut = top.length < count ? ` The costliest ${top.length} of ${exact(count)}.` : "";
  const node = card(id, title, note + cut, table([...headings, "Time", "Share"], rows));
  node.classList.add("costs");
  return node;
}

/** @param {Run} run */
export function sitesCard({ sites }) {
  const rows = sites.top.map((site) => {
    const name = site.main ? "main program and runtime" : functionName(site);
    const where = element("div", costTitle(name, placeText(site)));
    if (site.text) {
      where.append(sourceLine(site));
    }
    return costRow([where, site.main ? "" : exact(site.processes)],
                   `${placeText(site) || name}\n${site.text}`, site.time, sites.total);
  });
  return rankingCard("sites", "Spawn sites", "The busy time of the processes that a line created.",
                     sites, ["Created in", "Processes"], rows);
}

/** @param {Run} run */
export function functionsCard({ functions }) {
  const rows = functions.top.flatMap(({ time, lines }) => {
    const [name, file] = [functionName(lines[0]), lines[0].file];
    const details = lines.filter((line) => line.file).map((line) => {
      const title = `${placeText(line)}\n${line.text}`;
      const row = costRow([sourceLine(line)], title, line.time, functions.total);
      row.classList.add("detail");
      return row;
    });
    const heading = costRow([costTitle(name, file)], `${name}\n${file}`, time, functions.total);
    return [heading, ...details];
  });
  const note = "Computing time, sampled. A call of the library counts for the line that made it.";
  return rankingCard("functions", "Functions", note, functions, ["Function and lines"], rows);
}
