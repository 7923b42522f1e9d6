// A frame: the cells in view, and all that the session says about them.

import { bigints } from './message.js';

/** @import { About, Call, Rect, Viewport } from './api.js' */
/** @import { Camera } from '../board/camera.js' */
/**
 * @typedef {object} Frame
 * @property {Viewport} viewport
 * @property {Uint8Array} densities Or states, if `about` lists any.
 * @property {Uint8Array | null} trail
 * @property {{codes: Uint8Array, reasons: string[], refusal?: string} | null} lesson With no codes
 *   from far out, or during a long step.
 * @property {bigint} generation
 * @property {bigint} population
 * @property {Rect | null} bounds
 * @property {Rect} scene What there is to see.
 * @property {string} engine
 * @property {{done: bigint, total: bigint, target: bigint} | null} step Set while a long step runs.
 * @property {string} cause The route that led to it, `elsewhere` for another tab, or nothing.
 * @property {string} failure Why the last step ended early, if it did.
 * @property {About} about
 * @property {bigint | null} gridWidth
 * @property {bigint | null} gridHeight
 */

/**
 * Asks for what `camera` sees, after a step of so many generations. The camera takes the shape of
 * the rule's cells.
 * @param {Call} call
 * @param {Camera} camera
 * @param {Frame | null} last
 * @param {{generations: bigint, isExplaining: boolean}} wish
 * @returns {Promise<Frame>}
 */
export async function requestFrame(call, camera, last, { generations, isExplaining }) {
  const viewport = camera.viewport(last?.gridWidth ?? null, last?.gridHeight ?? null);
  const advance = generations > 0n ? generations : undefined;
  const revision = last?.about.revision;
  const explain = isExplaining || undefined;
  const { fields, bytes } = await call('frame', { ...viewport, advance, revision, explain });
  /** @type {About} */
  const about = fields.about ?? last?.about;
  const generation = BigInt(fields.generation);
  if (camera.hasHexagons !== about.hasHexagons) {
    camera.hasHexagons = about.hasHexagons;
    const frame = await requestFrame(call, camera, last, { generations: 0n, isExplaining });
    return { ...frame, failure: fields.failure ?? frame.failure };
  }
  const isNews =
    last && (advance || last.step)
      ? about.edition !== last.about.edition || generation < last.generation
      : fields.about || generation !== last?.generation;
  const area = viewport.width * viewport.height;
  const lessonStart = fields.hasTrail ? 2 * area : area;
  return {
    viewport,
    densities: bytes.subarray(0, area),
    trail: fields.hasTrail ? bytes.subarray(area, 2 * area) : null,
    lesson: explain ? { ...fields.lesson, codes: bytes.subarray(lessonStart) } : null,
    generation,
    population: BigInt(fields.population),
    bounds: fields.bounds ? bigints(fields.bounds) : null,
    scene: bigints(fields.scene),
    engine: fields.engine,
    step: fields.step ? bigints(fields.step) : null,
    cause: isNews ? 'elsewhere' : '',
    failure: fields.failure ?? '',
    about,
    gridWidth: about.width === null ? null : BigInt(about.width),
    gridHeight: about.height === null ? null : BigInt(about.height),
  };
}
