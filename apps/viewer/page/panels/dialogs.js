// The dialogs. A form stays open, with the session's message, until what it asks for succeeds.

import { byId, find, makeButton } from '../dom.js';
import { randomSeed } from '../editor/editor.js';
import { readable } from '../numbers.js';
import { bigints, call } from '../session/api.js';
import { isAborted, messageOf } from '../session/errors.js';
import { isShareable } from '../session/transport.js';
import { toast } from './messages.js';
import { pasted, sourceOf } from './sources.js';

/** @import { Source } from './sources.js' */
/** @import { Cell } from '../board/camera.js' */
/** @import { About } from '../session/api.js' */
/** @import { Player } from '../session/player.js' */
/** @import { Files } from './files.js' */

/** @param {string} name */
const dialogNamed = (name) => find(`#${name}-dialog`, HTMLDialogElement);

/** @param {string} name */
export function showDialog(name) {
  const dialog = dialogNamed(name);
  dialog.querySelector('.error')?.replaceChildren();
  if (name === 'open') find('form', HTMLFormElement, dialog).reset();
  dialog.showModal();
}

/**
 * @param {string} name
 * @param {() => Promise<unknown>} job
 */
async function attempt(name, job) {
  const dialog = dialogNamed(name);
  if (dialog.ariaBusy === 'true') return;
  const message = find('.error', HTMLElement, dialog);
  message.textContent = '';
  dialog.ariaBusy = 'true';
  try {
    await job();
    dialog.close();
  } catch (error) {
    if (!isAborted(error)) message.textContent = messageOf(error);
  } finally {
    dialog.ariaBusy = 'false';
  }
}

/**
 * The fields that are filled in.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [submitter]
 * @returns {Record<string, string>}
 */
function valuesOf(form, submitter) {
  const values = [...new FormData(form, submitter)].map(([key, value]) => [key, String(value)]);
  return Object.fromEntries(values.filter(([, value]) => value !== ''));
}

/**
 * @param {string} name
 * @param {(values: Record<string, string>) => Promise<unknown>} job
 */
function onSubmit(name, job) {
  const form = find('form', HTMLFormElement, dialogNamed(name));
  form.addEventListener('input', () => find('.error', HTMLElement, form).replaceChildren());
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    attempt(name, () => job(valuesOf(form, event.submitter)));
  });
}

/** @param {HTMLDialogElement} dialog */
function makeDismissible(dialog) {
  const onclick = () => dialog.close();
  dialog.append(makeButton('close', { className: 'close', title: 'Close', onclick }));
  dialog.addEventListener('pointerdown', ({ target, clientX: x, clientY: y }) => {
    const box = dialog.getBoundingClientRect();
    if (target === dialog && (x < box.left || x > box.right || y < box.top || y > box.bottom))
      dialog.close();
  });
}

const ruleFields = () => ({
  rule: find('#rule-dialog [name="rule"]', HTMLInputElement),
  edges: find('#rule-dialog [name="edges"]', HTMLSelectElement),
  size: find('#rule-dialog [name="size"]', HTMLInputElement),
});

/** Only dead or wrapped edges take a size. */
function enableSize() {
  const { edges, size } = ruleFields();
  size.disabled = edges.value === 'none' || edges.value === 'other';
}

/** @param {About} about */
export function showRuleDialog(about) {
  const { rule, edges, size } = ruleFields();
  rule.value = about.rule + (about.edges === 'other' ? about.suffix : '');
  edges.value = about.edges;
  size.value = about.width && about.height ? `${about.width}x${about.height}` : '';
  enableSize();
  byId('clear-misfits').hidden = true;
  showDialog('rule');
}

/** @param {Player} player */
function setUpRuleDialog(player) {
  const { rule, edges } = ruleFields();
  // A suffix such as `:K30*,20` settles the edges, and with it they go.
  rule.addEventListener('input', () => {
    if (rule.value.includes(':')) edges.value = 'other';
    else if (edges.value === 'other') edges.value = 'none';
    enableSize();
    byId('clear-misfits').hidden = true;
  });
  edges.addEventListener('change', () => {
    if (edges.value !== 'other') rule.value = rule.value.split(':')[0];
    enableSize();
  });
  onSubmit('rule', async (values) => {
    const unnamed = values.rule.includes(':') ? undefined : 'none';
    const { fields } = await player.send('rule', {
      ...values,
      edges: values.edges === 'other' ? unnamed : values.edges,
    });
    if (!fields.misfits) return;
    byId('clear-misfits').hidden = false;
    const count = readable(BigInt(fields.misfits));
    throw new Error(`That rule has fewer states, and none for ${count} of these cells.`);
  });
}

/** @param {Files} files */
function setUpFileDialogs(files) {
  /** @param {Source[]} sources */
  const take = (sources) => {
    const options = valuesOf(find('#open-dialog form', HTMLFormElement));
    delete options.text;
    const isPlaced = find('#place-opened', HTMLInputElement).checked;
    return files.take(
      sources.map((source) => ({ ...source, options })),
      isPlaced,
    );
  };
  onSubmit('open', ({ text }) => take([pasted(text)]));
  const picker = find('#file', HTMLInputElement);
  byId('choose-file').addEventListener('click', () => picker.click());
  picker.addEventListener('change', () => {
    const sources = [...(picker.files ?? [])].map(sourceOf);
    if (sources.length > 0) attempt('open', () => take(sources));
    picker.value = '';
  });

  onSubmit('export', (choices) => files.download(choices));
  byId('copy').addEventListener('click', () => attempt('export', () => files.copy(null)));
  byId('copy-link').addEventListener('click', () => attempt('export', () => files.copyLink()));
  byId('copy-link').hidden = !isShareable;
}

/**
 * @param {Player} player
 * @param {Files} files
 * @param {(cell: Cell) => void} jumpTo
 */
export function setUpDialogs(player, files, jumpTo) {
  document.querySelectorAll('dialog').forEach(makeDismissible);
  setUpRuleDialog(player);
  setUpFileDialogs(files);

  onSubmit('soup', async (values) => {
    const seed = values.seed || randomSeed();
    player.pause();
    await player.send('soup', { ...values, seed });
    toast(values.seed ? '' : `The seed is ${seed}.`);
  });
  onSubmit('jump', async (values) => {
    const [x, y] = [values.x, values.y].map((text) => text.replace(/[−–]/, '-'));
    jumpTo(bigints((await call('point', { x, y })).fields));
  });
  byId('to-origin').addEventListener('click', () =>
    attempt('jump', async () => jumpTo({ x: 0n, y: 0n })),
  );
}
