// The values that a picture shows.
import { refreshTip } from "../../report/page/drawing.js";
import { ask, askPicture } from "./link.js";

/** @import { Run, View } from "./view.js" */

/** @param {Float64Array} values @param {number} rows @param {number} columns Of the result. */
function transposed(values, rows, columns) {
  return values.map((_, position) => values[
    position % columns * rows + Math.floor(position / columns)]);
}

/** @param {Uint8Array} bytes */
function truths(bytes) {
  const values = new Float64Array(bytes);
  for (let at = bytes.indexOf(2); at >= 0; at = bytes.indexOf(2, at + 1)) {
    values[at] = NaN;
  }
  return values;
}

export class Samples {
  #subject;
  /** The texts of integers that a double cannot hold, by position. @type {Map<number, string>} */
  #huge = new Map();

  /**
   * @param {Subject} subject @param {string} kind "bool", "int" or "real".
   * @param {Float64Array} values @param {View} view @param {Run[]} lattice
   */
  constructor(subject, kind, values, view, lattice) {
    this.#subject = subject;
    this.kind = kind;
    this.view = view;
    this.lattice = lattice;
    const [rows, columns] = lattice.map((run) => run.count);
    let filled = columns;
    while (filled > 0 && !this.indices(rows - 1, filled - 1)) {
      filled -= 1;
    }
    /** Row by row. The last row of a fold may be short. */
    this.values = (view.axes[0] > view.axes[1] ? transposed(values, rows, columns) : values)
      .subarray(0, (rows - 1) * columns + filled);
  }

  /** @param {number} row @param {number} column Of the samples. */
  indices(row, column) {
    const [rows, columns] = this.lattice;
    return this.view.indices(rows.first + row * rows.step, columns.first + column * columns.step);
  }

  /** With every digit. @param {number} row @param {number} column */
  text(row, column) {
    const position = row * this.lattice[1].count + column;
    const value = this.values[position];
    if (this.kind === "real") {
      return Object.is(value, -0) ? "-0" : `${value}`;
    }
    if (Number.isSafeInteger(value)) {
      return `${this.kind === "bool" ? value !== 0 : value}`;
    }
    if (Number.isNaN(value)) {
      return "undefined";
    }
    if (!this.#huge.has(position)) {
      this.#huge.set(position, `about ${value.toPrecision(15)}`);
      this.#fetchExactly(position, this.indices(row, column) ?? []);
    }
    return `${this.#huge.get(position)}`;
  }

  /** @param {number} position @param {number[]} index */
  async #fetchExactly(position, index) {
    const elements = await ask("elements", { ...this.#subject, index }).catch(() => []);
    if (elements[0]?.name === this.#subject.expression) {
      this.#huge.set(position, elements[0].text.replace("~", "-"));
      refreshTip();
    }
  }
}

/**
 * Gives the shape of an expression, and its samples if the view has that shape.
 * @param {Subject} subject @param {View | undefined} moving
 * @param {number[]} pixels The room down and across.
 */
export async function fetchSamples(subject, moving, pixels) {
  const view = moving?.frozen();
  const lattice = view?.lattice(pixels) ?? [];
  const bytes = await askPicture(
    { ...subject, shape: view?.shape ?? [], fold: view?.fold ?? 0, ranges: view?.ranges(lattice) });
  const end = new Uint8Array(bytes).indexOf("\n".charCodeAt(0));
  const [kind, ...extents] = new TextDecoder().decode(bytes.slice(0, end)).trim().split(" ");
  const values = kind === "bool" ? truths(new Uint8Array(bytes, end + 1))
                                 : new Float64Array(bytes, end + 1);
  return {
    shape: extents.map(Number),
    samples: view && values.length > 0 ? new Samples(subject, kind, values, view, lattice) : null,
  };
}
