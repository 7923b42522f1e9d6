// The exercise's own board: how large it is shown, and the overlay that explains it.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { click, colourAt, findCells, glider, gone, page, press } from '../user.js';
import { settled, shows, submit, withFingers } from '../user.js';

const example = '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]';

test('a small board fills the view', async () => {
  await submit('open', { text: example });
  const room = await page.locator('#room').boundingBox();
  const height = 4 * parseFloat(await page.textContent('#scale'));
  assert.ok(height > 0.8 * room.height && height <= room.height, `${height} of ${room.height}`);
});

test('the overlay shows each fate, and gives the reason for the cell under the mouse', async () => {
  await submit('open', { text: glider });
  await press('w');
  const at = await findCells();
  // Beside the digit.
  assert.equal(await colourAt(at(1 - 0.35, 0)), '#ffd479');
  assert.equal(await colourAt(at(2 - 0.35, 1)), '#7ef8d0');
  await page.mouse.move(...at(0, 1));
  await shows('#reason', /x 0, y 1 is dead with 3 live neighbours, so it is born.* code is 2/);
  await press('n');
  await shows('#reason', /x 0, y 1 is alive with 1 live neighbour, so it dies of underpopulation/);
  await press('-', '-', '-');
  await shows('#reason', /Zoom in/);
  await submit('rule', { rule: '345/2/4' });
  await shows('#reason', /Generations/);
  await click('explain');
  await gone('#lesson');
});

test('a tap gives the reason, across a wrapped edge too', withFingers, async () => {
  await submit('open', { text: example });
  await submit('rule', { edges: 'wrap' });
  await click('explain');
  await page.touchscreen.tap(...(await findCells())(0, 0));
  await settled();
  await shows('#reason', /x 0, y 0 is dead with 2 live neighbours, so it stays dead/);
});
