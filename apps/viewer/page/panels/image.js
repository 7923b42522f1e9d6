// How an image becomes cells. The controls come with the message that it has been read.

import { make, makeChip } from '../dom.js';

/** @import { Fields } from '../session/api.js' */

/**
 * @param {Fields} options Those that it was read with.
 * @param {(options: Fields) => void} readAgain
 */
export function imageControls(options, readAgain) {
  const number = (/** @type {string} */ name, /** @type {string} */ text, limits = {}) => {
    const value = String(options[name] ?? '');
    const field = make('input', { type: 'number', value, placeholder: 'auto', ...limits });
    field.addEventListener('change', () => {
      if (field.reportValidity()) readAgain({ ...options, [name]: field.value || undefined });
    });
    return make('label', {}, `${text} `, field);
  };
  const toggle = (/** @type {string} */ name, /** @type {string} */ text) => {
    const flip = () => readAgain({ ...options, [name]: options[name] ? undefined : true });
    return Object.assign(makeChip(text, flip), { ariaPressed: String(Boolean(options[name])) });
  };
  return make(
    'div',
    { className: 'image-options' },
    number('width', 'Width', { min: 1, max: 1_000_000 }),
    number('threshold', 'Threshold', { min: 0, max: 65_535, step: 'any' }),
    toggle('dither', 'Dither'),
    toggle('invert', 'Invert'),
  );
}
