// Requests to the session, wherever it runs; api.hpp describes the messages.

import { callThrough } from './message.js';
import { exchange } from './transport.js';

/** @typedef {{x: bigint, y: bigint, width: bigint, height: bigint}} Rect */
/** @typedef {{x: bigint, y: bigint, width: number, height: number, level: number}} Viewport */
/** @typedef {{name: string, dark: number, light: number}} State Colours as 0xRRGGBB. */
/**
 * What changes only with the revision.
 * @typedef {object} About
 * @property {string} revision
 * @property {string} opening Differs for each pattern opened.
 * @property {string} edition Differs for each edit, and comes back with it on Undo.
 * @property {string} name
 * @property {string[]} comments
 * @property {string} rule
 * @property {State[]} states From state 1, under a rule with more than two; else none.
 * @property {boolean} hasHexagons
 * @property {string} suffix
 * @property {string} edges
 * @property {string | null} width
 * @property {string | null} height
 * @property {string} start The first generation.
 * @property {string} lastEdit The generation of the last edit of the cells.
 * @property {{synchrony: number, noise: number, seed: string} | null} chances Of random updates,
 *   if the pattern can take them. There is a seed while anything is random.
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 */
/**
 * What the session says of a pattern for the visitor's list. One that it could not open has only
 * the first three.
 * @typedef {object} Summary
 * @property {string} key
 * @property {string} name
 * @property {boolean} isListed
 * @property {string} [population]
 * @property {string} [generation]
 * @property {string} [opening]
 * @property {string} [drawnAt] The generation of the last edit of the cells.
 * @property {Thumbnail} [thumbnail]
 */
/** @typedef {{width: number, height: number, states: State[], hasHexagons: boolean, pixels: Uint8Array}} Thumbnail */
/** @typedef {Summary & {savedAt: number, packed: Uint8Array<ArrayBuffer> | Blob}} Entry */
/**
 * The visitor's list. The routes `reopen` and `rehold` take an entry's key.
 * @typedef {object} Shelf
 * @property {() => Promise<Entry[]>} list
 * @property {(entry: Entry) => Promise<unknown>} remove
 * @property {(entry: Entry) => Promise<unknown>} putBack
 */
/** @typedef {Record<string, string | number | bigint | boolean | undefined>} Fields */
/** @typedef {{fields: any, bytes: Uint8Array<ArrayBuffer>}} Reply */
/** @typedef {{signal?: AbortSignal, onProgress?: (share: number) => void}} Watch */
/**
 * @callback Exchange
 * @param {string} route
 * @param {string} line
 * @param {string | Blob} content
 * @param {Watch} watch
 * @returns {Promise<{ok: boolean, bytes: Uint8Array<ArrayBuffer>}>}
 */
/**
 * Rejects with the session's own message if it refuses.
 * @callback Call
 * @param {string} route
 * @param {Fields} [fields]
 * @param {string | Blob} [content]
 * @param {Watch} [watch]
 * @returns {Promise<Reply>}
 */

export { bigints, textOf } from './message.js';

export const call = callThrough(exchange);
