// Paints the cells. The latest frame is placed by the camera as it stands now, so panning and
// zooming never wait for the program: a sharper frame replaces the stretched one when it comes.

import { sharpContext } from '../dom.js';
import { clamp } from '../numbers.js';
import { shade } from './theme.js';

/** @import { Camera, Cell } from './camera.js' */
/** @import { Rect, Viewport } from '../session/api.js' */
/** @import { Frame } from '../session/player.js' */
/** @import { Colours } from './theme.js' */
/** @typedef {{paint: (board: Board, colours: Colours) => void}} Overlay */

// In CSS pixels.
const smallestCellWithGrid = 5;
const smallestRoundedCell = 14;

export class Board {
  /** @type {Overlay[]} Painted over the cells, in order. */
  overlays = [];
  /** @type {Frame | null} */
  frame = null;

  #canvas;
  #camera;
  #context;
  #image = document.createElement('canvas');
  /** @type {{frame?: Frame, colours?: Colours}} What `#image` holds. */
  #shaded = {};
  #surroundings = '';

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   */
  constructor(canvas, camera) {
    this.#canvas = canvas;
    this.#camera = camera;
    this.#context = sharpContext(canvas, { alpha: false });
  }

  /**
   * What the frame shows at a cell: 0 if it is dead, or if single cells are not in view.
   * @param {Cell} cell
   */
  valueAt(cell) {
    if (this.frame?.viewport.level !== 0) return 0;
    const { viewport, densities } = this.frame;
    const [x, y] = [Number(cell.x - viewport.x), Number(cell.y - viewport.y)];
    return (x >= 0 && x < viewport.width && densities[y * viewport.width + x]) || 0;
  }

  /** @param {Colours} colours */
  paint(colours) {
    if (!this.frame) return;
    const context = sharpContext(this.#canvas, { alpha: false });
    const cellSize = 2 ** this.#camera.zoom;
    const grid = this.#gridOnScreen(this.frame);
    // While a board plays, its surroundings are left alone, so the browser need not recompose them.
    const { width, height } = this.#canvas;
    const surroundings = JSON.stringify([grid, width, height, colours.outside]);
    if (surroundings !== this.#surroundings) {
      this.#surroundings = surroundings;
      context.fillStyle = colours.outside;
      context.fillRect(0, 0, width, height);
      context.strokeStyle = colours.muted;
      context.strokeRect(grid.x - 0.5, grid.y - 0.5, grid.width + 1, grid.height + 1);
    }
    context.save();
    context.beginPath();
    context.rect(grid.x, grid.y, grid.width, grid.height);
    context.clip();
    context.fillStyle = colours.dead;
    context.fillRect(grid.x, grid.y, grid.width, grid.height);
    if (cellSize >= smallestRoundedCell && this.frame.viewport.level === 0) {
      this.#paintRoundedCells(this.frame, colours);
    } else {
      this.#paintPixels(this.frame, colours);
    }
    if (cellSize >= smallestCellWithGrid) this.#paintGridLines(context, colours);
    for (const overlay of this.overlays) overlay.paint(this, colours);
    context.restore();
  }

  /**
   * For overlays, as are the next three.
   * @param {HTMLCanvasElement} image A pixel for each of the viewport's.
   * @param {Viewport} viewport
   * @param {Cell} [origin] Where the viewport's own (0, 0) lies.
   */
  paintImage(image, { x, y, width, height, level }, origin = { x: 0n, y: 0n }) {
    const shift = BigInt(level);
    const corner = this.#locate({ x: origin.x + (x << shift), y: origin.y + (y << shift) });
    const size = this.#sizeOf(level);
    // Smoothing would spread a lone glider over four pixels, each too faint to see.
    this.#context.imageSmoothingEnabled = size < 1;
    const [left, top] = [Math.round(corner.x), Math.round(corner.y)];
    this.#context.drawImage(image, left, top, width * size, height * size);
  }

  /**
   * Calls `paint` for each of the frame's cells that is on the canvas, with its corner and side.
   * @param {(context: CanvasRenderingContext2D, index: number, x: number, y: number, size: number) => void} paint
   */
  paintEachCell(paint) {
    if (!this.frame) return;
    const { viewport } = this.frame;
    const { width, height } = this.#canvas;
    const corner = this.#locate(viewport);
    const size = this.#sizeOf();
    for (let index = 0; index < viewport.width * viewport.height; index++) {
      const x = Math.round(corner.x + (index % viewport.width) * size);
      const y = Math.round(corner.y + Math.floor(index / viewport.width) * size);
      if (x >= -size && y >= -size && x <= width && y <= height)
        paint(this.#context, index, x, y, size);
    }
  }

  /**
   * @param {Cell[]} cells
   * @param {string} colour
   */
  paintCells(cells, colour) {
    const size = Math.ceil(this.#sizeOf());
    const gap = size >= smallestCellWithGrid * devicePixelRatio ? 1 : 0;
    this.#context.fillStyle = colour;
    for (const cell of cells) {
      const { x, y } = this.#locate(cell);
      this.#context.fillRect(Math.round(x) + gap, Math.round(y) + gap, size - gap, size - gap);
    }
  }

  /**
   * @param {Rect} rect
   * @param {string} colour
   * @param {{opacity: number, isDashed?: boolean}} style The opacity is of the inside.
   */
  paintBox(rect, colour, { opacity, isDashed = false }) {
    const context = this.#context;
    const sides = this.#camera.sidesOf(rect);
    const longest = Math.max(this.#canvas.width, this.#canvas.height);
    const [left, top, right, bottom] = [sides.left, sides.top, sides.right, sides.bottom].map(
      (side) => Math.round(clamp(side * devicePixelRatio, -8, longest + 8)),
    );
    const box = new Path2D();
    box.rect(left, top, Math.max(right - left, 1), Math.max(bottom - top, 1));
    context.save();
    context.fillStyle = context.strokeStyle = colour;
    context.lineWidth = 2 * Math.max(1, Math.floor(devicePixelRatio * 0.75));
    context.setLineDash(isDashed ? [3 * context.lineWidth, 2 * context.lineWidth] : []);
    context.stroke(box);
    context.globalAlpha = opacity;
    context.fill(box);
    context.restore();
  }

  /**
   * A cell's corner, in the canvas's own pixels, as are all the positions below.
   * @param {Cell} cell
   */
  #locate(cell) {
    const { x, y } = this.#camera.toScreen(cell);
    return { x: x * devicePixelRatio, y: y * devicePixelRatio };
  }

  /** @param {number} [level] */
  #sizeOf(level = 0) {
    return 2 ** (this.#camera.zoom + level) * devicePixelRatio;
  }

  /** @param {Frame} frame */
  #gridOnScreen({ gridWidth, gridHeight }) {
    const first = this.#locate({ x: 0n, y: 0n });
    const last = this.#locate({ x: gridWidth ?? 0n, y: gridHeight ?? 0n });
    /** @type {(size: bigint | null, from: number, to: number, length: number) => number[]} */
    const span = (size, from, to, length) => {
      const [start, end] = (size === null ? [-Infinity, Infinity] : [from, to]).map((edge) =>
        Math.round(clamp(edge, -2, length + 2)),
      );
      return [start, Math.max(end - start, 1)];
    };
    const [x, width] = span(gridWidth, first.x, last.x, this.#canvas.width);
    const [y, height] = span(gridHeight, first.y, last.y, this.#canvas.height);
    return { x, y, width, height };
  }

  /**
   * @param {Frame} frame
   * @param {Colours} colours
   */
  #paintPixels(frame, colours) {
    if (this.#shaded.frame !== frame || this.#shaded.colours !== colours) {
      const under = frame.trail ? { values: frame.trail, pixel: colours.trailPixel } : undefined;
      shade(this.#image, frame.densities, frame.viewport, colours.pixels, under);
      this.#shaded = { frame, colours };
    }
    this.paintImage(this.#image, frame.viewport);
  }

  /**
   * @param {Frame} frame
   * @param {Colours} colours
   */
  #paintRoundedCells({ densities, trail }, colours) {
    this.paintEachCell((context, index, x, y, size) => {
      if (densities[index] === 0 && !trail?.[index]) return;
      context.fillStyle = densities[index] === 0 ? colours.trail : colours.values[densities[index]];
      context.beginPath();
      context.roundRect(x + 1, y + 1, size - 1, size - 1, size / 5);
      context.fill();
    });
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Colours} colours
   */
  #paintGridLines(context, colours) {
    const { width, height } = this.#canvas;
    const first = this.#locate(this.#camera.cellAt({ x: 0, y: 0 }));
    const size = this.#sizeOf();
    context.fillStyle = colours.gridLine;
    for (let x = first.x; x < width; x += size) context.fillRect(Math.round(x), 0, 1, height);
    for (let y = first.y; y < height; y += size) context.fillRect(0, Math.round(y), width, 1);
  }
}
