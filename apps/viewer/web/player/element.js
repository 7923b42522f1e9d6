// <vivace-player>: its attributes and methods, and when it loads and plays. It has a session of its
// own, which starts when the element is first seen or asked for something, and which nothing stores.

import { systemIsLight } from '../../page/board/theme.js';
import { messageOf } from '../../page/session/errors.js';
import { checkBrowser } from '../page/session/engine.js';
import { Face } from './face.js';
import { openEditor } from './handover.js';
import { Run } from './run.js';

const usualSpeed = 10;

const parsed = new Promise((resolve) => {
  if (document.readyState !== 'loading') resolve(null);
  else document.addEventListener('DOMContentLoaded', resolve, { once: true });
});

class VivacePlayer extends HTMLElement {
  static observedAttributes = ['src', 'rule', 'edges', 'explain', 'theme', 'speed'];

  /** @type {Face} */
  #face;
  /** @type {Run | null} */
  #run = null;
  /** @type {boolean | null} Until it is played or paused, `autoplay` decides. */
  #isPlaying = null;
  #isInSight = false;
  #sight = new IntersectionObserver((entries) => {
    this.#isInSight = entries[entries.length - 1].isIntersecting;
    this.#update();
  });
  #text = new MutationObserver(() => this.attributeChangedCallback());
  #onTheme = () => this.#update();

  constructor() {
    super();
    this.#face = new Face(this.attachShadow({ mode: 'open' }), {
      play: () => (this.paused ? this.play() : this.pause()),
      step: () => this.step(),
      reset: () => this.reset(),
      explain: () => this.toggleAttribute('explain'),
      zoomIn: () => this.#run?.view.steer({ zoomBy: 1, glide: true }),
      zoomOut: () => this.#run?.view.steer({ zoomBy: -1, glide: true }),
      editor: () => this.#run?.source && openEditor(this.#run.source, this.generation),
    });
    this.#text.observe(this, { childList: true, characterData: true, subtree: true });
  }

  /** Resolves once the pattern is on show, and rejects if it cannot be. */
  get ready() {
    return this.#started().ready;
  }

  get generation() {
    return this.#run?.view.frame?.generation ?? 0n;
  }

  get population() {
    return this.#run?.view.frame?.population ?? 0n;
  }

  get paused() {
    return !(this.#isPlaying ?? this.hasAttribute('autoplay'));
  }

  play() {
    this.#isPlaying = true;
    this.#update();
  }

  pause() {
    this.#isPlaying = false;
    this.#update();
  }

  /**
   * Pauses, and resolves once so many more generations are on show.
   * @param {bigint | number | string} [generations]
   */
  step(generations = 1) {
    this.pause();
    return this.#started().step(generations);
  }

  reset() {
    this.pause();
    return this.#started().reset();
  }

  connectedCallback() {
    this.#sight.observe(this);
    systemIsLight.addEventListener('change', this.#onTheme);
    this.#update();
  }

  disconnectedCallback() {
    this.#sight.disconnect();
    systemIsLight.removeEventListener('change', this.#onTheme);
    this.#isInSight = false;
    // One that is only being moved is back by then.
    queueMicrotask(() => this.isConnected || this.#restart());
  }

  attributeChangedCallback() {
    if (this.#run?.isStale(this)) this.#restart();
    else this.#update();
  }

  #started() {
    if (this.#text.takeRecords().length > 0) this.attributeChangedCallback();
    if (!this.#run) {
      this.#run = new Run(this.#face, parsed, this, () => this.pause());
      this.#update();
    }
    return this.#run;
  }

  #restart() {
    this.#run?.end();
    this.#run = null;
    this.#update();
  }

  #update() {
    const theme = this.getAttribute('theme') ?? (systemIsLight.matches ? 'light' : 'dark');
    const isExplaining = this.hasAttribute('explain');
    const speed = Number(this.getAttribute('speed'));
    this.#face.showState({ theme, isPlaying: !this.paused, isExplaining });
    if (this.#isInSight) this.#started();
    this.#run?.view.restyle(isExplaining);
    this.#run?.setSpeed(
      this.paused || !this.#isInSight ? 0 : speed > 0 && speed < Infinity ? speed : usualSpeed,
    );
  }
}

/** For a browser that cannot run the other. */
const apologyFor = (/** @type {unknown} */ error) =>
  class extends HTMLElement {
    ready = Promise.reject(error);

    constructor() {
      super();
      this.ready.catch(() => {});
      this.attachShadow({ mode: 'open' }).append(messageOf(error));
    }
  };

function elementForThisBrowser() {
  try {
    checkBrowser();
    return VivacePlayer;
  } catch (error) {
    return apologyFor(error);
  }
}

// A page may well have the script twice.
if (!customElements.get('vivace-player')) {
  customElements.define('vivace-player', elementForThisBrowser());
}
