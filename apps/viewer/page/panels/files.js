// Patterns in and out: paste, drop, link, copy and download. All of it goes through the browser;
// the session never opens a file for the page.

import { find, makeChip } from '../dom.js';
import { readable } from '../numbers.js';
import { textOf } from '../session/api.js';
import { isTyping } from './keys.js';
import { dismissError, toast, withProgress } from './messages.js';

/** @import { Context } from '../editor/context.js' */
/** @import { Editor } from '../editor/editor.js' */
/** @import { Reply } from '../session/api.js' */
/** @typedef {{name: string, content: string | Blob, pick?: number}} Source */

/** @type {Record<string, string>} Where they differ from the format's name. */
const extensions = { life106: 'lif' };
const linkPrefix = '#pattern=';
/** Chat and mail programs cut longer links. */
const longestLink = 8000;

/** @param {string} text */
export const pasted = (text) => ({ name: 'Pasted pattern', content: text });

/**
 * Any remarks that came with a reply.
 * @param {Reply} reply
 * @returns {string[]}
 */
const notesOf = ({ fields }) =>
  (fields.notes ?? []).map((/** @type {string} */ note) => note.replace(/\.?$/, '.'));

/**
 * Some browsers take a text only if they are promised it during the click.
 * @param {Promise<string>} text
 * @returns {Promise<boolean>} Whether the browser allowed it.
 */
async function writeClipboard(text) {
  try {
    const blob = text.then((content) => new Blob([content], { type: 'text/plain' }));
    blob.catch(() => {}); // The caller hears of it through `text`.
    await navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })]);
    return true;
  } catch {
    await text;
    return false;
  }
}

/**
 * A spreadsheet copies a table and a picture of it; a file manager, a file and its name.
 * @param {DataTransfer | null} data
 * @returns {Source | null}
 */
function sourceIn(data) {
  const file = data?.files[0];
  const text = data?.getData('text/plain');
  const isPicture = /^image\/(png|jpeg|gif|bmp|tiff|webp)$/.test(file?.type ?? '');
  if (file && !(text && isPicture)) return { name: file.name, content: file };
  return text ? pasted(text) : null;
}

export class Files {
  /** What was last copied here, for a browser that will not share its clipboard. */
  #copied = '';
  /** @type {Source | null} */
  #placing = null;
  #context;
  #editor;

  /**
   * @param {Context} context
   * @param {Editor} editor
   */
  constructor(context, editor) {
    this.#context = context;
    this.#editor = editor;
  }

  listen() {
    const { report } = this.#context;
    document.addEventListener('paste', (event) => {
      const source = isTyping() ? null : sourceIn(event.clipboardData);
      const { tool, placer, selection } = this.#editor;
      const isEditing = tool === 'select' || placer.isActive || selection.area;
      if (source) (isEditing ? this.place(source) : this.open(source)).catch(report);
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
      const source = sourceIn(event.dataTransfer);
      if (source) this.open(source).catch(report);
    });
    addEventListener('hashchange', () => this.openLink().catch(report));
  }

  /**
   * Replaces the pattern.
   * @param {Source} source
   */
  async open(source) {
    this.#context.player.pause();
    this.#editor.placer.cancel();
    this.#tell(await this.#read('open', source), source, (other) => this.open(other));
  }

  /**
   * Starts placing a pattern on the present one.
   * @param {Source} source
   */
  async place(source) {
    const reply = await this.#read('hold', source);
    this.#placing = source;
    this.#editor.beginPlacing(reply.fields);
    this.#tell(reply, source, (other) => this.place(other));
  }

  /** Opens what was about to be placed. */
  async replaceInstead() {
    if (this.#placing) await this.open(this.#placing);
  }

  /** For a Paste button, since a phone has no Ctrl+V. */
  async placeClipboard() {
    const text = await navigator.clipboard?.readText().catch(() => '');
    if (!text && !this.#copied) {
      throw new Error('The clipboard is empty, or closed to this page; paste into Open instead.');
    }
    await this.place(pasted(text || this.#copied));
  }

  /** Opens the pattern in the address, and takes it out, so that a reload keeps later edits. */
  async openLink() {
    if (!location.hash.startsWith(linkPrefix)) return;
    const encoded = location.hash.slice(linkPrefix.length);
    history.replaceState(null, '', location.pathname + location.search);
    const content = new URLSearchParams(`text=${encoded.replaceAll('+', '%2B')}`).get('text') ?? '';
    await this.open({ name: /^[\w-]{1,40}$/.test(content) ? content : 'Linked pattern', content });
  }

  /** The selection, or with none the whole pattern. */
  async copy() {
    const reply = withProgress('Copying', (watch) =>
      this.#context.player.ask('copy', () => this.#editor.selection.area ?? {}, watch),
    );
    const text = reply.then(({ bytes }) => (this.#copied = textOf(bytes)));
    const isShared = await writeClipboard(text);
    const where = isShared ? '' : ', for this page’s Paste button only';
    toast([`Copied as ${(await reply).fields.format}${where}.`, ...notesOf(await reply)].join(' '));
  }

  async cut() {
    if (this.#editor.selection.area) await this.copy();
    await this.#editor.selection.edit('delete');
  }

  async copyLink() {
    const link = this.#context.player.ask('copy').then(({ bytes }) => {
      const text = textOf(bytes.subarray(0, longestLink)).trim();
      // A final `!` would be taken for the end of a sentence.
      const encoded = encodeURIComponent(text).replaceAll('%24', '$').replaceAll('!', '%21');
      if (encoded.length >= longestLink) {
        throw new Error('This pattern is too large for a link; download it instead.');
      }
      return location.origin + location.pathname + linkPrefix + encoded;
    });
    const field = Object.assign(document.createElement('input'), { readOnly: true });
    if (await writeClipboard(link)) toast('Copied a link to this pattern.');
    else toast('Copy this link:', { controls: [Object.assign(field, { value: await link })] });
  }

  /** @param {string} format */
  async download(format) {
    const { player } = this.#context;
    const reply =
      format === 'png'
        ? null
        : await withProgress('Exporting', (watch) => player.ask('export', { format }, watch));
    const blob = reply
      ? new Blob([reply.bytes])
      : await new Promise((resolve) => find('#board', HTMLCanvasElement).toBlob(resolve));
    const stem = player.frame?.about.name.replace(/(\.\w+)?(\.gz)?$/, '') || 'pattern';
    const link = document.createElement('a');
    link.href = URL.createObjectURL(blob);
    link.download = `${stem}.${extensions[format] ?? format}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    toast(reply ? notesOf(reply).join(' ') : '');
  }

  /**
   * @param {string} route
   * @param {Source} source
   */
  #read(route, { name, content, pick }) {
    dismissError();
    return withProgress('Reading', ({ signal }) =>
      this.#context.player.send(route, { name, pick }, content, { signal }),
    );
  }

  /**
   * Shows the notes, and the way to any other pattern in the text.
   * @param {Reply} reply
   * @param {Source} source
   * @param {(source: Source) => Promise<void>} take
   */
  #tell(reply, source, take) {
    const [notes, { count }, pick] = [notesOf(reply), reply.fields, source.pick ?? 1];
    if (count < 2) return toast(notes.join(' '));
    const choose = (/** @type {number} */ number) =>
      take({ ...source, pick: number }).catch(this.#context.report);
    const field = document.createElement('input');
    Object.assign(field, { type: 'number', min: 1, max: count, value: pick, title: 'Which one' });
    field.addEventListener('change', () => field.reportValidity() && choose(field.valueAsNumber));
    const next = makeChip('Next', () => choose((pick % count) + 1));
    toast([`This is pattern ${pick} of ${readable(BigInt(count))}.`, ...notes].join(' '), {
      controls: count > 3 ? [field, next] : [next],
    });
  }
}
