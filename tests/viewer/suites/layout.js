// Every control can be seen and hit on a phone, whichever way up.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { click, gone, goTo, liveBox, page, press, settled, shows } from '../user.js';

/** The controls that are too small, off the screen, or under something else. */
const strayControls = () =>
  page.locator('header button, main button, main input').evaluateAll((all) => {
    const label = document.querySelector('#place').getBoundingClientRect();
    const isStray = (control) => {
      const { left, top, right, bottom, width, height } = control.getBoundingClientRect();
      const probes = [
        [left + 8, top + height / 2],
        [right - 8, top + height / 2],
        [left + width / 2, bottom - 3],
      ];
      const isUnderLabel =
        left < label.right && right > label.left && top < label.bottom && bottom > label.top;
      const isCovered = probes.some((at) => !control.contains(document.elementFromPoint(...at)));
      return width < 43.5 || height < 43.5 || isUnderLabel || isCovered;
    };
    return all
      .filter((control) => control.checkVisibility() && isStray(control))
      .map(({ title }) => title);
  });

test('every control is within reach on a phone, and leaves room for the board', async () => {
  await press('Control+a');
  for (const [width, height] of [
    [360, 640],
    [390, 844],
    [667, 375],
    [844, 390],
  ]) {
    await page.setViewportSize({ width, height });
    await settled();
    assert.deepEqual(await strayControls(), [], `at ${width} x ${height}`);
    assert.ok((await page.locator('#room').boundingBox()).height > height / 2);
  }
});

async function assertClearOfPanels() {
  const [cells, room] = [await liveBox(), await page.locator('#room').boundingBox()];
  assert.ok(cells.left >= room.x && cells.right <= room.x + room.width, JSON.stringify(cells));
  assert.ok(cells.top >= room.y && cells.bottom <= room.y + room.height, JSON.stringify(cells));
  return (cells.right - cells.left) / room.width;
}

test('on a phone the pattern stays clear of the panels, after a turn and after Go to', async () => {
  await click('welcomed');
  for (const [width, height] of [
    [375, 667],
    [667, 375],
  ]) {
    await page.setViewportSize({ width, height });
    await page.waitForFunction((wide) => document.querySelector('#board').width === wide, width);
    assert.ok((await assertClearOfPanels()) > 0.6);
  }
  for (const generation of ['60', '150', '1e30']) {
    await goTo(generation);
    await assertClearOfPanels();
  }
});

test('a newcomer on a phone is told what Life is', async () => {
  await page.setViewportSize({ width: 360, height: 640 });
  await shows('#welcome', /Game of Life/);
  assert.deepEqual(await strayControls(), []);
  assert.ok((await liveBox()).bottom < (await page.locator('#welcome').boundingBox()).y);
  await click('learn');
  await shows('#laws', /exactly 3 is born/);
  await press('Escape', 'n');
  await gone('#welcome');
  await click('help');
  await shows('#laws', /2 or 3 live neighbours survives/);
});
