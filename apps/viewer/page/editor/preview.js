// A picture of the cells that the session holds for placing, wherever the page moves them. Only the
// part on screen is fetched, so it is as sharp and as quick for a huge pattern as for a small one.

import { shade } from '../board/theme.js';
import { call } from '../session/api.js';
import { keptOnGrid } from './context.js';

/** @import { Board } from '../board/board.js' */
/** @import { Colours } from '../board/theme.js' */
/** @import { Rect, Viewport } from '../session/api.js' */
/** @import { Context } from './context.js' */

export class Preview {
  /** The session's number for the cells; empty until it has them. */
  held = '';
  /** @type {Rect} */
  area;

  #image = document.createElement('canvas');
  /** @type {Viewport | null} What `#image` shows. */
  #viewport = null;
  #asked = '';
  #isFetching = false;
  #context;

  /**
   * @param {Context} context
   * @param {Rect} area
   */
  constructor(context, area) {
    this.#context = context;
    this.area = area;
  }

  /**
   * @param {bigint} x
   * @param {bigint} y
   */
  moveTo(x, y) {
    this.area = keptOnGrid({ ...this.area, x, y }, this.#context.player.frame);
    this.#context.repaint();
  }

  /**
   * @param {Board} board
   * @param {Colours} colours
   */
  paint(board, colours) {
    board.paintBox(this.area, colours.selection, { opacity: 0.1, isDashed: true });
    if (this.#viewport) board.paintImage(this.#image, this.#viewport, this.area);
    // Any fault is reported by the request that places the cells.
    this.#fetch(colours).catch(() => {});
  }

  /** @param {Colours} colours */
  async #fetch(colours) {
    const { camera, repaint } = this.#context;
    const viewport = camera.viewport(this.area.width, this.area.height, this.area);
    const wanted = [this.held, colours.selection, ...Object.values(viewport)].join();
    if (!this.held || this.#isFetching || wanted === this.#asked) return;
    this.#asked = wanted;
    this.#isFetching = true;
    try {
      const { bytes } = await call('showheld', { ...viewport, held: this.held });
      shade(this.#image, bytes, viewport, colours.preview);
      this.#viewport = viewport;
    } finally {
      this.#isFetching = false;
      repaint();
    }
  }
}
