// Setting a rule, rule files, and the advice that comes with a refusal.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { chooseFiles, downloaded, glider, goTo, host, page, paste, pick, press } from '../user.js';
import { restart, settled, shows, submit, transfer } from '../user.js';

/** Under this rule a lone cell takes the second state. */
const ruleFile = (rule, name = `${rule}.rule`) => ({
  name,
  bytes: Buffer.from(
    `@RULE ${rule}\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n1000000002\n`,
  ),
});
const patternFile = (rule) => ({
  name: 'a.rle',
  bytes: Buffer.from(`x = 1, y = 1, rule = ${rule}\nA!`),
});

test('a pattern opens with its rule file, in either order, together or in turn', async () => {
  const drop = (...files) => transfer('drop', ...files);
  let count = 0;
  for (const hand of [drop, chooseFiles]) {
    for (const isRuleFirst of [false, true]) {
      for (const areTogether of [false, true]) {
        const rule = `Zqzq${++count}`;
        const files = [
          patternFile(rule),
          ruleFile(rule, count % 3 ? undefined : `${rule} (1).rule`),
        ];
        if (isRuleFirst) files.reverse();
        for (const batch of areTogether ? [files] : files.map((file) => [file]))
          await hand(...batch);
        await shows('#rule', rule);
      }
    }
  }
  await page.reload();
  await settled();
  await press('n');
  assert.equal(await downloaded('csv'), '2\n');
  await paste(String(ruleFile('Pasted').bytes));
  await page.getByRole('button', { name: 'Use it here' }).click();
  await submit('rule', {});
  await shows('#rule', 'Pasted');
});

test('Reset keeps a rule set during the run, and a rule that has gone stays gone', async () => {
  await goTo('30');
  await submit('rule', { rule: 'HighLife', edges: 'wrap', size: '99x99' });
  await press('n', 'r');
  await shows('#generation', '0');
  await shows('#population', '36');
  await shows('#rule', 'B36/S23 torus');

  await press('n');
  await submit('rule', { rule: 'B2/S' });
  await press('b');
  await shows('#rule', 'B36/S23 torus');
  await pick('glider');
  await shows('#rule', 'B3/S23');
});

test('a link runs under its own rule, whatever the visitor has set', async () => {
  await submit('rule', { rule: 'HighLife', edges: 'wrap', size: '99x99' });
  await page.goto(`${host.url}#pattern=glider`);
  await shows('#name', 'glider');
  await shows('#rule', 'B3/S23');
});

test('text with more states is read under the board’s rule, and fewer can be had', async () => {
  await paste('x = 1, y = 1, rule = WireWorld\nC!');
  await paste('BA3C!');
  await paste(await downloaded('json'));
  await shows('#rule', 'WireWorld board');
  assert.equal(await downloaded('csv'), '2,1,3,3,3\n');

  await submit('rule', { rule: '/2/3' });
  await shows('#rule-dialog .error', /fewer states, and none for 3 of these cells/);
  await page.click('#clear-misfits');
  await settled();
  assert.equal(await downloaded('csv'), '2,1,0,0,0\n');
  await paste(glider.replace('\n', ', rule = Life\n'));
  await paste('BA3C!');
  await shows('#toast.error', /./);
  await shows('#population', '5');
});

const forCommandLine = /--\w|command line|option\b|`/;

test('advice on reading names what the page has, and following it works', async () => {
  const cases = JSON.parse(readFileSync(new URL('../../support/advice.json', import.meta.url)));
  for (const { text, option, value } of cases) {
    await paste(glider);
    await submit('open', { text });
    const refusal = await page.textContent('#open-dialog .error');
    assert.doesNotMatch(refusal, forCommandLine);
    if (option === 'rules') {
      assert.match(refusal, /; open its rule file too/);
      await chooseFiles(ruleFile('Zqzqzqzq'));
    } else {
      assert.match(refusal, new RegExp(`; .*Open's ${option}`, 'i'));
      await page.locator('#open-dialog details').evaluate((details) => (details.open = true));
      await submit('open', { [option]: value });
    }
    assert.ok(await page.isHidden('#open-dialog'), text);
  }
});

test('advice on a job names the page’s own fields, and no flag', async () => {
  await restart('2M');
  const memory = host.url.includes('memory=')
    ? '?memory= in the address'
    : 'the memory that vivace view starts with';
  for (const [dialog, values, advice] of [
    ['rule', { rule: 'Zqzqzqzq' }, 'open its rule file too'],
    ['rule', { rule: 'R1,C3,M0,S1..2,B0..1,NM' }, 'height with Size'],
    ['soup', { size: '20000' }, `raise ${memory}`],
    ['soup', { size: '0x5' }, 'give each side at least 1'],
    ['rule', { rule: 'Life', edges: 'dead', size: '50x0' }, 'give each side at least 1'],
  ]) {
    await submit(dialog, values);
    const refusal = await page.textContent(`#${dialog}-dialog .error`);
    assert.ok(refusal.includes(advice), refusal);
    assert.doesNotMatch(refusal, forCommandLine);
    await press('Escape');
  }
});

test('sliders make updates random, on a board', async () => {
  assert.ok(await page.isHidden('#chances'));
  await submit('soup', { size: '40x30', seed: 'test' });
  const start = await downloaded('csv');
  await page.getByText('Random updates').click();
  await page.getByLabel('Synchrony').fill('0');
  await shows('#chances-seed', /Seed \d+/);
  await goTo('5');
  assert.equal(await downloaded('csv'), start);
  await page.getByLabel('Noise').fill('61');
  await goTo('6');
  const inverted = start.replace(/\d/g, (cell) => 1 - cell);
  assert.equal(await downloaded('csv'), inverted);
  await goTo('4');
  await shows('#noise-text', '0');
  assert.equal(await downloaded('csv'), start);
});
