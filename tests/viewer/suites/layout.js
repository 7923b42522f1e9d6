// Every control can be seen and hit on a phone, whichever way up.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { page, press, settled } from '../user.js';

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
