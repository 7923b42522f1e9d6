// The way to a session in the program that serves this page. The build with no server replaces
// this file by one with the same exports.

import { Unanswered } from './errors.js';

/** @import { Exchange, Shelf } from './api.js' */

const token = new URLSearchParams(location.search).get('token') ?? '';

/** Whether the page's address would serve someone else. */
export const isShareable = false;

/** Whether the session is in another program, which may hang. */
export const isServed = true;

/** @type {Shelf | null} The program saves edits itself, when it stops. */
export const shelf = null;

/**
 * Brings back the pattern from before a reload. The program still has it.
 * @type {(onError: (error: unknown) => void) => Promise<void>}
 */
export const resume = async () => {};

/**
 * Makes sure that a reload finds the session in this state.
 * @type {(state: string, isAtRest: boolean) => Promise<void>}
 */
export const keep = async () => {};

/** @type {Exchange} */
export async function exchange(route, line, content, { signal, onProgress }) {
  // A file is tried here, or an unreadable one would look like a lost connection.
  if (typeof content !== 'string') await content.slice(0, 1).arrayBuffer();
  const body = typeof content === 'string' ? line + content : new Blob([line, content]);
  const headers = { 'X-Vivace-Token': token, 'Content-Type': 'application/octet-stream' };
  let response, bytes;
  try {
    response = await fetch(`/api/${route}`, { method: 'POST', headers, body, signal });
    bytes = onProgress
      ? await readInPieces(response, onProgress)
      : new Uint8Array(await response.arrayBuffer());
  } catch {
    signal?.throwIfAborted();
    throw new Unanswered('That got no answer from Vivace; try it again.');
  }
  if (response.status === 403) throw new Unanswered(new TextDecoder().decode(bytes));
  return { ok: response.ok, bytes };
}

/**
 * @param {Response} response
 * @param {(share: number) => void} onProgress
 */
async function readInPieces(response, onProgress) {
  const bytes = new Uint8Array(Number(response.headers.get('Content-Length')));
  const reader = /** @type {ReadableStream<Uint8Array>} */ (response.body).getReader();
  for (let filled = 0, piece; (piece = (await reader.read()).value); filled += piece.length) {
    bytes.set(piece, filled);
    onProgress(filled / bytes.length);
  }
  return bytes;
}
