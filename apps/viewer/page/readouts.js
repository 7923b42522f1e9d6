// The text and the state of the panels.

import { buttonFor, byId, find, setIcon, setText } from './dom.js';
import { ratio, readable } from './numbers.js';

/** @import { About } from './api.js' */
/** @import { Frame, Player } from './player.js' */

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
  setText('identity', '');
  byId('notes').hidden = about.comments.length === 0;
  buttonFor('undo').disabled = !about.canUndo;
  buttonFor('redo').disabled = !about.canRedo;
}

/** @param {Frame} frame */
export function showFrame({ generation, population, engine, step }) {
  for (const [id, number] of Object.entries({ generation, population })) {
    const text = readable(number);
    setText(id, text);
    byId(id).title = number.toString();
    byId(id).classList.toggle('long', text.length > 7);
  }
  setText('engine', `${engine} engine`);
  byId('busy').hidden = step === null;
  if (step) {
    setText('busy-text', `${readable(step.done)} of ${readable(step.total)}`);
    find('#busy-bar', HTMLProgressElement).value = ratio(step.done, step.total);
  }
}

/** @param {Player} player */
export function showPace(player) {
  setIcon(byId('play'), player.playing ? 'pause' : 'play');
  byId('play').ariaLabel = player.playing ? 'Pause' : 'Play';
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
