// Requests to the session, wherever it runs; api.hpp describes the messages.

import { exchange } from './transport.js';

/** @typedef {{x: bigint, y: bigint, width: bigint, height: bigint}} Rect */
/** @typedef {{x: bigint, y: bigint, width: number, height: number, level: number}} Viewport */
/** @typedef {{name: string, dark: number, light: number}} State Colours as 0xRRGGBB. */
/**
 * What changes only with the revision.
 * @typedef {object} About
 * @property {string} revision
 * @property {string} opening Differs for each pattern opened.
 * @property {string} name
 * @property {string[]} comments
 * @property {string} rule
 * @property {State[]} states From state 1, under a rule with more than two; else none.
 * @property {string} suffix
 * @property {string} edges
 * @property {string | null} width
 * @property {string | null} height
 * @property {string} start The first generation.
 * @property {string} lastEdit The generation of the last edit.
 * @property {boolean} canUndo
 * @property {boolean} canRedo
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

const largestRequest = 2 ** 28;

/** @param {Uint8Array} bytes */
export const textOf = (bytes) => new TextDecoder().decode(bytes);

/**
 * The same object, with each value as a BigInt.
 * @param {Record<string, string>} fields
 * @returns {any}
 */
export const bigints = (fields) =>
  Object.fromEntries(Object.entries(fields).map(([key, text]) => [key, BigInt(text)]));

/**
 * Rejects with the session's own message if it refuses.
 * @param {string} route
 * @param {Fields} [fields]
 * @param {string | Blob} [content]
 * @param {Watch} [watch]
 * @returns {Promise<Reply>}
 */
export async function call(route, fields = {}, content = '', watch = {}) {
  const asText = (/** @type {string} */ key, /** @type {unknown} */ value) =>
    key === '' || value === undefined ? value : String(value);
  const line = `${JSON.stringify(fields, asText)}\n`;
  if (
    line.length + (typeof content === 'string' ? content.length : content.size) >
    largestRequest
  ) {
    throw new Error('The limit here is 256 MiB; compress the file with gzip first.');
  }
  const { ok, bytes } = await exchange(route, line, content, watch);
  if (!ok) throw new Error(textOf(bytes).trim());
  const end = bytes.indexOf('\n'.charCodeAt(0));
  return { fields: JSON.parse(textOf(bytes.subarray(0, end))), bytes: bytes.subarray(end + 1) };
}
