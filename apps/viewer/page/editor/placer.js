// Placing a pattern on the board. It follows a mouse, and a click puts it down. A finger drags it,
// and the Place button puts it down.

import { byId } from '../dom.js';
import { bigints } from '../session/api.js';
import { Preview } from './preview.js';

/** @import { Board } from '../board/board.js' */
/** @import { Point } from '../board/camera.js' */
/** @import { Drag } from '../board/gestures.js' */
/** @import { Colours } from '../board/theme.js' */
/** @import { Rect } from '../session/api.js' */
/** @import { Context } from './context.js' */

export class Placer {
  /** @type {Preview | null} */
  #preview = null;
  /** @type {Point | null} Where a mouse is over the board. */
  #mouse = null;
  #context;
  #onPlaced;

  /**
   * @param {Context} context
   * @param {(area: Rect) => void} onPlaced
   */
  constructor(context, onPlaced) {
    this.#context = context;
    this.#onPlaced = onPlaced;
  }

  get isActive() {
    return this.#preview !== null;
  }

  /** @param {any} fields The session's reply to `hold`. */
  begin({ held, area }) {
    const { camera, navigator, player } = this.#context;
    player.pause();
    const preview = (this.#preview = new Preview(this.#context, bigints(area)));
    preview.held = held;
    byId('placing-bar').hidden = false;
    this.#centreAt(this.#mouse ?? navigator.middle);
    const { left, top, right, bottom } = camera.sidesOf(preview.area);
    if (!(right - left <= camera.width && bottom - top <= camera.height))
      navigator.fit(preview.area);
  }

  cancel() {
    this.#preview = null;
    byId('placing-bar').hidden = true;
    this.#context.repaint();
  }

  /** @param {{again?: boolean}} [options] `again` keeps hold of the pattern. */
  async place({ again = false } = {}) {
    const preview = this.#preview;
    if (!preview) return;
    const request = () => ({ ...preview.area, held: preview.held });
    await this.#context.player.send('place', request, '', {}, ({ area }) => {
      if (again || this.#preview !== preview) return;
      this.cancel();
      this.#onPlaced(bigints(area));
    });
  }

  /** @param {string} turn */
  async turn(turn) {
    const preview = this.#preview;
    if (!preview) return;
    const request = () => ({ held: preview.held, turn });
    await this.#context.player.send('turnheld', request, '', {}, ({ held, area }) => {
      const { x, y, width, height } = bigints(area);
      Object.assign(preview, { held, area: { ...preview.area, width, height } });
      this.nudge(x, y);
    });
  }

  /**
   * @param {bigint} dx
   * @param {bigint} dy
   */
  nudge(dx, dy) {
    this.#preview?.moveTo(this.#preview.area.x + dx, this.#preview.area.y + dy);
  }

  /** @param {Point | null} point */
  hover(point) {
    this.#mouse = point;
    if (point) this.#centreAt(point);
  }

  /**
   * @param {Point} point
   * @param {PointerEvent} event
   * @returns {Drag}
   */
  press(point, { pointerType, shiftKey }) {
    if (pointerType === 'mouse') {
      return { move() {}, end: (how) => how !== 'cancelled' && this.place({ again: shiftKey }) };
    }
    // A drag may start anywhere, so that the finger need not hide the pattern.
    const { camera } = this.#context;
    const [start, area] = [camera.cellAt(point), /** @type {Preview} */ (this.#preview).area];
    return {
      move: (to) => {
        const { x, y } = camera.cellAt(to);
        this.#preview?.moveTo(area.x + x - start.x, area.y + y - start.y);
      },
      end: (how) => how === 'tapped' && this.#centreAt(point),
    };
  }

  /**
   * @param {Board} board
   * @param {Colours} colours
   */
  paint(board, colours) {
    this.#preview?.paint(board, colours);
  }

  /** @param {Point} point */
  #centreAt(point) {
    const { x, y } = this.#context.camera.cellAt(point);
    this.#preview?.moveTo(x - this.#preview.area.width / 2n, y - this.#preview.area.height / 2n);
  }
}
