// Which part of the plane is on screen. The centre is a fixed-point BigInt, so a single cell can be
// picked out 10^100 cells from the origin; only distances from the centre become doubles.

import { clamp, log2 } from '../numbers.js';

/** @import { Rect, Viewport } from '../session/api.js' */
/** @typedef {{x: number, y: number}} Point In CSS pixels, from the board's top left. */
/** @typedef {{x: bigint, y: bigint}} Cell */
/** @typedef {{x: bigint, y: bigint, zoom: number}} Pose A cell is 2^zoom CSS pixels wide. */

const fractionBits = 16;
const closestZoom = 8;
const farthestZoom = -330_000;
const longestViewSide = 4096;
/** Fetched beyond each edge, so that panning does not uncover blank space. */
const overscan = 48;
const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** @param {bigint} cells */
const fixed = (cells) => cells << BigInt(fractionBits);

/**
 * The fixed-point distance that `pixels` cover.
 * @param {number} pixels
 * @param {number} zoom
 */
function toDistance(pixels, zoom) {
  const shift = Math.max(0, Math.floor(-zoom));
  return BigInt(Math.round(pixels * 2 ** (fractionBits - zoom - shift))) << BigInt(shift);
}

/**
 * @param {bigint} distance
 * @param {number} zoom
 */
function toPixels(distance, zoom) {
  const shift = Math.max(0, Math.floor(-zoom));
  return Number(distance >> BigInt(shift)) * 2 ** (zoom + shift - fractionBits);
}

export class Camera {
  width = 1;
  height = 1;
  /** @type {Pose} */
  #pose = { x: 0n, y: 0n, zoom: 4 };
  /** @type {Pose} Where it is gliding to. */
  #goal = this.#pose;
  #onMove;

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.#onMove = onMove;
  }

  get zoom() {
    return this.#pose.zoom;
  }

  get isGliding() {
    return this.#pose !== this.#goal;
  }

  /**
   * The top-left corner of a cell.
   * @param {Cell} cell
   * @returns {Point}
   */
  toScreen(cell) {
    const { x, y, zoom } = this.#pose;
    return {
      x: this.width / 2 + toPixels(fixed(cell.x) - x, zoom),
      y: this.height / 2 + toPixels(fixed(cell.y) - y, zoom),
    };
  }

  /**
   * @param {Point} point
   * @returns {Cell}
   */
  cellAt(point) {
    const { x, y, zoom } = this.#pose;
    return {
      x: (x + toDistance(point.x - this.width / 2, zoom)) >> BigInt(fractionBits),
      y: (y + toDistance(point.y - this.height / 2, zoom)) >> BigInt(fractionBits),
    };
  }

  /**
   * What to fetch: the screen, at no more than one value for each CSS pixel, cut to the grid.
   * @param {bigint | null} gridWidth
   * @param {bigint | null} gridHeight
   * @param {Cell} [origin] Where the grid's own (0, 0) lies.
   * @returns {Viewport}
   */
  viewport(gridWidth, gridHeight, origin = { x: 0n, y: 0n }) {
    const side = Math.max(this.width, this.height) + 2 * overscan;
    const finest = Math.max(0, Math.log2(side / (longestViewSide - 2)));
    const level = Math.max(0, Math.ceil(finest - this.zoom));
    const shift = BigInt(level);
    const first = this.cellAt({ x: -overscan, y: -overscan });
    const last = this.cellAt({ x: this.width + overscan, y: this.height + overscan });
    /** @type {(from: bigint, to: bigint, size: bigint | null) => [bigint, number]} */
    const span = (from, to, size) => {
      const cut = (/** @type {bigint} */ cell) =>
        (size ? clamp(cell, 0n, size - 1n) : cell) >> shift;
      return [cut(from), Number(cut(to) - cut(from)) + 1];
    };
    const [x, width] = span(first.x - origin.x, last.x - origin.x, gridWidth);
    const [y, height] = span(first.y - origin.y, last.y - origin.y, gridHeight);
    return { x, y, width, height, level };
  }

  /**
   * Where `rect` is. Its sides may be infinitely far off.
   * @param {Rect} rect
   */
  sidesOf(rect) {
    const { x: left, y: top } = this.toScreen(rect);
    const { x: right, y: bottom } = this.toScreen({
      x: rect.x + rect.width,
      y: rect.y + rect.height,
    });
    return { left, top, right, bottom };
  }

  /**
   * @param {Rect} rect
   * @param {DOMRect} [room] By default, the whole screen.
   */
  shows(rect, room = new DOMRect(0, 0, this.width, this.height)) {
    const { left, top, right, bottom } = this.sidesOf(rect);
    return left >= room.left && top >= room.top && right <= room.right && bottom <= room.bottom;
  }

  /**
   * Puts the middle of `cell` at `point`, exactly, and zooms on by `zoomBy`.
   * @param {Cell} cell
   * @param {Point} point
   * @param {{zoomBy: number, glide: boolean}} options
   */
  pin(cell, point, { zoomBy, glide }) {
    const zoom = clamp(this.#goal.zoom + zoomBy, farthestZoom, closestZoom);
    const x = fixed(2n * cell.x + 1n) / 2n - toDistance(point.x - this.width / 2, zoom);
    const y = fixed(2n * cell.y + 1n) / 2n - toDistance(point.y - this.height / 2, zoom);
    this.#goTo({ x, y, zoom }, glide);
  }

  /**
   * Moves the picture by `pan`, and makes it 2^`zoomBy` times larger around `anchor`.
   * @param {{pan?: Point, zoomBy?: number, anchor?: Point, glide?: boolean}} move
   */
  move({ pan = { x: 0, y: 0 }, zoomBy = 0, anchor, glide = false }) {
    const from = glide ? this.#goal : this.#pose;
    const zoom = clamp(from.zoom + zoomBy, farthestZoom, closestZoom);
    /** @type {(offset: number, shift: number) => bigint} */
    const travel = (offset, shift) =>
      toDistance(offset - shift, from.zoom) - toDistance(offset, zoom);
    const x = from.x + travel(anchor ? anchor.x - this.width / 2 : 0, pan.x);
    const y = from.y + travel(anchor ? anchor.y - this.height / 2 : 0, pan.y);
    this.#goTo({ x, y, zoom }, glide);
  }

  /**
   * Shows `rect` as large as it fits in `room`, a part of the screen.
   * @param {Rect} rect
   * @param {DOMRect} room
   * @param {{glide: boolean, largestCell: number}} options The size is in CSS pixels.
   */
  fit(rect, room, { glide, largestCell }) {
    let zoom = Math.min(
      Math.log2(Math.max(room.width, 16)) - log2(rect.width),
      Math.log2(Math.max(room.height, 16)) - log2(rect.height),
      Math.log2(largestCell),
      closestZoom,
    );
    // Squares look even only at a whole number of the screen's pixels, which is worth some room.
    const level = Math.max(0, Math.ceil(-zoom));
    const square = 2 ** (zoom + level) * devicePixelRatio;
    if (Math.floor(square) > 0.66 * square) {
      zoom = Math.log2(Math.floor(square) / devicePixelRatio) - level;
    }
    const offCentreX = room.x + (room.width - this.width) / 2;
    const offCentreY = room.y + (room.height - this.height) / 2;
    const x = fixed(2n * rect.x + rect.width) / 2n - toDistance(offCentreX, zoom);
    const y = fixed(2n * rect.y + rect.height) / 2n - toDistance(offCentreY, zoom);
    this.#goTo({ x, y, zoom }, glide);
  }

  /**
   * Carries on any glide. The centre and the width of the view close the same share of their gaps,
   * which keeps the anchor of a zoom still.
   * @param {number} milliseconds
   */
  tick(milliseconds) {
    const [from, to] = [this.#pose, this.#goal];
    if (from === to) return;
    const share = 1 - Math.exp(-milliseconds / 55);
    const part = (/** @type {bigint} */ gap) => (gap * BigInt(Math.round(share * 2 ** 20))) >> 20n;
    const zoom = from.zoom - Math.log2(1 + share * (2 ** (from.zoom - to.zoom) - 1));
    const hasArrived = this.#pixelsTo(to) < 0.5 && Math.abs(to.zoom - zoom) < 0.002;
    const next = { x: from.x + part(to.x - from.x), y: from.y + part(to.y - from.y), zoom };
    this.#pose = hasArrived ? to : next;
    this.#onMove();
  }

  /** @param {Pose} pose */
  #pixelsTo(pose) {
    const { x, y, zoom } = this.#pose;
    return Math.hypot(toPixels(pose.x - x, zoom), toPixels(pose.y - y, zoom));
  }

  /**
   * @param {Pose} goal
   * @param {boolean} glide
   */
  #goTo(goal, glide) {
    const isNear = Math.abs(goal.zoom - this.zoom) < 8 && this.#pixelsTo(goal) < 50_000;
    this.#goal = goal;
    if (!glide || !isNear || reducedMotion.matches) this.#pose = goal;
    this.#onMove();
  }
}
