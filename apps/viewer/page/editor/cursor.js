// The keyboard's pointer: one cell, which is marked while the board has the keyboard's focus.

import { byId } from '../dom.js';
import { keptOnGrid } from './context.js';

/** @import { Board } from '../board/board.js' */
/** @import { Cell } from '../board/camera.js' */
/** @import { Colours } from '../board/theme.js' */
/** @import { Rect } from '../session/api.js' */
/** @import { Context } from './context.js' */

export class Cursor {
  /** @type {Rect | null} */
  cell = null;
  /** @type {Cell | null} The other corner of the selection that it is making. */
  anchor = null;
  #context;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
    const canvas = byId('board');
    canvas.addEventListener('focus', () => canvas.matches(':focus-visible') && this.show());
    for (const name of ['blur', 'pointerdown']) canvas.addEventListener(name, () => this.hide());
  }

  /** Where a mouse would be. */
  get point() {
    return this.cell && this.#context.camera.middleOf(this.cell);
  }

  /** Starts in the middle of the view. */
  show() {
    const { camera, navigator } = this.#context;
    if (!this.cell) this.moveTo(camera.cellAt(navigator.middle));
    byId('board').focus();
  }

  hide() {
    this.cell = this.anchor = null;
    this.#context.repaint();
  }

  /** @param {Cell} cell The view follows. */
  moveTo({ x, y }) {
    const { camera, navigator, player, repaint } = this.#context;
    this.cell = keptOnGrid({ x, y, width: 1n, height: 1n }, player.frame);
    if (!camera.shows(this.cell, navigator.room)) navigator.centreOn(this.cell, true);
    repaint();
  }

  /**
   * @param {Board} board
   * @param {Colours} colours
   */
  paint(board, colours) {
    if (this.cell) board.paintBox(this.cell, colours.text, { opacity: 0.2 });
  }
}
