// Patterns in and out: paste, drop, link, copy and download. All of it goes through the browser;
// the session never opens a file for the page.

import { byId, find, make, makeChip } from '../dom.js';
import { readable } from '../numbers.js';
import { textOf } from '../session/api.js';
import { messageOf } from '../session/errors.js';
import { shelf } from '../session/transport.js';
import { showRuleDialog } from './dialogs.js';
import { imageControls } from './image.js';
import { isTyping } from './keys.js';
import { dismissError, toast, withProgress } from './messages.js';
import { isRuleFile, pasted, sourcesIn } from './sources.js';

/** @import { Context } from '../editor/context.js' */
/** @import { Editor } from '../editor/editor.js' */
/** @import { About, Rect, Reply } from '../session/api.js' */
/** @import { Source } from './sources.js' */

/** @type {Record<string, string>} Where they differ from the format's name. */
const extensions = { life106: 'lif' };
const linkPrefix = '#pattern=';
/** Chat and mail programs cut longer links. */
const longestLink = 8000;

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

export class Files {
  /** What was last copied here, for a browser that will not share its clipboard. */
  #copied = '';
  /** @type {Source | null} */
  #placing = null;
  /** @type {{message: string, retry: () => Promise<void>} | null} It may lack only its rule file. */
  #refused = null;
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
      const sources = isTyping() ? [] : sourcesIn(event.clipboardData);
      const { tool, placer, selection } = this.#editor;
      const isEditing = tool === 'select' || placer.isActive || selection.area;
      this.take(sources, Boolean(isEditing)).catch(report);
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
      this.take(sourcesIn(event.dataTransfer), false).catch(report);
    });
    addEventListener('hashchange', () => this.openLink().catch(report));
  }

  /**
   * Opens or places a pattern. Its rule file may come with it, before it or after it.
   * @param {Source[]} sources
   * @param {boolean} isPlaced
   */
  async take(sources, isPlaced) {
    let rule = '';
    for (const file of sources.filter(isRuleFile))
      ({ rule } = (await this.#read('rulefile', file)).fields);
    const [source, ...others] = sources.filter((each) => !isRuleFile(each));
    if (!source) return rule ? this.#takeRule(rule) : undefined;
    try {
      await (isPlaced ? this.place(source) : this.open(source));
    } catch (error) {
      this.#refused = { message: messageOf(error), retry: () => this.take([source], isPlaced) };
      throw error;
    }
    if (others.length > 0) toast(`Patterns open one at a time, and this is ${source.name}.`);
  }

  /**
   * Replaces the pattern.
   * @param {Source} source
   */
  async open(source) {
    this.#context.player.pause();
    this.#editor.placer.cancel();
    const reply = await this.#read(source.key ? 'reopen' : 'open', source);
    this.#tell(reply, source, (other) => this.open(other));
  }

  /**
   * Starts placing a pattern on the present one.
   * @param {Source} source
   */
  async place(source) {
    const reply = await this.#read(source.key ? 'rehold' : 'hold', source);
    this.#placing = source;
    this.#editor.selection.area = null;
    this.#editor.placer.begin(reply.fields);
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
    history.replaceState(history.state, '', location.href.split('#')[0]);
    const content = new URLSearchParams(`text=${encoded.replaceAll('+', '%2B')}`).get('text') ?? '';
    const name = /^[\w-]{1,40}$/.test(content) ? content : 'Linked pattern';
    await this.open({ name, content, options: { isLinked: true } });
    const hasOwn = (await shelf?.list())?.length;
    if (hasOwn && byId('toast').hidden) toast('Your own patterns are kept, under Patterns.');
  }

  /** @param {Rect | null} area The selection, or with none the whole pattern. */
  async copy(area) {
    const fields = () => (area ? (this.#editor.selection.area ?? area) : {});
    const reply = withProgress('Copying', (watch) =>
      this.#context.player.ask('copy', fields, watch),
    );
    const text = reply.then(({ bytes }) => (this.#copied = textOf(bytes)));
    const isShared = await writeClipboard(text);
    const where = isShared ? '' : ', for this page’s Paste button only';
    const what = area ? 'Copied the selection' : 'Copied';
    toast(
      [`${what} as ${(await reply).fields.format}${where}.`, ...notesOf(await reply)].join(' '),
    );
  }

  async cut() {
    const { selection } = this.#editor;
    if (selection.area) await this.copy(selection.area);
    await selection.edit('delete');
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
    if (await writeClipboard(link)) toast('Copied a link to this pattern.');
    else
      toast('Copy this link:', {
        controls: [make('input', { readOnly: true, value: await link })],
      });
  }

  /** @param {Record<string, string>} choices The format, and for a GIF its frames. */
  async download(choices) {
    const { player } = this.#context;
    const { format } = choices;
    const fields = { ...choices, theme: document.documentElement.dataset.theme };
    const reply =
      format === 'png'
        ? null
        : await withProgress('Exporting', (watch) => player.ask('export', fields, watch));
    const blob = reply
      ? new Blob([reply.bytes])
      : await new Promise((resolve) => find('#board', HTMLCanvasElement).toBlob(resolve));
    const stem = player.frame?.about.name.replace(/(\.\w+)?(\.gz)?$/, '') || 'pattern';
    const href = URL.createObjectURL(blob);
    make('a', { href, download: `${stem}.${extensions[format] ?? format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    toast(reply ? notesOf(reply).join(' ') : '');
  }

  /**
   * @param {string} route
   * @param {Source} source
   */
  #read(route, { name, content, key, pick, options }) {
    dismissError();
    if (route !== 'rulefile') this.#refused = null;
    return withProgress('Reading', ({ signal }) =>
      this.#context.player.send(route, { ...options, name, key, pick }, content, { signal }),
    );
  }

  /** @param {string} rule Its file has just been given. */
  #takeRule(rule) {
    // A message may cut a long name short.
    if (this.#refused?.message.includes(`'${rule.slice(0, 16)}`)) return this.#refused.retry();
    const use = makeChip('Use it here', () => {
      toast('');
      showRuleDialog({ .../** @type {About} */ (this.#context.player.frame?.about), rule });
    });
    return toast(`Patterns can now name the rule ${rule}.`, { controls: [use] });
  }

  /**
   * Shows the notes, and the way to any other pattern in the text, or to other cells of an image.
   * @param {Reply} reply
   * @param {Source} source
   * @param {(source: Source) => Promise<void>} take
   */
  #tell(reply, source, take) {
    const [notes, { count }, pick] = [notesOf(reply), reply.fields, source.pick ?? 1];
    const retake = (/** @type {Partial<Source>} */ changes) =>
      take({ ...source, ...changes }).catch(this.#context.report);
    const controls = reply.fields.isImage
      ? [imageControls(source.options ?? {}, (options) => retake({ options }))]
      : [];
    if (!(count > 1)) {
      return toast(notes.join(' ') || (controls.length > 0 ? 'From an image' : ''), { controls });
    }
    const choose = (/** @type {number} */ number) => retake({ pick: number });
    const field = make('input', {
      type: 'number',
      min: '1',
      max: count,
      value: `${pick}`,
      title: 'Which one',
    });
    field.addEventListener('change', () => field.reportValidity() && choose(field.valueAsNumber));
    const next = makeChip('Next', () => choose((pick % count) + 1));
    toast([`This is pattern ${pick} of ${readable(BigInt(count))}.`, ...notes].join(' '), {
      controls: [...(count > 3 ? [field, next] : [next]), ...controls],
    });
  }
}
