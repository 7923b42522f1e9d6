// Hexagonal rules: each row of cells lies half a cell to the left of the one above.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { assertCells, cellsOf, click, colourAt, drag, findCells, liveBox } from '../user.js';
import { page, paste, press, shows } from '../user.js';

/** The place on the page of a point that is so many cell widths from the middle of a hexagon. */
async function findHexagons() {
  const at = await findCells();
  return (x, y, right = 0, down = 0) => at(x - y / 2 + right, (y * Math.sqrt(3)) / 2 + down);
}

const isLit = async (place) => parseInt((await colourAt(place)).slice(3, 5), 16) > 200;

test('hexagons are drawn, pointed at and drawn on up to their corners', async () => {
  await paste('x = 1, y = 1, rule = B1/SH\no!');
  await press('+', '+');
  const at = await findHexagons();
  // Above the stored square, and in one of its corners.
  assert.ok(await isLit(at(0, 0, 0, -0.52)));
  assert.ok(!(await isLit(at(0, 0, 0.42, 0.42))));
  for (const [right, down, text] of [
    [0, -0.52, 'x 0 · y 0'],
    [0.42, 0.42, 'x 1 · y 1'],
    [-0.42, 0.42, 'x 0 · y 1'],
    [0.42, -0.42, 'x 0 · y −1'],
  ]) {
    await page.mouse.move(...at(0, 0, right, down));
    await shows('#pointer', text);
  }
  await press('n');
  const { left, top, right, bottom } = await liveBox();
  assert.ok(Math.abs((bottom - top) / (right - left) - 5 / 3 / Math.sqrt(3)) < 0.02, 'a ring');
  await press('r', 'd');
  await drag(at(-1, 2), at(1, 2));
  await assertCells([[0, 0]], cellsOf('ooo', -1, 2));
});

test('a selection of hexagons moves, turns by a sixth and flips as it is drawn', async () => {
  await paste('x = 3, y = 2, rule = B2/S34H\n3o$o!');
  const at = await findHexagons();
  await click('select');
  await drag(at(0, 0), at(2, 1));
  await shows('#selected', '3 × 2');
  await drag(at(1, 0), at(1, 4));
  await assertCells(cellsOf('ooo/o', 0, 4));
  await press('.');
  await assertCells(cellsOf('oo/..o/...o', 0, 4));
  await press(',', 'x');
  await assertCells(cellsOf('ooo/...o', 0, 4));
  await press('y');
  await assertCells(cellsOf('..o/ooo', 0, 4));
});

test('a board of hexagons leans, and fits the view', async () => {
  await paste(`x = 9, y = 9, rule = B2/S34H:P9,9\n${'9o$'.repeat(8)}9o!`);
  const [box, room] = [await liveBox(), await page.locator('#room').boundingBox()];
  assert.ok(box.left >= room.x - 2 && box.right <= room.x + room.width + 2);
  assert.ok(box.right - box.left > 1.5 * (box.bottom - box.top));
});
