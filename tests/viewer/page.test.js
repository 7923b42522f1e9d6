// Uses the viewer as a person would, in a real browser against the real program.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, afterEach, before, test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { launchBrowser, startViewer } from './viewer.js';

const glider = 'x = 3, y = 3\nbo$2bo$3o!';
const rPentomino = 'x = 3, y = 3\nb2o$2o$bo!';

let browser, context, page, viewer;
const pageErrors = [];

before(async () => {
  [browser, viewer] = await Promise.all([launchBrowser(), startViewer()]);
  context = await browser.newContext({
    viewport: { width: 1000, height: 640 },
    colorScheme: 'dark',
    reducedMotion: 'reduce',
    hasTouch: true,
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  page = await context.newPage();
  page.setDefaultTimeout(20_000);
  page.on('pageerror', (error) => pageErrors.push(error));
  await page.goto(viewer.url);
});

afterEach(() => assert.deepEqual(pageErrors.splice(0), []));
after(() => Promise.all([browser?.close(), viewer?.stop()]));

const click = (action) => page.click(`[data-action="${action}"]`);
const shows = (selector, text) =>
  page
    .locator(selector)
    .filter({ hasText: text instanceof RegExp ? text : new RegExp(`^${text}$`) })
    .waitFor();
const painted = () =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

/** Does something that changes the pattern, and waits until the page shows the result. */
async function changing(route, act) {
  const frameAfter = page
    .waitForResponse(`**/api/${route}`)
    .then(() => page.waitForResponse('**/api/frame'));
  await act();
  await (await frameAfter).finished();
  await painted();
}

async function pasteOnly(text) {
  await page.evaluate((content) => navigator.clipboard.writeText(content), text);
  await page.keyboard.press('Control+v');
}

const paste = (text) => changing('open', () => pasteOnly(text));

async function goTo(generation) {
  await page.fill('#goto input', generation);
  await page.keyboard.press('Enter');
}

async function downloaded(format) {
  await click('export');
  await page.selectOption('#export-dialog select', format);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.click('#export-dialog .primary'),
  ]);
  await page.locator('#export-dialog').waitFor({ state: 'hidden' });
  return readFile(await download.path(), 'utf8');
}

const matrix = async () => JSON.parse(await downloaded('json'));

/** The box around the live cells on the canvas, in the page's coordinates. */
function liveBox() {
  return page.locator('#board').evaluate((canvas) => {
    const { data, width } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const box = { left: Infinity, top: Infinity, right: -1, bottom: -1 };
    for (let index = 0; index < data.length; index += 4) {
      if (data[index + 1] + data[index + 2] < 200) continue;
      const x = (index / 4) % width;
      const y = Math.floor(index / 4 / width) + canvas.getBoundingClientRect().top;
      box.left = Math.min(box.left, x);
      box.top = Math.min(box.top, y);
      box.right = Math.max(box.right, x + 1);
      box.bottom = Math.max(box.bottom, y + 1);
    }
    return box;
  });
}

/** The cells that the canvas shows, as rows of text, given how many lie across the live ones. */
async function cellsOnScreen(columns) {
  const box = await liveBox();
  return page.locator('#board').evaluate(
    (canvas, { left, top, right, bottom, columns }) => {
      const size = (right - left) / columns;
      const offset = canvas.getBoundingClientRect().top;
      const read = (x, y) => canvas.getContext('2d').getImageData(x, y - offset, 1, 1).data[1];
      return Array.from({ length: Math.round((bottom - top) / size) }, (_, row) =>
        Array.from({ length: columns }, (_, column) =>
          read(left + (column + 0.5) * size, top + (row + 0.5) * size) > 128 ? 'o' : '.',
        ).join(''),
      );
    },
    { ...box, columns },
  );
}

function assertNear(actual, expected, tolerance = 3) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not near ${expected}`);
}

test('opens on the gun, plays and pauses', async () => {
  await shows('#population', '36');
  await page.keyboard.press('Space');
  await shows('#generation', /\d\d/);
  await changing('cancel', () => click('play'));
  assert.equal(await page.getAttribute('#play', 'aria-label'), 'Play');
  await click('reset');
  await shows('#generation', '0');
});

test('paints a pasted pattern, and each step of it', async () => {
  await paste(glider);
  assert.deepEqual(await cellsOnScreen(3), ['.o.', '..o', 'ooo']);
  await click('step');
  await shows('#generation', '1');
  assert.deepEqual(await cellsOnScreen(3), ['o.o', '.oo', '.o.']);
  await page.locator('#speed').fill('16');
  await shows('#speed-text', '1,024 a frame');
  await click('step');
  await shows('#generation', '1,025');
  await page.locator('#speed').fill('4');
  await page.locator('#speed').blur();
});

test('goes to a generation, forwards and back, and plots the population', async () => {
  await paste(rPentomino);
  const plot = () => page.locator('#plot').evaluate((canvas) => canvas.toDataURL());
  const flat = await plot();
  await goTo('1103');
  await shows('#population', '116');
  assert.notEqual(await plot(), flat);
  await goTo('1');
  await shows('#population', '6');
  await goTo('soon');
  await shows('#toast', /soon/);
  await page.locator('#goto input').blur();
});

test('draws on single cells 10^30 generations away', async () => {
  await paste(glider);
  await goTo('10^30');
  await shows('#generation', '1.000e30');
  await page.waitForResponse('**/api/ping'); // All is quiet.
  assert.deepEqual(await cellsOnScreen(3), ['.o.', '..o', 'ooo']);
  const { left, top } = await liveBox();
  await click('draw');
  await changing('draw', () => page.mouse.click(left + 8, top + 8));
  assert.deepEqual((await matrix())[0], [1, 1, 0]);
});

test('draws, erases, undoes and redoes', async () => {
  await changing('clear', () => click('clear'));
  await shows('#scale', '16 px a cell');
  await page.mouse.move(300, 300);
  await page.mouse.down();
  await page.mouse.move(300 + 3 * 16, 300);
  await page.mouse.move(300 + 3 * 16, 300 + 16);
  await changing('draw', () => page.mouse.up());
  assert.deepEqual(await cellsOnScreen(4), ['oooo', '...o']);
  await click('erase');
  await changing('erase', () => page.mouse.click(300 + 16, 300));
  assert.deepEqual(await cellsOnScreen(4), ['o.oo', '...o']);
  await page.keyboard.press('Control+z');
  await shows('#population', '5');
  await click('undo');
  await shows('#population', '0');
  await click('redo');
  await shows('#population', '5');
  await click('move');
});

test('pans and zooms by mouse, keys and touch', async () => {
  await paste(glider);
  const start = await liveBox();
  await page.mouse.move(200, 200);
  await page.mouse.down();
  await page.mouse.move(250, 230);
  await page.mouse.up();
  await page.keyboard.press('ArrowRight');
  await painted();
  const panned = await liveBox();
  assertNear(panned.left, start.left + 50 - 120);
  assertNear(panned.top, start.top + 30);

  await page.mouse.move(panned.left, panned.top);
  await page.mouse.wheel(0, -240);
  await shows('#scale', '32 px a cell');
  const zoomed = await liveBox();
  assertNear(zoomed.left, panned.left);
  assertNear(zoomed.right, panned.left + 3 * 32);

  const touch = await context.newCDPSession(page);
  const fingers = (type, ...xs) =>
    touch.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x) => ({ x, y: 300 })) });
  await fingers('touchStart', 200, 600);
  await fingers('touchMove', 350, 450);
  await fingers('touchEnd');
  await shows('#scale', '8 px a cell');

  for (let press = 0; press < 12; press++) await page.keyboard.press('-');
  await shows('#scale', '512 cells a px');
  await page.waitForResponse('**/api/ping');
  assert.ok((await liveBox()).right > 0, 'a lone glider still shows');
  await click('fit');
  await shows('#scale', '16 px a cell');
});

test('copies and downloads RLE', async () => {
  await paste(glider);
  await page.keyboard.press('Control+c');
  await shows('#toast', 'Copied as RLE.');
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /x = 3, y = 3, rule = B3\/S23\nbo\$2bo\$3o!/);
  assert.equal(await downloaded('rle'), copied);
});

test('opens a dropped file, whose name and comment stay text', async () => {
  const html = '<img src=x onerror=window.ran=1><b>bold';
  const bytes = [...gzipSync(`#C ${html}\n${rPentomino}`)];
  const dataTransfer = await page.evaluateHandle(
    ([content, name]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(content)], name));
      return transfer;
    },
    [bytes, '<i>r</i>.rle.gz'],
  );
  await changing('open', () => page.dispatchEvent('#board', 'drop', { dataTransfer }));
  assert.equal(await page.textContent('#comments'), html);
  assert.equal(await page.textContent('#name'), '<i>r</i>.rle.gz');
  assert.equal(await page.locator('#comments *, #name *').count(), 0);
  assert.deepEqual(await cellsOnScreen(3), ['.oo', 'oo.', '.o.']);
});

test('a bad paste says why and changes nothing, and nor does a reload', async () => {
  await paste(rPentomino);
  await click('step');
  await shows('#population', '6');
  await pasteOnly('[[0,1],[1]]');
  await shows('#toast.error', /row/);
  await page.reload();
  await shows('#generation', '1');
  assert.deepEqual(await cellsOnScreen(3), ['ooo', 'o..', 'oo.']);
});

test('opens a built-in pattern and identifies it', async () => {
  await click('library');
  await page.getByRole('button', { name: 'pulsar', exact: true }).click();
  await shows('#population', '48');
  await click('identify');
  await shows('#identity', /period 3/);
});

test('changes the rule and the edges', async () => {
  await paste('x = 3, y = 1\n3o!');
  await click('rule');
  await page.fill('#rule-dialog [name=rule]', 'B9');
  await page.keyboard.press('Enter');
  await shows('#rule-dialog .error', /B9/);
  await page.fill('#rule-dialog [name=rule]', 'B2/S');
  await page.selectOption('#rule-dialog [name=edges]', 'wrap');
  await page.fill('#rule-dialog [name=size]', '5x3');
  await page.click('#rule-dialog .primary');
  await shows('#rule', 'B2/S torus');
  await click('step');
  await shows('#generation', '1');
  assert.equal(JSON.stringify(await matrix()), '[[0,1,0,1,0],[0,0,0,0,0],[0,1,0,1,0]]');
});

test('stays responsive during a huge step of a soup, and cancels it', async () => {
  await paste('x = 1, y = 1, rule = B34/S34\no!'); // It boils for ever.
  await click('soup');
  await page.fill('#soup-dialog [name=seed]', 'test');
  await changing('soup', () => page.click('#soup-dialog .primary'));
  await shows('#name', 'Soup 256 × 256');
  await goTo('10^15');
  await page.locator('#busy').waitFor();
  const frame = page.waitForResponse('**/api/frame');
  const scale = await page.textContent('#scale');
  await click('zoomIn');
  await page.locator('#scale').filter({ hasNotText: scale }).waitFor();
  await frame;
  await click('cancel');
  await page.locator('#busy').waitFor({ state: 'hidden' });
  const reached = BigInt(await page.getAttribute('#generation', 'title'));
  assert.ok(reached > 0n && reached < 10n ** 15n);
  await click('step');
  await page.locator(`#generation[title="${reached + 1n}"]`).waitFor();
});

test('every control is within a phone’s screen', async () => {
  await page.setViewportSize({ width: 360, height: 640 });
  const strays = await page.locator('header button, main button, main input').evaluateAll((all) =>
    all
      .filter((control) => control.checkVisibility())
      .filter((control) => {
        const { x, y, width, height } = control.getBoundingClientRect();
        return !control.contains(document.elementFromPoint(x + width - 8, y + height / 2));
      })
      .map((control) => control.title),
  );
  assert.deepEqual(strays, []);
});

test('says when the program has stopped', async () => {
  await viewer.stop();
  await shows('#stopped', /has stopped/);
});
