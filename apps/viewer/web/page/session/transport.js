// The way to a session that is compiled to WebAssembly. It has the exports of the server's.
//
// A worker hears nothing while it computes. So a question that may be long goes to a copy of the
// session in another worker, which Cancel ends. (Where there is no room for a copy, the
// session answers itself.) The session's own worker is ended only to cancel
// the reading of a file, or by a crash, and then starts again from the last save.

import { messageOf } from './errors.js';
import { requestOf } from './pixels.js';
import { textOf } from './message.js';
import { Remote } from './remote.js';
import { Store } from './store.js';

/** @import { Entry, Exchange, Shelf, Summary } from './api.js' */

const longQuestions = ['identify', 'object', 'export'];
const readings = ['open', 'hold', 'reopen', 'rehold'];
/** These take a pattern off the board, so a save that is due comes first. */
const departures = [...readings, 'soup', 'clear', 'undo', 'redo', 'rewind'];
/** A save of less than this takes too little time to notice. */
const smallSave = 100_000;
/** A second copy of more than this could cost the tab its life. */
const largestCopy = 64 << 20;

export const isShareable = location.protocol.startsWith('http');
export const isServed = false;

/** From `?memory=512M`. WebAssembly has 2 GiB in all. */
const mebibytes = (() => {
  const asked = new URLSearchParams(location.search).get('memory') ?? '';
  const [, amount, unit] = /^([\d.]+) ?([MG])/i.exec(asked) ?? ['', '1', 'G'];
  return Math.min(Math.ceil(Number(amount) * (/g/i.test(unit) ? 1024 : 1)) || 1, 1792);
})();

let remote = new Remote(mebibytes);
/** @type {Store | null} */
let store = null;
/** @type {(error: unknown) => void} */
let report = () => {};
/** @type {Uint8Array<ArrayBuffer> | undefined} The last save. */
let packed;
let keptState = '';
/** The state that the last save came back as. That may be only part of it, so it is not saved. */
let restoredState = Promise.resolve('');
let isUnsaved = false;
let saveTimer = 0;
let nextSaveAt = 0;

/**
 * @param {Remote} session
 * @param {string} route
 * @param {Uint8Array} [request]
 */
async function demand(session, route, request = new TextEncoder().encode('{}\n')) {
  const { ok, bytes } = await session.ask(route, request);
  if (!ok) throw new Error(textOf(bytes));
  return bytes;
}

/** @param {Uint8Array} reply */
const fieldsOf = (reply) => JSON.parse(textOf(reply.subarray(0, reply.indexOf(10))));

/** @param {Entry} entry */
const bytesOf = async (entry) => new Uint8Array(await new Blob([entry.packed]).arrayBuffer());

/** @type {(session: Remote) => Promise<Summary>} */
async function summarise(session) {
  const reply = await demand(session, 'summary');
  const { summary, ...shape } = fieldsOf(reply);
  return { ...summary, thumbnail: { ...shape, pixels: reply.slice(reply.indexOf(10) + 1) } };
}

/** @param {Remote} session */
async function stateOf(session) {
  const { revision, generation } = await demand(session, 'ping').then(fieldsOf, () => ({}));
  return `${revision} ${generation}`;
}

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
 * Gives `session` the last save, and returns the next `restoredState`.
 * @param {Remote} session
 */
async function bringBack(session) {
  store?.follow();
  try {
    if (packed) await restore(session, packed);
    if (packed) store?.follow(await summarise(session));
  } catch (error) {
    if (!session.ending) {
      report(new Error(`The stored pattern did not come back whole: ${messageOf(error)}`));
    }
  }
  return stateOf(session);
}

/** The session's worker, started again if need be. */
function session() {
  if (remote.ending) {
    remote = new Remote(mebibytes);
    keptState = '';
    restoredState = bringBack(remote);
  }
  return remote;
}

/** @param {(error: unknown) => void} onError */
export async function resume(onError) {
  report = onError;
  try {
    store = await Store.open();
    const summariseOld = (/** @type {Uint8Array} */ old) =>
      demand(remote, 'restore', old).then(() => summarise(remote));
    // What finds no room stays as it was, for the next visit.
    await store.migrate(summariseOld).catch(() => {});
    const entry = await store.load();
    packed = entry && (await bytesOf(entry));
  } catch {
    store = null;
    report(new Error('This browser blocks storage, so keep your patterns with Export.'));
  }
  restoredState = bringBack(remote);
  await restoredState;
}

function reportUnsaved() {
  if (!isUnsaved) {
    report(new Error('The browser has no room to keep this pattern, so download it with Export.'));
  }
  isUnsaved = true;
}

async function save() {
  clearTimeout(saveTimer);
  saveTimer = 0;
  const start = performance.now();
  try {
    const [summary, bytes] = await Promise.all([summarise(session()), demand(session(), 'pack')]);
    packed = bytes;
    store?.save(summary, bytes).then(() => (isUnsaved = false), reportUnsaved);
    if (!store) isUnsaved = summary.isListed;
  } catch {
    reportUnsaved();
  }
  // However large the pattern, saving takes a small part of the time.
  nextSaveAt = performance.now() + 1000 + 30 * (performance.now() - start);
}

const saveIfDue = () => saveTimer && save();

/** @type {Shelf} */
export const shelf = {
  async list() {
    await saveIfDue();
    return store?.list() ?? [];
  },
  remove: async (entry) => store?.remove(entry),
  putBack: async (entry) => store?.putBack(entry),
};

/**
 * @param {string} state
 * @param {boolean} isAtRest
 */
export async function keep(state, isAtRest) {
  if (state === (await restoredState)) return;
  const isSmall = (packed?.length ?? 0) < smallSave;
  if (state === keptState && !(saveTimer && isAtRest)) return;
  keptState = state;
  if (isAtRest && isSmall) return save();
  if (isAtRest) clearTimeout(saveTimer);
  if (isAtRest || !saveTimer) {
    saveTimer = setTimeout(save, isAtRest ? 300 : nextSaveAt - performance.now());
  }
}

// A phone may end a hidden page without a word.
document.addEventListener('visibilitychange', saveIfDue);
addEventListener('pagehide', saveIfDue);
// The browser asks before it lets go of a large pattern whose save is still due, or has failed.
addEventListener('beforeunload', (event) => {
  if (isUnsaved || (saveTimer && (packed?.length ?? 0) >= smallSave)) event.preventDefault();
});

/**
 * Gives `copy` the pattern, and says whether there was room for it.
 * @param {Remote} copy
 */
const fillCopy = (copy) =>
  demand(session(), 'pack')
    .then((bytes) => restore(copy, bytes))
    .then(
      () => true,
      () => false,
    );

/**
 * @param {string} route
 * @param {Uint8Array} request
 * @param {import('./api.js').Watch} watch
 */
async function ask(route, request, { signal, onProgress }) {
  signal?.throwIfAborted();
  const isCopied = longQuestions.includes(route) && (packed?.length ?? 0) <= largestCopy;
  const copy = isCopied ? new Remote(mebibytes) : null;
  const end = () => (readings.includes(route) ? remote : copy)?.end(signal?.reason);
  signal?.addEventListener('abort', end);
  try {
    const asked = copy && (await fillCopy(copy)) ? copy : session();
    signal?.throwIfAborted();
    if (asked !== copy) copy?.end(null);
    const answer = await asked.ask(route, request, onProgress);
    signal?.throwIfAborted();
    return answer;
  } finally {
    signal?.removeEventListener('abort', end);
    copy?.end(null);
  }
}

/** @type {Exchange} */
export async function exchange(route, line, content, watch) {
  if (departures.includes(route)) await saveIfDue();
  if (route !== 'reopen' && route !== 'rehold') {
    return ask(route, await requestOf(line, content), watch);
  }
  const entry = await store?.get(JSON.parse(line).key);
  if (!entry) throw new Error('That pattern has been changed or deleted in another tab.');
  const request = await bytesOf(entry);
  const answer = await ask(route, request, watch);
  if (answer.ok && route === 'reopen') {
    packed = request;
    store?.take(entry, true);
    store?.follow(await summarise(session()));
    if (fieldsOf(answer.bytes).notes) restoredState = stateOf(session());
  }
  return answer;
}
