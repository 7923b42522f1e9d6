// The player's elements. They are in a shadow root, so its styles and the page's never meet.

import controls from '../../page/controls.css';
import { make, setIcon } from '../../page/dom.js';
import { readable } from '../../page/numbers.js';
import { messageOf } from '../../page/session/errors.js';
import layout from './player.css';

/** @import { Point } from '../../page/board/camera.js' */
/** @import { Frame } from '../../page/session/frame.js' */

/** @type {CSSStyleSheet | undefined} */
let sheet;

const legend = {
  survives: 'survives',
  born: 'born',
  lonely: 'underpopulation',
  crowded: 'overpopulation',
};

/**
 * @param {HTMLElement} button
 * @param {string} icon
 * @param {string} label
 */
function dress(button, icon, label) {
  if (button.title === label) return;
  button.title = button.ariaLabel = label;
  setIcon(button, icon);
}

export class Face {
  canvas = make('canvas', { role: 'img', ariaLabel: 'The cells' });

  #notice = make('p', { className: 'notice', role: 'status' });
  #reason = make('p', { className: 'reason' });
  #legend = make('ul', { className: 'legend' });
  #generation = make('dd', { className: 'generation' });
  #population = make('dd', { className: 'population' });
  #play;
  #explain;

  /**
   * @param {ShadowRoot} shadow
   * @param {Record<string, () => unknown>} actions
   */
  constructor(shadow, actions) {
    /** @type {(action: string, icon: string, label: string) => HTMLButtonElement} */
    const button = (action, icon, label) => {
      const element = make('button', { className: action });
      dress(element, icon, label);
      element.addEventListener('click', async () => {
        if (!this.root.classList.contains('empty')) this.say('');
        try {
          await actions[action]();
        } catch (error) {
          this.complain(error);
        }
      });
      return element;
    };
    for (const [className, fate] of Object.entries(legend)) {
      this.#legend.append(make('li', { className }, fate));
    }
    this.#play = button('play', 'play', 'Play');
    this.#play.classList.add('primary');
    this.#explain = button('explain', 'explain', 'Explain why each cell lives or dies');
    /** @type {(start: string, rest: string, value: HTMLElement) => HTMLElement} */
    const readout = (start, rest, value) =>
      make('div', {}, make('dt', {}, start, make('span', {}, rest)), value);
    const bar = make(
      'div',
      { className: 'bar' },
      this.#play,
      button('step', 'step', 'Step'),
      button('reset', 'reset', 'Reset'),
      make(
        'dl',
        {},
        readout('Gen', 'eration', this.#generation),
        readout('Pop', 'ulation', this.#population),
      ),
      button('zoomOut', 'minus', 'Zoom out'),
      button('zoomIn', 'plus', 'Zoom in'),
      this.#explain,
      button('editor', 'draw', 'Open in the editor'),
    );
    const stage = make('div', { className: 'stage' }, this.canvas, this.#reason, this.#notice);
    this.root = make('div', { className: 'player empty' }, stage, this.#legend, bar);
    Object.assign(this.root, { role: 'group', ariaLabel: 'Game of Life player' });
    if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(controls + layout);
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(this.root);
  }

  /** @param {{theme: string, isPlaying: boolean, isExplaining: boolean}} state */
  showState({ theme, isPlaying, isExplaining }) {
    this.root.dataset.theme = theme;
    dress(this.#play, isPlaying ? 'pause' : 'play', isPlaying ? 'Pause' : 'Play');
    this.#explain.ariaPressed = String(isExplaining);
    this.#legend.hidden = !isExplaining;
  }

  /** @param {Frame | null} frame */
  showFrame(frame) {
    this.root.classList.toggle('empty', !frame);
    if (!frame) return;
    this.#generation.textContent = readable(frame.generation);
    this.#population.textContent = readable(frame.population);
  }

  /**
   * @param {string} reason
   * @param {Point | null} point What it must not cover.
   */
  explain(reason, point) {
    this.#reason.textContent = reason;
    this.#reason.classList.toggle('high', (point?.y ?? 0) > this.canvas.clientHeight / 2);
  }

  /** @param {string} text */
  say(text) {
    Object.assign(this.#notice, { textContent: text, role: 'status' });
  }

  /** @param {unknown} error */
  complain(error) {
    Object.assign(this.#notice, { textContent: messageOf(error), role: 'alert' });
  }
}
