// Requests and replies as bytes, for the page's session and for each embedded player's.

/** @import { Call, Exchange } from './api.js' */

const largestFile = 2 ** 28;

/** @param {Uint8Array} bytes */
export const textOf = (bytes) => new TextDecoder().decode(bytes);

/**
 * The same object, with each value as a BigInt.
 * @param {Record<string, string>} fields
 * @returns {any}
 */
export const bigints = (fields) =>
  Object.fromEntries(Object.entries(fields).map(([key, text]) => [key, BigInt(text)]));

/** @type {(exchange: Exchange) => Call} */
export const callThrough =
  (exchange) =>
  async (route, fields = {}, content = '', watch = {}) => {
    const asText = (/** @type {string} */ key, /** @type {unknown} */ value) =>
      key === '' || value === undefined ? value : String(value);
    const line = `${JSON.stringify(fields, asText)}\n`;
    if ((typeof content === 'string' ? content.length : content.size) > largestFile) {
      throw new Error('The limit here is 256 MiB; save it as macrocell or PBM, which are smaller.');
    }
    const { ok, bytes } = await exchange(route, line, content, watch);
    if (!ok) throw new Error(textOf(bytes).trim());
    const end = bytes.indexOf('\n'.charCodeAt(0));
    return { fields: JSON.parse(textOf(bytes.subarray(0, end))), bytes: bytes.subarray(end + 1) };
  };
