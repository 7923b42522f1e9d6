// Which part of the plane is on screen. The centre is a fixed-point BigInt, so a single cell can be
// picked out 10^100 cells from the origin; only distances from the centre become doubles.

import { clamp, log2 } from '../numbers.js';
import { nearestHexagon, rowHeight } from './hexagons.js';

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
const halfCell = fixed(1n) / 2n;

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
  /** Follows the rule of the latest frame. */
  hasHexagons = false;
  /** @type {Pose} */
  #pose = { x: 0n, y: 0n, zoom: 4 };
  /** @type {Pose} Where it is gliding to. */
  #goal = this.#pose;
  #lastTickAt = 0;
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
   * The top-left corner of a cell, or of the parallelogram that stands for a hexagon.
   * @param {Cell} cell
   */
  toScreen(cell) {
    return this.#project(fixed(cell.x), fixed(cell.y));
  }

  /** @param {Cell} cell */
  middleOf(cell) {
    return this.#project(fixed(cell.x) + halfCell, fixed(cell.y) + halfCell);
  }

  /**
   * @param {Point} point
   * @returns {Cell}
   */
  cellAt(point) {
    const distance = this.#distanceTo(point, this.zoom);
    const [x, y] = [this.#pose.x + distance.x, this.#pose.y + distance.y];
    const cell = { x: x >> BigInt(fractionBits), y: y >> BigInt(fractionBits) };
    if (!this.hasHexagons) return cell;
    const within = (/** @type {bigint} */ place) =>
      Number(BigInt.asUintN(fractionBits, place) - halfCell) / 2 ** fractionBits;
    const step = nearestHexagon({ x: within(x), y: within(y) });
    return { x: cell.x + BigInt(step.x), y: cell.y + BigInt(step.y) };
  }

  /**
   * What to fetch: the screen, at no more than one value for each CSS pixel, cut to the grid.
   * @param {bigint | null} gridWidth
   * @param {bigint | null} gridHeight
   * @param {Cell} [origin] Where the grid's own (0, 0) lies.
   * @returns {Viewport}
   */
  viewport(gridWidth, gridHeight, origin = { x: 0n, y: 0n }) {
    const side = (Math.max(this.width, this.height) + 2 * overscan) * (this.hasHexagons ? 1.6 : 1);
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
  sidesOf({ x, y, width, height }) {
    const { x: left, y: bottom } = this.toScreen({ x, y: y + height });
    const { x: right, y: top } = this.toScreen({ x: x + width, y });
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
    const distance = this.#distanceTo(point, zoom);
    const [x, y] = [fixed(cell.x) + halfCell - distance.x, fixed(cell.y) + halfCell - distance.y];
    this.#goTo({ x, y, zoom }, glide);
  }

  /**
   * Moves the picture by `pan`, and makes it 2^`zoomBy` times larger around `anchor`.
   * @param {{pan?: Point, zoomBy?: number, anchor?: Point, glide?: boolean}} move
   */
  move({ pan = { x: 0, y: 0 }, zoomBy = 0, anchor, glide = false }) {
    const from = glide ? this.#goal : this.#pose;
    const zoom = clamp(from.zoom + zoomBy, farthestZoom, closestZoom);
    const point = anchor ?? { x: this.width / 2, y: this.height / 2 };
    const before = this.#distanceTo({ x: point.x - pan.x, y: point.y - pan.y }, from.zoom);
    const after = this.#distanceTo(point, zoom);
    const [x, y] = [from.x + before.x - after.x, from.y + before.y - after.y];
    this.#goTo({ x, y, zoom }, glide);
  }

  /**
   * Shows `rect` as large as it fits in `room`, a part of the screen.
   * @param {Rect} rect
   * @param {DOMRect} room
   * @param {{glide: boolean, largestCell: number}} options The size is in CSS pixels.
   */
  fit(rect, room, { glide, largestCell }) {
    const { width, height } = rect;
    const [across, down] = this.hasHexagons
      ? [log2(2n * width + height) - 1, log2(3n * height + 1n) + Math.log2(rowHeight / 3)]
      : [log2(width), log2(height)];
    let zoom = Math.min(
      Math.log2(Math.max(room.width, 16)) - across,
      Math.log2(Math.max(room.height, 16)) - down,
      Math.log2(largestCell),
      closestZoom,
    );
    // Squares look even only at a whole number of the screen's pixels, which is worth some room.
    const level = Math.max(0, Math.ceil(-zoom));
    const square = 2 ** (zoom + level) * devicePixelRatio;
    if (Math.floor(square) > 0.66 * square) {
      zoom = Math.log2(Math.floor(square) / devicePixelRatio) - level;
    }
    const middle = { x: room.x + room.width / 2, y: room.y + room.height / 2 };
    const distance = this.#distanceTo(middle, zoom);
    const x = fixed(2n * rect.x + width) / 2n - distance.x;
    const y = fixed(2n * rect.y + height) / 2n - distance.y;
    this.#goTo({ x, y, zoom }, glide);
  }

  /**
   * Carries on any glide. The centre and the width of the view close the same share of their gaps,
   * which keeps the anchor of a zoom still.
   * @param {number} now In milliseconds.
   */
  tick(now) {
    const milliseconds = now - this.#lastTickAt < 200 ? now - this.#lastTickAt : 16;
    this.#lastTickAt = now;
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

  /**
   * Where a fixed-point place is.
   * @param {bigint} x
   * @param {bigint} y
   * @returns {Point}
   */
  #project(x, y) {
    const [across, down] = [x - this.#pose.x, y - this.#pose.y];
    return {
      x: this.width / 2 + toPixels(this.hasHexagons ? across - down / 2n : across, this.zoom),
      y: this.height / 2 + toPixels(down, this.zoom) * (this.hasHexagons ? rowHeight : 1),
    };
  }

  /**
   * From the centre, in fixed point.
   * @param {Point} point
   * @param {number} zoom
   */
  #distanceTo(point, zoom) {
    const y = toDistance((point.y - this.height / 2) / (this.hasHexagons ? rowHeight : 1), zoom);
    return { x: toDistance(point.x - this.width / 2, zoom) + (this.hasHexagons ? y / 2n : 0n), y };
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
