// One pattern in one worker. Jobs take turns, and each ends by showing a frame.

import { requestFrame } from '../../page/session/frame.js';
import { callThrough } from '../../page/session/message.js';
import { requestOf } from '../page/session/pixels.js';
import { Remote } from '../page/session/remote.js';
import { descriptionOf, sourceOf } from './source.js';
import { View } from './view.js';

/** @import { Face } from './face.js' */
/** @import { Source } from './source.js' */

const mebibytes = 512;
const mostFramesASecond = 60;
const pollInterval = 50;

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Run {
  /** @type {Source | null} */
  source = null;

  #face;
  #onFailure;
  #remote = new Remote(mebibytes, 'needs a reload');
  #call = callThrough(async (route, line, content) =>
    this.#remote.ask(route, await requestOf(line, content)),
  );
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #description = '';
  /** @type {{speed: number}} Replaced at each change, which ends the loop that plays it. */
  #pace = { speed: 0 };
  #isRefreshDue = false;
  #isStepping = false;
  #hasEnded = false;

  /**
   * @param {Face} face
   * @param {Promise<unknown>} parsed The element has all of its text after this.
   * @param {HTMLElement} element
   * @param {() => void} onFailure
   */
  constructor(face, parsed, element, onFailure) {
    this.#face = face;
    this.#onFailure = onFailure;
    this.view = new View(face, () => this.#refresh());
    face.say('Loading…');
    this.ready = this.#reported(parsed.then(() => this.#open(element)));
  }

  /**
   * Whether the element now names another pattern than it did.
   * @param {HTMLElement} element
   */
  isStale(element) {
    return this.#description !== '' && this.#description !== JSON.stringify(descriptionOf(element));
  }

  /** @param {number} speed Generations a second, or 0. */
  setSpeed(speed) {
    if (speed === this.#pace.speed) return;
    if (this.#pace.speed > 0) this.#interrupt();
    this.#pace = { speed };
    if (speed > 0) this.#play(this.#pace).catch(() => {});
  }

  /** @param {bigint | number | string} generations */
  async step(generations) {
    const count = BigInt(generations);
    if (count < 0n) throw new RangeError('Life runs only forwards; reset() returns to the start.');
    return this.#enqueue(() => this.#show(count));
  }

  reset() {
    this.#interrupt();
    return this.#enqueue(async () => {
      await this.#call('rewind');
      this.view.startAfresh();
      await this.#show(0n);
    });
  }

  end() {
    this.#hasEnded = true;
    this.#pace = { speed: 0 };
    this.view.end();
    this.#remote.end(new DOMException('The pattern was removed or replaced.', 'AbortError'));
  }

  /** @param {HTMLElement} element */
  async #open(element) {
    this.#description = JSON.stringify(descriptionOf(element));
    const source = await sourceOf(element);
    const { content, ...fields } = source;
    this.view.palettes = (await this.#call('setup')).fields.palettes;
    await this.#call('open', fields, content);
    await this.#show(0n);
    this.source = source;
    this.#face.say('');
  }

  /** @param {{speed: number}} pace */
  async #play(pace) {
    await this.ready;
    const stride = Math.ceil(pace.speed / mostFramesASecond);
    for (let due = performance.now(); pace === this.#pace;) {
      due = Math.max(due + (1000 * stride) / pace.speed, performance.now());
      await sleep(due - performance.now());
      await new Promise(requestAnimationFrame); // Which a hidden tab never has.
      const isWanted = () => pace === this.#pace;
      await this.#enqueue(async () => isWanted() && this.#show(BigInt(stride), isWanted));
    }
  }

  #interrupt() {
    if (this.#isStepping) this.#call('cancel').catch(() => {});
  }

  #refresh() {
    if (this.#isRefreshDue) return;
    this.#isRefreshDue = true;
    this.#enqueue(() => {
      this.#isRefreshDue = false;
      return this.#show(0n);
    });
  }

  /**
   * Takes a step, and shows its progress and its result. One that is not wanted by the time that
   * it is over is taken back, so that a pause holds the very generation that was on show.
   * @param {bigint} generations
   */
  async #show(generations, isWanted = () => true) {
    const { view } = this;
    this.#isStepping = generations > 0n;
    let frame = await this.#frame(generations);
    for (; frame.step; frame = await this.#frame(0n)) {
      if (isWanted()) view.show(frame);
      await sleep(pollInterval);
    }
    this.#isStepping = false;
    const { failure } = frame;
    if (view.aim(frame)) frame = await this.#frame(0n);
    if (!isWanted() && !failure) {
      await this.#call('goto', { generation: view.frame?.generation });
      await this.#show(0n);
    } else {
      view.show(frame);
    }
    if (failure) throw new Error(failure);
  }

  /** @param {bigint} generations */
  #frame(generations) {
    const { camera, frame, isExplaining } = this.view;
    return requestFrame(this.#call, camera, frame, { generations, isExplaining });
  }

  /** @param {() => Promise<unknown>} job */
  #enqueue(job) {
    const result = Promise.all([this.ready, this.#queue]).then(job);
    this.#queue = result.catch(() => {});
    return this.#reported(result.then(() => {}));
  }

  /**
   * The visitor sees a failure, so a script need not catch it.
   * @param {Promise<void>} promise
   */
  #reported(promise) {
    promise.catch((error) => {
      if (this.#hasEnded) return;
      this.#face.complain(error);
      this.#onFailure();
    });
    return promise;
  }
}
