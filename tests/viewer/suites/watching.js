// Time: playing, stepping, going back, and what the readouts say.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
  assertCells,
  boil,
  cellsOf,
  cellsOnScreen,
  click,
  colourAt,
  drag,
  findCells,
  generation,
  glider,
  gone,
  goTo,
  page,
  paste,
  press,
  restart,
  rPentomino,
  setSpeed,
  settled,
  shows,
  startGoingTo,
  submit,
} from '../user.js';

test('opens on the gun, plays, pauses, and paints each step', async () => {
  await shows('#population', '36');
  await page.keyboard.press('Space');
  await shows('#generation', /\d\d/);
  await click('play');
  await settled();
  assert.equal(await page.getAttribute('#play', 'aria-label'), 'Play');
  await click('reset');
  await shows('#generation', '0');

  await paste(glider);
  assert.deepEqual(await cellsOnScreen(3), ['.o.', '..o', 'ooo']);
  await click('step');
  await shows('#generation', '1');
  assert.deepEqual(await cellsOnScreen(3), ['o.o', '.oo', '.o.']);
  await setSpeed(16);
  await shows('#speed-text', '1,024 a frame');
  await click('step');
  await shows('#generation', '1,025');
});

test('a run is one step of undo, and idle actions keep redo', async () => {
  await click('clear');
  const at = await findCells();
  const drawn = cellsOf('.o./..o/ooo');
  for (const cell of drawn) await page.mouse.click(...at(...cell));
  await press('n', 'n', 'n', 'n');
  await assertCells(cellsOf('.o./..o/ooo', 1, 1));
  await press('Control+z');
  await assertCells(drawn);
  await shows('#generation', '0');

  await press('e');
  await page.mouse.click(...at(-5, -5));
  await press('r', 'b');
  await goTo('0');
  await submit('rule', {});
  await press('Control+Shift+z');
  await shows('#generation', '4');
});

test('reset returns to the last edit, and then to the start', async () => {
  await goTo('60');
  await shows('#population', '46');
  const at = await findCells();
  await press('d');
  await drag(at(0, -8), at(2, -8));
  await submit('rule', { rule: 'B38/S23' });
  await goTo('100');
  await press('r');
  await shows('#generation', '60');
  await shows('#population', '49');
  await shows('#rule', 'B38/S23');
  await press('r');
  await shows('#generation', '0');
  await shows('#population', '36');
});

test('steps back, and leaves a trail', async () => {
  await paste(glider);
  const at = await findCells();
  await press('l');
  await goTo('13');
  await press('b');
  await assertCells(cellsOf('.o./..o/ooo', 3, 3));
  const [trail, dead] = ['#26305c', '#0d1220'];
  // (1, 3) lives in generations 1 and 2, which were never on show.
  assert.deepEqual([await colourAt(at(1, 3)), await colourAt(at(5, 0))], [trail, dead]);
  await press('l');
  assert.equal(await colourAt(at(1, 3)), dead);
});

test('identifies from the last edit, and can be cancelled but not paused', async () => {
  await paste(rPentomino);
  await goTo('2000');
  await click('identify');
  await shows('#identity', /settles at generation 1,103/);

  await submit('rule', { rule: 'B34/S34' });
  assert.equal(await page.textContent('#identity'), '');
  await submit('soup', { seed: 'test', size: '2000' });
  await page.setViewportSize({ width: 360, height: 640 });
  await click('identify');
  const task = page.locator('.task', { hasText: 'Identifying' });
  await task.waitFor();
  await click('play');
  await shows('#generation', /[1-9]/);
  await click('play');
  await settled();
  await task.getByRole('button', { name: 'Cancel' }).click();
  await task.waitFor({ state: 'detached' });
  assert.equal(await page.textContent('#identity'), '');
});

test('an answer goes when it is no longer true', async () => {
  await paste('3o!');
  await press('n', 'Control+a', 'i');
  await shows('#identity', /selection: blinker/);
  await press('n');
  await gone('#identity');
  await press('Escape', 'Control+a', 'Delete', 'Escape', 'i');
  await shows('#identity', /empty/);
  await press('b');
  await shows('#population', '3');
  await gone('#identity');
});

test('a click names an object', async () => {
  await paste('x = 12, y = 3\nbo8b2o$2bo7b2o$3o!');
  const at = await findCells();
  await page.mouse.click(...at(11, 1));
  await shows('#identity', /block/);
  await page.mouse.click(...at(1, 1));
  await shows('#identity', /glider/);
});

test('the plot has a scale, and draws no line across a go-to', async () => {
  await paste(rPentomino);
  const plot = () => page.getAttribute('#plot', 'aria-label');
  await press('n', 'n');
  assert.equal(await plot(), 'Population 5 to 7, in generations 0 to 2');
  await goTo('1103');
  assert.equal(await plot(), 'Population 116 to 116, in generations 1,103 to 1,103');
  await paste('gosper-gun');
  await goTo('6e29');
  await press('n', 'n');
  assert.equal(await plot(), 'Population 1.000e29 to +7, in generations 6.000e29 to +2');
});

test('shows every digit of a huge generation', async () => {
  await paste(glider);
  await goTo('1e10');
  await press('n');
  await shows('#exact', 'Generation 10,000,000,001');
  await goTo('1e60');
  await press('n');
  await shows('#exact', /…0+1 \(61 digits\)/);
  await click('exact');
  await shows('#exact', `Generation 1${',000'.repeat(19)},001`);
});

test('a long step shows its target, lets you look around, and is cancelled', async () => {
  await boil();
  await press('n');
  await startGoingTo('10^15');
  await shows('#busy-text', /going to 1.000e15/);
  const scale = await page.textContent('#scale');
  await click('zoomIn');
  await page.locator('#scale').filter({ hasNotText: scale }).waitFor();
  await click('cancel');
  await settled();
  const reached = await generation();
  assert.ok(reached > 1n && reached < 10n ** 15n);
  await press('n');
  assert.equal(await generation(), reached + 1n);

  await startGoingTo('10^15');
  await page.locator('#busy').waitFor();
  await page.fill('#goto input', '12');
  await press('Escape');
  assert.equal(await page.inputValue('#goto input'), '');
  await press('r');
  await shows('#generation', '0');
});

test('during a long go-to, Play waits for it and Step back starts from what is shown', async () => {
  await boil();
  await startGoingTo('10^15');
  await page.locator('#busy').waitFor();
  await click('play');
  await page.locator('#play[aria-label="Pause"]').waitFor();
  await shows('#busy-text', /going to 1.000e15/);
  await click('back');
  await settled();
  assert.ok((await generation()) < 10n ** 9n);
});

test('lowering the speed ends a long frame, and playing goes on', async () => {
  await boil();
  await setSpeed(46);
  await click('play');
  await page.locator('#busy').waitFor();
  await setSpeed(6);
  await gone('#busy');
  const reached = await generation();
  await page.locator(`#generation:not([title="${reached}"])`).waitFor();
});

test('running out of memory leaves the pattern whole', async () => {
  await restart('2M');
  await submit('rule', { rule: 'R2,C0,M0,S1..3,B2..4,NM' }); // It grows, and never repeats.
  await submit('soup', { seed: 'test', size: '16', edges: 'none' });
  const population = await page.textContent('#population');
  await goTo('1e6');
  await shows('#toast.error', /memory/);
  assert.ok((await generation()) > 0n);
  await submit('soup', { size: '20000' });
  await shows('#soup-dialog .error', /memory/);
  await press('Escape', 'r');
  await shows('#population', population);
});
