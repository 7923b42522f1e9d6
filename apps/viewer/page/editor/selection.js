// The selected rectangle, and what can be done to it. The session does the work, and replies with
// the rectangle that the cells end in.

import { byId } from '../dom.js';
import { readable } from '../numbers.js';
import { bigints } from '../session/api.js';
import { keptOnGrid } from './context.js';
import { Preview } from './preview.js';

/** @import { Board } from '../board/board.js' */
/** @import { Cell, Point } from '../board/camera.js' */
/** @import { Drag } from '../board/gestures.js' */
/** @import { Colours } from '../board/theme.js' */
/** @import { Fields, Rect } from '../session/api.js' */
/** @import { Frame } from '../session/frame.js' */
/** @import { Context } from './context.js' */

/**
 * @param {Cell} one
 * @param {Cell} other
 * @returns {Rect}
 */
export function rectBetween(one, other) {
  /** @type {(a: bigint, b: bigint) => bigint[]} */
  const span = (a, b) => (a < b ? [a, b - a + 1n] : [b, a - b + 1n]);
  const [[x, width], [y, height]] = [span(one.x, other.x), span(one.y, other.y)];
  return { x, y, width, height };
}

export class Selection {
  /** @type {Rect | null} */
  #area = null;
  /** @type {Preview | null} The cells, while they are dragged. */
  #dragged = null;
  #isMarking = false;
  /** @type {Map<string, Rect>} Where it was, before and after each edit of it. */
  #byEdition = new Map();
  #context;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
  }

  get area() {
    return this.#area;
  }

  set area(area) {
    this.#area = area;
    byId('selection-bar').hidden = !area || this.#isMarking;
    byId('selected').textContent = area ? `${readable(area.width)} × ${readable(area.height)}` : '';
    this.#context.repaint();
  }

  /**
   * It goes with its pattern and its grid, and follows its cells through Undo and Redo.
   * @param {Frame} frame
   * @param {Frame | null} last
   */
  see({ about, cause }, last) {
    if (about.opening !== last?.about.opening || about.suffix !== last.about.suffix) {
      this.#byEdition.clear();
      this.area = null;
    } else if (this.#area && about.edition !== last.about.edition) {
      if (cause === 'undo' || cause === 'redo') {
        this.area = this.#byEdition.get(about.edition) ?? this.#area;
      } else {
        this.#byEdition.set(about.edition, this.#area);
      }
    }
  }

  /** @param {Point} point */
  contains(point) {
    const { x, y } = this.#context.camera.cellAt(point);
    const area = this.#area;
    if (!area) return false;
    return x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height;
  }

  /**
   * Moves the selection if the press is in it, and otherwise makes a new one.
   * @param {Point} point
   * @returns {Drag}
   */
  press(point) {
    this.#context.player.pause();
    return this.#area && this.contains(point) ? this.#carry(this.#area, point) : this.#mark(point);
  }

  /**
   * @param {string} route
   * @param {Fields} [fields]
   */
  edit(route, fields = {}) {
    const { player } = this.#context;
    const asked = this.#area;
    if (!asked) throw new Error('Select some cells first (V).');
    player.pause();
    // Keys repeat faster than replies come, so each edit starts from where the last one ended.
    const request = () => {
      this.#byEdition.set(player.frame?.about.edition ?? '', this.#area ?? asked);
      return { ...(this.#area ?? asked), ...fields };
    };
    return player.send(route, request, '', {}, ({ area }) => {
      if (this.#area && !this.#isMarking) this.area = bigints(area);
    });
  }

  /**
   * @param {Board} board
   * @param {Colours} colours
   */
  paint(board, colours) {
    if (!this.#area) return;
    if (this.#dragged) {
      board.paintBox(this.#area, colours.dead, { opacity: 0.7 });
      this.#dragged.paint(board, colours);
    } else {
      board.paintBox(this.#area, colours.selection, { opacity: 0.14 });
    }
  }

  /**
   * @param {Point} point
   * @returns {Drag}
   */
  #mark(point) {
    const { camera, player } = this.#context;
    const cellAt = (/** @type {Point} */ at) =>
      keptOnGrid({ ...camera.cellAt(at), width: 1n, height: 1n }, player.frame);
    const [corner, before] = [cellAt(point), this.#area];
    this.#isMarking = true;
    return {
      move: (to) => (this.area = rectBetween(corner, cellAt(to))),
      end: (how) => {
        this.#isMarking = false;
        this.area = { dragged: this.#area, tapped: null, cancelled: before }[how];
      },
    };
  }

  /**
   * @param {Rect} area
   * @param {Point} point
   * @returns {Drag}
   */
  #carry(area, point) {
    const { camera, player, repaint, report } = this.#context;
    const start = camera.cellAt(point);
    const preview = (this.#dragged = new Preview(this.#context, area));
    player.ask('lift', area).then(({ fields }) => {
      preview.held = fields.held;
      repaint();
    }, report);
    return {
      move(to) {
        const { x, y } = camera.cellAt(to);
        preview.moveTo(area.x + x - start.x, area.y + y - start.y);
      },
      end: async (how) => {
        const [dx, dy] = [preview.area.x - area.x, preview.area.y - area.y];
        try {
          if (how === 'dragged') await this.edit('move', { dx, dy });
        } finally {
          if (this.#dragged === preview) this.#dragged = null;
          repaint();
        }
      },
    };
  }
}
