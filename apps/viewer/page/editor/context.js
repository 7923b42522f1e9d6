// What the tools work with.

/**
 * @typedef {object} Context
 * @property {import('../session/player.js').Player} player
 * @property {import('../board/camera.js').Camera} camera
 * @property {import('../board/navigator.js').Navigator} navigator
 * @property {import('../board/board.js').Board} board
 * @property {() => void} repaint
 * @property {(error: unknown) => void} report
 */

import { clamp } from '../numbers.js';

/** @import { Rect } from '../session/api.js' */
/** @import { Frame } from '../session/frame.js' */

/**
 * The same rectangle, pushed back onto a bounded grid.
 * @param {Rect} rect
 * @param {Frame | null} frame
 * @returns {Rect}
 */
export function keptOnGrid({ x, y, width, height }, frame) {
  /** @type {(at: bigint, length: bigint, size?: bigint | null) => bigint} */
  const kept = (at, length, size) => (size && size >= length ? clamp(at, 0n, size - length) : at);
  return {
    x: kept(x, width, frame?.gridWidth),
    y: kept(y, height, frame?.gridHeight),
    width,
    height,
  };
}
