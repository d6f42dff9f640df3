// What has run how often, and how busy each cell has been.
import { element, legend, rampKey, shareBar, sourceLine, table, tableRow }
  from "../../report/page/dom.js";
import { chart, contains } from "../../report/page/drawing.js";
import { durationText, exact, largest, percent, rounded, shareOf, sum }
  from "../../report/page/format.js";
import { lineCounts } from "./source.js";
import { hint } from "./widgets.js";
import { placeText } from "./wording.js";

/** @import { Content } from "../../report/page/dom.js" */
/** @import { SourcePanel } from "./source.js" */

const mostRows = 12;

/** @param {Load} load @param {number} seconds */
const loadRows = (load, seconds) => [
  ["busy", percent(shareOf(load.busySeconds, seconds))],
  ["for", durationText(1e9 * load.busySeconds)],
  ["processes", exact(load.processes)],
  ["ready to run", exact(load.runnable)],
];

/** The cells as they lie on their torus. @param {Profile} profile @param {Shape} shape */
function loadChart({ cells, seconds }, shape) {
  const { rows, columns } = shape;
  /** @param {number} cell */
  const shareAt = (cell) => shareOf(cells[cell].busySeconds, seconds);
  const host = cells.length - 1;
  const most = largest(cells.slice(0, host).map((_, cell) => shareAt(cell)));
  const drawing = chart("The share of the time for which each cell has been busy", (pen) => {
    const [width, height] = [Math.min(pen.width / columns, 110), Math.min(256 / rows, 56)];
    const whole = { x: 0, y: 0, width: width * columns, height: height * rows };
    const gap = Math.min(width, height) > 8 ? 1 : 0;
    /** @param {number} cell */
    const boxOf = (cell) => ({ x: cell % columns * width, y: Math.floor(cell / columns) * height,
                               width: width - gap, height: height - gap });
    pen.begin(whole.height);
    for (let cell = 0; cell < host; cell += 1) {
      const colour = pen.ramp("busy-ramp", shareOf(shareAt(cell), most));
      pen.box(boxOf(cell), colour);
      pen.caption([cells[cell].name, percent(shareAt(cell), 0)].slice(width < 60 ? 1 : 0),
                  boxOf(cell), colour);
    }
    return (x, y) => {
      const cell = Math.floor(y / height) * columns + Math.floor(x / width);
      return contains(whole, x, y) && cell < host ? {
        box: boxOf(cell), tip: { title: cells[cell].name, rows: loadRows(cells[cell], seconds) },
      } : undefined;
    };
  });
  return element(
    "div#load", element("h3", `Load of each cell, over ${durationText(1e9 * seconds)}`), drawing,
    legend(rampKey("busy", "busy-ramp", "0%", percent(most)),
           element("span.key", "the host", element("b", percent(shareAt(host))))));
}

/**
 * The most frequent, each of which leads to its line.
 * @param {string} id @param {string} title @param {Count[]} counts @param {SourcePanel} source
 * @param {(count: Count) => Content} describe
 */
function ranking(id, title, counts, source, describe) {
  const total = sum(counts.map((count) => count.times));
  const plural = counts.some((count) => count.elements > 0);
  const rows = [...counts].sort((one, other) => other.times - one.times).slice(0, mostRows)
    .map((count) => {
      const { times, elements } = count;
      const row = tableRow(describe(count), ...(plural ? [rounded(elements / times)] : []),
                           exact(times), shareBar(times / total));
      row.title = placeText(count.place);
      row.addEventListener("click", () => source.reveal(count.place, "sought"));
      return row;
    });
  return element(`div#${id}.costs`, table(
    [title, ...(plural ? ["Mean active"] : []), "Times", "Share"], rows));
}

/** @param {Profile} profile @param {Shape} shape @param {SourcePanel} source */
export function profileView(profile, shape, source) {
  const counts = profile.counts.filter((count) => count.times > 0);
  if (counts.length === 0) {
    return [hint("Nothing has run yet.")];
  }
  return [
    ...(profile.cells.length > 1 ? [loadChart(profile, shape)] : []),
    ranking("lines", "Lines", lineCounts(counts), source,
            ({ place }) => sourceLine({ line: place.line, text: source.textAt(place) })),
    ranking("constructs", "Constructs", counts, source,
            ({ place, construct }) => sourceLine({ line: place.line, text: construct })),
  ];
}
