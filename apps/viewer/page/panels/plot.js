// The population over the latest frames.

import { sharpContext } from '../dom.js';
import { ratio, readable } from '../numbers.js';

/** @import { Colours } from '../board/theme.js' */
/** @import { Frame } from '../session/frame.js' */
/** @typedef {{generation: bigint, population: bigint}} Sample */

const mostSamples = 300;
/** After these, the earlier samples are of another pattern, or nothing is known in between. */
const breaks = ['open', 'reopen', 'soup', 'clear', 'goto', 'rewind', 'undo', 'redo', 'elsewhere'];
// In CSS pixels.
const labelHeight = 12;
const shortestWithGenerations = 50;

/**
 * Where the two would read alike, the second is given by its distance from the first.
 * @param {bigint} least
 * @param {bigint} most
 */
function labelsOf(least, most) {
  const [low, high] = [readable(least), readable(most)];
  return [low, low === high && most > least ? `+${readable(most - least)}` : high];
}

export class Plot {
  /** @type {Sample[]} */
  #samples = [];
  #canvas;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  /**
   * A sample replaces any at or after its generation, as when the user steps back.
   * @param {Frame} frame
   */
  add({ generation, population, cause }) {
    const earlier = breaks.includes(cause)
      ? []
      : this.#samples.filter((sample) => sample.generation < generation);
    this.#samples = [...earlier.slice(1 - mostSamples), { generation, population }];
  }

  /** @param {Colours} colours */
  paint(colours) {
    const context = sharpContext(this.#canvas);
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    if (this.#samples.length === 0) return;

    const [first, last] = [this.#samples[0], this.#samples[this.#samples.length - 1]];
    const populations = this.#samples.map((sample) => sample.population);
    const least = populations.reduce((a, b) => (b < a ? b : a));
    const most = populations.reduce((a, b) => (b > a ? b : a));
    const [low, high, from, to] = [
      ...labelsOf(least, most),
      ...labelsOf(first.generation, last.generation),
    ];
    this.#canvas.ariaLabel = `Population ${low} to ${high}, in generations ${from} to ${to}`;

    Object.assign(context, { font: '10px system-ui, sans-serif', fillStyle: colours.muted });
    const left = Math.max(context.measureText(low).width, context.measureText(high).width) + 6;
    const bottom = height - (height >= shortestWithGenerations ? labelHeight + 2 : 0);
    /** @type {(text: string, align: CanvasTextAlign, x: number, y: number) => void} */
    const label = (text, textAlign, x, y) =>
      Object.assign(context, { textAlign, textBaseline: 'middle' }).fillText(text, x, y);
    const [top, foot] = [labelHeight / 2, bottom - labelHeight / 2];
    label(high, 'right', left - 6, most > least ? top : bottom / 2);
    if (most > least) label(low, 'right', left - 6, foot);
    if (bottom < height && first !== last) label(from, 'left', left, height - labelHeight / 2);
    if (bottom < height) label(to, 'right', width, height - labelHeight / 2);
    context.globalAlpha = 0.35;
    context.fillRect(left, bottom - 1, width - left, 1);

    const points = this.#samples.map(({ generation, population }) => {
      const duration = last.generation - first.generation;
      const across = duration ? ratio(generation - first.generation, duration) : 1;
      const up = most > least ? ratio(population - least, most - least) : 0.5;
      return { x: left + across * (width - left - 3), y: foot + up * (top - foot) };
    });
    this.#paintCurve(context, points, bottom, colours.accent);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {{x: number, y: number}[]} points
   * @param {number} bottom
   * @param {string} colour
   */
  #paintCurve(context, points, bottom, colour) {
    const end = points[points.length - 1];
    Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineJoin: 'round' });
    context.lineWidth = 1.5;
    context.globalAlpha = 1;
    context.beginPath();
    context.arc(end.x, end.y, 2.5, 0, 2 * Math.PI);
    context.fill();
    context.beginPath();
    for (const { x, y } of points) context.lineTo(x, y);
    context.stroke();
    context.lineTo(end.x, bottom);
    context.lineTo(points[0].x, bottom);
    context.globalAlpha = 0.14;
    context.fill();
    context.globalAlpha = 1;
  }
}
