// What only the build with no server has.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import {
  click,
  clipboard,
  downloaded,
  goTo,
  host,
  openTab,
  page,
  paste,
  press,
  settled,
  shows,
  submit,
} from '../user.js';
import { vivace } from '../viewer.js';

test('is under 1 MB gzipped, and asks for nothing from elsewhere', async () => {
  const folder = new URL('../../../dist/web', import.meta.url);
  const sizes = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => gzipSync(readFileSync(path.join(entry.parentPath, entry.name))).length);
  assert.ok(sizes.reduce((a, b) => a + b) < 1e6);
  const loaded = await page.evaluate(() =>
    performance.getEntriesByType('resource').map(({ name }) => name),
  );
  assert.deepEqual(
    loaded.filter((address) => !address.startsWith(host.url)),
    [],
  );
});

test('its kernels give the cells of the reference engine', async () => {
  for (const [rule, size, edges] of [
    ['B3/S23', '300x70', 'wrap'],
    ['B36/S23', '130x90', 'dead'],
    ['B2-a/S12', '200x50', 'wrap'],
    ['B3/S23', '50x90', 'wrap'],
    ['B3/S23', '40x40', 'none'],
    ['B2i34c/S23-q', '40x40', 'none'],
    ['345/2/4', '90x40', 'wrap'],
  ]) {
    await submit('rule', { rule });
    await submit('soup', { seed: 'kernels', size, edges });
    const input = await downloaded('rle');
    await goTo('200');
    const run = ['run', '-', '-n', '200', '--engine', 'reference', '--to', 'rle'];
    assert.equal(await downloaded('rle'), String(execFileSync(vivace, run, { input })), rule);
  }
});

test('a link carries a small pattern, and each tab keeps its own through a reload', async () => {
  await paste('x = 3, y = 1, rule = B36/S23:T9+1,8\n3o!');
  await click('export');
  await page.click('#copy-link');
  await shows('#toast', /Copied a link/);
  const link = await clipboard();
  await paste('pulsar');

  const other = await openTab(link);
  await shows('#rule', 'B36/S23:T9\\+1,8', other);
  await other.keyboard.press('n');
  await shows('#generation', '1', other);
  await other.reload();
  await shows('#generation', '1', other);
  await shows('#population', '3', other);
  await page.bringToFront();
  await page.reload();
  await shows('#population', '48');

  await submit('soup', {});
  await click('export');
  await page.click('#copy-link');
  await shows('#export-dialog .error', /too large for a link/);
  await press('Escape');
});

test('a stored pattern that does not fit the memory stays stored', async () => {
  await paste('x = 3, y = 1, rule = R5,C0,M1,S2..58,B3..45,NM\n3o!');
  await goTo('150');
  // A save that is still due is made before any file is read.
  await page.evaluate(async () => {
    const { call } = await import('./session/api.js');
    await call('hold', { name: 'cell' }, 'o!');
  });
  await page.goto(`${host.url}?memory=2M`);
  await settled();
  await shows('#toast', /did not come back whole/);
  await shows('#population', '3');
  await page.goto(host.url);
  await shows('#generation', '150');
});
