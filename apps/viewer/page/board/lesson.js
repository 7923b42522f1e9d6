// The editor's switch and caption for the overlay that explains a generation.

import { buttonFor, byId, setText } from '../dom.js';
import { paintLesson } from './fates.js';

/** @import { Board } from './board.js' */
/** @import { Point } from './camera.js' */
/** @import { Colours } from './theme.js' */
/** @import { Context } from '../editor/context.js' */
/** @import { Cursor } from '../editor/cursor.js' */

export class Lesson {
  /** @type {Point | null} */
  #point = null;
  #context;
  #cursor;

  /**
   * @param {Context} context
   * @param {Cursor} cursor
   */
  constructor(context, cursor) {
    this.#cursor = cursor;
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
    setText('reason', paintLesson(board, camera, colours, this.#cursor.point ?? this.#point));
  }
}
