// The population over the latest frames.

import { sharpContext } from './dom.js';
import { ratio } from './numbers.js';

/** @typedef {{generation: bigint, population: bigint}} Sample */

const mostSamples = 300;

export class Plot {
  /** @type {Sample[]} */
  #samples = [];
  #canvas;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  /** Forgets all but the latest sample. */
  restart() {
    this.#samples = this.#samples.slice(-1);
  }

  /**
   * A sample replaces any at or after its generation, as when the user goes back.
   * @param {Sample} sample
   */
  add({ generation, population }) {
    const earlier = this.#samples.filter((sample) => sample.generation < generation);
    this.#samples = [...earlier.slice(1 - mostSamples), { generation, population }];
  }

  /** @param {string} colour */
  paint(colour) {
    const context = sharpContext(this.#canvas);
    const { width, height } = this.#canvas;
    context.clearRect(0, 0, width, height);
    if (this.#samples.length === 0) return;

    const first = this.#samples[0];
    const duration = this.#samples[this.#samples.length - 1].generation - first.generation;
    const populations = this.#samples.map((sample) => sample.population);
    const least = populations.reduce((a, b) => (b < a ? b : a));
    const range = populations.reduce((a, b) => (b > a ? b : a)) - least;
    const yOf = (/** @type {bigint} */ population) =>
      height * (range === 0n ? 0.5 : 0.88 - 0.82 * ratio(population - least, range));

    context.beginPath();
    context.moveTo(0, yOf(first.population));
    for (const { generation, population } of this.#samples) {
      const share = duration === 0n ? 1 : ratio(generation - first.generation, duration);
      context.lineTo(share * width, yOf(population));
    }
    Object.assign(context, {
      strokeStyle: colour,
      fillStyle: colour,
      lineJoin: 'round',
      globalAlpha: 1,
    });
    context.lineWidth = 1.5 * devicePixelRatio;
    context.stroke();
    context.lineTo(width, height);
    context.lineTo(0, height);
    context.globalAlpha = 0.14;
    context.fill();
  }
}
