// Generations, populations and coordinates are BigInts, of any size.

/**
 * `1,103`; or, when too long to read at a glance, `1.267e30`.
 * @param {bigint} number
 * @returns {string}
 */
export function readable(number) {
  if (number < 0n) return `−${readable(-number)}`;
  if (number < 10n ** 10n) return number.toLocaleString('en-US');
  const digits = number.toString();
  return `${digits[0]}.${digits.slice(1, 4)}e${digits.length - 1}`;
}

/**
 * Every digit; or, past `most` of them, those at each end.
 * @param {bigint} number
 * @param {number} most
 */
export function exactly(number, most) {
  const digits = number.toString();
  if (digits.length <= most) return number.toLocaleString('en-US');
  return `${digits.slice(0, 9)}…${digits.slice(-15)} (${readable(BigInt(digits.length))} digits)`;
}

/**
 * `part / whole`, which plain division would lose once either is past a double's range.
 * @param {bigint} part
 * @param {bigint} whole
 */
export function ratio(part, whole) {
  return Number((part << 24n) / whole) / 2 ** 24;
}

/** @param {bigint} positive */
export function log2(positive) {
  const excess = Math.max(0, 4 * positive.toString(16).length - 52);
  return excess + Math.log2(Number(positive >> BigInt(excess)));
}

/**
 * @template {number | bigint} T
 * @param {T} value
 * @param {T} least
 * @param {T} most
 */
export function clamp(value, least, most) {
  if (value < least) return least;
  return value > most ? most : value;
}
