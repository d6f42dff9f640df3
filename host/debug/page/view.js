// Which part of an array a picture shows: a plane of it, and a window on that plane.
import { exact } from "../../report/page/format.js";

/** Evenly spaced indices. @typedef {{first: number, step: number, count: number}} Run */
/** @typedef {{first: number, length: number}} Span */

/** A width that makes a line about square, and its indices easy to read. @param {number} length */
function foldOf(length) {
  const side = Math.sqrt(length);
  if (length <= 16 || Number.isInteger(side)) {
    return Math.max(1, length <= 16 ? length : side);
  }
  return length % 10 === 0 ? 10 * Math.ceil(side / 10) : 2 ** Math.ceil(Math.log2(side));
}

/** @param {number} number @param {number} least @param {number} most */
export const clamp = (number, least, most) => Math.max(least, Math.min(number, most));

export class View {
  /** @type {Span[]} Of rows, and of columns. */
  window = [];

  /** @param {number[]} shape */
  constructor(shape) {
    this.shape = shape;
    /** The length of the rows into which one dimension is folded. */
    this.fold = shape.length === 1 ? foldOf(shape[0]) : 0;
    /** The axes that run down and across. */
    this.axes = [shape.length - 2, shape.length - 1];
    /** Where the plane cuts each other axis. */
    this.cuts = shape.map(() => 0);
    this.fit();
  }

  get plane() {
    return this.fold ? [Math.ceil(this.shape[0] / this.fold), this.fold]
                     : this.axes.map((axis) => this.shape[axis]);
  }

  get whole() {
    return this.plane.every((extent, side) => this.window[side].length === extent);
  }

  fit() {
    this.window = this.plane.map((length) => ({ first: 0, length }));
  }

  /**
   * The longer side changes by the factor, and the shorter only as it must.
   * @param {number} factor @param {number[]} fixed The shares of each side that stay in place.
   */
  zoom(factor, fixed = [0.5, 0.5]) {
    const longest = Math.max(4, Math.ceil(
      Math.max(...this.window.map((span) => span.length)) / factor));
    this.window = this.window.map((span, side) => {
      const length = Math.min(longest, this.plane[side]);
      return { first: span.first + fixed[side] * (span.length - length), length };
    });
    this.moveTo(this.window.map((span) => span.first));
  }

  /** @param {number[]} corner */
  moveTo(corner) {
    this.window = this.window.map(({ length }, side) => (
      { first: clamp(Math.round(corner[side]), 0, this.plane[side] - length), length }));
  }

  /** The elements to show, with one at most for each pixel. @param {number[]} pixels */
  lattice(pixels) {
    return this.window.map(({ first, length }, side) => {
      const step = Math.max(1, Math.ceil(length / pixels[side]));
      return { first, step, count: Math.ceil(length / step) };
    });
  }

  /**
   * The array's indices for a point of the plane. The last row of a fold has points without any.
   * @param {number} row @param {number} column
   */
  indices(row, column) {
    if (this.fold) {
      const index = row * this.fold + column;
      return index < this.shape[0] ? [index] : undefined;
    }
    return this.cuts.map((cut, axis) => [row, column][this.axes.indexOf(axis)] ?? cut);
  }

  /** The lattice as a run for each axis of the array, or of its fold. @param {Run[]} lattice */
  ranges(lattice) {
    return this.fold ? lattice : this.cuts.map(
      (first, axis) => lattice[this.axes.indexOf(axis)] ?? { first, step: 1, count: 1 });
  }

  get shapeText() {
    return this.shape.map(exact).join(" × ");
  }

  /** The view as it is now, for the samples that were taken with it. */
  frozen() {
    return Object.assign(new View(this.shape), structuredClone({ ...this }));
  }
}
