// The way into the full editor. vivace.js holds that too, so it needs no other file and no network.
// The editor opens in a new tab, and asks this one for the pattern.

/* global editorPage, packedEngine */

/** @import { Source } from './source.js' */

/** @type {string | undefined} */
let address;

/**
 * @param {Source} source
 * @param {bigint} generation
 */
export function openEditor(source, generation) {
  const engine = JSON.stringify(packedEngine).replaceAll('<', '\\u003c');
  address ??= URL.createObjectURL(new Blob([editorPage.join(engine)], { type: 'text/html' }));
  const tab = open(`${address}#player`);
  if (!tab) throw new Error('The editor opens in a new tab, which this page may not open.');
  addEventListener('message', function answer(event) {
    if (event.source !== tab) return;
    removeEventListener('message', answer);
    tab.postMessage({ source, generation }, '*');
  });
}
