// Patterns in and out: paste, drop, copy and download. All of it goes through the browser; the
// program never opens a file for the page.

import { call } from './api.js';
import { toast } from './dom.js';

/** @import { Reply } from './api.js' */
/** @typedef {(name: string, content: string | Blob) => Promise<unknown>} Open */

/** @type {Record<string, string>} Where they differ from the format's name. */
const extensions = { life106: 'lif' };

/**
 * Shows any remarks that came with a reply, else `otherwise`.
 * @param {Reply} reply
 * @param {string} otherwise
 */
export function showNotes({ fields }, otherwise) {
  toast(fields.notes?.join(' ') ?? otherwise);
}

export async function copyAsRle() {
  const reply = await call('export', { format: 'rle' });
  await navigator.clipboard.writeText(new TextDecoder().decode(reply.bytes));
  showNotes(reply, 'Copied as RLE.');
}

/**
 * @param {string} name
 * @param {string} format
 */
export async function download(name, format) {
  const reply = await call('export', { format });
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([reply.bytes]));
  link.download = `${name.replace(/(\.\w+)?(\.gz)?$/, '') || 'pattern'}.${extensions[format] ?? format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  showNotes(reply, '');
}

/** By the focus, since a paste's target is wherever the selection was last left. */
export const isTyping = () => Boolean(document.activeElement?.closest('dialog[open], #goto'));

/** @param {Open} open Must report its own errors. */
export function acceptPasteAndDrop(open) {
  /** @param {DataTransfer | null} data */
  const receive = (data) => {
    const file = data?.files[0];
    const text = data?.getData('text/plain');
    if (file) open(file.name, file);
    else if (text) open('Pasted pattern', text);
  };
  document.addEventListener('paste', (event) => {
    if (!isTyping()) receive(event.clipboardData);
  });
  document.addEventListener('dragover', (event) => {
    event.preventDefault();
    document.body.classList.add('dropping');
  });
  document.addEventListener('dragleave', () => document.body.classList.remove('dropping'));
  document.addEventListener('drop', (event) => {
    event.preventDefault();
    document.body.classList.remove('dropping');
    document.querySelector('dialog[open]')?.closest('dialog')?.close();
    receive(event.dataTransfer);
  });
}
