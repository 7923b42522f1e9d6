// Keeps frames coming. The page sets the pace: each request names the part of the plane in view
// and may ask for a step, so a slow browser is never buried in frames, and a hidden one stops.
// Frames and edits share one queue, so that they happen in the order in which they were asked for.

import { clamp, readable } from '../numbers.js';
import { call } from './api.js';
import { Unanswered } from './errors.js';
import { requestFrame } from './frame.js';
import { keep } from './transport.js';

/** @import { Fields, Watch } from './api.js' */
/** @import { Camera } from '../board/camera.js' */
/** @import { Frame } from './frame.js' */
/**
 * @typedef {object} Listener
 * @property {(frame: Frame, last: Frame | null) => boolean} aim May move the camera before a frame
 *   is shown, and says whether it did.
 * @property {(frame: Frame) => void} onFrame
 * @property {() => void} onPace Play, pause, the speed or `isSettled` may have changed.
 * @property {(isLost: boolean) => void} onContact The session no longer answers, or does again.
 * @property {(error: unknown) => void} onError
 */

/** Speed first raises the rate of frames, and then doubles the generations in each. */
const rates = [1, 2, 4, 8, 15, 30, 60];
export const topSpeed = rates.length - 1 + 40;
const pollInterval = 100;
const heartbeatInterval = 500;
const failuresUntilLost = 4;
const longestSilence = 5000;

export class Player {
  playing = false;
  speed = 4;
  /** No steps are taken while this is set, as during a stroke of the pencil. */
  held = false;
  /** Whether frames come with a lesson. */
  isExplaining = false;
  /** The camera has moved to a frame that has not come yet. */
  isAiming = false;
  /** @type {Frame | null} */
  frame = null;

  #camera;
  #listener;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #queued = 0;
  #stale = true;
  #owed = 0n;
  #nextStepAt = 0;
  #cause = '';
  #failures = 0;
  #wake = () => {};

  /**
   * @param {Camera} camera
   * @param {Listener} listener
   */
  constructor(camera, listener) {
    this.#camera = camera;
    this.#listener = listener;
  }

  get #doublings() {
    return Math.max(0, this.speed - (rates.length - 1));
  }

  /** The generations in one step. */
  get stride() {
    return 1n << BigInt(this.#doublings);
  }

  get speedText() {
    if (this.#doublings === 0) return `${rates[this.speed]} a second`;
    return `${this.#doublings > 16 ? `2^${this.#doublings}` : readable(this.stride)} a frame`;
  }

  /** Whether the latest frame shows all that has been asked for. */
  get isSettled() {
    return !(this.#queued || this.#stale || this.#owed || this.frame?.step);
  }

  /** @param {number} speed */
  setSpeed(speed) {
    const stride = this.stride;
    this.speed = clamp(speed, 0, topSpeed);
    this.#nextStepAt = 0;
    this.#changePace(this.playing);
    if (this.playing && this.frame?.step && this.stride < stride) {
      this.#interrupt().catch(this.#listener.onError);
    }
  }

  play() {
    this.#changePace(true);
  }

  /** Takes no more steps, but lets one that has begun finish. */
  pause() {
    this.#changePace(false);
  }

  /** Pauses where it is. */
  stop() {
    this.#owed = 0n;
    this.pause();
    // At once, and again for a step that was on its way.
    const atOnce = this.#interrupt();
    return Promise.all([atOnce, this.#enqueue(() => atOnce.then(() => this.#interrupt()))]);
  }

  step() {
    if (!this.frame?.step) this.#owed += this.stride;
    this.pause();
  }

  /** Asks for a new frame, because the camera has moved. */
  refresh() {
    this.#stale = true;
    this.#wake();
  }

  /**
   * Changes something in the session. Resolves to its reply, once a frame shows the result.
   * @param {string} route
   * @param {Fields | (() => Fields)} [fields] A function is called when the request's turn comes.
   * @param {string | Blob} [content]
   * @param {Watch} [watch]
   * @param {(fields: any) => void} [onReply] Called before that frame, and any later request.
   */
  send(route, fields, content, watch, onReply) {
    const owed = this.#takeOwed();
    return this.#enqueue(async () => {
      if (owed > 0n) await this.#fetchFrame(owed);
      const reply = await call(
        route,
        fields instanceof Function ? fields() : fields,
        content,
        watch,
      );
      this.#cause = route;
      await this.#fetchFrame(0n, () => onReply?.(reply.fields));
      this.#wake();
      return reply;
    });
  }

  /**
   * Asks about the pattern, once the page shows it as it is. Frames go on meanwhile.
   * @param {string} route
   * @param {Fields | (() => Fields)} [fields]
   * @param {Watch} [watch]
   */
  async ask(route, fields, watch) {
    await this.#enqueue(() => this.#fetchFrame(this.#takeOwed()));
    return call(route, fields instanceof Function ? fields() : fields, '', watch);
  }

  async run() {
    /** @type {Promise<unknown>} */
    let painted = Promise.resolve();
    for (;;) {
      try {
        if (this.#stale || this.#owed > 0n || this.#untilStep() <= 0) {
          await this.#enqueue(() => this.#fetchFrame(this.#takeGenerations()));
          await painted; // One frame may be on its way while the last is painted, but no more.
          painted = new Promise(requestAnimationFrame);
        } else if (this.frame?.step) {
          await this.#sleep(pollInterval);
          this.#stale = true;
        } else if (await this.#sleep(this.#untilStep())) {
          await this.#checkForNews();
        }
      } catch (error) {
        await this.#recover(error);
      }
    }
  }

  /**
   * Reports a program that is there but does not answer. What it was asked stays asked, so nothing
   * is lost if it wakes.
   */
  async watchForHangs() {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, longestSilence / 2));
      let hasHung = false;
      const timer = setTimeout(() => {
        hasHung = true;
        this.pause();
        this.#listener.onContact(true);
      }, longestSilence);
      // `run` sees to a request that fails.
      const isAnswered = await call('ping').then(Boolean, () => false);
      clearTimeout(timer);
      if (hasHung && isAnswered) this.#listener.onContact(false);
      if (hasHung && !isAnswered) this.#failures = Math.max(this.#failures, failuresUntilLost);
    }
  }

  /** @param {unknown} error */
  async #recover(error) {
    if (!(error instanceof Unanswered)) {
      this.pause();
      this.#listener.onError(error);
      return;
    }
    if (++this.#failures === failuresUntilLost) {
      this.pause();
      this.#listener.onContact(true);
    }
    await new Promise((resolve) => setTimeout(resolve, Math.min(this.#failures * 150, 1000)));
    this.#stale = true;
  }

  async #checkForNews() {
    const { fields } = await call('ping');
    const { about, generation, trail } = /** @type {Frame} */ (this.frame);
    const isSame =
      fields.revision === about.revision &&
      fields.generation === String(generation) &&
      fields.hasTrail === Boolean(trail);
    if (fields.revision && !isSame) this.#stale = true;
  }

  async #interrupt() {
    await call('cancel');
    this.refresh();
  }

  /** @param {boolean} playing */
  #changePace(playing) {
    this.playing = playing;
    this.#listener.onPace();
    this.#wake();
  }

  #untilStep() {
    const isRunning = this.playing && !this.held && !this.frame?.step;
    return isRunning ? this.#nextStepAt - performance.now() : Infinity;
  }

  #takeOwed() {
    const owed = this.#owed;
    this.#owed = 0n;
    return owed;
  }

  #takeGenerations() {
    // An edit that waits behind this frame was made before the step was asked for.
    if (this.#queued > 1) return 0n;
    if (this.#untilStep() > 0) return this.#takeOwed();
    const interval = 1000 / rates[Math.min(this.speed, rates.length - 1)];
    const isOnTime = performance.now() < this.#nextStepAt + interval;
    this.#nextStepAt = (isOnTime ? this.#nextStepAt : performance.now()) + interval;
    return this.stride;
  }

  /**
   * Resolves to whether it has been quiet for so long that the session should be checked on.
   * @param {number} milliseconds
   * @returns {Promise<boolean>}
   */
  #sleep(milliseconds) {
    return new Promise((resolve) => {
      const isLong = milliseconds >= heartbeatInterval;
      const timer = setTimeout(() => resolve(isLong), Math.min(milliseconds, heartbeatInterval));
      this.#wake = () => {
        clearTimeout(timer);
        resolve(false);
      };
    });
  }

  /**
   * @template T
   * @param {() => Promise<T>} job
   */
  #enqueue(job) {
    this.#queued++;
    this.#listener.onPace();
    const result = this.#queue.then(job).finally(() => {
      this.#queued--;
      this.#listener.onPace();
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  /**
   * @param {bigint} generations
   * @param {() => void} [beforeShowing]
   */
  async #fetchFrame(generations, beforeShowing) {
    let frame;
    try {
      frame = await this.#requestFrame(generations, this.frame);
      // A long step may move on between the frame aimed at and the next, or come to its end.
      for (let last = this.frame, tries = 0; this.#listener.aim(frame, last); tries++) {
        this.isAiming = true;
        last = frame;
        frame = { ...(await this.#requestFrame(0n, last)), cause: last.cause };
        if (frame.generation === last.generation || (tries > 0 && (frame.step || !last.step)))
          break;
      }
      const isEdit = frame.about.edition !== this.frame?.about.edition;
      const isAtRest = isEdit || (!this.playing && !frame.step);
      await keep(`${frame.about.revision} ${frame.generation}`, isAtRest);
    } finally {
      this.isAiming = false;
      beforeShowing?.();
    }
    if (this.#failures >= failuresUntilLost) this.#listener.onContact(false);
    this.#failures = 0;
    if (!frame.step) this.#cause = '';
    this.frame = frame;
    this.#listener.onFrame(frame);
  }

  /**
   * @param {bigint} generations
   * @param {Frame | null} last
   * @returns {Promise<Frame>}
   */
  async #requestFrame(generations, last) {
    this.#stale = false;
    const wish = { generations, isExplaining: this.isExplaining };
    const frame = await requestFrame(call, this.#camera, last, wish);
    if (frame.failure) {
      this.pause();
      this.#listener.onError(new Error(frame.failure));
    }
    return { ...frame, cause: this.#cause || frame.cause };
  }
}
