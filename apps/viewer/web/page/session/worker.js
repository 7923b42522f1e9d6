// Runs the session off the page's thread. A browser gives a page without special headers no shared
// memory, and so no threads: a long step runs in stretches, and requests are answered between them.

import load from './session.js';

/** @typedef {{id: number, route: string, request: Uint8Array}} Question */

const stretch = 100;
const progressInterval = 1 << 20;

/** @type {(start: {module: WebAssembly.Module, mebibytes: number}) => void} */
let begin;
/** Questions may come before the module does. */
const loading = new Promise((resolve) => (begin = resolve)).then(async ({ module, mebibytes }) => {
  const session = await load({
    // Emscripten remarks on each system call that it lacks. A real failure is thrown too.
    printErr: console.debug,
    instantiateWasm: (imports, done) => done(new WebAssembly.Instance(module, imports), module),
  });
  session._start_session(mebibytes);
  return session;
});
let workTimer = 0;

/**
 * @param {import('./session.js').Session} session
 * @param {Question} question
 */
function answer(session, { id, route, request }) {
  const parts = [new TextEncoder().encode(route), request];
  const sizes = parts.map((part) => part.length);
  let bytes = new Uint8Array();
  let filled = 0;
  session.exchange = {
    read(buffer) {
      if (parts[0].length === 0 && parts.length > 1) parts.shift();
      const piece = parts[0].subarray(0, buffer.length);
      buffer.set(piece);
      parts[0] = parts[0].subarray(piece.length);
      return piece.length;
    },
    begin(size) {
      [bytes, filled] = [new Uint8Array(size), 0];
    },
    write(piece) {
      bytes.set(piece, filled);
      filled += piece.length;
      if (filled < bytes.length && filled % progressInterval < piece.length) {
        postMessage({ id, share: filled / bytes.length });
      }
    },
  };
  const ok = Boolean(session._answer(sizes[0], sizes[1]));
  postMessage({ id, ok, bytes }, { transfer: [bytes.buffer] });
}

/**
 * Does `job`, and then carries on with any step.
 * @param {(session: import('./session.js').Session) => void} job
 */
async function perform(job) {
  try {
    const session = await loading;
    job(session);
    if (!workTimer && !session._work(0)) workTimer = setTimeout(perform, 0, work);
  } catch (error) {
    postMessage({ crash: String(error) });
  }
}

/** @param {import('./session.js').Session} session */
function work(session) {
  workTimer = 0;
  session._work(stretch);
}

addEventListener('message', ({ data }) =>
  data.module ? begin(data) : perform((session) => answer(session, data)),
);
