// What the page is handed to read.

/** @import { Fields } from '../session/api.js' */
/**
 * @typedef {object} Source
 * @property {string} name
 * @property {string | Blob} content
 * @property {string} [key] Of an entry in the visitor's list, in place of content.
 * @property {number} [pick]
 * @property {Fields} [options] How to read it.
 */

/** @param {string} text */
export const pasted = (text) => ({ name: 'Pasted pattern', content: text });

/** @param {File} file */
export const sourceOf = (file) => ({ name: file.name, content: file });

/** @param {Source} source */
export const isRuleFile = ({ name, content }) =>
  typeof content === 'string'
    ? /^\s*@RULE\s/.test(content) && !/^x\s*=\s*\d+\s*,\s*y\s*=/m.test(content)
    : /\.(rule|table|tree)(\.txt)?$/i.test(name);

/**
 * A spreadsheet copies a table and a picture of it; a file manager, a file and its name.
 * @param {DataTransfer | null} data
 * @returns {Source[]}
 */
export function sourcesIn(data) {
  const file = data?.files[0];
  const text = data?.getData('text/plain');
  const isPicture = /^image\/(png|jpeg|gif|bmp|tiff|webp)$/.test(file?.type ?? '');
  if (file && !(text && isPicture)) return [...data.files].map(sourceOf);
  return text ? [pasted(text)] : [];
}
