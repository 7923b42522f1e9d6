// Says what the pattern, the selection or one object is.

import { buttonFor, setText } from '../dom.js';
import { readable } from '../numbers.js';
import { bigints } from '../session/api.js';
import { withProgress } from './messages.js';

/** @import { Board } from '../board/board.js' */
/** @import { Point } from '../board/camera.js' */
/** @import { Colours } from '../board/theme.js' */
/** @import { Context } from '../editor/context.js' */
/** @import { Fields, Rect } from '../session/api.js' */
/** @import { Frame } from '../session/frame.js' */

/** In CSS pixels. */
const reachOfClick = 12;

export class Identifier {
  /** @type {Rect | null} What is being pointed out, until the pattern moves on. */
  #marked = null;
  /** @type {AbortController | null} */
  #question = null;
  /** @type {(generation: bigint) => boolean} Whether the answer on show is true of it. */
  #holdsFor = () => true;
  #context;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
    context.board.overlays.push(this);
  }

  /** @param {Rect | null} rect */
  mark(rect) {
    this.#marked = rect;
    this.#context.repaint();
  }

  /**
   * @param {Frame} frame
   * @param {Frame | null} last
   */
  see(frame, last) {
    const hasChanged = frame.about.edition !== last?.about.edition;
    if (hasChanged) this.#question?.abort();
    if (hasChanged || !this.#holdsFor(frame.generation)) setText('identity', '');
    if (hasChanged || frame.generation !== last?.generation) this.#marked = null;
  }

  /** @param {Rect | null} area */
  async identify(area) {
    const button = buttonFor('identify');
    if (button.disabled) return;
    button.disabled = true;
    try {
      const { text, from } = await this.#ask('identify', area ?? {});
      if (area) this.#answerFor(BigInt(from), `The selection: ${text}`);
      else this.#answer(text, (generation) => generation >= BigInt(from));
    } finally {
      button.disabled = false;
    }
  }

  /**
   * Names the object at a point, or near it.
   * @param {Point} point
   */
  async nameObject(point) {
    const { camera, navigator, player } = this.#context;
    const area = navigator.nearestLitPixel(point, Math.max(reachOfClick, 1.5 * 2 ** camera.zoom));
    if (!area) return this.mark(null);
    player.pause();
    const fields = await this.#ask('object', area);
    this.#answerFor(BigInt(fields.from), fields.text);
    const isCurrent = player.frame?.generation === BigInt(fields.from);
    this.mark(fields.area && isCurrent ? bigints(fields.area) : null);
  }

  /**
   * @param {Board} board
   * @param {Colours} colours
   */
  paint(board, colours) {
    if (this.#marked) board.paintBox(this.#marked, colours.muted, { opacity: 0.12 });
  }

  /**
   * @param {string} text
   * @param {(generation: bigint) => boolean} holdsFor
   */
  #answer(text, holdsFor) {
    this.#holdsFor = holdsFor;
    setText('identity', holdsFor(this.#context.player.frame?.generation ?? 0n) ? text : '');
  }

  /**
   * An answer about a part lasts for one generation; one that comes too late is dated instead.
   * @param {bigint} asked
   * @param {string} text
   */
  #answerFor(asked, text) {
    const { playing, frame } = this.#context.player;
    if (playing || frame?.generation !== asked) {
      this.#answer(text && `${text} (at generation ${readable(asked)})`, () => true);
    } else {
      this.#answer(text, (generation) => generation === asked);
    }
  }

  /**
   * @param {string} route
   * @param {Fields} fields
   */
  async #ask(route, fields) {
    this.#question?.abort();
    this.#question = new AbortController();
    this.mark(null);
    setText('identity', '');
    const reply = await withProgress(
      'Identifying',
      ({ signal }) => this.#context.player.ask(route, fields, { signal }),
      this.#question,
    );
    return reply.fields;
  }
}
