// Keeps frames coming. The page sets the pace: each request names the part of the plane in view
// and may ask for a step, so a slow browser is never buried in frames, and a hidden one stops.
// Frames and edits share one queue, so that they happen in the order in which they were asked for.

import { call, Disconnected } from './api.js';
import { clamp, readable } from './numbers.js';

/** @import { About, Rect, Viewport } from './api.js' */
/** @import { Camera } from './camera.js' */
/**
 * @typedef {object} Frame
 * @property {Viewport} viewport
 * @property {Uint8Array} densities
 * @property {bigint} generation
 * @property {bigint} population
 * @property {Rect} scene What there is to see.
 * @property {string} engine
 * @property {{done: bigint, total: bigint} | null} step Set while a long step runs.
 * @property {About} about
 * @property {bigint | null} gridWidth
 * @property {bigint | null} gridHeight
 */
/**
 * @typedef {object} Listener
 * @property {(frame: Frame) => void} onFrame
 * @property {() => void} onPace Play, pause or the speed has changed.
 * @property {(error: unknown) => void} onError
 */

/** Speed first raises the rate of frames, and then doubles the generations in each. */
const rates = [1, 2, 4, 8, 15, 30, 60];
export const topSpeed = rates.length - 1 + 40;
const pollInterval = 100;
/** Well within the second for which the server keeps an idle connection. */
const heartbeatInterval = 600;

/** @param {Record<string, string>} fields */
const bigints = (fields) =>
  /** @type {any} */ (
    Object.fromEntries(Object.entries(fields).map(([key, text]) => [key, BigInt(text)]))
  );

export class Player {
  playing = false;
  speed = 4;
  /** No steps are taken while this is set, as during a stroke of the pencil. */
  held = false;
  /** @type {Frame | null} */
  frame = null;

  #camera;
  #listener;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #stale = true;
  #owed = 0n;
  #nextStepAt = 0;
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

  get speedText() {
    if (this.#doublings === 0) return `${rates[this.speed]} a second`;
    return `${this.#doublings > 16 ? `2^${this.#doublings}` : readable(1n << BigInt(this.#doublings))} a frame`;
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = clamp(speed, 0, topSpeed);
    this.#nextStepAt = 0;
    this.#changePace(this.playing);
  }

  play() {
    this.#changePace(true);
  }

  pause() {
    this.#changePace(false);
  }

  step() {
    if (!this.frame?.step) this.#owed += 1n << BigInt(this.#doublings);
    this.pause();
  }

  /** Asks for a new frame, because the camera has moved. */
  refresh() {
    this.#stale = true;
    this.#wake();
  }

  /**
   * Changes something in the program. Resolves to its reply, once a frame shows the result.
   * @param {Parameters<typeof call>} request
   */
  send(...request) {
    this.#owed = 0n;
    return this.#enqueue(async () => {
      const reply = await call(...request);
      await this.#fetchFrame(0n);
      this.#wake();
      return reply;
    });
  }

  /** Resolves when all that has been asked for so far is done. */
  async settled() {
    await this.#queue;
  }

  /** Runs until the program stops. */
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
          await call('ping').catch(() => call('ping')); // A hidden tab may outsleep its connection.
        }
      } catch (error) {
        this.pause();
        this.#listener.onError(error);
        if (error instanceof Disconnected) return;
      }
    }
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

  #takeGenerations() {
    if (this.#untilStep() > 0) {
      const owed = this.#owed;
      this.#owed = 0n;
      return owed;
    }
    const interval = 1000 / rates[Math.min(this.speed, rates.length - 1)];
    const isOnTime = performance.now() < this.#nextStepAt + interval;
    this.#nextStepAt = (isOnTime ? this.#nextStepAt : performance.now()) + interval;
    return 1n << BigInt(this.#doublings);
  }

  /**
   * Resolves to whether it has been quiet for so long that the program should be checked on.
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
    const result = this.#queue.then(job);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** @param {bigint} generations */
  async #fetchFrame(generations) {
    this.#stale = false;
    const last = this.frame;
    const viewport = this.#camera.viewport(last?.gridWidth ?? null, last?.gridHeight ?? null);
    const advance = generations > 0n ? generations : undefined;
    const { fields, bytes } = await call('frame', {
      ...viewport,
      advance,
      revision: last?.about.revision,
    });
    /** @type {About} */
    const about = fields.about ?? last?.about;
    this.frame = {
      viewport,
      densities: bytes,
      generation: BigInt(fields.generation),
      population: BigInt(fields.population),
      scene: bigints(fields.scene),
      engine: fields.engine,
      step: fields.step ? bigints(fields.step) : null,
      about,
      gridWidth: about.width === null ? null : BigInt(about.width),
      gridHeight: about.height === null ? null : BigInt(about.height),
    };
    this.#listener.onFrame(this.frame);
    if (fields.failure) throw new Error(fields.failure);
  }
}
