// Where the WebAssembly and its worker come from: files beside this one or, in vivace.html and
// vivace.js, texts that bundle.py has put in scope. It is compiled once, for any number of workers.

/* global packedEngine */
const packed = typeof packedEngine === 'undefined' ? null : packedEngine;

/** A module that only mentions vectors, which came last of all that the engine needs. */
const withVectors = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123);

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
/** @type {string | undefined} */
let workerAddress;

/** @param {string} file */
const missing = (file) =>
  new Error(
    `The file ${file} is missing, or did not arrive. Reload, or copy the whole folder again.`,
  );

/** Throws, in plain words, if this browser cannot run the engine. */
export function checkBrowser() {
  if (typeof WebAssembly === 'undefined') {
    throw new Error('WebAssembly is switched off in this browser, perhaps by Lockdown Mode.');
  }
  if (typeof DecompressionStream === 'undefined' || !WebAssembly.validate(withVectors)) {
    throw new Error(
      'This browser is too old. Vivace needs Safari 16.4, Chrome 111, Firefox 121 or later.',
    );
  }
}

/** @param {string} base64 */
function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')));
}

async function compile() {
  checkBrowser();
  if (packed) return WebAssembly.compile(await unpack(packed.wasm).arrayBuffer());
  try {
    const response = await fetch('session/session.wasm');
    return await WebAssembly.compile(await response.arrayBuffer());
  } catch {
    throw missing('session/session.wasm');
  }
}

/**
 * @param {number} mebibytes
 * @param {(error: unknown) => void} onFailure
 */
export function startWorker(mebibytes, onFailure) {
  // From disk, only a classic worker starts, and only from a blob.
  workerAddress ??= packed
    ? URL.createObjectURL(new Blob([packed.worker], { type: 'text/javascript' }))
    : 'session/worker.js';
  const worker = new Worker(workerAddress, { type: packed ? 'classic' : 'module' });
  worker.onerror = () =>
    onFailure(
      packed
        ? new Error('This page’s Content-Security-Policy must allow workers from blob: addresses.')
        : missing('session/worker.js or session/session.js'),
    );
  (compiled ??= compile()).then((module) => worker.postMessage({ module, mebibytes }), onFailure);
  return worker;
}
