// Small helpers for the page's elements. Text only ever goes in through `textContent`.

/**
 * The element that `selector` finds, which must be of this type.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [parent]
 */
export function find(selector, type, parent = document) {
  const element = parent.querySelector(selector);
  if (!(element instanceof type)) throw new TypeError(`the page has no ${selector}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);

/** @param {string} action */
export const buttonFor = (action) => find(`[data-action="${action}"]`, HTMLButtonElement);

/**
 * Leaves unchanged text alone, which spares a layout and keeps a selection.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  const element = byId(id);
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {HTMLElement} button
 * @param {string} name A symbol of icons.svg.
 */
export function setIcon(button, name) {
  const namespace = 'http://www.w3.org/2000/svg';
  if (!button.querySelector('use')) {
    const icon = document.createElementNS(namespace, 'svg');
    icon.setAttribute('viewBox', '0 0 20 20');
    icon.setAttribute('aria-hidden', 'true');
    icon.append(document.createElementNS(namespace, 'use'));
    button.prepend(icon);
  }
  find('use', SVGUseElement, button).setAttribute('href', `icons.svg#${name}`);
}

/**
 * The canvas's context, with one pixel for each of the screen's.
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export function sharpContext(canvas, settings) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', settings));
}

/**
 * @param {string} label
 * @param {() => unknown} onClick
 */
export function makeChip(label, onClick) {
  const button = document.createElement('button');
  Object.assign(button, { type: 'button', className: 'chip', textContent: label });
  button.addEventListener('click', onClick);
  return button;
}
