// Paints the cells. The latest frame is placed by the camera as it stands now, so panning and
// zooming never wait for the program: a sharper frame replaces the stretched one when it comes.

import { sharpContext } from './dom.js';
import { clamp } from './numbers.js';

/** @import { Camera, Cell } from './camera.js' */
/** @import { Frame } from './player.js' */
/** @import { Colours } from './theme.js' */
/** @typedef {{alive: boolean, cells: Cell[]}} Stroke */

// In CSS pixels.
const smallestCellWithGrid = 5;
const smallestRoundedCell = 14;

export class Board {
  /** @type {Set<Stroke>} Drawn by the user, but not yet part of a frame. */
  strokes = new Set();
  /** @type {Frame | null} */
  frame = null;

  #canvas;
  #camera;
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
  }

  /** @param {Cell} cell */
  isAlive(cell) {
    if (this.frame?.viewport.level !== 0) return false;
    const { viewport, densities } = this.frame;
    const [x, y] = [Number(cell.x - viewport.x), Number(cell.y - viewport.y)];
    return x >= 0 && x < viewport.width && densities[y * viewport.width + x] > 0;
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
      context.strokeStyle = colours.border;
      context.strokeRect(grid.x - 0.5, grid.y - 0.5, grid.width + 1, grid.height + 1);
    }
    context.save();
    context.beginPath();
    context.rect(grid.x, grid.y, grid.width, grid.height);
    context.clip();
    context.fillStyle = colours.dead;
    context.fillRect(grid.x, grid.y, grid.width, grid.height);
    if (cellSize >= smallestRoundedCell && this.frame.viewport.level === 0) {
      this.#paintRoundedCells(context, this.frame, colours);
    } else {
      this.#paintImage(context, this.frame, colours);
    }
    this.#paintStrokes(context, colours);
    if (cellSize >= smallestCellWithGrid) this.#paintGridLines(context, colours);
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
   * @param {CanvasRenderingContext2D} context
   * @param {Frame} frame
   * @param {Colours} colours
   */
  #paintImage(context, frame, colours) {
    const { x, y, width, height, level } = frame.viewport;
    if (this.#shaded.frame !== frame || this.#shaded.colours !== colours) {
      colours.shade(this.#image, frame.densities, frame.viewport);
      this.#shaded = { frame, colours };
    }
    const corner = this.#locate({ x: x << BigInt(level), y: y << BigInt(level) });
    const size = this.#sizeOf(level);
    // Smoothing would spread a lone glider over four pixels, each too faint to see.
    context.imageSmoothingEnabled = size < 1;
    context.drawImage(
      this.#image,
      Math.round(corner.x),
      Math.round(corner.y),
      width * size,
      height * size,
    );
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Frame} frame
   * @param {Colours} colours
   */
  #paintRoundedCells(context, { viewport, densities }, colours) {
    const corner = this.#locate(viewport);
    const size = this.#sizeOf();
    context.fillStyle = colours.live;
    densities.forEach((density, index) => {
      if (density === 0) return;
      const x = Math.round(corner.x + (index % viewport.width) * size);
      const y = Math.round(corner.y + Math.floor(index / viewport.width) * size);
      if (x < -size || y < -size || x > this.#canvas.width || y > this.#canvas.height) return;
      context.beginPath();
      context.roundRect(x + 1, y + 1, size - 1, size - 1, size / 5);
      context.fill();
    });
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Colours} colours
   */
  #paintStrokes(context, colours) {
    const size = this.#sizeOf();
    for (const { alive, cells } of this.strokes) {
      context.fillStyle = alive ? colours.live : colours.dead;
      for (const cell of cells) {
        const { x, y } = this.#locate(cell);
        context.fillRect(Math.round(x), Math.round(y), Math.ceil(size), Math.ceil(size));
      }
    }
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
