// The text and the state of the panels.

import { buttonFor, byId, find, setIcon, setText } from '../dom.js';
import { exactly, ratio, readable } from '../numbers.js';

/** @import { About } from '../session/api.js' */
/** @import { Frame } from '../session/frame.js' */
/** @import { Player } from '../session/player.js' */

/** @param {About} about */
export function showAbout(about) {
  document.title = `${about.name} – Vivace`;
  setText('name', about.name);
  const grids = /** @type {Record<string, string>} */ ({ dead: 'board', wrap: 'torus' });
  setText(
    'rule',
    about.edges in grids ? `${about.rule} ${grids[about.edges]}` : about.rule + about.suffix,
  );
  setText('comments', about.comments.join('\n'));
  buttonFor('comments').hidden = about.comments.length === 0;
  buttonFor('undo').disabled = !about.canUndo;
  buttonFor('redo').disabled = !about.canRedo;
}

/** @param {Frame} frame */
export function showFrame({ generation, population, engine, step, trail, about }) {
  const mostDigits = byId('exact').ariaExpanded === 'true' ? Infinity : 36;
  const exact = [];
  for (const [name, number] of Object.entries({ Generation: generation, Population: population })) {
    const [id, text] = [name.toLowerCase(), readable(number)];
    setText(id, text);
    byId(id).title = number.toString();
    byId(id).classList.toggle('long', text.length > 7);
    if (text.includes('e')) exact.push(`${name} ${exactly(number, mostDigits)}`);
  }
  setText('exact', exact.join('\n'));
  setText('engine', `${engine} engine`);
  buttonFor('trail').ariaPressed = String(Boolean(trail));
  buttonFor('back').disabled = String(generation) === about.start && !step;
  const isPastEdit = about.lastEdit !== about.start && String(generation) !== about.lastEdit;
  buttonFor('reset').title = isPastEdit
    ? `Back to the last edit, at generation ${readable(BigInt(about.lastEdit))} (R)`
    : 'Back to the start (R)';
  byId('busy').hidden = step === null;
  if (step) {
    const reached = step.target - step.total + step.done;
    setText('busy-text', `At ${readable(reached)}, going to ${readable(step.target)}`);
    find('#busy-bar', HTMLProgressElement).value = ratio(step.done, step.total);
  }
}

/**
 * Greys the page out while the program does not answer.
 * @param {boolean} isLost
 */
export function showContact(isLost) {
  byId('stopped').hidden = !isLost;
  for (const part of ['header', 'main']) find(part, HTMLElement).inert = isLost;
  if (isLost) document.querySelector('dialog[open]')?.closest('dialog')?.close();
}

/** @param {Player} player */
export function showPace(player) {
  const label = player.playing ? 'Pause' : 'Play';
  if (byId('play').ariaLabel !== label) setIcon(byId('play'), label.toLowerCase());
  byId('play').ariaLabel = label;
  setText('speed-text', player.speedText);
  const slider = find('#speed', HTMLInputElement);
  slider.valueAsNumber = player.speed;
  slider.style.setProperty('--filled', `${(100 * player.speed) / Number(slider.max)}%`);
  slider.ariaValueText = player.speedText;
}

/** @param {number} zoom */
export function showScale(zoom) {
  const brief = (/** @type {number} */ value) =>
    Number(value.toPrecision(3)).toLocaleString('en-US');
  const cells = zoom < -20 ? `2^${Math.round(-zoom)}` : brief(2 ** -zoom);
  setText('scale', zoom >= 0 ? `${brief(2 ** zoom)} px a cell` : `${cells} cells a px`);
}
