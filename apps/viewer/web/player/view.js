// The cells, and where the camera goes. It follows a pattern that moves, and draws back from one
// that grows, but only while cells stay large enough to enjoy: a gun does not shrink to a speck.

import { Board } from '../../page/board/board.js';
import { Camera } from '../../page/board/camera.js';
import { paintLesson } from '../../page/board/fates.js';
import { Colours } from '../../page/board/theme.js';
import { clamp } from '../../page/numbers.js';

/** @import { Point } from '../../page/board/camera.js' */
/** @import { Palette } from '../../page/board/theme.js' */
/** @import { Frame } from '../../page/session/frame.js' */
/** @import { Face } from './face.js' */

/** A cell's side on the plane, in CSS pixels. */
const sizes = { watched: { least: 6, most: 24 }, explained: { least: 14, most: 56 } };
/** The share of the view that a pattern takes once it has outgrown the last one. */
const shareAfterGrowth = 0.8;
const margin = 4;

export class View {
  /** @type {Record<string, Palette>} */
  palettes = {};
  isExplaining = false;
  camera = new Camera(() => this.#redraw());

  #face;
  #board;
  #onStale;
  /** @type {Colours | null} */
  #colours = null;
  /** @type {Point | null} Where the mouse is, or a finger last was. */
  #point = null;
  #isByFinger = false;
  #smallestCell = 0;
  #isFitDue = true;
  #isSteered = false;
  #isPaintDue = false;
  #ending = new AbortController();
  #size = new ResizeObserver(() => this.#measure() && this.#refit());

  /**
   * @param {Face} face
   * @param {() => void} onStale The frame no longer has what the camera sees.
   */
  constructor(face, onStale) {
    this.#face = face;
    this.#onStale = onStale;
    this.#board = new Board(face.canvas, this.camera);
    this.#board.overlays.push({
      paint: (board, colours) => {
        if (!this.isExplaining || !board.frame?.lesson) return face.explain('', null);
        const reason = paintLesson(board, this.camera, colours, this.#point);
        const isPlain = board.frame.lesson.codes.length > 0 && !this.#point;
        face.explain(isPlain ? '' : reason, this.#point);
      },
    });
    this.#size.observe(face.canvas);
    for (const type of /** @type {const} */ (['pointerdown', 'pointermove', 'pointerleave'])) {
      const { signal } = this.#ending;
      face.canvas.addEventListener(type, (event) => this.#follow(event), { signal });
    }
  }

  get frame() {
    return this.#board.frame;
  }

  /** @param {boolean} isExplaining */
  restyle(isExplaining) {
    this.#colours = null;
    if (isExplaining !== this.isExplaining) {
      this.isExplaining = isExplaining;
      this.#refit();
    }
    if (this.frame) this.#repaint();
  }

  startAfresh() {
    this.#isFitDue = true;
    this.#isSteered = false;
  }

  /** @param {Parameters<Camera['move']>[0]} move */
  steer(move) {
    this.#isSteered = true;
    this.camera.move(move);
  }

  /**
   * Moves the camera if `frame` would not show what it should, and says whether it has jumped.
   * @param {Frame} frame
   */
  aim(frame) {
    const { camera } = this;
    const { least, most } = this.isExplaining ? sizes.explained : sizes.watched;
    if (this.#isFitDue) {
      this.#isFitDue = false;
      this.#measure();
      this.#fit(frame, frame.gridWidth && frame.gridHeight ? Infinity : most, false);
      const zoomBy = Math.log2(least) - camera.zoom;
      if (this.isExplaining && zoomBy > 0 && !frame.lesson?.refusal) camera.move({ zoomBy });
      this.#smallestCell = camera.zoom < Math.log2(least - 0.5) ? 2 ** camera.zoom / 2 : least;
      return true;
    }
    const generations = frame.generation - (this.frame?.generation ?? 0n);
    const isKept = this.#isSteered || camera.isGliding || camera.shows(frame.scene);
    if (isKept || !frame.bounds || generations === 0n) return false;
    if (!frame.densities.some(Boolean)) {
      this.#fit(frame, most, false);
      return true;
    }
    const { left, top, right, bottom } = camera.sidesOf(frame.scene);
    const room = this.#room;
    const cell = 2 ** camera.zoom;
    const fitting = cell * Math.min(room.width / (right - left), room.height / (bottom - top));
    if (!(fitting >= this.#smallestCell)) return false;
    const isNear = generations < 8n;
    this.#fit(frame, clamp(fitting * shareAfterGrowth, this.#smallestCell, cell), isNear);
    return !isNear;
  }

  /** @param {Frame} frame */
  show(frame) {
    if (frame.about !== this.frame?.about) this.#colours = null;
    // A finger does not leave, so what it pointed at goes with the generation.
    if (this.#isByFinger && frame.generation !== this.frame?.generation) this.#point = null;
    this.#board.frame = frame;
    this.#face.showFrame(frame);
    this.#paint();
  }

  end() {
    this.#ending.abort();
    this.#size.disconnect();
    this.#board.frame = null;
    this.#face.showFrame(null);
  }

  get #room() {
    const { width, height } = this.camera;
    return new DOMRect(margin, margin, width - 2 * margin, height - 2 * margin);
  }

  /**
   * @param {Frame} frame
   * @param {number} largestCell
   * @param {boolean} glide
   */
  #fit({ scene }, largestCell, glide) {
    this.camera.fit(scene, this.#room, { glide, largestCell });
  }

  /** Says whether the size has changed. */
  #measure() {
    const { clientWidth: width, clientHeight: height } = this.#face.canvas;
    if (!width || (width === this.camera.width && height === this.camera.height)) return false;
    Object.assign(this.camera, { width, height });
    return true;
  }

  #refit() {
    this.#isFitDue ||= !this.#isSteered;
    this.#redraw();
  }

  /**
   * A mouse drags the view. A finger is left to scroll the page.
   * @param {PointerEvent} event
   */
  #follow(event) {
    const [last, point] = [this.#point, { x: event.offsetX, y: event.offsetY }];
    const isMouse = event.pointerType === 'mouse';
    this.#isByFinger = !isMouse;
    if (event.type !== 'pointerleave') this.#point = point;
    else if (isMouse) this.#point = null;
    if (isMouse && event.type === 'pointerdown')
      this.#face.canvas.setPointerCapture(event.pointerId);
    if (last && event.type === 'pointermove' && event.buttons === 1 && isMouse) {
      this.steer({ pan: { x: point.x - last.x, y: point.y - last.y } });
    }
    if (this.isExplaining) this.#repaint();
  }

  #redraw() {
    if (!this.frame) return;
    this.#onStale();
    this.#repaint();
  }

  #repaint() {
    if (this.#isPaintDue) return;
    this.#isPaintDue = true;
    requestAnimationFrame((now) => {
      this.#isPaintDue = false;
      this.camera.tick(now);
      this.#paint();
    });
  }

  #paint() {
    if (!this.frame || !this.#face.canvas.clientWidth) return;
    this.#colours ??= new Colours(this.palettes, this.frame.about.states, this.#face.root);
    this.#board.paint(this.#colours);
  }
}
