// Patterns in and out, and the dialogs.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import {
  browserDownload,
  cellsOnScreen,
  click,
  clipboard,
  downloaded,
  glider,
  gone,
  goTo,
  page,
  paste,
  pick,
  press,
  rPentomino,
  shows,
  submit,
  transfer,
} from '../user.js';
import { vivace } from '../viewer.js';

test('copies and downloads RLE, and a picture of the view', async () => {
  await paste(glider);
  await page.keyboard.press('Control+c');
  await shows('#toast', 'Copied as RLE.');
  assert.match(await clipboard(), /x = 3, y = 3, rule = B3\/S23\nbo\$2bo\$3o!/);
  assert.equal(await downloaded('rle'), await clipboard());
  assert.match(await downloaded('png'), /^.PNG/);
});

test('opens a dropped file, whose name and comment stay text', async () => {
  const html = '<img src=x onerror=window.ran=1><b>bold';
  await transfer('drop', { bytes: gzipSync(`#C ${html}\n${rPentomino}`), name: '<i>r</i>.rle.gz' });
  assert.equal(await page.textContent('#comments'), html);
  assert.equal(await page.textContent('#name'), '<i>r</i>.rle.gz');
  assert.equal(await page.locator('#comments *, #name *').count(), 0);
  assert.deepEqual(await cellsOnScreen(3), ['.oo', 'oo.', '.o.']);
});

test('opens a zip, and refuses a damaged one', async () => {
  // The R-pentomino, with so many blank lines that it unpacks in several pieces.
  const bytes = Buffer.from(
    'UEsDBBQAAAAIAAAAIQCob8hjsgAAAPciAgAFAAAAci5ybGXtxbENwCAMALCdK4KUkQlmnuGBrPT7qmdUshff2LFG' +
      'PF/tzMoGAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA' +
      'AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA' +
      'AAAAAAAAAAAAPzArT/UXUEsBAhQDFAAAAAgAAAAhAKhvyGOyAAAA9yICAAUAAAAAAAAAAAAAAIABAAAAAHIucmxl' +
      'UEsFBgAAAAABAAEAMwAAANUAAAAAAA==',
    'base64',
  );
  await transfer('drop', { bytes, name: 'r.zip' });
  await shows('#population', '5');
  bytes[bytes.indexOf('PK\x01\x02') + 16] ^= 1; // Its checksum.
  await transfer('drop', { bytes, name: 'r.zip' });
  await shows('#toast.error', /zip archive is damaged/);
});

test('opens a gzip file of several members, with padding, and refuses a damaged one', async () => {
  const inner = gzipSync('3o!');
  const members = ['x = 3, y = 3\nb2o$', '', '2o$bo!'].map((text) => gzipSync(text));
  await transfer('drop', { bytes: Buffer.concat([...members, Buffer.alloc(40)]), name: 'r.gz' });
  assert.deepEqual(await cellsOnScreen(3), ['.oo', 'oo.', '.o.']);
  await transfer('drop', { bytes: gzipSync(inner, { level: 0 }), name: 'twice.gz.gz' });
  await shows('#population', '3');
  await transfer('drop', { bytes: Buffer.concat(members).subarray(0, -3), name: 'cut.gz' });
  await shows('#toast.error', /gzip data is/);
});

test('Export copies everything, and Ctrl+C says when it copies a selection', async () => {
  await paste('x = 3, y = 1\n3o!');
  await press('0', 'c', 'Shift+ArrowRight', 'Control+c');
  await shows('#toast', 'Copied the selection as RLE.');
  assert.match(await clipboard(), /^2o!/m);
  await click('export');
  await page.click('#copy');
  await shows('#toast', 'Copied as RLE.');
  assert.match(await clipboard(), /^3o!/m);
});

test('exports the GIF that the command renders', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'vivace-'));
  /** A digest of each frame's pixels, and its time, as the browser decodes them. */
  const framesOf = (bytes) =>
    page.evaluate(
      async (data) => {
        const decoder = new ImageDecoder({ type: 'image/gif', data: new Uint8Array(data) });
        await Promise.all([decoder.tracks.ready, decoder.completed]);
        const frames = [];
        while (frames.length < decoder.tracks.selectedTrack.frameCount) {
          const { image } = await decoder.decode({ frameIndex: frames.length });
          const pixels = new Uint8Array(image.allocationSize());
          await image.copyTo(pixels);
          const digest = new Uint32Array(await crypto.subtle.digest('SHA-1', pixels));
          frames.push(`${image.duration} ${digest}`);
          image.close();
        }
        return frames;
      },
      [...bytes],
    );
  const soup = String(execFileSync(vivace, ['soup', '400x300', '--seed', 'gif', '--to', 'rle']));
  for (const [input, choices, count] of [
    [glider, {}, 4],
    [soup, { frames: '3', every: '2' }, 3],
  ]) {
    await paste(input);
    const flags = Object.entries(choices).flatMap(([name, value]) => [`--${name}`, value]);
    execFileSync(vivace, ['render', '-', '-o', `${folder}/a.gif`, ...flags], { input });
    const frames = await framesOf(await browserDownload({ format: 'gif', ...choices }));
    assert.equal(frames.length, count);
    assert.deepEqual(frames, await framesOf(readFileSync(`${folder}/a.gif`)));
  }
  rmSync(folder, { recursive: true });
});

test('takes a spreadsheet’s table and not its picture, and any pattern of several', async () => {
  const picture = { bytes: Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), type: 'image/png' };
  await transfer('paste', { ...picture, name: 'image.png', text: '0\t1\t0\n1\t1\t1\n' });
  await shows('#population', '4');

  await paste(`${glider}\n\nx = 3, y = 1\n3o!\n`);
  await shows('#toast', /pattern 1 of 2/);
  await page.getByRole('button', { name: 'Next' }).click();
  await shows('#population', '3');
});

test('a bad paste says why and changes nothing, and nor does a reload', async () => {
  await paste(rPentomino);
  await press('n');
  await paste('[[0,1],[1]]');
  await shows('#toast.error', /row/);
  await page.reload();
  await shows('#generation', '1');
  assert.deepEqual(await cellsOnScreen(3), ['ooo', 'o..', 'oo.']);
  await press('r');
  assert.deepEqual(await cellsOnScreen(3), ['.oo', 'oo.', '.o.']);
});

test('an error lets clicks through, can be dismissed, and goes with its cause', async () => {
  await goTo('soon');
  await shows('#toast.error', /soon/);
  const beneath = await page.locator('#toast span').evaluate((text) => {
    const { x, y } = text.getBoundingClientRect();
    return document.elementFromPoint(x + 5, y + 5).id;
  });
  assert.equal(beneath, 'board');
  await page.getByTitle('Dismiss').click();
  await gone('#toast');
  await goTo('later');
  await shows('#toast.error', /later/);
  await goTo('5');
  assert.ok(await page.isHidden('#toast'));
});

test('Open starts empty each time', async () => {
  for (const [text, population] of [
    [glider, '5'],
    ['3o!', '3'],
  ]) {
    await page.keyboard.press('o');
    await paste(text);
    await submit('open', {});
    await shows('#population', population);
  }
});

test('the gallery takes arrow keys', async () => {
  await page.keyboard.press('p');
  const cards = page.locator('#gallery button');
  const lefts = await cards.evaluateAll((all) => all.map((card) => card.offsetLeft));
  const name = await cards.nth(lefts.indexOf(lefts[0], 1) + 1).textContent();
  await press('ArrowDown', 'ArrowRight', 'Enter');
  assert.equal(await page.textContent('#name'), name);
});

test('changes the rule and the edges, which a pattern with no rule keeps', async () => {
  await paste('x = 3, y = 1\n3o!');
  await submit('rule', { rule: 'B9' });
  await shows('#rule-dialog .error', /B9/);
  await submit('rule', { rule: 'B2/S', edges: 'wrap', size: '5 x 3' });
  await press('n');
  assert.equal(await downloaded('csv'), '0,1,0,1,0\n0,0,0,0,0\n0,1,0,1,0\n');

  await submit('rule', { rule: 'HighLife', size: '40 × 30' });
  await pick('glider');
  await shows('#rule', 'B36/S23 torus');
  await paste('3o!');
  assert.match(await downloaded('rle'), /rule = B36\/S23:T40,30\n/);
  await paste('x = 3, y = 1, rule = B3/S23\n3o!');
  await shows('#toast', /B3\/S23 replaces B36\/S23:T40,30/);

  await submit('rule', { rule: 'B3/S23:K30*,20' });
  await shows('#rule', 'B3/S23:K30\\*,20');
  await submit('rule', { rule: 'B3/S23' });
  await shows('#rule', 'B3/S23');
});

test('shows a random soup’s seed, which gives the same soup on the command line', async () => {
  await submit('soup', { size: '70x9', edges: 'dead' });
  await shows('#name', 'Soup 70 × 9');
  const [, seed] = /^Seed (\w+),/.exec(await page.textContent('#comments'));
  await shows('#toast', `The seed is ${seed}.`);
  const expected = execFileSync(vivace, ['soup', '70x9', '--seed', seed, '--to', 'csv']);
  assert.equal(await downloaded('csv'), String(expected));
});

test('a slow export shows its progress, and is cancelled', async () => {
  await submit('soup', { size: '6000' });
  await click('export');
  await page.selectOption('#export-dialog select', 'life106');
  await page.click('#export-dialog .primary');
  await page.locator('#export-dialog progress').waitFor();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await gone('#export-dialog progress');
  assert.equal(await page.textContent('#export-dialog .error'), '');
});
