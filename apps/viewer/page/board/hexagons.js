// Hexagonal cells. The session stores them as squares, whose neighbours are all but NE and SW. Here
// each row lies half a cell to the left of the one above, and the rows close up:
//
//     NW N  .          NW  N
//     W  o  E        W   o   E
//     .  S  SE         S  SE
//
// So a rectangle of cells is a parallelogram on the screen.

import { make } from '../dom.js';

/** @import { Point } from './camera.js' */

/** From one row to the next, for cells of width 1. */
export const rowHeight = Math.sqrt(3) / 2;

/** From a cell to each of its neighbours. */
export const sixNeighbours = [
  { x: 0, y: -1 },
  { x: 1, y: 0 },
  { x: 1, y: 1 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
  { x: -1, y: -1 },
];

/** From the middle, clockwise from the top. */
const corners = [0, 1, 2, 3, 4, 5].map((sixths) => ({
  x: Math.sin((sixths * Math.PI) / 3) / Math.sqrt(3),
  y: -Math.cos((sixths * Math.PI) / 3) / Math.sqrt(3),
}));

/**
 * Which hexagon holds a place in a stored square: its own, or one of those around it.
 * @param {Point} place From the middle of the square, in cells.
 */
export function nearestHexagon(place) {
  const distance = (/** @type {Point} */ { x, y }) =>
    Math.hypot(place.x - x - (place.y - y) / 2, (place.y - y) * rowHeight);
  return sixNeighbours.reduce((a, b) => (distance(b) < distance(a) ? b : a), { x: 0, y: 0 });
}

/**
 * @param {CanvasPath} path
 * @param {Point} middle
 * @param {number} size The width.
 */
export function traceHexagon(path, middle, size) {
  path.moveTo(middle.x, middle.y + corners[0].y * size);
  for (const { x, y } of corners.slice(1)) path.lineTo(middle.x + x * size, middle.y + y * size);
  path.closePath();
}

/**
 * The zigzag around a block of cells.
 * @param {Point} first The middle of the first cell.
 * @param {{columns: number, rows: number, size: number}} block
 */
export function outlineOfHexagons(first, { columns, rows, size }) {
  const path = new Path2D();
  /** @type {(column: number, row: number, ...which: number[]) => void} */
  const pass = (column, row, ...which) => {
    for (const { x, y } of which.map((index) => corners[index])) {
      path.lineTo(first.x + (column - row / 2 + x) * size, first.y + (row * rowHeight + y) * size);
    }
  };
  for (let column = 0; column < columns; column++) pass(column, 0, 5, 0);
  for (let row = 0; row < rows; row++) pass(columns - 1, row, 1, 2);
  for (let column = columns - 1; column >= 0; column--) pass(column, rows - 1, 2, 3);
  for (let row = rows - 1; row >= 0; row--) pass(0, row, 4, 5);
  path.closePath();
  return path;
}

/**
 * The lines between all cells, as a fill: far quicker than tracing each.
 * @param {CanvasRenderingContext2D} context
 * @param {Point} middle Of any one cell.
 * @param {number} size
 * @param {string} colour
 */
export function honeycomb(context, middle, size, colour) {
  const period = 2 * rowHeight * size;
  const tile = make('canvas', { width: Math.ceil(size), height: Math.ceil(period) });
  const [across, down] = [tile.width / size, tile.height / period];
  const pen = /** @type {CanvasRenderingContext2D} */ (tile.getContext('2d'));
  pen.scale(across, down);
  traceHexagon(pen, { x: size / 2, y: period / 2 }, size);
  for (const x of [0, size]) for (const y of [0, period]) traceHexagon(pen, { x, y }, size);
  pen.strokeStyle = colour;
  pen.stroke();
  const pattern = /** @type {CanvasPattern} */ (context.createPattern(tile, 'repeat'));
  pattern.setTransform({ a: 1 / across, d: 1 / down, e: middle.x, f: middle.y });
  return pattern;
}
