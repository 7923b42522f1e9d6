// The way to a session that is compiled to WebAssembly. It has the exports of the server's.
//
// A worker hears nothing while it computes. So a question that may be long goes to a copy of the
// session in another worker, which Cancel ends. The session's own worker is ended only to cancel
// the reading of a file, or by a crash, and then starts again from the last save.

import { messageOf } from './errors.js';
import { Remote } from './remote.js';
import { Store } from './store.js';

/** @import { Exchange } from './api.js' */

const longQuestions = ['identify', 'object', 'export'];
const readings = ['open', 'hold'];
/** A save of less than this takes too little time to notice. */
const smallSave = 100_000;

export const isShareable = true;

/** From `?memory=512M`. WebAssembly has 2 GiB in all. */
const mebibytes = (() => {
  const asked = new URLSearchParams(location.search).get('memory') ?? '';
  const [, amount, unit] = /^([\d.]+) ?([MG])/i.exec(asked) ?? ['', '1', 'G'];
  return Math.min(Math.ceil(Number(amount) * (/g/i.test(unit) ? 1024 : 1)) || 1, 1792);
})();

const encode = (/** @type {string} */ text) => new TextEncoder().encode(text);

let remote = new Remote(mebibytes);
/** @type {Store | null} */
let store = null;
/** @type {(error: unknown) => void} */
let report = () => {};
/** @type {Uint8Array | undefined} The last save. */
let packed;
let keptState = '';
/** Where the last save came back only in part, the state that it left, which is not saved over it. */
let partialState = Promise.resolve('');
let isUnsaved = false;
let saveTimer = 0;
let nextSaveAt = 0;

/**
 * @param {Remote} session
 * @param {string} route
 * @param {Uint8Array} request
 */
async function demand(session, route, request) {
  const { ok, bytes } = await session.ask(route, request);
  if (!ok) throw new Error(new TextDecoder().decode(bytes));
  return bytes;
}

/** @param {Uint8Array} reply */
const fieldsOf = (reply) => JSON.parse(new TextDecoder().decode(reply));

/**
 * Rejects too if there was room only for the last edit, which the session then has.
 * @param {Remote} session
 * @param {Uint8Array} request
 */
async function restore(session, request) {
  const { notes } = fieldsOf(await demand(session, 'restore', request));
  if (notes) throw new Error(notes[0]);
}

/**
 * Gives `session` the last save, and returns the next `partialState`.
 * @param {Remote} session
 */
async function bringBack(session) {
  try {
    if (packed) await restore(session, packed);
    return '';
  } catch (error) {
    report(new Error(`The stored pattern did not come back whole: ${messageOf(error)}`));
    const state = await demand(session, 'ping', encode('{}\n')).then(fieldsOf, () => ({}));
    return `${state.revision} ${state.generation}`;
  }
}

/** The session's worker, started again if need be. */
function session() {
  if (remote.ending) {
    remote = new Remote(mebibytes);
    keptState = '';
    partialState = bringBack(remote);
  }
  return remote;
}

/** @param {unknown} error */
function reportUnsaved(error) {
  isUnsaved = true;
  report(new Error(`A reload would lose this pattern, so export it: ${messageOf(error)}`));
}

/** @param {(error: unknown) => void} onError */
export async function resume(onError) {
  report = onError;
  try {
    store = await Store.open();
    packed = await store.load();
  } catch (error) {
    reportUnsaved(error);
  }
  partialState = bringBack(remote);
  await partialState;
}

async function save() {
  clearTimeout(saveTimer);
  saveTimer = 0;
  const start = performance.now();
  try {
    packed = await demand(session(), 'pack', encode('{}\n'));
    isUnsaved = false;
    store?.save(packed).catch(reportUnsaved);
  } catch (error) {
    reportUnsaved(error);
  }
  // However large the pattern, saving takes a small part of the time.
  nextSaveAt = performance.now() + 1000 + 30 * (performance.now() - start);
}

/**
 * @param {string} state
 * @param {boolean} isAtRest
 */
export async function keep(state, isAtRest) {
  if (state === (await partialState)) return;
  const isSmall = (packed?.length ?? 0) < smallSave;
  if (state === keptState && !(saveTimer && isAtRest)) return;
  keptState = state;
  if (isAtRest && isSmall) return save();
  if (isAtRest) clearTimeout(saveTimer);
  if (isAtRest || !saveTimer) {
    saveTimer = setTimeout(save, isAtRest ? 300 : nextSaveAt - performance.now());
  }
}

// The browser asks before it lets go of a large pattern whose save is still due, or has failed.
addEventListener('beforeunload', (event) => {
  if ((store && isUnsaved) || (saveTimer && (packed?.length ?? 0) >= smallSave))
    event.preventDefault();
});

/**
 * @param {Blob} file
 * @returns {Promise<Blob>}
 */
async function unpacked(file) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  if (first !== 0x1f || second !== 0x8b) return file;
  const reader = file.stream().pipeThrough(new DecompressionStream('gzip')).getReader();
  const damaged = () => Promise.reject(new Error('The gzip data is damaged; download it again.'));
  const pieces = [];
  for (let size = 0, piece; (piece = (await reader.read().catch(damaged)).value);) {
    size += piece.length;
    if (size > 2 ** 28) throw new Error('It unpacks to over 256 MiB, which is the limit here.');
    pieces.push(piece);
  }
  return new Blob(pieces);
}

/** @type {Exchange} */
export async function exchange(route, line, content, { signal, onProgress }) {
  const request =
    typeof content === 'string'
      ? encode(line + content)
      : new Uint8Array(await new Blob([line, await unpacked(content)]).arrayBuffer());
  if (saveTimer && readings.includes(route)) await save();
  signal?.throwIfAborted();
  const isLong = longQuestions.includes(route);
  const asked = isLong ? new Remote(mebibytes) : session();
  const end = () => asked.end(signal?.reason);
  if (isLong || readings.includes(route)) signal?.addEventListener('abort', end);
  try {
    if (isLong) await restore(asked, await demand(session(), 'pack', encode('{}\n')));
    const answer = await asked.ask(route, request, onProgress);
    signal?.throwIfAborted();
    return answer;
  } finally {
    signal?.removeEventListener('abort', end);
    if (isLong) end();
  }
}
