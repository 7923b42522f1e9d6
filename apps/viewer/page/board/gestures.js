// Mouse, pen and fingers on the board: one pointer uses the tool, and two pan and pinch.

import { clamp } from '../numbers.js';

/** @import { Point } from './camera.js' */
/** @import { Navigator } from './navigator.js' */
/**
 * What a tool does while its pointer is down.
 * @typedef {object} Drag
 * @property {(point: Point) => void} move
 * @property {(how: 'dragged' | 'tapped' | 'cancelled') => unknown} end
 */
/**
 * @typedef {object} Listener
 * @property {(point: Point, event: PointerEvent) => Drag | null} onPress With no drag, it pans.
 * @property {(point: Point) => void} onTap A press with no drag, which went nowhere.
 * @property {(point: Point | null, event: PointerEvent) => void} onHover
 * @property {(error: unknown) => void} onError
 */

/** In CSS pixels: how far a hand may slip during a tap. */
const tapSlip = 5;

export class Gestures {
  /** @type {Map<number, Point>} The pointers that are down. */
  #pointers = new Map();
  /** @type {Drag | null} */
  #drag = null;
  /** @type {Point | null} Where the press began, for as long as it may be a tap. */
  #tap = null;
  #navigator;
  #listener;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Navigator} navigator
   * @param {Listener} listener
   */
  constructor(canvas, navigator, listener) {
    this.#navigator = navigator;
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
    canvas.addEventListener('pointermove', (event) => {
      this.#move(event.pointerId, pointOf(event));
      listener.onHover(pointOf(event), event);
    });
    canvas.addEventListener('pointerup', (event) => this.#release(event.pointerId, true));
    canvas.addEventListener('pointercancel', (event) => this.#release(event.pointerId, false));
    canvas.addEventListener('pointerleave', (event) => listener.onHover(null, event));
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
    this.#end(false); // A second finger means that the first was not meant for the tool.
    if (this.#pointers.size === 1 && event.button === 0) {
      this.#tap = point;
      this.#drag = this.#listener.onPress(point, event);
    }
  }

  /**
   * @param {number} id
   * @param {Point} point
   */
  #move(id, point) {
    const before = this.#pointers.get(id);
    if (!before) return;
    if (this.#tap && Math.hypot(point.x - this.#tap.x, point.y - this.#tap.y) > tapSlip) {
      this.#tap = null;
    }
    if (this.#drag) {
      this.#drag.move(point);
    } else {
      this.#steer(before, point, [...this.#pointers].find(([other]) => other !== id)?.[1]);
    }
    this.#pointers.set(id, point);
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {Point} [otherFinger]
   */
  #steer(from, to, otherFinger) {
    const share = otherFinger ? 0.5 : 1;
    this.#navigator.pan({ x: (to.x - from.x) * share, y: (to.y - from.y) * share }, false);
    if (otherFinger) {
      const spread = (/** @type {Point} */ { x, y }) =>
        Math.max(1, Math.hypot(x - otherFinger.x, y - otherFinger.y));
      const middle = { x: (to.x + otherFinger.x) / 2, y: (to.y + otherFinger.y) / 2 };
      this.#navigator.zoom(Math.log2(spread(to) / spread(from)), middle, false);
    }
  }

  /**
   * @param {number} id
   * @param {boolean} keep
   */
  #release(id, keep) {
    this.#pointers.delete(id);
    this.#end(keep);
  }

  /** @param {boolean} keep */
  #end(keep) {
    const [drag, tap] = [this.#drag, this.#tap];
    this.#drag = this.#tap = null;
    if (drag) {
      const how = tap ? 'tapped' : 'dragged';
      Promise.resolve(drag.end(keep ? how : 'cancelled')).catch(this.#listener.onError);
    } else if (tap && keep) {
      this.#listener.onTap(tap);
    }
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
    this.#navigator.zoom(zoomBy, anchor, true);
  }
}
