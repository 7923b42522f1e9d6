// Mouse, pen and fingers on the board: one pointer uses the tool, and two pan and pinch.

import { toast } from './dom.js';
import { clamp } from './numbers.js';

/** @import { Board, Stroke } from './board.js' */
/** @import { Camera, Cell, Point } from './camera.js' */
/** @typedef {'move' | 'draw' | 'erase'} Tool */
/**
 * @typedef {object} Listener
 * @property {(stroke: Stroke) => void} onStroke It has begun, or grown.
 * @property {(stroke: Stroke, keep: boolean) => void} onStrokeEnd
 * @property {(cell: Cell | null) => void} onHover
 * @property {() => void} onSteer The user has moved the camera.
 */

/**
 * The cells after `from`, up to `to`: a quick hand skips some between two events.
 * @param {Cell} from
 * @param {Cell} to
 */
function lineBetween(from, to) {
  const [dx, dy] = [Number(to.x - from.x), Number(to.y - from.y)];
  const length = Math.max(Math.abs(dx), Math.abs(dy));
  if (length > 10_000) return [to]; // The camera jumped.
  return Array.from({ length }, (_, index) => ({
    x: from.x + BigInt(Math.round((dx * (index + 1)) / length)),
    y: from.y + BigInt(Math.round((dy * (index + 1)) / length)),
  }));
}

export class Gestures {
  /** @type {Tool} */
  tool = 'move';

  /** @type {Map<number, Point>} The pointers that are down. */
  #pointers = new Map();
  /** @type {Stroke | null} */
  #stroke = null;
  #camera;
  #board;
  #listener;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {Board} board
   * @param {Listener} listener
   */
  constructor(canvas, camera, board, listener) {
    this.#camera = camera;
    this.#board = board;
    this.#listener = listener;
    /** @param {MouseEvent} event */
    const pointOf = (event) => {
      const { left, top } = canvas.getBoundingClientRect();
      return { x: event.clientX - left, y: event.clientY - top };
    };
    canvas.addEventListener('pointerdown', (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#press(event, pointOf(event));
    });
    canvas.addEventListener('pointermove', (event) => this.#move(event.pointerId, pointOf(event)));
    canvas.addEventListener('pointerup', (event) => this.#release(event.pointerId, true));
    canvas.addEventListener('pointercancel', (event) => this.#release(event.pointerId, false));
    canvas.addEventListener('pointerleave', () => listener.onHover(null));
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    canvas.addEventListener('wheel', (event) => this.#scroll(event, pointOf(event)), {
      passive: false,
    });
  }

  /**
   * @param {PointerEvent} event
   * @param {Point} point
   */
  #press(event, point) {
    this.#pointers.set(event.pointerId, point);
    this.#endStroke(false); // A second finger means that the first was not meant to draw.
    if (this.#pointers.size > 1 || event.button !== 0 || this.tool === 'move') return;
    if (this.#camera.zoom < 0) {
      toast('Zoom in to draw.');
      return;
    }
    const cell = this.#camera.cellAt(point);
    this.#stroke = { alive: this.tool === 'draw' && !this.#board.isAlive(cell), cells: [cell] };
    this.#listener.onStroke(this.#stroke);
  }

  /**
   * @param {number} id
   * @param {Point} point
   */
  #move(id, point) {
    const before = this.#pointers.get(id);
    if (before && this.#stroke) {
      const { cells } = this.#stroke;
      cells.push(...lineBetween(cells[cells.length - 1], this.#camera.cellAt(point)));
      this.#listener.onStroke(this.#stroke);
    } else if (before) {
      this.#steer(before, point, [...this.#pointers].find(([other]) => other !== id)?.[1]);
    }
    if (before) this.#pointers.set(id, point);
    this.#listener.onHover(this.#camera.cellAt(point));
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {Point} [otherFinger]
   */
  #steer(from, to, otherFinger) {
    const pan = { x: to.x - from.x, y: to.y - from.y };
    if (otherFinger) {
      const spread = (/** @type {Point} */ { x, y }) =>
        Math.max(1, Math.hypot(x - otherFinger.x, y - otherFinger.y));
      this.#camera.move({
        pan: { x: pan.x / 2, y: pan.y / 2 },
        zoomBy: Math.log2(spread(to) / spread(from)),
        anchor: { x: (to.x + otherFinger.x) / 2, y: (to.y + otherFinger.y) / 2 },
      });
    } else {
      this.#camera.move({ pan });
    }
    this.#listener.onSteer();
  }

  /**
   * @param {number} id
   * @param {boolean} keep
   */
  #release(id, keep) {
    this.#pointers.delete(id);
    this.#endStroke(keep);
  }

  /** @param {boolean} keep */
  #endStroke(keep) {
    if (this.#stroke) this.#listener.onStrokeEnd(this.#stroke, keep);
    this.#stroke = null;
  }

  /**
   * @param {WheelEvent} event
   * @param {Point} anchor
   */
  #scroll(event, anchor) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
    // A pinch on a touchpad arrives as small turns of the wheel with Ctrl held.
    const zoomBy = clamp(-pixels / (event.ctrlKey ? 60 : 240), -1, 1);
    this.#camera.move({ zoomBy, anchor, glide: true });
    this.#listener.onSteer();
  }
}
