// The sliders of random updates. Letting one go is an edit, which can be undone.

import { byId, find, setText } from '../dom.js';

/** @import { Context } from '../editor/context.js' */
/** @import { About } from '../session/api.js' */

// Noise has a notch for 0, and then ten for each power of ten from a millionth.
const noiseAt = (/** @type {number} */ notch) =>
  notch === 0 ? 0 : Number((10 ** ((notch - 61) / 10)).toPrecision(2));
const notchOf = (/** @type {number} */ noise) =>
  noise === 0 ? 0 : Math.max(1, Math.round(61 + 10 * Math.log10(noise)));

/**
 * @param {HTMLInputElement} slider
 * @param {number} chance
 */
function label(slider, chance) {
  const text =
    chance > 0 && chance < 1e-4 ? chance.toExponential(1) : String(+chance.toPrecision(4));
  setText(`${slider.id}-text`, text);
  slider.ariaValueText = text;
  slider.style.setProperty('--filled', `${(100 * slider.valueAsNumber) / Number(slider.max)}%`);
}

export class Chances {
  #synchrony = find('#synchrony', HTMLInputElement);
  #noise = find('#noise', HTMLInputElement);
  /** As the session has them, or soon will. They may lie between two notches. */
  #wanted = { synchrony: 1, noise: 0 };
  /** What was last shown, so that other news does not pull a slider out of the hand. */
  #shown = '';

  /** @param {Context} context */
  constructor({ player, report }) {
    for (const slider of [this.#synchrony, this.#noise]) {
      const value = () =>
        slider === this.#noise ? noiseAt(slider.valueAsNumber) : slider.valueAsNumber;
      slider.addEventListener('input', () => label(slider, value()));
      slider.addEventListener('change', () => {
        this.#wanted = { ...this.#wanted, [slider.id]: value() };
        player.send('chances', this.#wanted).catch(report);
      });
    }
  }

  /** @param {About} about */
  show({ chances }) {
    if (this.#shown === JSON.stringify(chances)) return;
    this.#shown = JSON.stringify(chances);
    byId('chances').hidden = !chances;
    if (!chances) return;
    const { synchrony, noise, seed } = chances;
    this.#wanted = { synchrony, noise };
    this.#synchrony.valueAsNumber = synchrony;
    this.#noise.valueAsNumber = notchOf(noise);
    label(this.#synchrony, synchrony);
    label(this.#noise, noise);
    setText('chances-seed', seed && `Seed ${seed}`);
    if (seed) find('#chances', HTMLDetailsElement).open = true;
  }
}
