// The page with no mouse.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { assertCells, cellsOf, findCells, gone, page, paste, press, shows } from '../user.js';

test('Tab reaches the board, whose cursor names, selects and draws', async () => {
  await paste('x = 6, y = 2\n2o2b2o$2o2b2o!');
  await findCells();
  await page.focus('[data-action="help"]');
  await press('Tab', 'Enter');
  await shows('#identity', /block/);
  assert.equal(await page.textContent('#spoken'), 'x 0 · y 0, alive');

  await press('Shift+ArrowRight', 'Shift+ArrowDown');
  await shows('#selected', '2 × 2');
  await press('ArrowUp', 'Escape', 'd', 'ArrowDown', 'Enter');
  await assertCells(cellsOf('oo/oo/.o', 0, -1), cellsOf('oo/oo', 4, 0));
  await press('Escape');
  await gone('#pointer');
  await press('c', 'w');
  await shows('#reason', /The cell at x 0, y 0 is alive/);
});

test('shortcuts go by the key’s place under a Cyrillic layout', async () => {
  const type = (key) =>
    page.evaluate((init) => document.dispatchEvent(new KeyboardEvent('keydown', init)), key);
  await type({ key: 'т', code: 'KeyN' });
  await shows('#generation', '1');
  await type({ key: 'я', code: 'KeyZ', ctrlKey: true });
  await shows('#generation', '0');
  await type({ key: 'ъ', code: 'BracketRight' });
  await shows('#speed-text', '30 a second');
  await type({ key: 'n', code: 'KeyL' }); // Dvorak.
  await shows('#generation', '1');
});
