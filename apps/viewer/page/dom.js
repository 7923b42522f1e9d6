// Small helpers for the page's elements. Text only ever goes in through `textContent`.

import { icons } from './icons.js';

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
 * @param {string} name One of icons.js.
 */
export function setIcon(button, name) {
  const namespace = 'http://www.w3.org/2000/svg';
  const icon = document.createElementNS(namespace, 'svg');
  icon.setAttribute('viewBox', '0 0 20 20');
  icon.setAttribute('aria-hidden', 'true');
  for (const [index, outline] of icons[name].entries()) {
    const path = icon.appendChild(document.createElementNS(namespace, 'path'));
    path.setAttribute('d', outline);
    if (index > 0) path.setAttribute('fill', 'currentColor');
  }
  button.querySelector('svg')?.remove();
  button.prepend(icon);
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
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<HTMLElementTagNameMap[T]>} [properties]
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return /** @type {HTMLElementTagNameMap[T]} */ (element);
}

/** @type {(label: string, onclick: () => unknown) => HTMLButtonElement} */
export const makeChip = (label, onclick) =>
  make('button', { type: 'button', className: 'chip', onclick }, label);

/** @type {(icon: string, properties: Partial<HTMLButtonElement>) => HTMLButtonElement} */
export function makeButton(icon, properties) {
  const button = make('button', properties);
  setIcon(button, icon);
  return button;
}
