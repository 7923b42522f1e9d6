// The tools: which of them a press or a key goes to.

import { buttonFor, byId } from '../dom.js';
import { toast } from '../panels/messages.js';
import { Cursor } from './cursor.js';
import { Pencil } from './pencil.js';
import { Placer } from './placer.js';
import { rectBetween, Selection } from './selection.js';

/** @import { Point } from '../board/camera.js' */
/** @import { Context } from './context.js' */
/** @typedef {'move' | 'select' | 'draw' | 'erase'} Tool */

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
    this.cursor = new Cursor(context);
    context.board.overlays.push(this.pencil, this.selection, this.placer, this.cursor);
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

  /**
   * What Enter does at the keyboard's cursor, with any tool but the one that moves.
   * @param {Point} point
   */
  useToolAt(point) {
    if (this.tool !== 'select')
      return this.pencil.press(point, this.tool === 'erase')?.end('tapped');
    this.cursor.anchor = null;
    return (this.selection.area = this.selection.area ? null : this.cursor.cell);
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
   * An arrow key moves what is being placed, else the selection, else the cursor, else the view.
   * With Shift, the cursor selects as it goes.
   * @param {number} right
   * @param {number} down
   * @param {boolean} withShift
   */
  arrow(right, down, withShift) {
    const { camera, navigator } = this.#context;
    const { cursor, placer, selection } = this;
    const isSelecting = withShift && cursor.cell && !placer.isActive;
    const cells =
      (withShift && !isSelecting ? 10n : 1n) << BigInt(Math.max(0, Math.ceil(-camera.zoom)));
    const [dx, dy] = [BigInt(right) * cells, BigInt(down) * cells];
    if (placer.isActive) return placer.nudge(dx, dy);
    if (cursor.cell) {
      if (!isSelecting || !selection.area) cursor.anchor = null;
      if (isSelecting) cursor.anchor ??= cursor.cell;
      cursor.moveTo({ x: cursor.cell.x + dx, y: cursor.cell.y + dy });
    }
    if (cursor.cell && cursor.anchor) {
      this.#context.player.pause();
      this.choose('select');
      return (selection.area = rectBetween(cursor.anchor, cursor.cell));
    }
    if (selection.area) return selection.edit('move', { dx, dy });
    if (cursor.cell) return undefined;
    const pixels = withShift ? 480 : 120;
    return navigator.pan({ x: -right * pixels, y: -down * pixels }, true);
  }
}
