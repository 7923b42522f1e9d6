// Patterns in and out, and the dialogs.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import {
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
  settled,
  shows,
  submit,
} from '../user.js';
import { vivace } from '../viewer.js';

/** Hands the page a file, and any text, by a drop or a paste. */
async function transfer(how, { bytes, name, type, text }) {
  await page.evaluate(
    (given) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(given.bytes)], given.name, { type: given.type }));
      if (given.text) data.setData('text/plain', given.text);
      const event = Object.assign(new Event(given.how), {
        dataTransfer: data,
        clipboardData: data,
      });
      document.dispatchEvent(event);
    },
    { how, bytes: [...bytes], name, type, text },
  );
  await settled();
}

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
