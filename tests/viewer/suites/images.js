// Images as patterns. The served page decodes them with the library, and the static one with the
// browser, so each must give the cells that the command does.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { test } from 'node:test';

import { page, settled, shows, transfer } from '../user.js';
import { vivace } from '../viewer.js';

const file = (path) => ({ name: 'image', bytes: readFileSync(new URL(path, import.meta.url)) });
const logo = file('../../../examples/logo.png');
const samples = ['turned.png', 'turned.jpg', 'frames.gif', 'raw.pgm'].map((name) =>
  file(`../../fuzz/seeds/${name}`),
);

async function assertReadAsByCommand({ bytes }, ...options) {
  const command = ['run', '-n', '0', '--to', 'json', ...options];
  const expected = execFileSync(vivace, command, { input: bytes, stdio: 'pipe' });
  const actual = await page.evaluate(async () => {
    const { call } = await import('./session/api.js');
    return new TextDecoder().decode((await call('export', { format: 'json' })).bytes);
  });
  assert.deepEqual(JSON.parse(actual), JSON.parse(expected));
}

test('opens each kind of image, upright and with its transparency', async () => {
  const drawing = ['render', 'pulsar', '--scale=1', '--area=-3,-250,20,300', '--theme=light'];
  const folder = mkdtempSync(`${tmpdir()}/vivace-`);
  execFileSync(vivace, [...drawing, '-o', `${folder}/tall.png`]);
  const tall = { name: 'tall.png', bytes: readFileSync(`${folder}/tall.png`) };
  rmSync(folder, { recursive: true });
  for (const sample of [...samples, tall]) {
    await transfer('drop', sample);
    await assertReadAsByCommand(sample);
  }
});

test('offers the ways to make cells of an image', async () => {
  const set = async (label, value) => {
    await page.locator('#toast').getByLabel(label).click();
    await page.keyboard.type(value);
    await page.keyboard.press('Enter');
    await settled();
  };
  await transfer('drop', logo);
  await set('Width', '29');
  await shows('#population', '50');
  await set('Threshold', '60');
  await shows('#population', '0');
  for (const name of ['Invert', 'Dither']) {
    await page.getByRole('button', { name }).click();
    await page.getByRole('button', { name, pressed: true }).waitFor();
  }
  await assertReadAsByCommand(logo, '--width=29', '--threshold=60', '--invert', '--dither');
});

test('refuses an image that is too large or cut off, and keeps the pattern', async () => {
  const huge = Buffer.from('GIF89a\xff\xff\xff\xff\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02', 'latin1');
  await transfer('drop', { name: 'huge.gif', bytes: huge });
  await shows('#toast.error', /65535 x 65535 pixels/);
  for (const [index, { bytes }] of [logo, samples[1], samples[2]].entries()) {
    await transfer('drop', {
      name: `cut${index}`,
      bytes: bytes.subarray(0, [700, 300, 52][index]),
    });
    await shows('#toast.error', new RegExp(`cut${index}: the image`));
  }
  await shows('#population', '36');
});
