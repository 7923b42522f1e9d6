// The visitor's patterns and the built-in ones, as pictures to pick from.

import { rowHeight, traceHexagon } from '../board/hexagons.js';
import { Colours } from '../board/theme.js';
import { byId, find, make, makeButton, makeChip } from '../dom.js';
import { readable } from '../numbers.js';
import { call } from '../session/api.js';
import { shelf } from '../session/transport.js';
import { showDialog } from './dialogs.js';

/** @import { Palette } from '../board/theme.js' */
/** @import { Entry, Thumbnail } from '../session/api.js' */
/** @import { Source } from './sources.js' */

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Thumbnail} thumbnail
 * @param {Record<string, Palette>} palettes
 */
function paintThumbnail(canvas, { width, height, states, hasHexagons, pixels }, palettes) {
  const colours = new Colours(palettes, states);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const [across, down] = hasHexagons ? [width + height / 2, height * rowHeight] : [width, height];
  const scale = Math.floor(Math.min(canvas.width / across, canvas.height / down, 18));
  const [left, top] = [(canvas.width - across * scale) >> 1, (canvas.height - down * scale) >> 1];
  const gap = scale < 6 ? 0 : 2;
  context.fillStyle = colours.dead;
  context.fillRect(0, 0, canvas.width, canvas.height);
  for (const [index, value] of pixels.entries()) {
    if (value === 0) continue;
    const [x, y] = [index % width, Math.floor(index / width)];
    context.fillStyle = colours.values[value];
    context.beginPath();
    if (hasHexagons) {
      const middle = {
        x: left + (x + (height - y) / 2) * scale,
        y: top + (y + 0.5) * rowHeight * scale,
      };
      traceHexagon(context, middle, scale - gap);
    } else {
      context.rect(left + x * scale + gap, top + y * scale + gap, scale - gap, scale - gap);
    }
    context.fill();
  }
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const cards = [...document.querySelectorAll('button')].filter((card) => card.matches('.card'));
  const columns = getComputedStyle(byId('gallery')).gridTemplateColumns.split(' ').length;
  const at = cards.findIndex((card) => card === document.activeElement);
  /** @type {Record<string, number>} */
  const targets = {
    ArrowLeft: at - 1,
    ArrowRight: at + 1,
    ArrowUp: at - columns,
    ArrowDown: at + columns,
    Home: 0,
    End: cards.length - 1,
  };
  if (event.key in targets) {
    event.preventDefault();
    cards[targets[event.key]]?.focus();
  }
}

/** @typedef {(source: Source, isPlaced: boolean) => void} Choose */

/**
 * @param {Source} source
 * @param {Choose} choose
 */
function makeCard(source, choose) {
  const canvas = make('canvas', { width: 280, height: 180 });
  const card = make('button', { className: 'card' }, canvas, make('span', {}, source.name));
  card.addEventListener('click', ({ shiftKey }) => {
    find('#library-dialog', HTMLDialogElement).close();
    choose(source, shiftKey || find('#place-choice', HTMLInputElement).checked);
  });
  return { card, canvas };
}

/**
 * A card with a button to delete it, which can be undone while the list is open.
 * @param {Entry} entry
 * @param {Record<string, Palette>} palettes
 * @param {Choose} choose
 */
function makeOwnCard(entry, palettes, choose) {
  const { key, name, population, savedAt, thumbnail } = entry;
  const { card, canvas } = makeCard({ name, key, content: '' }, choose);
  if (thumbnail) paintThumbnail(canvas, thumbnail, palettes);
  const isToday = new Date(savedAt).toDateString() === new Date().toDateString();
  const time = new Date(savedAt).toLocaleString([], {
    [isToday ? 'timeStyle' : 'dateStyle']: 'short',
  });
  const cells = population
    ? `${readable(BigInt(population))} cell${population === '1' ? '' : 's'} · `
    : '';
  card.append(make('small', {}, cells + time));

  const bin = makeButton('clear', { className: 'bin', title: `Delete ${name}` });
  const item = make('div', {}, card, bin);
  const undo = makeChip('Deleted. Undo', async () => {
    await shelf?.putBack(entry);
    item.replaceChildren(card, bin);
    card.focus();
  });
  bin.addEventListener('click', async () => {
    await shelf?.remove(entry);
    item.replaceChildren(undo);
    undo.focus();
  });
  return item;
}

/**
 * @param {{builtins: string[], palettes: Record<string, Palette>}} setup
 * @param {Choose} choose
 */
export async function showGallery({ builtins, palettes }, choose) {
  const entries = (await shelf?.list()) ?? [];
  byId('shelf').replaceChildren(...entries.map((entry) => makeOwnCard(entry, palettes, choose)));
  byId('yours').hidden = entries.length === 0;
  const cards = builtins.map((name) => makeCard({ name, content: name }, choose));
  byId('gallery').replaceChildren(...cards.map(({ card }) => card));
  byId('library-dialog').onkeydown = moveFocus;
  showDialog('library');
  find('.card', HTMLElement).focus();
  await Promise.all(
    builtins.map(async (name, index) => {
      const { fields, bytes } = await call('preview', { name });
      paintThumbnail(cards[index].canvas, { ...fields, pixels: bytes }, palettes);
    }),
  );
}
