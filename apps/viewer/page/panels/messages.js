// Passing messages, and the progress of whatever takes a while. Only their buttons take clicks.

import { byId, find, make, makeButton, makeChip } from '../dom.js';

/** @import { Watch } from '../session/api.js' */

/** Quicker work shows no progress. */
const taskDelay = 250;
/** @type {Set<AbortController>} */
const tasks = new Set();
let toastTimer = 0;

export const dismissToast = () => (byId('toast').hidden = true);

/** An error is about what the user did last, so it goes when they do something else. */
export function dismissError() {
  if (byId('toast').classList.contains('error')) dismissToast();
}

/**
 * Shows a message in place of the last; an empty one only hides that. But a plain remark leaves an
 * error where it is, until `dismissError`.
 * @param {string} message
 * @param {{isError?: boolean, controls?: HTMLElement[]}} [options]
 */
export function toast(message, { isError = false, controls = [] } = {}) {
  const element = byId('toast');
  if (!isError && controls.length === 0 && element.matches('.error:not([hidden])')) return;
  const close = makeButton('close', { title: 'Dismiss', onclick: dismissToast });
  element.replaceChildren(make('span', {}, message), ...controls, close);
  element.classList.toggle('error', isError);
  element.hidden = message === '';
  clearTimeout(toastTimer);
  if (!isError && controls.length === 0) {
    toastTimer = setTimeout(dismissToast, 3000 + 50 * message.length);
  }
}

/**
 * Runs `job` with a bar and a Cancel button, in the dialog if one is open.
 * @template T
 * @param {string} label
 * @param {(watch: Required<Watch>) => Promise<T>} job
 * @param {AbortController} [controller]
 */
export async function withProgress(label, job, controller = new AbortController()) {
  const abort = () => controller.abort();
  const bar = make('progress', { ariaLabel: label });
  const row = make('div', { className: 'task panel row' }, label, bar, makeChip('Cancel', abort));
  const dialog = document.querySelector('dialog[open]');
  const home = dialog ?? find('#messages', HTMLElement);
  const timer = setTimeout(() => home.append(row), taskDelay);
  dialog?.addEventListener('close', abort);
  tasks.add(controller);
  try {
    return await job({ signal: controller.signal, onProgress: (share) => (bar.value = share) });
  } finally {
    tasks.delete(controller);
    dialog?.removeEventListener('close', abort);
    clearTimeout(timer);
    row.remove();
  }
}

/** Says whether there were any. */
export function cancelTasks() {
  for (const task of tasks) task.abort();
  return tasks.size > 0;
}
