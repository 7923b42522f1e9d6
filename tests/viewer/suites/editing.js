// Drawing, selecting and placing.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
  assertCells,
  cellsOf,
  cellsOnScreen,
  click,
  clipboard,
  colourAt,
  downloaded,
  drag,
  findCells,
  fingers,
  glider,
  gone,
  goTo,
  page,
  paste,
  pick,
  press,
  settled,
  shows,
  submit,
  withFingers,
} from '../user.js';

/** A glider at the origin, and a block 6 to its right. */
const gliderAndBlock = 'x = 8, y = 3\nbo4b2o$2bo3b2o$3o!';
const gliderAt = (x, y) => cellsOf('.o./..o/ooo', x, y);
const block = cellsOf('oo/oo', 6, 0);
const previewColour = '#ffc857';

async function selectGlider() {
  await paste(gliderAndBlock);
  const at = await findCells();
  await click('select');
  await drag(at(0, 0), at(2, 2));
  await shows('#selected', '3 × 3');
  return at;
}

test('draws, erases, undoes and redoes', async () => {
  await click('clear');
  await shows('#scale', '16 px a cell');
  await page.locator('[data-action="draw"][aria-pressed="true"]').waitFor();
  await page.mouse.move(300, 300);
  await page.mouse.down();
  await page.mouse.move(300 + 3 * 16, 300);
  await page.mouse.move(300 + 3 * 16, 300 + 16);
  await page.mouse.up();
  assert.deepEqual(await cellsOnScreen(4), ['oooo', '...o']);
  await click('erase');
  await page.mouse.click(300 + 16, 300);
  assert.deepEqual(await cellsOnScreen(4), ['o.oo', '...o']);
  await press('Control+z');
  await shows('#population', '5');
  await click('undo');
  await shows('#population', '0');
  await click('redo');
  await shows('#population', '5');
});

test('draws in any state, in the rule’s colours', async () => {
  await click('clear');
  await submit('rule', { rule: 'WireWorld' });
  const at = await findCells();
  await page.getByTitle('State 3').click();
  await drag(at(0, 0), at(3, 0));
  await page.getByTitle('State 1').click();
  await page.mouse.click(...at(1, 0));
  await press('n');
  assert.equal(await downloaded('csv'), '1,2,1,3\n');
  const colours = await Promise.all([0, 1, 2, 3].map((x) => colourAt(at(x, 0))));
  const swatches = await page
    .locator('#swatches button')
    .evaluateAll((all) => all.map((swatch) => swatch.style.getPropertyValue('--swatch')));
  assert.equal(new Set(swatches).size, 3);
  assert.deepEqual(
    colours,
    [0, 1, 0, 2].map((index) => swatches[index]),
  );
  await press('Control+a', 'x');
  assert.equal(await downloaded('csv'), '3,1,2,1\n');
});

test('moves a selection by drag and by keys, over other cells and off them', async () => {
  const at = await selectGlider();
  await drag(at(1, 1), at(-1, 5));
  await assertCells(gliderAt(-2, 4), block);
  await drag(at(-1, 5), at(3, 1));
  for (let times = 0; times < 8; times++) await page.keyboard.press('ArrowRight');
  await assertCells(gliderAt(10, 0), block);
  await press('Shift+ArrowUp', 'Control+z');
  await assertCells(gliderAt(10, 0), block);
});

test('the selection follows its cells through Undo and Redo, and outlasts Reset', async () => {
  await selectGlider();
  await press('Shift+ArrowDown', 'Shift+ArrowDown', 'Control+z', 'Control+z', 'Control+y');
  await press('n', 'r', 'ArrowLeft');
  await assertCells(gliderAt(-1, 10), block);
});

test('rotates, flips, advances, fills and clears only the selection', async () => {
  await selectGlider();
  await click('clockwise');
  await assertCells(cellsOf('o../o.o/oo.'), block);
  await press(',', 'x');
  await assertCells(cellsOf('.o./o../ooo'), block);
  await press('y');
  await assertCells(cellsOf('ooo/o../.o.'), block);
  await press('a', 'a', 'a', 'a');
  await assertCells(cellsOf('ooo/o../.o.', -1, -1), block);
  await shows('#generation', '0');
  await click('identify');
  await shows('#identity', /selection: glider/);

  await submit('soup', { density: '100', size: 'none' });
  await press('Escape');
  await click('fill');
  await assertCells(cellsOf('oooo/oooo/oooo/oooo', -1, -1), block);
  await press('Delete');
  await assertCells(block);
});

test('cuts to the clipboard as RLE, and pastes with a preview', async () => {
  const at = await selectGlider();
  await page.keyboard.press('Control+x');
  await shows('#population', '4');
  assert.match(await clipboard(), /^x = 3, y = 3, rule = B3\/S23\nbo\$2bo\$3o!$/m);

  await paste(await clipboard());
  await page.mouse.move(...at(-5, 6));
  while ((await colourAt(at(-5, 5))) !== previewColour);
  await assertCells(block);
  await page.keyboard.down('Shift');
  await page.mouse.click(...at(-5, 6));
  await page.keyboard.up('Shift');
  await settled();
  await page.mouse.move(...at(1, 6));
  await press('y', 'ArrowDown', 'Enter');
  await assertCells(block, gliderAt(-6, 5), cellsOf('ooo/..o/.o.', 0, 6));
  await gone('#placing-bar');
});

test('a built-in pattern is placed, dropped, or replaces the board', async () => {
  await paste(glider);
  const at = await findCells();
  await click('library');
  await page.check('#place-choice');
  await page.getByRole('button', { name: 'block', exact: true }).click();
  await page.locator('#placing-bar').waitFor();
  await page.mouse.click(...at(7, 1));
  await assertCells(gliderAt(0, 0), block);
  await pick('pulsar');
  await press('Escape');
  await gone('#placing-bar');
  await shows('#population', '9');
  await pick('pulsar');
  await click('replace');
  await shows('#population', '48');
});

test('edits 10^29 cells at once', async () => {
  await goTo('6e29');
  const population = await page.getAttribute('#population', 'title');
  assert.equal(BigInt(population), 10n ** 29n + 36n); // The gun, and a glider every 30.
  await press('Control+a', '.', 'ArrowLeft');
  await page.keyboard.press('Control+x');
  await shows('#population', '0');
  await paste(await clipboard());
  await press('Enter');
  assert.equal(await page.getAttribute('#population', 'title'), population);
});

test('selects, moves, copies and places by touch', withFingers, async () => {
  await page.setViewportSize({ width: 390, height: 844 });
  await paste(gliderAndBlock);
  const [at, touch] = [await findCells(), await fingers()];
  const tap = (action) => page.tap(`[data-action="${action}"]:visible`);
  const swipe = async (from, to) => {
    for (const points of [[from], [to], []]) await touch(...points);
    await settled();
  };
  await tap('select');
  await swipe(at(0, 0), at(2, 2));
  await swipe(at(1, 1), at(1, 6));
  await assertCells(gliderAt(0, 5), block);
  await tap('copy');
  await shows('#toast', 'Copied the selection as RLE.');
  await tap('paste');
  await page.locator('#placing-bar').waitFor();
  await swipe(at(3, 3), at(-1, 3));
  await tap('place');
  await assertCells(gliderAt(0, 5), block, gliderAt(-5, -1));
});
