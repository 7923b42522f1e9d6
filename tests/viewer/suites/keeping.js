// The visitor's list, on the page with no server: no drawing is lost.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { assertCells, cellsOf, click, context, downloaded, findCells, glider } from '../user.js';
import { goTo, host, openTab, page, paste, pick, press, restart, settled } from '../user.js';
import { shows, submit } from '../user.js';

const drawn = cellsOf('oo./o.o');
const linked = () => `${host.url}#pattern=pulsar`;

async function draw(cells = drawn) {
  await page.bringToFront();
  await click('clear');
  const at = await findCells();
  for (const cell of cells) await page.mouse.click(...at(...cell));
  await settled();
  return at;
}

/** Opens the list, and reads it as `Untitled 4`. */
async function listed(tab = page) {
  await tab.click('[data-action="library"]');
  await tab.locator('#gallery .card').first().waitFor();
  const cards = await tab
    .locator('#shelf .card')
    .evaluateAll((all) =>
      all.map(({ children }) => `${children[1].textContent} ${parseInt(children[2].textContent)}`),
    );
  return cards;
}

async function assertListed(...expected) {
  assert.deepEqual(await listed(), expected);
  await page.keyboard.press('Escape');
}

async function reopen(place) {
  await listed();
  await page.locator('#shelf .card').nth(place).click();
  await settled();
}

async function reload(tab = page) {
  await tab.reload();
  await settled(tab);
}

test('a new visit starts on the drawing, whatever tabs came and went', async () => {
  await (await openTab()).close();
  await draw();
  await assertListed('Untitled 4');
  const later = await openTab();
  await shows('#population', '4', later);
});

test('a link, in this tab or another, leaves the drawing in the list', async () => {
  await draw();
  const other = await openTab(linked());
  await shows('#population', '48', other);
  assert.deepEqual(await listed(other), ['Untitled 4']);
  await page.bringToFront();
  await page.goto(linked());
  await shows('#toast', /kept, under Patterns/);
  await reload();
  await shows('#population', '48');
  await reopen(0);
  await assertCells(drawn);
});

test('no tab’s reloads or edits touch another’s drawing', async () => {
  await draw();
  const other = await openTab();
  await other.keyboard.press('Control+a');
  await other.keyboard.press('x');
  await settled(other);
  for (let times = 0; times < 13; times++) await reload(other);
  await page.bringToFront();
  await reload();
  await assertCells(drawn);
  await assertListed('Untitled 4', 'Untitled 4');
});

test('an edit takes the place of its pattern, but nothing drawn leaves the list', async () => {
  await draw(cellsOf('oo/oo'));
  await reload();
  await press('n', 'd');
  await page.mouse.click(...(await findCells())(5, 5));
  await settled();
  await assertListed('Untitled 5');
  await press('b');
  await assertListed('Untitled 4', 'Untitled 5');
  await press('Control+a', 'Delete');
  await pick('glider');
  await submit('soup', { size: '9' });
  await assertListed('Untitled 4', 'Untitled 5');
});

test('the visitor deletes, can undo that, and places from the list', async () => {
  await draw();
  await paste(glider);
  await listed();
  await page.getByTitle('Delete Untitled').click();
  await page.getByRole('button', { name: 'Deleted. Undo' }).click();
  await page.getByTitle('Delete Pasted pattern').click();
  await page.getByRole('button', { name: 'Deleted. Undo' }).waitFor();
  await press('Escape', 'n');
  await reload();
  await press('n');
  await assertListed('Untitled 4');

  await listed();
  await page.locator('#shelf .card').click({ modifiers: ['Shift'] });
  await page.locator('#placing-bar').waitFor();
  await press('Shift+ArrowDown', 'Enter');
  await shows('#population', '9');
});

test('what release c6cd6ec stored opens in the list, with pictures', async () => {
  const slots = JSON.parse(readFileSync(new URL('../stored/c6cd6ec.json', import.meta.url)));
  await page.evaluate(async (stored) => {
    const request = indexedDB.open('vivace /web/', 1);
    await new Promise((resolve) => (request.onsuccess = resolve));
    const transaction = request.result.transaction('patterns', 'readwrite');
    for (const [time, text] of stored) {
      const bytes = Uint8Array.from(text, (letter) => letter.charCodeAt(0));
      transaction.objectStore('patterns').put(bytes, time);
    }
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  }, slots);
  await reload();
  await shows('#rule', 'B36/S23 torus');
  assert.equal(await downloaded('csv'), '0,1,0\n0,0,1\n1,1,1\n0,0,0\n');
  await reload();
  assert.deepEqual(await listed(), ['board.json 5', 'wire.rle 4', 'Untitled 8', 'Untitled 8']);
  const shades = await page.locator('#shelf canvas').evaluateAll((all) =>
    all.map((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return new Set(new Uint32Array(data.buffer)).size;
    }),
  );
  assert.deepEqual(shades, [2, 4, 2, 2]);
  await page.keyboard.press('Escape');
  await reopen(1);
  assert.equal(await downloaded('csv'), '2,1,3,3\n');
  await reopen(3);
  const blinker = cellsOf('ooo', 9, 9);
  await assertCells(cellsOf('.o./..o/ooo', 2, 2), blinker);
  await press('r');
  await assertCells(cellsOf('.o./..o/ooo', 1, 1), blinker);
  await press('r');
  await assertCells(cellsOf('.o./..o/ooo'));
});

test('a large pattern is saved when the page is hidden', async () => {
  await submit('soup', { seed: 'large', size: '1000' });
  await page.evaluate(() => {
    const { setTimeout } = window;
    window.setTimeout = (job, ...rest) => setTimeout(job.name === 'save' ? () => {} : job, ...rest);
  });
  await press('d', '+', '+', 'c', 'Enter');
  const population = await page.textContent('#population');
  await page.evaluate(async () => {
    const { put } = IDBObjectStore.prototype;
    await new Promise((resolve) => {
      IDBObjectStore.prototype.put = function (...entry) {
        this.transaction.addEventListener('complete', resolve);
        return put.apply(this, entry);
      };
      dispatchEvent(new Event('pagehide'));
    });
  });
  await shows('#population', population, await openTab());
});

test('a full browser says so in plain words, and a full memory still exports', async () => {
  await restart('2M');
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('The serialized value is too large', 'QuotaExceededError');
    };
  });
  await paste('x = 3, y = 1, rule = R5,C0,M1,S2..58,B3..45,NM\n3o!');
  await shows(
    '#toast span',
    'The browser has no room to keep this pattern, so download it with Export.',
  );
  await goTo('1e6');
  await shows('#toast.error', /memory/);
  const population = Number(await page.getAttribute('#population', 'title'));
  assert.equal((await downloaded('cells')).replace(/^!.*/gm, '').match(/O/g).length, population);
});

test('with storage blocked, the page says so and works', async () => {
  const tab = await context.newPage();
  await tab.addInitScript(() => {
    for (const name of ['indexedDB', 'sessionStorage']) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException('Access is denied', 'SecurityError');
        },
      });
    }
  });
  await tab.goto(host.url);
  await shows('#toast', /This browser blocks storage/, tab);
  await settled(tab);
  await tab.keyboard.press('n');
  await shows('#generation', '1', tab);
  assert.deepEqual(await listed(tab), []);
});

test('two frames of one page each keep their own, after Back', async () => {
  const frames = ['glider', 'pulsar'].map(
    (name) => `<iframe src="${host.url}#pattern=${name}"></iframe>`,
  );
  const assertFrames = async () => {
    for (const [index, population] of ['5', '48'].entries()) {
      await shows('#population', population, page.frameLocator(`iframe >> nth=${index}`));
    }
  };
  // The handler keeps the page out of the browser's cache of live pages.
  await page.goto(host.publish(`<body onunload="0">${frames.join('')}`));
  await assertFrames();
  await page.goto(host.publish('Elsewhere'));
  await page.evaluate(() => history.back());
  await assertFrames();
});
