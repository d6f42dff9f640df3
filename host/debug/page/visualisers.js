// How values become colours: by their size, by a range, or by comparison with one number.
import { element, rampKey, switcher } from "../../report/page/dom.js";
import { exact } from "../../report/page/format.js";
import { choice, numberField } from "./widgets.js";

/** @import { Pen, Rgb } from "../../report/page/drawing.js" */
/** @import { Samples } from "./samples.js" */
/** @typedef {{colourOf: (value: number) => Rgb, keys: Node[]}} Colouring */

const shades = 256;

/** @type {Record<string, (value: number, other: number) => boolean>} */
const comparisons = {
  ">": (value, other) => value > other,
  "≥": (value, other) => value >= other,
  "=": (value, other) => value === other,
  "≠": (value, other) => value !== other,
  "≤": (value, other) => value <= other,
  "<": (value, other) => value < other,
};

/** @param {number} number */
export const briefly = (number) => `${Number.isInteger(number) && Math.abs(number) < 1e9
  ? number : Number(number.toPrecision(4))}`;

/** The least and the greatest of the finite values. @param {ArrayLike<number>} values */
function extremes(values) {
  let [least, most, strange] = [Infinity, -Infinity, 0];
  for (let index = 0; index < values.length; index += 1) {
    const value = values[index];
    if (Number.isFinite(value)) {
      least = Math.min(least, value);
      most = Math.max(most, value);
    } else {
      strange += 1;
    }
  }
  return least <= most ? { least, most, strange } : { least: 0, most: 0, strange };
}

/**
 * Gives each shade to about as many of the different values, so that a few peaks, or a great plain,
 * do not leave the rest in one colour.
 * @param {ArrayLike<number>} values @param {number} least @param {number} most
 * @returns {(value: number) => number}
 */
function shadeByRank(values, least, most) {
  // The golden ratio spreads the picks, where a stride could follow one column.
  const picks = Array.from({ length: Math.min(values.length, 4096) }, (_, index) => values[
    values.length <= 4096 ? index : Math.floor(index * 0.6180339887 % 1 * values.length)]);
  const ranked = Float64Array.from(new Set([least, most, ...picks.filter(Number.isFinite)])).sort();
  const floors = new Float64Array(shades).map(
    (_, shade) => ranked[Math.ceil(shade * (ranked.length - 1) / (shades - 1))]);
  return (value) => {
    let shade = 0;
    for (let step = shades / 2; step > 0 && most > least; step >>= 1) {
      shade += floors[shade + step] <= value ? step : 0;
    }
    return shade;
  };
}

/** @param {string} colour @param {string} label @param {number} count */
function countKey(colour, label, count) {
  return element("span.key", element(`span.swatch.${colour}`), label, element("b", exact(count)));
}

/** @param {string} kind @param {number} count */
function strangeKeys(kind, count) {
  const label = kind === "real" ? "not finite" : "undefined";
  return count > 0 ? [countKey("strange", label, count)] : [];
}

/** @param {Pen} pen @param {Samples} samples @param {boolean} byRank @returns {Colouring} */
function byValue(pen, samples, byRank) {
  const { values, kind } = samples;
  const { least, most, strange } = extremes(values);
  if (kind === "int" && least >= 0 && most <= 1) {
    return byTest(pen, samples, (value) => value === 1, ["ones", "zeros"]);
  }
  const palette = Array.from({ length: shades },
                             (_, shade) => pen.ramp("value-ramp", shade / (shades - 1)));
  // Halves, since the difference of two reals can overflow.
  const spread = most / 2 - least / 2 || 1;
  /** @type {(value: number) => number} */
  const shadeOf = byRank ? shadeByRank(values, least, most)
    : (value) => ((value / 2 - least / 2) / spread * (shades - 1)) | 0;
  const alarm = pen.colour("strange");
  return {
    colourOf: (value) => (Number.isFinite(value) ? palette[shadeOf(value)] : alarm),
    keys: [rampKey("", "value-ramp", briefly(least), briefly(most)),
           ...strangeKeys(kind, strange)],
  };
}

/**
 * @param {Pen} pen @param {Samples} samples @param {(value: number) => boolean} holds
 * @param {string[]} labels For where it holds, and where it does not. @returns {Colouring}
 */
function byTest(pen, { values, kind }, holds, labels) {
  /** @param {number} value */
  const sortOf = (value) => (Number.isNaN(value) ? 2 : Number(!holds(value)));
  const counts = [0, 0, 0];
  for (let index = 0; index < values.length; index += 1) {
    counts[sortOf(values[index])] += 1;
  }
  const palette = ["lit", "unlit", "strange"].map((name) => pen.colour(name));
  return {
    colourOf: (value) => palette[sortOf(value)],
    keys: [countKey("lit", labels[0], counts[0]), countKey("unlit", labels[1], counts[1]),
           ...strangeKeys(kind, counts[2])],
  };
}

/** A picture's choice of colouring, and the controls for it. */
export class Visualiser {
  #mode = 0;
  #scale;
  #low;
  #high;
  #comparison;
  #other;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#scale = choice("Scale of the colours", ["linear", "by rank"], changed);
    this.#low = numberField("From", changed);
    this.#high = numberField("To", changed);
    this.#comparison = choice("Comparison", Object.keys(comparisons), changed);
    this.#other = numberField("Compare with", changed);
    const forms = [[this.#scale], [this.#low, "to", this.#high], [this.#comparison, this.#other]];
    const form = element("span.fields");
    const modes = switcher(["Value", "Range", "Compare"], (mode) => {
      form.replaceChildren(...forms[mode]);
      if (mode !== this.#mode) {
        this.#mode = mode;
        changed();
      }
    });
    this.node = element("div.controls", modes, form);
  }

  /** The fields start with numbers that light some elements. @param {Samples} samples */
  #suggest({ values, kind }) {
    const { least, most } = extremes(values);
    for (const [index, field] of [this.#low, this.#other, this.#high].entries()) {
      if (!field.isConnected || field.dataset.suggested) {
        continue;
      }
      const number = least + (most - least) * (index + 1) / 4;
      field.value = briefly(kind === "int" ? Math.floor(number) : number);
      field.dataset.suggested = "yes";
    }
  }

  /** @param {Pen} pen @param {Samples} samples @param {string[]} truths For true and false. */
  colouring(pen, samples, truths) {
    this.node.hidden = samples.kind === "bool";
    if (samples.kind === "bool") {
      return byTest(pen, samples, (value) => value !== 0, truths);
    }
    if (this.#mode === 0) {
      return byValue(pen, samples, this.#scale.selectedIndex === 1);
    }
    this.#suggest(samples);
    /** An empty field sets no bound. @type {(field: HTMLInputElement, none: number) => number} */
    const read = (field, none) => (field.value === "" ? none : field.valueAsNumber);
    if (this.#mode === 1) {
      const [low, high] = [read(this.#low, -Infinity), read(this.#high, Infinity)];
      return byTest(pen, samples, (value) => value >= low && value <= high, ["inside", "outside"]);
    }
    const [compare, other] = [comparisons[this.#comparison.value], read(this.#other, 0)];
    return byTest(pen, samples, (value) => compare(value, other),
                  [`${this.#comparison.value} ${other}`, "others"]);
  }
}
