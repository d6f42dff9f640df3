// The program's text, with its breakpoints, its counts, and a marker wherever processes stand.
import { element } from "../../report/page/dom.js";
import { exact } from "../../report/page/format.js";
import { highlight } from "./highlight.js";
import { button, choice, Panel } from "./widgets.js";
import { baseName, compact, crowdText, isIdle } from "./wording.js";

/** How often a line has run: as often as its most frequent statement. @param {Count[]} counts */
export function lineCounts(counts) {
  /** @type {Map<string, Count>} */
  const lines = new Map();
  for (const count of counts) {
    const key = `${count.place.line} ${count.place.file}`;
    if (count.times > (lines.get(key)?.times ?? 0)) {
      lines.set(key, count);
    }
  }
  return [...lines.values()];
}

/** One file's lines. Each has a count, a number, a place for a marker, and its code. */
class Listing {
  /** @param {SourceText} source @param {Language} language */
  constructor(source, language) {
    this.source = source;
    const statements = new Set(source.lines);
    this.rows = highlight(source.text, language).map((pieces, index) => {
      const number = element(statements.has(index + 1) ? "span.number.statement" : "span.number",
                             `${index + 1}`);
      const row = element("div.line", element("span.gutter", element("span.count"), number,
                                              element("span.slot")), element("code", ...pieces));
      const indent = row.lastElementChild?.textContent?.search(/[^ ]/) ?? 0;
      row.style.setProperty("--hang", `${Math.min(indent + 4, 24)}ch`);
      row.dataset.line = `${index + 1}`;
      return row;
    });
    this.node = element("div.listing");
    this.rows.forEach((row) => this.node.append(row));
    this.node.style.setProperty("--digits", `${`${this.rows.length}`.length}`);
  }
}

export class SourcePanel extends Panel {
  /** @type {Map<string, Listing>} */
  #listings = new Map();
  #file = "";
  #files = element("span.files");
  #language;
  #pick;

  /**
   * @param {Language} language @param {(file: string, line: number, on: boolean) => void} setBreak
   * @param {(activity: number) => void} pick
   */
  constructor(language, setBreak, pick) {
    super("source", "Source");
    this.#language = language;
    this.#pick = pick;
    this.title.after(this.#files, element("span.note", "Click a line's number for a breakpoint"));
    this.body.addEventListener("click", ({ target }) => {
      const row = target instanceof Element && target.closest(".number")?.closest(".line");
      if (row instanceof HTMLElement) {
        setBreak(this.#file, Number(row.dataset.line), !row.classList.contains("breakpoint"));
      }
    });
  }

  /** Whether it has the file of each place. @param {Place[]} places */
  knows(places) {
    return places.every((place) => place.line === 0 || this.#listings.has(place.file));
  }

  /** @param {SourceText[]} sources */
  load(sources) {
    this.#listings = new Map(sources.map((source) => {
      const old = this.#listings.get(source.name);
      const same = old?.source.text === source.text && `${old.source.lines}` === `${source.lines}`;
      return [source.name, same ? old : new Listing(source, this.#language)];
    }));
    const names = [...this.#listings.keys()];
    const list = choice("File", names, () => this.#open(list.value));
    this.#files.replaceChildren(names.length > 1 ? list : baseName(names[0] ?? ""));
    this.#open(this.#listings.has(this.#file) ? this.#file : names[0]);
  }

  /** @param {string} file */
  #open(file) {
    const listing = this.#listings.get(file);
    if (listing && !listing.node.isConnected) {
      this.show(listing.node);
    }
    this.#file = file;
    for (const list of this.#files.querySelectorAll("select")) {
      list.value = file;
    }
  }

  /** @param {{file: string, line: number}} place */
  #rowAt({ file, line }) {
    return this.#listings.get(file)?.rows[line - 1];
  }

  /** In all files. @param {string} selector */
  #all(selector) {
    return [...this.#listings.values()].flatMap(({ node }) => [...node.querySelectorAll(selector)]);
  }

  /** Just these get the class. @param {string} name @param {(Element | undefined)[]} rows */
  #mark(name, rows) {
    this.#all(`.${name}`).forEach((row) => row.classList.remove(name));
    rows.forEach((row) => row?.classList.add(name));
  }

  /** @param {Place} place */
  textAt(place) {
    return this.#rowAt(place)?.lastElementChild?.textContent?.trim() ?? "";
  }

  /** @param {Record<string, number[]>} breakpoints */
  showBreakpoints(breakpoints) {
    this.#mark("breakpoint", Object.entries(breakpoints).flatMap(
      ([file, lines]) => lines.map((line) => this.#rowAt({ file, line }))));
  }

  /** Scrolls to a line, and lights it. @param {Place | undefined} place @param {string} light */
  reveal(place, light = "current") {
    const row = place && this.#rowAt(place);
    this.#mark("sought", []);
    this.#mark(light, [row]);
    if (!row) {
      return;
    }
    this.#open(place.file);
    const top = row.offsetTop - this.body.scrollTop;
    if (top < row.offsetHeight || top > this.body.clientHeight - 3 * row.offsetHeight) {
      this.body.scrollTop = row.offsetTop - this.body.clientHeight / 3;
    }
  }

  /** Those of one line become one. @param {Activities} activities */
  showMarkers({ tree, markers }) {
    /** @type {Map<Element | undefined, Marker[]>} */
    const byRow = new Map();
    for (const marker of markers) {
      const row = this.#rowAt(marker.place);
      byRow.set(row, [...(byRow.get(row) ?? []), marker]);
    }
    this.#all(".marker").forEach((node) => node.remove());
    for (const [row, group] of byRow) {
      const count = group.reduce((total, marker) => total + marker.processes, 0);
      const node = button(".marker", `${crowdText(count, this.#language)} here`,
                          () => this.#pick(group[0].activities[0]),
                          count === 1 ? "" : compact(count));
      node.classList.toggle("idle", group.every(
        (marker) => marker.activities.every((id) => isIdle(tree[id]))));
      node.style.setProperty("--size", `${Math.min(1, Math.log10(Math.max(count, 1)) / 4)}`);
      row?.querySelector(".slot")?.append(node);
    }
  }

  /** @param {Count[]} counts */
  showCounts(counts) {
    this.#all(".count[title]").forEach((node) => node.replaceWith(element("span.count")));
    const lines = lineCounts(counts);
    const most = lines.reduce((greatest, { times }) => Math.max(greatest, times), 1);
    for (const { place, times } of lines) {
      const node = element("span.count", compact(times));
      node.title = times === 1 ? "Run once" : `Run ${exact(times)} times`;
      node.style.setProperty("--heat", `${100 * Math.log(times) / Math.log(most + 1)}%`);
      this.#rowAt(place)?.querySelector(".count")?.replaceWith(node);
    }
  }
}
