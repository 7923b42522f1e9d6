// The overlay that explains a generation: each cell's count of neighbours and its fate, and the
// reason for the cell that is pointed at. The session works them out, as `vivace explain` does.

import { readable } from '../numbers.js';
import { sixNeighbours } from './hexagons.js';

/** @import { Board } from './board.js' */
/** @import { Camera, Point } from './camera.js' */
/** @import { Colours } from './theme.js' */

// In CSS pixels.
const smallestCellWithCount = 12;
const smallestCellWithCorners = 40;

/** In the order of `vivace::Fate`. A frame's code for a cell is 9 * fate + count. */
const fates = [
  { mark: 'S', style: 'survives', twoBit: 3 },
  { mark: 'B', style: 'born', twoBit: 2 },
  { mark: 'u', style: 'lonely', twoBit: 1 },
  { mark: 'o', style: 'crowded', twoBit: 1 },
  { mark: '', style: 'muted', twoBit: 0 },
];

/** @param {number} twoBit */
const inBinary = (twoBit) => twoBit.toString(2).padStart(2, '0');

/**
 * A cell that is alive is filled with its fate's colour, and one to be born is outlined.
 * @param {Board} board
 * @param {Uint8Array} codes
 * @param {Colours} colours
 * @param {boolean} hasCorners
 */
function paintFates(board, codes, colours, hasCorners) {
  const hasHexagons = board.frame?.about.hasHexagons;
  const tints = fates.map(({ style }) => colours.named(style));
  board.paintEachCell((context, index, x, y, size) => {
    const [fate, count] = [Math.floor(codes[index] / 9), codes[index] % 9];
    const { mark, twoBit } = fates[fate];
    if (!mark && count === 0 && !hasCorners) return;
    context.fillStyle = context.strokeStyle = tints[fate];
    context.lineWidth = size / 16;
    board.traceCell(x, y, size, twoBit === 2 ? size / 32 : 0);
    if (twoBit === 2) context.stroke();
    if (twoBit & 1) context.fill();
    if (twoBit & 1) context.fillStyle = colours.dead;
    /** @type {(text: string, across: number, down: number, height: number) => void} */
    const write = (text, across, down, height) => {
      context.font = `${mark ? 700 : 400} ${Math.round(height * size)}px system-ui, sans-serif`;
      context.fillText(text, x + across * size, y + down * size);
    };
    Object.assign(context, { textAlign: 'center', textBaseline: 'middle' });
    write(String(count), 0.52, 0.55, hasCorners ? 0.42 : 0.66);
    if (!hasCorners) return;
    write(mark, hasHexagons ? 0.5 : 0.22, hasHexagons ? 0.17 : 0.23, 0.21);
    write(inBinary(twoBit), hasHexagons ? 0.5 : 0.76, hasHexagons ? 0.87 : 0.83, 0.17);
  });
}

/**
 * Paints the lesson of the board's frame, and returns its caption.
 * @param {Board} board
 * @param {Camera} camera
 * @param {Colours} colours
 * @param {Point | null} point Where the mouse is, or a finger last was.
 */
export function paintLesson(board, camera, colours, point) {
  if (!board.frame) return '';
  const { lesson, viewport, step } = board.frame;
  if (!lesson?.codes.length || 2 ** camera.zoom < smallestCellWithCount) {
    const wait = step ? 'It explains again once the step is over.' : '';
    return lesson?.refusal || wait || 'Zoom in, to see each cell explained.';
  }
  paintFates(board, lesson.codes, colours, 2 ** camera.zoom >= smallestCellWithCorners);

  const cell = point && camera.cellAt(point);
  const [x, y] = cell ? [Number(cell.x - viewport.x), Number(cell.y - viewport.y)] : [-1, -1];
  const code = x >= 0 && x < viewport.width ? lesson.codes[y * viewport.width + x] : undefined;
  if (!cell || code === undefined) {
    return 'Each number counts live neighbours. Point at a cell for its fate.';
  }
  const { twoBit } = fates[Math.floor(code / 9)];
  const blocks = camera.hasHexagons
    ? sixNeighbours.map((step) => ({
        x: cell.x + BigInt(step.x),
        y: cell.y + BigInt(step.y),
        width: 1n,
        height: 1n,
      }))
    : [{ x: cell.x - 1n, y: cell.y - 1n, width: 3n, height: 3n }];
  for (const block of blocks) board.paintBox(block, colours.muted, { opacity: 0, isDashed: true });
  board.paintBox({ ...cell, width: 1n, height: 1n }, colours.text, { opacity: 0 });
  return (
    `The cell at x ${readable(cell.x)}, y ${readable(cell.y)} is ${lesson.reasons[code]}. ` +
    `Its two-bit code is ${twoBit}, or ${inBinary(twoBit)} in binary.`
  );
}
