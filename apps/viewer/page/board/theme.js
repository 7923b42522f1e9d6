// Light or dark: the system's choice, until the user makes one.

/** @import { State } from '../session/api.js' */
/** @typedef {{densities: number[], gridLine: number}} Palette Colours as 0xRRGGBB. */

export const systemIsLight = matchMedia('(prefers-color-scheme: light)');

/** @param {number} colour */
const css = (colour) => `#${colour.toString(16).padStart(6, '0')}`;

/**
 * A pixel as a canvas holds it.
 * @param {number} colour
 * @param {number} [opacity]
 */
const pixelOf = (colour, opacity = 255) =>
  new Uint32Array(Uint8Array.of(colour >> 16, colour >> 8, colour, opacity).buffer)[0];

/**
 * Fills `canvas` with a pixel from `table` for each value.
 * @param {HTMLCanvasElement} canvas
 * @param {Uint8Array} values
 * @param {{width: number, height: number}} size
 * @param {Uint32Array} table
 * @param {{values: Uint8Array, pixel: number}} [under] Shows where it has a value, and they have none.
 */
export function shade(canvas, values, { width, height }, table, under) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const image = new ImageData(width, height);
  const out = new Uint32Array(image.data.buffer);
  for (let index = 0; index < out.length; index++) out[index] = table[values[index]];
  for (let index = 0; under && index < out.length; index++) {
    if (under.values[index] > 0 && values[index] === 0) out[index] = under.pixel;
  }
  canvas.getContext('2d')?.putImageData(image, 0, 0);
}

/** The colours of one theme, ready for a canvas. */
export class Colours {
  /**
   * @param {Record<string, Palette>} palettes
   * @param {State[]} [states] With any, a frame's values are these and not densities.
   * @param {HTMLElement} [element] Has the theme, and the style sheet's colours.
   */
  constructor(palettes, states = [], element = document.documentElement) {
    const theme = element.dataset.theme === 'light' ? 'light' : 'dark';
    const { densities, gridLine } = palettes[theme];
    const values = states.length
      ? [densities[0], ...states.map((state) => state[theme])]
      : densities;
    const style = getComputedStyle(element);
    /** One of the style sheet's, such as `born`. */
    this.named = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
    const numberOf = (/** @type {string} */ colour) => parseInt(colour.slice(1), 16);
    this.dead = css(densities[0]);
    /** The colour of each value in a frame. */
    this.values = values.map(css);
    /** The value of a cell in state 1. */
    this.firstState = states.length ? 1 : 255;
    this.gridLine = css(gridLine);
    this.outside = this.named('backdrop');
    this.text = this.named('text');
    this.muted = this.named('muted');
    this.accent = this.named('accent');
    this.selection = this.named('selection');
    this.trail = this.named('trail');
    this.trailPixel = pixelOf(numberOf(this.trail));
    /** The same, as pixels. */
    this.pixels = Uint32Array.from(values, (colour) => pixelOf(colour));
    /** Likewise, for cells that are not on the board yet. */
    this.preview = new Uint32Array(256).fill(pixelOf(numberOf(this.selection)), 1);
  }
}

/** @type {string | null} */
let chosenTheme = null;

/** @param {(storage: Storage) => unknown} use */
function useStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // Where the browser blocks storage, a choice lasts until the next reload.
  }
}

/** Applies the theme to the page, and returns its name. */
export function applyTheme() {
  useStorage((storage) => (chosenTheme ??= storage.getItem('theme')));
  const theme = chosenTheme ?? (systemIsLight.matches ? 'light' : 'dark');
  document.documentElement.dataset.theme = theme;
  return theme;
}

export function toggleTheme() {
  chosenTheme = applyTheme() === 'light' ? 'dark' : 'light';
  useStorage((storage) => storage.setItem('theme', applyTheme()));
}
