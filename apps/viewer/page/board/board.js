// Paints the cells. The latest frame is placed by the camera as it stands now, so panning and
// zooming never wait for the program: a sharper frame replaces the stretched one when it comes.

import { sharpContext } from '../dom.js';
import { clamp } from '../numbers.js';
import { honeycomb, outlineOfHexagons, rowHeight, traceHexagon } from './hexagons.js';
import { shade } from './theme.js';

/** @import { Camera, Cell } from './camera.js' */
/** @import { Rect, Viewport } from '../session/api.js' */
/** @import { Frame } from '../session/frame.js' */
/** @import { Colours } from './theme.js' */
/** @typedef {{paint: (board: Board, colours: Colours) => void}} Overlay */

// In CSS pixels.
const smallestCellWithGrid = 5;
const smallestRoundedCell = 14;
const smallestHexagon = 6;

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
    const { hasHexagons, zoom } = this.#camera;
    const grid = this.#paintSurroundings(this.frame, colours);
    context.save();
    context.clip(grid);
    context.fillStyle = colours.dead;
    context.fill(grid);
    const isClose = 2 ** zoom >= (hasHexagons ? smallestHexagon : smallestRoundedCell);
    if (isClose && this.frame.viewport.level === 0) {
      this.#paintShapes(this.frame, colours);
    } else {
      this.#paintPixels(this.frame, colours);
    }
    if (hasHexagons ? isClose : 2 ** zoom >= smallestCellWithGrid) this.#paintGridLines(colours);
    for (const overlay of this.overlays) overlay.paint(this, colours);
    context.restore();
  }

  /**
   * For overlays, as are the next four.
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
    const [lean, squash] = this.#camera.hasHexagons ? [-0.5, rowHeight] : [0, 1];
    this.#context.setTransform(1, 0, lean, squash, left, top);
    this.#context.drawImage(image, 0, 0, width * size, height * size);
    this.#context.resetTransform();
  }

  /**
   * Calls `paint` for each of the frame's cells that is on the canvas, with the corner and the
   * side of its square. A hexagon has the same middle and width.
   * @param {(context: CanvasRenderingContext2D, index: number, x: number, y: number, size: number) => void} paint
   */
  paintEachCell(paint) {
    if (!this.frame) return;
    const { viewport } = this.frame;
    const { width, height } = this.#canvas;
    const size = this.#sizeOf();
    const { hasHexagons } = this.#camera;
    const first = hasHexagons ? this.#squareOfHexagon(viewport) : this.#locate(viewport);
    for (let index = 0; index < viewport.width * viewport.height; index++) {
      const [column, row] = [index % viewport.width, Math.floor(index / viewport.width)];
      const x = hasHexagons
        ? first.x + (column - row / 2) * size
        : Math.round(first.x + column * size);
      const y = hasHexagons ? first.y + row * rowHeight * size : Math.round(first.y + row * size);
      if (x >= -size && y >= -size && x <= width && y <= height)
        paint(this.#context, index, x, y, size);
    }
  }

  /**
   * Makes the path of the cell with that square, within the grid's lines and a further `inset`.
   * @param {number} x
   * @param {number} y
   * @param {number} size
   */
  traceCell(x, y, size, inset = 0) {
    const side = size - 1 - 2 * inset;
    this.#context.beginPath();
    if (this.#camera.hasHexagons) {
      traceHexagon(this.#context, { x: x + size / 2, y: y + size / 2 }, side);
    } else {
      this.#context.roundRect(x + 1 + inset, y + 1 + inset, side, side, size / 5 - inset);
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
      if (this.#camera.hasHexagons) {
        const { x, y } = this.#squareOfHexagon(cell);
        this.traceCell(x, y, this.#sizeOf(), -0.5);
        this.#context.fill();
      } else {
        const { x, y } = this.#locate(cell);
        this.#context.fillRect(Math.round(x) + gap, Math.round(y) + gap, size - gap, size - gap);
      }
    }
  }

  /**
   * @param {Rect} rect
   * @param {string} colour
   * @param {{opacity: number, isDashed?: boolean}} style The opacity is of the inside.
   */
  paintBox(rect, colour, { opacity, isDashed = false }) {
    const context = this.#context;
    const box = this.#camera.hasHexagons ? this.#aroundHexagons(rect) : this.#aroundSquares(rect);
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

  /** @param {Cell} cell */
  #squareOfHexagon(cell) {
    const { x, y } = this.#camera.middleOf(cell);
    const half = this.#sizeOf() / 2;
    return { x: x * devicePixelRatio - half, y: y * devicePixelRatio - half };
  }

  /** @param {Rect} rect */
  #aroundSquares(rect) {
    const sides = this.#camera.sidesOf(rect);
    const longest = Math.max(this.#canvas.width, this.#canvas.height);
    const [left, top, right, bottom] = [sides.left, sides.top, sides.right, sides.bottom].map(
      (side) => Math.round(clamp(side * devicePixelRatio, -8, longest + 8)),
    );
    const path = new Path2D();
    path.rect(left, top, Math.max(right - left, 1), Math.max(bottom - top, 1));
    return path;
  }

  /** The cells on the canvas, and a margin. */
  #cellsInView() {
    const { x, y, width, height, level } = this.#camera.viewport(null, null);
    const [left, top, right, bottom] = [
      x - 2n,
      y - 2n,
      x + BigInt(width + 2),
      y + BigInt(height + 2),
    ].map((side) => side << BigInt(level));
    return { x: left, y: top, width: right - left, height: bottom - top };
  }

  /** @param {Rect} rect */
  #aroundHexagons(rect) {
    const view = this.#cellsInView();
    const [left, right] = [rect.x, rect.x + rect.width].map((x) =>
      clamp(x, view.x, view.x + view.width),
    );
    const [top, bottom] = [rect.y, rect.y + rect.height].map((y) =>
      clamp(y, view.y, view.y + view.height),
    );
    const path = new Path2D();
    if (left === right || top === bottom) return path;
    if (2 ** this.#camera.zoom >= smallestHexagon) {
      const { x, y } = this.#camera.middleOf({ x: left, y: top });
      const block = {
        columns: Number(right - left),
        rows: Number(bottom - top),
        size: this.#sizeOf(),
      };
      return outlineOfHexagons({ x: x * devicePixelRatio, y: y * devicePixelRatio }, block);
    }
    const [start, end] = [this.#locate({ x: left, y: top }), this.#locate({ x: right, y: top })];
    const [width, height] = [end.x - start.x, this.#locate({ x: left, y: bottom }).y - start.y];
    path.rect(0, 0, Math.max(width, 1), Math.max(height, 1));
    const leaning = new Path2D();
    leaning.addPath(path, { c: -0.5 / rowHeight, e: start.x, f: start.y });
    return leaning;
  }

  /**
   * Returns the outline of the grid.
   * @param {Frame} frame
   * @param {Colours} colours
   */
  #paintSurroundings({ gridWidth, gridHeight }, colours) {
    const context = this.#context;
    const { width, height } = this.#canvas;
    const grid = this.#cellsInView();
    if (gridWidth !== null) Object.assign(grid, { x: 0n, width: gridWidth });
    if (gridHeight !== null) Object.assign(grid, { y: 0n, height: gridHeight });
    const isLeaning = this.#camera.hasHexagons && (gridWidth ?? gridHeight) !== null;
    const outline = isLeaning ? this.#aroundHexagons(grid) : this.#aroundSquares(grid);
    // While a board plays, its surroundings are left alone, so the browser need not recompose them.
    const surroundings = JSON.stringify([
      this.#camera.sidesOf(grid),
      width,
      height,
      colours.outside,
    ]);
    if (isLeaning || surroundings !== this.#surroundings) {
      this.#surroundings = isLeaning ? '' : surroundings;
      Object.assign(context, {
        fillStyle: colours.outside,
        strokeStyle: colours.muted,
        lineWidth: 2,
      });
      context.fillRect(0, 0, width, height);
      context.stroke(outline);
    }
    return outline;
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
  #paintShapes({ densities, trail }, colours) {
    this.paintEachCell((context, index, x, y, size) => {
      if (densities[index] === 0 && !trail?.[index]) return;
      context.fillStyle = densities[index] === 0 ? colours.trail : colours.values[densities[index]];
      this.traceCell(x, y, size);
      context.fill();
    });
  }

  /** @param {Colours} colours */
  #paintGridLines(colours) {
    const context = this.#context;
    const { width, height } = this.#canvas;
    const cell = this.#camera.cellAt({ x: 0, y: 0 });
    const size = this.#sizeOf();
    if (this.#camera.hasHexagons) {
      const { x, y } = this.#squareOfHexagon(cell);
      const middle = { x: x + size / 2, y: y + size / 2 };
      context.fillStyle = honeycomb(context, middle, size, colours.gridLine);
      context.fillRect(0, 0, width, height);
      return;
    }
    const first = this.#locate(cell);
    context.fillStyle = colours.gridLine;
    for (let x = first.x; x < width; x += size) context.fillRect(Math.round(x), 0, 1, height);
    for (let y = first.y; y < height; y += size) context.fillRect(0, Math.round(y), width, 1);
  }
}
