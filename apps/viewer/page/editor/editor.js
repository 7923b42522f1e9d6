// The tools: which of them a press or a key goes to.

import { buttonFor, byId } from '../dom.js';
import { toast } from '../panels/messages.js';
import { Pencil } from './pencil.js';
import { Placer } from './placer.js';
import { Selection } from './selection.js';

/** @import { Point } from '../board/camera.js' */
/** @import { Frame } from '../session/player.js' */
/** @import { Context } from './context.js' */
/** @typedef {'move' | 'select' | 'draw' | 'erase'} Tool */

/** After these, the selection would no longer be around the same cells. */
const upheavals = ['open', 'soup', 'clear', 'rule', 'undo', 'redo', 'rewind'];

export const randomSeed = () => Math.random().toString(36).slice(2, 10);

export class Editor {
  /** @type {Tool} */
  tool = 'move';
  #context;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
    this.pencil = new Pencil(context);
    this.selection = new Selection(context);
    this.placer = new Placer(context, (area) => {
      this.choose('select');
      this.selection.area = area;
    });
    context.board.overlays.push(this.pencil, this.selection, this.placer);
    this.choose('move');
  }

  /** @param {Tool} tool */
  choose(tool) {
    this.tool = byId('board').dataset.tool = tool;
    for (const each of ['move', 'select', 'draw', 'erase']) {
      buttonFor(each).ariaPressed = String(each === tool);
    }
    this.placer.cancel();
    if (tool === 'draw' || tool === 'erase') this.selection.area = null;
  }

  /**
   * @param {Frame} frame
   * @param {Frame | null} last
   */
  see(frame, last) {
    if (upheavals.includes(frame.cause) || frame.about.opening !== last?.about.opening) {
      this.selection.area = null;
    }
  }

  /**
   * @param {Point} point
   * @param {PointerEvent} event
   */
  press(point, event) {
    if (this.placer.isActive) return this.placer.press(point, event);
    if (event.shiftKey) this.choose('select');
    if (this.tool === 'select') return this.selection.press(point);
    return this.tool === 'move' ? null : this.pencil.press(point, this.tool === 'erase');
  }

  /**
   * @param {Point | null} point
   * @param {PointerEvent} event
   */
  hover(point, event) {
    if (event.pointerType === 'mouse') this.placer.hover(point);
    const canCarry = point && this.tool === 'select' && this.selection.contains(point);
    byId('board').classList.toggle('carrying', Boolean(canCarry) || this.placer.isActive);
  }

  /** @param {any} fields The session's reply to `hold`. */
  beginPlacing(fields) {
    this.selection.area = null;
    this.placer.begin(fields);
  }

  selectAll() {
    const frame = this.#context.player.frame;
    this.choose('select');
    this.selection.area =
      frame?.gridWidth && frame.gridHeight ? frame.scene : (frame?.bounds ?? null);
  }

  /** @param {string} turn */
  turn(turn) {
    return this.placer.isActive ? this.placer.turn(turn) : this.selection.edit('turn', { turn });
  }

  /** @param {string} density */
  async fill(density) {
    const seed = randomSeed();
    await this.selection.edit('fill', { density, seed });
    toast(`Filled ${density}% at random, from the seed ${seed}.`);
  }

  /**
   * An arrow key moves what is being placed, else the selection, else the view.
   * @param {number} right
   * @param {number} down
   * @param {boolean} isFar
   */
  arrow(right, down, isFar) {
    const { camera, navigator } = this.#context;
    const cells = (isFar ? 10n : 1n) << BigInt(Math.max(0, Math.ceil(-camera.zoom)));
    const [dx, dy] = [BigInt(right) * cells, BigInt(down) * cells];
    if (this.placer.isActive) return this.placer.nudge(dx, dy);
    if (this.selection.area) return this.selection.edit('move', { dx, dy });
    const pixels = isFar ? 480 : 120;
    return navigator.pan({ x: -right * pixels, y: -down * pixels }, true);
  }
}
