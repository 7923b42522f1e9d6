// The browser decodes PNG, JPEG and GIF, which spares the session their libraries. The session gets
// the pixels as PAM, and makes cells of them as every front end does.

/** Every browser has a canvas this wide, and the pixels take 256 MiB. */
const [longestSide, mostPixels] = [16_384, 2 ** 26];

/**
 * Each of these gives `check` the size in the header, and then walks to the end of the first image,
 * since Firefox would show a part of one. Reading past the bytes throws a `RangeError`.
 * @typedef {(bytes: DataView, check: (width: number, height: number) => void) => void} Walk
 */

/** @type {Walk} */
function walkPng(bytes, check) {
  const end = 0x49454e44; // IEND
  check(bytes.getUint32(16), bytes.getUint32(20));
  for (let at = 8; bytes.getUint32(at + 4) !== end;) at += 12 + bytes.getUint32(at);
}

/** @type {Walk} */
function walkJpeg(bytes, check) {
  for (let at = 2; bytes.getUint16(at) !== 0xffd9;) {
    const marker = bytes.getUint16(at);
    if (marker >= 0xffc0 && marker <= 0xffc2)
      check(bytes.getUint16(at + 7), bytes.getUint16(at + 5));
    const hasLength = marker >= 0xffc0 && marker < 0xffff && (marker & 0xf8) !== 0xd0;
    at += hasLength ? 2 + bytes.getUint16(at + 2) : 1;
  }
}

/** @type {Walk} */
function walkGif(bytes, check) {
  const palette = (/** @type {number} */ flags) => (flags & 0x80 ? 6 << (flags & 7) : 0);
  check(bytes.getUint16(6, true), bytes.getUint16(8, true));
  for (let at = 13 + palette(bytes.getUint8(10)), isImage = false; !isImage; at++) {
    isImage = bytes.getUint8(at) === 0x2c;
    if (isImage) check(bytes.getUint16(at + 5, true), bytes.getUint16(at + 7, true));
    at += isImage ? 11 + palette(bytes.getUint8(at + 9)) : 2;
    while (bytes.getUint8(at) > 0) at += 1 + bytes.getUint8(at);
  }
}

/** By how a file starts. */
const walks = { '\x89PNG': walkPng, '\xff\xd8\xff': walkJpeg, GIF8: walkGif };

/**
 * @param {number} width
 * @param {number} height
 */
function checkSize(width, height) {
  if (Math.max(width, height) > longestSide || width * height > mostPixels) {
    throw new Error(
      `The image is ${width} x ${height} pixels, but the limit here is 16,384 a side and ` +
        '8,192 x 8,192 in all; scale it down.',
    );
  }
}

/** @param {ImageBitmap} image */
function pamOf(image) {
  const { width, height } = image;
  // In strips, since a phone allows only a small canvas.
  const rows = Math.min(height, 256);
  const canvas = Object.assign(document.createElement('canvas'), { width, height: rows });
  const context = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext('2d', { willReadFrequently: true })
  );
  /** @type {BlobPart[]} */
  const parts = [`P7\nWIDTH ${width}\nHEIGHT ${height}\nDEPTH 4\nMAXVAL 255\nENDHDR\n`];
  for (let top = 0; top < height; top += rows) {
    context.clearRect(0, 0, width, rows);
    context.drawImage(image, 0, -top);
    parts.push(context.getImageData(0, 0, width, Math.min(rows, height - top)).data);
  }
  image.close();
  return new Blob(parts);
}

/**
 * Any other file stays as it is, and so does a damaged image, for the session to refuse.
 * @param {Blob} file
 */
async function decoded(file) {
  const start = String.fromCharCode(...new Uint8Array(await file.slice(0, 4).arrayBuffer()));
  const walk = Object.entries(walks).find(([magic]) => start.startsWith(magic))?.[1];
  if (!walk) return file;
  try {
    walk(new DataView(await file.arrayBuffer()), checkSize);
  } catch (error) {
    if (error instanceof RangeError) return file;
    throw error;
  }
  return createImageBitmap(file, { colorSpaceConversion: 'none' }).then(pamOf, () => file);
}

/**
 * A request as the session in a worker can read it.
 * @type {(line: string, content: string | Blob) => Promise<Uint8Array>}
 */
export async function requestOf(line, content) {
  if (typeof content === 'string') return new TextEncoder().encode(line + content);
  return new Uint8Array(await new Blob([line, await decoded(content)]).arrayBuffer());
}
