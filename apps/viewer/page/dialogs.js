// The dialogs. A form stays open, with the program's message, until what it asks for succeeds.

import { call } from './api.js';
import { byId, find, messageOf, setIcon } from './dom.js';
import { copyAsRle, download } from './files.js';

/** @import { About } from './api.js' */
/** @import { Open } from './files.js' */
/** @import { Colours } from './theme.js' */
/**
 * @typedef {object} Host
 * @property {() => About} about
 * @property {Open} open
 * @property {(route: string, fields: Record<string, string>) => Promise<unknown>} change
 */

/** @param {string} name */
const dialogNamed = (name) => find(`#${name}-dialog`, HTMLDialogElement);

/** @param {string} name */
export function showDialog(name) {
  const dialog = dialogNamed(name);
  dialog.querySelector('.error')?.replaceChildren();
  dialog.showModal();
}

/**
 * @param {string} name
 * @param {() => Promise<unknown>} job
 */
async function attempt(name, job) {
  const dialog = dialogNamed(name);
  try {
    await job();
    dialog.close();
  } catch (error) {
    // The command line's options, such as --rule, are the fields of these forms.
    find('.error', HTMLElement, dialog).textContent = messageOf(error).replace(/^--/, '');
  }
}

/**
 * @param {string} name
 * @param {(values: Record<string, string>) => Promise<unknown>} job
 */
function onSubmit(name, job) {
  const form = find('form', HTMLFormElement, dialogNamed(name));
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

/** A suffix such as `:K30*,20` settles the edges, and only dead or wrapped edges take a size. */
function reconcileRuleFields() {
  const { rule, edges, size } = ruleFields();
  if (rule.value.includes(':')) edges.value = 'other';
  size.disabled = edges.value === 'none' || edges.value === 'other';
}

/** @param {About} about */
export function showRuleDialog(about) {
  const { rule, edges, size } = ruleFields();
  rule.value = about.rule + (about.edges === 'other' ? about.suffix : '');
  edges.value = about.edges;
  size.value = about.width && about.height ? `${about.width}x${about.height}` : '';
  reconcileRuleFields();
  showDialog('rule');
}

/**
 * @param {string} name
 * @param {HTMLCanvasElement} canvas
 * @param {Colours} colours
 */
async function paintPreview(name, canvas, colours) {
  const { fields, bytes } = await call('preview', { name });
  const image = document.createElement('canvas');
  colours.shade(image, bytes, fields);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const scale = Math.floor(Math.min(canvas.width / image.width, canvas.height / image.height, 18));
  const [width, height] = [image.width * scale, image.height * scale];
  const [left, top] = [(canvas.width - width) >> 1, (canvas.height - height) >> 1];
  context.fillStyle = colours.dead;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingEnabled = false;
  context.drawImage(image, left, top, width, height);
  if (scale < 6) return;
  for (let x = left; x < left + width; x += scale) context.fillRect(x, top, 2, height);
  for (let y = top; y < top + height; y += scale) context.fillRect(left, y, width, 2);
}

/**
 * @param {string[]} names
 * @param {Colours} colours
 * @param {(name: string) => void} choose
 */
export async function showLibrary(names, colours, choose) {
  const canvases = names.map(() =>
    Object.assign(document.createElement('canvas'), { width: 280, height: 180 }),
  );
  const cards = names.map((name, index) => {
    const card = document.createElement('button');
    card.append(canvases[index], name);
    card.addEventListener('click', () => {
      dialogNamed('library').close();
      choose(name);
    });
    return card;
  });
  byId('gallery').replaceChildren(...cards);
  showDialog('library');
  await Promise.all(names.map((name, index) => paintPreview(name, canvases[index], colours)));
}

/** @param {Host} host */
export function setUpDialogs(host) {
  document.querySelectorAll('dialog').forEach(makeDismissible);

  onSubmit('soup', (values) => {
    const seed = values.seed || Math.random().toString(36).slice(2);
    return host.change('soup', { ...values, seed, rule: host.about().rule });
  });

  onSubmit('open', ({ text }) => host.open('Pasted pattern', text));
  const picker = find('#file', HTMLInputElement);
  byId('choose-file').addEventListener('click', () => picker.click());
  picker.addEventListener('change', () => {
    const file = picker.files?.[0];
    if (file) attempt('open', () => host.open(file.name, file));
    picker.value = '';
  });

  onSubmit('export', ({ format }) => download(host.about().name, format));
  byId('copy').addEventListener('click', () => attempt('export', copyAsRle));

  const { rule, edges: edgeChoice } = ruleFields();
  rule.addEventListener('input', reconcileRuleFields);
  edgeChoice.addEventListener('change', () => {
    if (edgeChoice.value !== 'other') rule.value = rule.value.split(':')[0];
    reconcileRuleFields();
  });
  onSubmit('rule', ({ edges, ...rest }) =>
    host.change('rule', edges === 'other' ? rest : { edges, ...rest }),
  );
}
