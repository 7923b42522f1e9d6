// The pattern that an element names.

/**
 * @typedef {object} Source
 * @property {string} name
 * @property {string | Blob} content
 * @property {string} [rule]
 * @property {string} [edges]
 */

/** @param {HTMLElement} element */
export function descriptionOf(element) {
  const [src, rule, edges] = ['src', 'rule', 'edges'].map(
    (name) => element.getAttribute(name) || undefined,
  );
  return { src, rule, edges, text: element.textContent ?? '' };
}

/**
 * Without the indentation and the blank lines that it has from the HTML around it.
 * @param {string} text
 */
function dedented(text) {
  const lines = text
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split('\n');
  const indent = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  return lines.map((line) => line.slice(indent)).join('\n');
}

/** @param {string} address */
async function download(address) {
  const response = await fetch(address).catch(() => {
    throw new Error(
      location.protocol === 'file:'
        ? `A page on disk may not read ${address}. Put the pattern’s text inside the element.`
        : `${address} did not arrive. If it is on another site, that must allow it (CORS).`,
    );
  });
  if (!response.ok) throw new Error(`${address} is missing: the server says ${response.status}.`);
  return response.blob();
}

/**
 * @param {HTMLElement} element
 * @returns {Promise<Source>}
 */
export async function sourceOf(element) {
  const { src, rule, edges, text } = descriptionOf(element);
  const content = src ? await download(src) : dedented(text);
  if (!content)
    throw new Error('There is no pattern. Put its text inside the element, or set src.');
  const ownName = /([\w.-]{1,60})([?#].*)?$/.exec(src ?? '') ?? /^([\w-]{1,40})$/.exec(text.trim());
  return {
    name: element.getAttribute('name') || (ownName?.[1] ?? 'Pattern'),
    content,
    rule,
    edges,
  };
}
