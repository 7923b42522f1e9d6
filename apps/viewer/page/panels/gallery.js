// The built-in patterns, as pictures to pick from.

import { shade } from '../board/theme.js';
import { byId, find } from '../dom.js';
import { call } from '../session/api.js';
import { showDialog } from './dialogs.js';

/** @import { Colours } from '../board/theme.js' */

/**
 * @param {string} name
 * @param {HTMLCanvasElement} canvas
 * @param {Colours} colours
 */
async function paintPreview(name, canvas, colours) {
  const { fields, bytes } = await call('preview', { name });
  const image = document.createElement('canvas');
  shade(image, bytes, fields, colours.pixels);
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

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const gallery = byId('gallery');
  const cards = [...gallery.querySelectorAll('button')];
  const columns = getComputedStyle(gallery).gridTemplateColumns.split(' ').length;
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

/**
 * @param {string[]} names
 * @param {Colours} colours
 * @param {(name: string, isPlaced: boolean) => void} choose
 */
export async function showGallery(names, colours, choose) {
  const canvases = names.map(() =>
    Object.assign(document.createElement('canvas'), { width: 280, height: 180 }),
  );
  const cards = names.map((name, index) => {
    const card = document.createElement('button');
    card.append(canvases[index], name);
    card.addEventListener('click', ({ shiftKey }) => {
      find('#library-dialog', HTMLDialogElement).close();
      choose(name, shiftKey || find('#place-choice', HTMLInputElement).checked);
    });
    return card;
  });
  byId('gallery').replaceChildren(...cards);
  byId('gallery').onkeydown = moveFocus;
  showDialog('library');
  cards[0].focus();
  await Promise.all(names.map((name, index) => paintPreview(name, canvases[index], colours)));
}
