// Where the camera goes: where the user steers it, and after the pattern when that would be lost.

import { buttonFor, byId } from '../dom.js';
import { bigints, call } from '../session/api.js';

/** @import { Camera, Cell, Point } from './camera.js' */
/** @import { Rect } from '../session/api.js' */
/** @import { Frame } from '../session/frame.js' */

// In CSS pixels.
const reachOfZoom = 80;
const smallestScene = 40;
const usualBar = 56;
/** On the plane, a small pattern needs room to move, and less of it while it is explained. */
const largestCell = { watched: 16, explained: 56 };
/** A cell is 2^this pixels wide after a jump from far out. */
const zoomAfterJump = 3;

/** After these, the whole of the pattern is shown afresh. */
const openings = ['open', 'reopen', 'soup', 'clear'];
/** After these, the camera moves unless it shows the whole pattern. */
const leaps = ['goto', 'rewind'];
/** After these, it moves only if it shows none of it. */
const returns = ['undo', 'redo', 'back', 'elsewhere'];

/**
 * Whether the frame was fetched with all of its scene in view.
 * @param {Frame} frame
 */
function holdsScene({ viewport, scene }) {
  const level = BigInt(viewport.level);
  return (
    scene.x >> level >= viewport.x &&
    scene.y >> level >= viewport.y &&
    (scene.x + scene.width - 1n) >> level < viewport.x + BigInt(viewport.width) &&
    (scene.y + scene.height - 1n) >> level < viewport.y + BigInt(viewport.height)
  );
}

export class Navigator {
  isExplaining = false;
  /** @type {Frame | null} */
  #frame = null;
  #isFollowing = false;
  #isOnBoard = false;
  /** Whether the user has steered during the leap that is under way. */
  #hasSteered = false;
  /**
   * From far out, a pattern may be thinner than a pixel, and a zoom about any point that is not
   * exactly on it would lose it. So a zoom holds on to a live cell, and keeps that at one point.
   * @type {{cell: Cell, point: Point, anchor: Point | null} | null}
   */
  #grip = null;
  /** @type {Rect | null} What was last fitted, until the user steers. */
  #fitted = null;
  #camera;
  #onError;

  /**
   * @param {Camera} camera
   * @param {(error: unknown) => void} onError
   */
  constructor(camera, onError) {
    this.#camera = camera;
    this.#onError = onError;
  }

  /** The part of the board that no panel covers. */
  get #wholeRoom() {
    const [whole, free] = ['board', 'room'].map((id) => byId(id).getBoundingClientRect());
    return new DOMRect(free.x - whole.x, free.y - whole.y, free.width, free.height);
  }

  /** The same, less what the welcome or a bar covers, or soon may where there is room to spare. */
  get room() {
    const { x, y, width, height } = this.#wholeRoom;
    const bars = [...document.querySelectorAll('.bar')].map((bar) => bar.clientHeight + 8);
    const covered = Math.max(...bars, height > 8 * usualBar ? usualBar : 0);
    const welcome = byId('welcome').offsetHeight;
    return welcome
      ? new DOMRect(x, y, width, height - welcome - byId('place').offsetHeight)
      : new DOMRect(x, y + covered, width, height - covered);
  }

  get middle() {
    const { x, y, width, height } = this.#wholeRoom;
    return { x: x + width / 2, y: y + height / 2 };
  }

  /** @param {Frame} frame The one on show. */
  see(frame) {
    if (frame.generation !== this.#frame?.generation || frame.cause) this.#grip = null;
    if (!frame.step) this.#hasSteered = false;
    this.#frame = frame;
  }

  /**
   * Moves the camera if `frame` would not show what it should, and says whether it has jumped.
   * @param {Frame} frame
   * @param {Frame | null} last
   */
  aim(frame, last) {
    const { about, cause, scene } = frame;
    this.#isOnBoard = about.width !== null && about.height !== null;
    const isNew =
      about.opening !== last?.about.opening ||
      about.suffix !== last.about.suffix ||
      about.hasHexagons !== last.about.hasHexagons;
    if (isNew || openings.includes(cause)) return this.#jumpTo(scene);
    if (frame.generation === last.generation || !frame.bounds) return false;

    const { left, top, right, bottom } = this.#camera.sidesOf(scene);
    const isSpeck = Math.max(right - left, bottom - top) < smallestScene && this.#camera.zoom < 0;
    const isShown = this.#camera.shows(scene) && holdsScene(frame);
    const isClear = isShown && this.#camera.shows(scene, this.room);
    if (leaps.includes(cause) && !this.#hasSteered && (!isClear || isSpeck)) {
      return this.#jumpTo(scene);
    }
    if (returns.includes(cause) && (isSpeck || !frame.densities.some(Boolean))) {
      return this.#jumpTo(scene);
    }
    if (this.#isFollowing && !isShown) return this.#jumpTo(scene);
    if (this.#isFollowing && !isClear) this.#fit(scene, true);
    return false;
  }

  /** @param {Rect} [rect] By default, the pattern. */
  fit(rect = this.#frame?.scene) {
    this.#grip = null;
    if (rect) this.#fit(rect, true);
  }

  /**
   * Takes the board's new size. What was fitted stays clear of the panels, and when the width
   * changes, as when a phone is turned, a pattern that was all in view still is.
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    const camera = this.#camera;
    const scene = this.#frame?.scene;
    const isTurned = width !== camera.width;
    const wasShown = scene && isTurned && camera.shows(scene);
    Object.assign(camera, { width, height });
    if (wasShown && (this.#fitted || !camera.shows(scene, this.room))) {
      this.#jumpTo(scene);
    } else if (this.#fitted && (isTurned || !camera.shows(this.#fitted, this.#wholeRoom))) {
      this.#jumpTo(this.#fitted);
    }
  }

  toggleFollowing() {
    this.#follow(!this.#isFollowing);
    if (this.#isFollowing) this.fit();
  }

  /** @param {Cell} cell From far out it zooms in too, unless it `keepsZoom`. */
  centreOn(cell, keepsZoom = false) {
    this.#steer();
    this.#grip = null;
    const zoomBy = this.#camera.zoom < 0 && !keepsZoom ? zoomAfterJump - this.#camera.zoom : 0;
    this.#camera.pin(cell, this.middle, { zoomBy, glide: true });
  }

  /**
   * @param {Point} pan
   * @param {boolean} glide
   */
  pan(pan, glide) {
    this.#steer();
    if (this.#grip) {
      const { point } = this.#grip;
      this.#grip.point = { x: point.x + pan.x, y: point.y + pan.y };
      if (!this.#grip.anchor) this.#grip = null;
    }
    this.#camera.move({ pan, glide });
  }

  /**
   * @param {number} zoomBy
   * @param {Point | null} anchor With none, the middle, and the nearest live cell is brought there.
   * @param {boolean} glide
   */
  zoom(zoomBy, anchor, glide) {
    this.#steer();
    const near = (/** @type {Point} */ point) =>
      anchor && Math.hypot(anchor.x - point.x, anchor.y - point.y) < reachOfZoom * 1.5;
    const grip = this.#grip;
    if (grip && (grip.anchor ? !near(grip.point) : anchor)) this.#grip = null;
    if (!this.#grip && zoomBy > 0 && this.#camera.zoom < 0) this.#takeGrip(anchor);
    if (this.#grip) {
      this.#camera.pin(this.#grip.cell, this.#grip.point, { zoomBy, glide });
    } else {
      this.#camera.move({ zoomBy, anchor: anchor ?? this.middle, glide });
    }
  }

  /**
   * Grips the corner of the nearest lit pixel, until the session names a live cell in it.
   * @param {Point | null} anchor
   */
  #takeGrip(anchor) {
    const area = this.nearestLitPixel(anchor ?? this.middle, anchor ? reachOfZoom : Infinity);
    if (!area) return;
    const grip = { cell: area, point: anchor ? this.#camera.toScreen(area) : this.middle, anchor };
    this.#grip = grip;
    call('cell', area).then(({ fields }) => {
      if (this.#grip !== grip || !fields.x) return;
      grip.cell = bigints(fields);
      this.#camera.pin(grip.cell, grip.point, { zoomBy: 0, glide: this.#camera.isGliding });
    }, this.#onError);
  }

  /**
   * The cells under the nearest lit pixel, within `reach` CSS pixels.
   * @param {Point} point
   * @param {number} reach
   * @returns {Rect | null}
   */
  nearestLitPixel(point, reach) {
    if (!this.#frame) return null;
    const { viewport, densities } = this.#frame;
    const level = BigInt(viewport.level);
    const cell = this.#camera.cellAt(point);
    const x = Number((cell.x >> level) - viewport.x);
    const y = Number((cell.y >> level) - viewport.y);
    let nearest = -1;
    let least = (reach / 2 ** (this.#camera.zoom + viewport.level)) ** 2;
    for (let index = 0; index < densities.length; index++) {
      if (densities[index] === 0) continue;
      const row = Math.floor(index / viewport.width);
      const [across, down] = [index - row * viewport.width - x, row - y];
      const distance = across ** 2 + down ** 2 - (this.#camera.hasHexagons ? across * down : 0);
      if (distance < least) [nearest, least] = [index, distance];
    }
    if (nearest < 0) return null;
    return {
      x: (viewport.x + BigInt(nearest % viewport.width)) << level,
      y: (viewport.y + BigInt(Math.floor(nearest / viewport.width))) << level,
      width: 1n << level,
      height: 1n << level,
    };
  }

  /** @param {Rect} scene */
  #jumpTo(scene) {
    this.#grip = null;
    this.#fit(scene, false);
    return true;
  }

  /**
   * A board fills the view, however few cells it has.
   * @param {Rect} rect
   * @param {boolean} glide
   */
  #fit(rect, glide) {
    this.#fitted = rect;
    const onPlane = this.isExplaining ? largestCell.explained : largestCell.watched;
    this.#camera.fit(rect, this.room, { glide, largestCell: this.#isOnBoard ? Infinity : onPlane });
  }

  #steer() {
    this.#fitted = null;
    this.#hasSteered = Boolean(this.#frame?.step);
    this.#follow(false);
  }

  /** @param {boolean} isFollowing */
  #follow(isFollowing) {
    this.#isFollowing = isFollowing;
    buttonFor('follow').ariaPressed = String(isFollowing);
  }
}
