// The camera: steering it, and never losing the pattern.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
  assertNear,
  cellsOnScreen,
  click,
  downloaded,
  drag,
  fingers,
  glider,
  goTo,
  liveBox,
  page,
  paste,
  press,
  setSpeed,
  settled,
  shows,
  submit,
  withFingers,
} from '../user.js';

const gliderRows = ['.o.', '..o', 'ooo'];

test('pans and zooms by mouse and keys', async () => {
  await paste(glider);
  const start = await liveBox();
  await drag([200, 200], [250, 230]);
  await press('ArrowRight');
  const panned = await liveBox();
  assertNear(panned.left, start.left + 50 - 120);
  assertNear(panned.top, start.top + 30);

  await page.mouse.move(panned.left, panned.top);
  await page.mouse.wheel(0, -2000);
  await shows('#scale', '32 px a cell');
  const zoomed = await liveBox();
  assertNear(zoomed.left, panned.left);
  assertNear(zoomed.right, panned.left + 3 * 32);

  for (let times = 0; times < 14; times++) await page.keyboard.press('-');
  await shows('#scale', '512 cells a px');
  assert.ok((await liveBox()).right > 0, 'a lone glider still shows');
  await click('fit');
  await shows('#scale', '16 px a cell');
});

test('pinches', withFingers, async () => {
  await paste(glider);
  const touch = await fingers();
  await touch([200, 300], [600, 300]);
  await touch([350, 300], [450, 300]);
  await touch();
  await shows('#scale', '4 px a cell');
});

test('draws on single cells 10^30 generations away, and jumps there and back', async () => {
  await paste(glider);
  await goTo('10^30');
  await shows('#generation', '1.000e30');
  const { left, top } = await liveBox();
  await click('draw');
  await page.mouse.click(left + 8, top + 8);
  assert.deepEqual(JSON.parse(await downloaded('json'))[0], [1, 1, 0]);

  const { x, y, width, height } = await page.locator('#room').boundingBox();
  const pointsAt = async (text) => {
    await page.mouse.move(x + width / 2, y + height / 2, { steps: 2 });
    await shows('#pointer', text);
  };
  await click('jump');
  await page.click('#to-origin');
  await pointsAt('x 0 · y 0');
  await submit('jump', { x: '2.5e29', y: '-7' });
  await pointsAt('x 2.500e29 · y −7');
  await submit('jump', { x: '−1,200', y: '3' });
  await pointsAt('x −1,200 · y 3');
  await press('0');
  await shows('#pointer', 'x 0 · y 0'); // The mouse has not moved.
});

test('follows a fast glider in every frame', async () => {
  await paste(glider);
  await press('t');
  await setSpeed(11);
  await shows('#speed-text', '32 a frame');
  await click('play');
  const blanks = await page.locator('#board').evaluate(async (canvas) => {
    let count = 0;
    while (Number(document.querySelector('#generation').title) < 32 * 20) {
      await new Promise(requestAnimationFrame);
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      if (!data.includes(248)) count++; // A live cell's green.
    }
    return count;
  });
  assert.equal(blanks, 0);
});

test('finds the pattern after a go-to while playing, a long way back, and an undo', async () => {
  await paste(glider);
  await setSpeed(6);
  await click('play');
  await shows('#generation', /\d\d/);
  await goTo('1e6');
  assert.deepEqual(await cellsOnScreen(3), gliderRows);

  await paste('#CXRLE Pos=9000,9000\nx = 2, y = 2\n2o$2o!');
  await press('Control+z');
  assert.deepEqual(await cellsOnScreen(3), gliderRows);

  await paste('gosper-gun');
  await goTo('1e30');
  await goTo('30');
  await shows('#scale', /px a cell/);
  assert.equal((await cellsOnScreen(36))[0], `${'.'.repeat(24)}o${'.'.repeat(11)}`);
});

test('a zoom holds on to live cells', async () => {
  await goTo('1e30');
  await shows('#scale', '2\\^89 cells a px');
  for (let times = 0; times < 93; times++) await page.keyboard.press('+');
  await settled();
  await shows('#scale', /px a cell/);
  assert.ok((await liveBox()).right > 0);
});
