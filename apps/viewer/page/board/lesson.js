// The overlay that explains a generation: each cell's count of neighbours and its fate, and the
// reason for the cell that is pointed at. The session works them out, as `vivace explain` does.

import { buttonFor, byId, setText } from '../dom.js';
import { readable } from '../numbers.js';

/** @import { Board } from './board.js' */
/** @import { Point } from './camera.js' */
/** @import { Colours } from './theme.js' */
/** @import { Context } from '../editor/context.js' */

// In CSS pixels.
const smallestCellWithCount = 12;
const smallestCellWithCorners = 40;

/** In the order of `vivace::Fate`. A frame's code for a cell is 9 * fate + count. */
const fates = [
  { mark: 'S', style: 'survives', twoBit: 3 },
  { mark: 'B', style: 'born', twoBit: 2 },
  { mark: 'u', style: 'lonely', twoBit: 1 },
  { mark: 'o', style: 'crowded', twoBit: 1 },
  { mark: '', style: '', twoBit: 0 },
];

/** @param {number} twoBit */
const inBinary = (twoBit) => twoBit.toString(2).padStart(2, '0');

export class Lesson {
  /** @type {Point | null} */
  #point = null;
  #context;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
    context.board.overlays.unshift(this);
  }

  toggle() {
    const { player, camera, navigator, repaint } = this.#context;
    const isShown = (player.isExplaining = navigator.isExplaining = !player.isExplaining);
    buttonFor('explain').ariaPressed = String(isShown);
    byId('lesson').hidden = !isShown;
    if (isShown && player.frame && camera.shows(player.frame.scene)) navigator.fit();
    player.refresh();
    repaint();
  }

  /** @param {Point | null} point Where the mouse is, or a finger last was. */
  pointAt(point) {
    this.#point = point;
    if (this.#context.player.isExplaining) this.#context.repaint();
  }

  /**
   * @param {Board} board
   * @param {Colours} colours
   */
  paint(board, colours) {
    const { player, camera } = this.#context;
    if (!player.isExplaining || !board.frame) return;
    const { lesson, viewport } = board.frame;
    if (!lesson?.codes.length || 2 ** camera.zoom < smallestCellWithCount) {
      const wait = board.frame.step ? 'It explains again once the step is over.' : '';
      return setText('reason', lesson?.refusal || wait || 'Zoom in, to see each cell explained.');
    }
    this.#paintCells(board, lesson.codes, colours);

    const cell = this.#point && camera.cellAt(this.#point);
    const [x, y] = cell ? [Number(cell.x - viewport.x), Number(cell.y - viewport.y)] : [-1, -1];
    const code = x >= 0 && x < viewport.width ? lesson.codes[y * viewport.width + x] : undefined;
    if (!cell || code === undefined) {
      return setText('reason', 'Each number counts live neighbours. Point at a cell for its fate.');
    }
    const { twoBit } = fates[Math.floor(code / 9)];
    const block = { x: cell.x - 1n, y: cell.y - 1n, width: 3n, height: 3n };
    board.paintBox(block, colours.muted, { opacity: 0, isDashed: true });
    board.paintBox({ ...cell, width: 1n, height: 1n }, colours.text, { opacity: 0 });
    setText(
      'reason',
      `The cell at x ${readable(cell.x)}, y ${readable(cell.y)} is ${lesson.reasons[code]}. ` +
        `Its two-bit code is ${twoBit}, or ${inBinary(twoBit)} in binary.`,
    );
  }

  /**
   * A cell that is alive is filled with its fate's colour, and one to be born is outlined.
   * @param {Board} board
   * @param {Uint8Array} codes
   * @param {Colours} colours
   */
  #paintCells(board, codes, colours) {
    const style = getComputedStyle(document.documentElement);
    const tints = fates.map((fate) => style.getPropertyValue(`--${fate.style || 'muted'}`));
    const hasCorners = 2 ** this.#context.camera.zoom >= smallestCellWithCorners;
    board.paintEachCell((context, index, x, y, size) => {
      const [fate, count] = [Math.floor(codes[index] / 9), codes[index] % 9];
      const { mark, twoBit } = fates[fate];
      if (!mark && count === 0 && !hasCorners) return;
      context.fillStyle = context.strokeStyle = tints[fate];
      context.lineWidth = size / 16;
      const inset = twoBit === 2 ? size / 32 : 0;
      context.beginPath();
      const side = size - 1 - 2 * inset;
      context.roundRect(x + 1 + inset, y + 1 + inset, side, side, size / 5 - inset);
      if (twoBit === 2) context.stroke();
      if (twoBit & 1) context.fill();
      if (twoBit & 1) context.fillStyle = colours.dead;
      /** @type {(text: string, across: number, down: number, height: number) => void} */
      const write = (text, across, down, height) => {
        context.font = `${mark ? 700 : 400} ${Math.round(height * size)}px system-ui, sans-serif`;
        context.fillText(text, x + across * size, y + down * size);
      };
      Object.assign(context, { textAlign: 'center', textBaseline: 'middle' });
      write(String(count), 0.52, 0.55, hasCorners ? 0.42 : 0.66);
      if (!hasCorners) return;
      write(mark, 0.22, 0.23, 0.21);
      write(inBinary(twoBit), 0.76, 0.83, 0.17);
    });
  }
}
