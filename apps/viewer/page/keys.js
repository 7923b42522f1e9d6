// Buttons and keys both name an action; main.js says what each does.

import { isTyping } from './files.js';

/** @type {Record<string, string>} */
const plainKeys = {
  ' ': 'play',
  n: 'step',
  '[': 'slower',
  ']': 'faster',
  r: 'reset',
  g: 'goto',
  escape: 'cancel',
  arrowleft: 'left',
  arrowright: 'right',
  arrowup: 'up',
  arrowdown: 'down',
  '+': 'zoomIn',
  '=': 'zoomIn',
  '-': 'zoomOut',
  f: 'fit',
  t: 'follow',
  m: 'move',
  d: 'draw',
  e: 'erase',
  p: 'library',
  s: 'soup',
  o: 'open',
  i: 'identify',
  '?': 'help',
};

/** @param {KeyboardEvent} event */
function actionOf(event) {
  const key = event.key.toLowerCase();
  // Some layouts type [ and ] with AltGr, which Windows reports as Ctrl and Alt.
  if ((event.ctrlKey && !event.altKey) || event.metaKey) {
    if (key === 'z') return event.shiftKey ? 'redo' : 'undo';
    if (key === 'y') return 'redo';
    return key === 'c' && !getSelection()?.toString() ? 'copy' : undefined;
  }
  const isArrow = key.startsWith('arrow');
  const focus = document.activeElement;
  const isForControl =
    key === ' ' ? focus?.matches('button, summary') : isArrow && focus?.matches('input');
  return isForControl || (isArrow && event.altKey) ? undefined : plainKeys[key];
}

/** @param {(action: string) => void} perform */
export function listenForActions(perform) {
  document.addEventListener('keydown', (event) => {
    const action = isTyping() ? undefined : actionOf(event);
    if (action) {
      event.preventDefault();
      perform(action);
    }
  });
  document.addEventListener('click', ({ target, detail: clicks }) => {
    const control = target instanceof Element && target.closest('[data-action], summary, #speed');
    if (!(control instanceof HTMLElement)) return;
    if (clicks > 0) control.blur(); // Or it would take the Space and the arrows that follow.
    if (control.dataset.action) perform(control.dataset.action);
  });
}
