// A session in a worker, as the page sees it.

import { startWorker } from './engine.js';

/** @typedef {{ok: boolean, bytes: Uint8Array<ArrayBuffer>}} Answer */
/**
 * @typedef {object} Waiter
 * @property {(answer: Answer) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {(share: number) => void} [onProgress]
 */

export class Remote {
  /** @type {unknown} Why it has ended, if it has. */
  ending = null;

  #worker;
  /** @type {Map<number, Waiter>} */
  #waiters = new Map();
  #lastId = 0;

  /**
   * @param {number} mebibytes
   * @param {string} [sequel] What the user is told follows a crash.
   */
  constructor(mebibytes, sequel = 'returns to the last save') {
    this.#worker = startWorker(mebibytes, (error) => this.end(error));
    this.#worker.onmessage = ({ data }) => {
      const waiter = this.#waiters.get(data.id);
      if (data.crash) {
        this.end(new Error(`The engine failed (${data.crash}), and ${sequel}.`));
      } else if (data.bytes) {
        this.#waiters.delete(data.id);
        waiter?.resolve(data);
      } else {
        waiter?.onProgress?.(data.share);
      }
    };
  }

  /**
   * @param {string} route
   * @param {Uint8Array} request
   * @param {(share: number) => void} [onProgress]
   * @returns {Promise<Answer>}
   */
  ask(route, request, onProgress) {
    return new Promise((resolve, reject) => {
      if (this.ending) throw this.ending;
      this.#waiters.set(++this.#lastId, { resolve, reject, onProgress });
      this.#worker.postMessage({ id: this.#lastId, route, request });
    });
  }

  /**
   * Stops it wherever it is.
   * @param {unknown} reason What every open request rejects with.
   */
  end(reason) {
    this.ending ??= reason;
    this.#worker.terminate();
    for (const { reject } of this.#waiters.values()) reject(reason);
    this.#waiters.clear();
  }
}
