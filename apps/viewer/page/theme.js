// Light or dark: the system's choice, until the user makes one.

/** @typedef {{densities: number[], gridLine: number}} Palette Colours as 0xRRGGBB. */

const systemIsLight = matchMedia('(prefers-color-scheme: light)');

/** @param {number} colour */
const css = (colour) => `#${colour.toString(16).padStart(6, '0')}`;

/** The colours of one theme, ready for a canvas. */
export class Colours {
  #pixels = new Uint32Array(256);

  /** @param {Palette} palette */
  constructor({ densities, gridLine }) {
    const channels = new Uint8Array(this.#pixels.buffer);
    densities.forEach((colour, index) =>
      channels.set([colour >> 16, colour >> 8, colour, 255], 4 * index),
    );
    this.dead = css(densities[0]);
    this.live = css(densities[255]);
    this.gridLine = css(gridLine);
    const style = getComputedStyle(document.documentElement);
    this.outside = style.getPropertyValue('--backdrop');
    this.border = style.getPropertyValue('--muted');
    this.accent = style.getPropertyValue('--accent');
  }

  /**
   * Fills `canvas` with one pixel for each density.
   * @param {HTMLCanvasElement} canvas
   * @param {Uint8Array} densities
   * @param {{width: number, height: number}} size
   */
  shade(canvas, densities, { width, height }) {
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const image = new ImageData(width, height);
    const out = new Uint32Array(image.data.buffer);
    const pixels = this.#pixels;
    for (let index = 0; index < out.length; index++) out[index] = pixels[densities[index]];
    canvas.getContext('2d', { alpha: false })?.putImageData(image, 0, 0);
  }
}

/** Applies the theme to the page, and returns its name. */
export function applyTheme() {
  const isLight =
    (sessionStorage.getItem('theme') ?? (systemIsLight.matches ? 'light' : '')) === 'light';
  return (document.documentElement.dataset.theme = isLight ? 'light' : 'dark');
}

export function toggleTheme() {
  sessionStorage.setItem('theme', applyTheme() === 'light' ? 'dark' : 'light');
}

/** @param {() => void} listener */
export function onSystemTheme(listener) {
  systemIsLight.addEventListener('change', listener);
}
