// The dialogs. A form stays open, with the session's message, until what it asks for succeeds.

import { byId, find, setIcon } from '../dom.js';
import { randomSeed } from '../editor/editor.js';
import { bigints, call } from '../session/api.js';
import { isAborted, messageOf } from '../session/errors.js';
import { isShareable } from '../session/transport.js';
import { pasted } from './files.js';
import { toast } from './messages.js';

/** @import { Cell } from '../board/camera.js' */
/** @import { About } from '../session/api.js' */
/** @import { Player } from '../session/player.js' */
/** @import { Files, Source } from './files.js' */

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
 * @param {string} name
 * @param {(values: Record<string, string>) => Promise<unknown>} job
 */
function onSubmit(name, job) {
  const form = find('form', HTMLFormElement, dialogNamed(name));
  form.addEventListener('input', () => find('.error', HTMLElement, form).replaceChildren());
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    const values = [...new FormData(form)].map(([key, value]) => [key, String(value)]);
    attempt(name, () => job(Object.fromEntries(values)));
  });
}

/** @param {HTMLDialogElement} dialog */
function makeDismissible(dialog) {
  const button = Object.assign(document.createElement('button'), {
    className: 'close',
    title: 'Close',
  });
  setIcon(button, 'close');
  button.addEventListener('click', () => dialog.close());
  dialog.append(button);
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
  });
  edges.addEventListener('change', () => {
    if (edges.value !== 'other') rule.value = rule.value.split(':')[0];
    enableSize();
  });
  onSubmit('rule', (values) => {
    const unnamed = values.rule.includes(':') ? undefined : 'none';
    return player.send('rule', {
      ...values,
      edges: values.edges === 'other' ? unnamed : values.edges,
    });
  });
}

/** @param {Files} files */
function setUpFileDialogs(files) {
  /** @param {Source} source */
  const take = (source) =>
    find('#place-opened', HTMLInputElement).checked ? files.place(source) : files.open(source);
  onSubmit('open', ({ text }) => take(pasted(text)));
  const picker = find('#file', HTMLInputElement);
  byId('choose-file').addEventListener('click', () => picker.click());
  picker.addEventListener('change', () => {
    const file = picker.files?.[0];
    if (file) attempt('open', () => take({ name: file.name, content: file }));
    picker.value = '';
  });

  onSubmit('export', ({ format }) => files.download(format));
  byId('copy').addEventListener('click', () => attempt('export', () => files.copy()));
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
  onSubmit('jump', async (values) => jumpTo(bigints((await call('point', values)).fields)));
  byId('to-origin').addEventListener('click', () =>
    attempt('jump', async () => jumpTo({ x: 0n, y: 0n })),
  );
}
