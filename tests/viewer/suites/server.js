// What only the page of `vivace view` has: other tabs, and a connection to lose.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
  assertCells,
  cellsOf,
  click,
  findCells,
  gone,
  host,
  openTab,
  page,
  paste,
  press,
  settled,
  shows,
} from '../user.js';

/** Makes the page's next `count` requests fail. */
const failRequests = (count) =>
  page.evaluate((failures) => {
    window.realFetch ??= window.fetch;
    window.failures = failures;
    window.fetch = (...request) =>
      window.failures-- > 0 ? Promise.reject(new TypeError('lost')) : window.realFetch(...request);
  }, count);

test('a second tab keeps up with the first', async () => {
  const other = await openTab();
  await page.bringToFront();
  await paste('pulsar');
  await press('n');
  await other.bringToFront();
  await shows('#population', '56', other);
  await other.keyboard.press('i');
  await shows('#identity', /pulsar/, other);
});

test('a playing tab drops its answer and its plot when another changes the pattern', async () => {
  await paste('pulsar');
  await press('i');
  await shows('#identity', /pulsar/);
  await page.keyboard.press('Space');
  await shows('#generation', /\d\d/);
  // As another tab would, but this one stays in front, and so plays.
  await page.evaluate(async () => {
    const { call } = await import('./session/api.js');
    await call('delete', { x: -99, y: -99, width: 9999, height: 9999 });
  });
  await shows('#population', '0');
  assert.equal(await page.textContent('#identity'), '');
  assert.match(await page.getAttribute('#plot', 'aria-label'), /^Population 0 to 0/);
});

test('a program that hangs is reported, and loses nothing if it wakes', async () => {
  host.signal('SIGSTOP');
  try {
    await page.keyboard.press('n');
    await shows('#stopped', /stopped answering/);
  } finally {
    host.signal('SIGCONT');
  }
  await gone('#stopped');
  await shows('#generation', '1');
});

test('one failed request is not a stopped program, and a lost connection comes back', async () => {
  await page.keyboard.press('Space');
  await failRequests(1);
  await page.waitForFunction(() => window.failures < -3);
  assert.ok(await page.isHidden('#stopped'));
  assert.equal(await page.getAttribute('#play', 'aria-label'), 'Pause');

  await failRequests(1e9);
  await shows('#stopped', /your pattern is safe/);
  await failRequests(0);
  await gone('#stopped');
  assert.ok(await page.locator('#play svg').evaluate((icon) => icon.getBBox().width > 0));
  await press('r');
  await shows('#generation', '0');
});

test('a step waits for the edits that were made before it', async () => {
  await click('clear');
  const at = await findCells();
  const size = page.viewportSize();
  await page.evaluate(() => {
    const { fetch } = window;
    const gate = new Promise((resolve) => (window.openGate = resolve));
    window.fetch = (...request) => gate.then(() => fetch(...request));
  });
  await page.mouse.click(...at(0, 0));
  await page.setViewportSize({ ...size, height: size.height + 2 }); // Which asks for a frame.
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 200)));
  for (const x of [1, 2]) await page.mouse.click(...at(x, 0));
  await page.keyboard.press('n');
  await page.evaluate(() => window.openGate());
  await assertCells(cellsOf('o/o/o', 1, -1));
});

test('a killed program greys the page out, which offers what was drawn', async () => {
  await click('clear');
  const at = await findCells();
  const spare = () =>
    page.evaluate(() => window.blobs.get(document.querySelector('#spares a')?.href)?.text());
  await page.evaluate(() => {
    const { createObjectURL } = URL;
    window.blobs = new Map();
    URL.createObjectURL = (blob) => [...window.blobs.set(createObjectURL(blob), blob).keys()].pop();
  });
  for (const x of [0, 1, 3, 4]) await page.mouse.click(...at(x, 0));
  await settled();
  await paste('pulsar');
  host.signal('SIGKILL');
  await shows('#spares a', 'Download Untitled, as edited at generation 0');
  assert.match(await spare(), /2ob2o!/);
  await shows('#stopped', /has stopped/);
  assert.equal(await page.locator('header[inert], main[inert]').count(), 2);
});
