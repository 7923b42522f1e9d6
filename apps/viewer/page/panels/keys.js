// Buttons and keys both name an action; actions.js says what each does.

/** @type {Record<string, string>} */
const plainKeys = {
  ' ': 'play',
  n: 'step',
  b: 'back',
  '[': 'slower',
  ']': 'faster',
  r: 'reset',
  g: 'goto',
  escape: 'escape',
  arrowleft: 'left',
  arrowright: 'right',
  arrowup: 'up',
  arrowdown: 'down',
  '+': 'zoomIn',
  '=': 'zoomIn',
  '-': 'zoomOut',
  f: 'fit',
  t: 'follow',
  l: 'trail',
  w: 'explain',
  j: 'jump',
  0: 'origin',
  m: 'move',
  v: 'select',
  d: 'draw',
  e: 'erase',
  '.': 'clockwise',
  ',': 'anticlockwise',
  x: 'flipX',
  y: 'flipY',
  delete: 'delete',
  backspace: 'delete',
  '%': 'fill',
  a: 'evolve',
  enter: 'enter',
  c: 'cursor',
  p: 'library',
  s: 'soup',
  o: 'open',
  i: 'identify',
  '?': 'help',
};

/** @type {Record<string, string>} */
const controlKeys = { z: 'undo', y: 'redo', c: 'copy', x: 'cut', a: 'selectAll' };

/** @type {Record<string, string>} */
const marksByPlace = { BracketLeft: '[', BracketRight: ']', Comma: ',', Period: '.' };

/**
 * A letter of another alphabet stands for what that key types under a Latin layout.
 * @param {KeyboardEvent} event
 */
function keyOf({ key, code }) {
  const isForeign = /^[^ -~]$/u.test(key);
  return ((isForeign && (/^Key(.)$/.exec(code)?.[1] ?? marksByPlace[code])) || key).toLowerCase();
}

/** By the focus, since a paste's target is wherever the selection was last left. */
export const isTyping = () =>
  Boolean(document.activeElement?.closest('dialog[open], input:not([type="range"])'));

/** @param {KeyboardEvent} event */
function actionOf(event) {
  const key = keyOf(event);
  const focus = document.activeElement;
  if (key === 'escape' && focus instanceof HTMLElement && !focus.closest('dialog[open], #board')) {
    if (focus instanceof HTMLInputElement) focus.form?.reset();
    focus.blur();
  }
  if (isTyping()) return undefined;
  // Some layouts type [ and ] with AltGr, which Windows reports as Ctrl and Alt.
  if ((event.ctrlKey && !event.altKey) || event.metaKey) {
    if (event.shiftKey) return key === 'z' ? 'redo' : undefined;
    return key === 'c' && getSelection()?.toString() ? undefined : controlKeys[key];
  }
  const isArrow = key.startsWith('arrow');
  const isForControl =
    key === ' ' || key === 'enter' ? focus?.matches('button') : isArrow && focus?.matches('input');
  return isForControl || (isArrow && event.altKey) ? undefined : plainKeys[key];
}

/** @param {(action: string, withShift: boolean) => void} perform */
export function listenForActions(perform) {
  document.addEventListener('keydown', (event) => {
    const action = actionOf(event);
    if (action) {
      event.preventDefault();
      perform(action, event.shiftKey);
    }
  });
  document.addEventListener('click', ({ target, detail: clicks, shiftKey }) => {
    const control = target instanceof Element && target.closest('[data-action], #speed');
    if (!(control instanceof HTMLElement)) return;
    if (clicks > 0) control.blur(); // Or it would take the Space and the arrows that follow.
    if (control.dataset.action) perform(control.dataset.action, shiftKey);
  });
}
