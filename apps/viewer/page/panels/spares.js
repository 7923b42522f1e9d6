// Copies of the edits, which the page offers if the program is killed before it can save them.

import { byId, make } from '../dom.js';
import { readable } from '../numbers.js';
import { call } from '../session/api.js';

/** @type {Map<string, HTMLAnchorElement>} For each pattern, its start and its last edit. */
const links = new Map();
let isDue = false;
let queue = Promise.resolve();

async function fetchSpare() {
  isDue = false;
  const start = performance.now();
  const { fields, bytes } = await call('spare');
  if (!fields.key) return;
  const link = links.get(fields.key) ?? byId('spares').appendChild(make('a'));
  links.set(fields.key, link);
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.download = `vivace-edits.${fields.format}`;
  link.textContent = `Download ${fields.name}, as edited at generation ${readable(BigInt(fields.generation))}`;
  // However large the pattern, this takes a small part of the time.
  const pause = bytes.length > 100_000 ? 5 * (performance.now() - start) : 0;
  await new Promise((resolve) => setTimeout(resolve, pause));
}

export function keepSpare() {
  if (!isDue) queue = queue.then(fetchSpare).catch(() => {});
  isDue = true;
}
