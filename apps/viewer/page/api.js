// Requests to the program that serves this page; api.hpp describes the messages.

/** @typedef {{x: bigint, y: bigint, width: bigint, height: bigint}} Rect */
/** @typedef {{x: bigint, y: bigint, width: number, height: number, level: number}} Viewport */
/**
 * What changes only when the pattern is replaced or edited.
 * @typedef {object} About
 * @property {string} revision
 * @property {string} name
 * @property {string[]} comments
 * @property {string} rule
 * @property {string} suffix
 * @property {string} edges
 * @property {string | null} width
 * @property {string | null} height
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 */
/** @typedef {{fields: any, bytes: Uint8Array<ArrayBuffer>}} Reply */

const token = new URLSearchParams(location.search).get('token') ?? '';
const largestRequest = 2 ** 28;

/** The program cannot be reached, or no longer accepts this page. */
export class Disconnected extends Error {}

/**
 * Rejects with the program's own message if it refuses.
 * @param {string} route
 * @param {Record<string, string | number | bigint | undefined>} [fields]
 * @param {string | Blob} [content]
 * @returns {Promise<Reply>}
 */
export async function call(route, fields = {}, content = '') {
  const asText = (/** @type {string} */ key, /** @type {unknown} */ value) =>
    key === '' || value === undefined ? value : String(value);
  const line = `${JSON.stringify(fields, asText)}\n`;
  const body = typeof content === 'string' ? line + content : await withFile(line, content);

  let response, bytes;
  try {
    const headers = { 'X-Vivace-Token': token, 'Content-Type': 'application/octet-stream' };
    response = await fetch(`/api/${route}`, { method: 'POST', headers, body });
    bytes = new Uint8Array(await response.arrayBuffer());
  } catch {
    throw new Disconnected('Vivace has stopped. Run “vivace view” again to go on.');
  }
  const decode = (/** @type {Uint8Array} */ part) => new TextDecoder().decode(part).trim();
  if (!response.ok) {
    throw new (response.status === 403 ? Disconnected : Error)(decode(bytes));
  }
  const end = bytes.indexOf('\n'.charCodeAt(0));
  return { fields: JSON.parse(decode(bytes.subarray(0, end))), bytes: bytes.subarray(end + 1) };
}

/**
 * Reads the file here, or an unreadable one would look like a stopped program.
 * @param {string} line
 * @param {Blob} file
 */
async function withFile(line, file) {
  const body = new Blob([line, file]);
  if (body.size > largestRequest) {
    throw new Error('The limit here is 256 MiB; name the file on the command line instead.');
  }
  return body.arrayBuffer();
}
