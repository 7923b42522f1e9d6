// Drawing and erasing. A stroke is painted by the page until a frame shows it.

import { byId, make, setText } from '../dom.js';
import { toast } from '../panels/messages.js';

/** @import { Board } from '../board/board.js' */
/** @import { Cell, Point } from '../board/camera.js' */
/** @import { Drag } from '../board/gestures.js' */
/** @import { Colours } from '../board/theme.js' */
/** @import { State } from '../session/api.js' */
/** @import { Context } from './context.js' */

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

export class Pencil {
  /** @type {Set<{state: number, cells: Cell[]}>} */
  #strokes = new Set();
  #state = 1;
  #context;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
  }

  /**
   * Offers a swatch for each state.
   * @param {State[]} states
   * @param {Colours} colours
   */
  offer(states, colours) {
    const choose = (/** @type {number} */ chosen) => {
      this.#state = chosen;
      swatches.forEach((swatch, index) => (swatch.ariaPressed = String(index + 1 === chosen)));
      setText('state-name', states[chosen - 1]?.name ?? '');
    };
    const swatches = states.map(({ name }, index) => {
      const title = `State ${index + 1}${name && `: ${name}`}`;
      const swatch = make('button', { title }, String(index + 1));
      swatch.style.setProperty('--swatch', colours.values[index + 1]);
      swatch.addEventListener('click', ({ detail: clicks }) => {
        if (clicks > 0) swatch.blur();
        choose(index + 1);
      });
      return swatch;
    });
    byId('swatches').replaceChildren(...swatches);
    choose(this.#state <= states.length ? this.#state : 1);
  }

  /**
   * A stroke that starts on a cell as the pencil would leave it erases instead.
   * @param {Point} point
   * @param {boolean} erases
   * @returns {Drag | null}
   */
  press(point, erases) {
    const { player, camera, board, repaint } = this.#context;
    if (camera.zoom < 0) {
      toast('Zoom in to draw.');
      return null;
    }
    const cells = [camera.cellAt(point)];
    const value = board.valueAt(cells[0]);
    const isDrawn = player.frame?.about.states.length ? value === this.#state : value > 0;
    const stroke = { state: erases || isDrawn ? 0 : this.#state, cells };
    this.#strokes.add(stroke);
    player.held = true;
    repaint();
    return {
      move(to) {
        cells.push(...lineBetween(cells[cells.length - 1], camera.cellAt(to)));
        repaint();
      },
      end: async (how) => {
        try {
          const pairs = cells.map(({ x, y }) => `${x} ${y}`).join('\n');
          const state = stroke.state || undefined;
          if (how !== 'cancelled') await player.send(state ? 'draw' : 'erase', { state }, pairs);
        } finally {
          this.#strokes.delete(stroke);
          player.held = this.#strokes.size > 0;
          player.refresh();
          repaint();
        }
      },
    };
  }

  /**
   * @param {Board} board
   * @param {Colours} colours
   */
  paint(board, colours) {
    for (const { state, cells } of this.#strokes) {
      board.paintCells(cells, colours.values[state * colours.firstState]);
    }
  }
}
