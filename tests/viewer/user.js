// What a person does on the page, and what they see there. Each test gets a fresh page and session.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, afterEach, before, beforeEach } from 'node:test';

import { browserName, desktop, launchBrowser, newContext, patience, startHost } from './viewer.js';

export const glider = 'x = 3, y = 3\nbo$2bo$3o!';
export const rPentomino = 'x = 3, y = 3\nb2o$2o$bo!';
/** Only Chromium lets a test use fingers. */
export const withFingers = { skip: browserName !== 'chromium' };

export let context, host, page;
let browser;
const pageErrors = [];

export async function openTab(address = host.url) {
  const tab = await context.newPage();
  tab.setDefaultTimeout(patience);
  tab.on('dialog', (dialog) => dialog.accept());
  tab.on('pageerror', (error) => pageErrors.push(error));
  await tab.goto(address);
  await settled(tab);
  return tab;
}

/** Starts again on another session, whose address has stored nothing. The tab is kept, for speed. */
export async function restart(memory) {
  const old = host;
  host = await startHost(memory);
  const others = context.pages().filter((tab) => tab !== page);
  await Promise.all(others.map((tab) => tab.close()));
  await page?.setViewportSize(desktop);
  await page?.goto(host.url);
  page ??= await openTab();
  await Promise.all([settled(), old?.stop()]);
}

before(async () => {
  browser = await launchBrowser();
  context = await newContext(browser);
});
beforeEach(() => restart());
afterEach(() => assert.deepEqual(pageErrors.splice(0), []));
after(() => Promise.all([browser?.close(), host?.stop()]));

/** Waits until the page has painted the result of all that it was asked. */
export const settled = (tab = page) =>
  tab.waitForFunction(
    () =>
      document.querySelector('#engine:not(:empty)') &&
      document.querySelector('#board').ariaBusy === 'false' &&
      !document.querySelector('[aria-busy="true"]'),
  );

/** A passing message may be over by the time that a slow machine looks. */
export const shows = (selector, text, tab = page) =>
  tab
    .locator(selector)
    .filter({ hasText: text instanceof RegExp ? text : new RegExp(`^${text}$`) })
    .waitFor({ state: selector === '#toast' ? 'attached' : 'visible' });

export const gone = (selector) => page.locator(selector).waitFor({ state: 'hidden' });

export const click = (action) => page.click(`[data-action="${action}"]:visible`);

/** Presses each key, and waits for its result. */
export async function press(...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settled();
  }
}

export const clipboard = () => page.evaluate(() => navigator.clipboard.readText());

export async function paste(text) {
  await page.evaluate((content) => {
    window.pasted = new Promise((done) => addEventListener('paste', () => done(), { once: true }));
    return navigator.clipboard.writeText(content);
  }, text);
  await page.keyboard.press('Control+v');
  await page.evaluate(() => window.pasted);
  await settled();
}

export async function startGoingTo(generation) {
  await page.fill('#goto input', generation);
  await page.keyboard.press('Enter');
}

export async function goTo(generation) {
  await startGoingTo(generation);
  await settled();
}

/** Fills in a dialog's form by the names of its fields, and submits it. */
export async function submit(dialog, values) {
  if (!(await page.isVisible(`#${dialog}-dialog`))) await click(dialog);
  for (const [name, value] of Object.entries(values)) {
    const field = page.locator(`#${dialog}-dialog [name=${name}]`);
    await field.evaluate((input) => (input.value = '')); // Firefox would append to a number.
    await (['edges', 'format'].includes(name) ? field.selectOption(value) : field.fill(value));
  }
  await page.click(`#${dialog}-dialog .primary`);
  await settled();
}

export async function pick(name, options) {
  await click('library');
  await page.getByRole('button', { name, exact: true }).click(options);
  await settled();
}

export async function setSpeed(notch) {
  await page.locator('#speed').fill(String(notch));
  await page.locator('#speed').blur();
}

/** A soup that never settles, so that a huge step never ends. */
export async function boil() {
  await submit('rule', { rule: 'B34/S34' });
  await submit('soup', { seed: 'test' });
}

/** The bytes that Export gives for these choices. */
export async function browserDownload(choices) {
  if (browserName === 'chromium') {
    const download = page.waitForEvent('download');
    await submit('export', choices);
    return readFile(await (await download).path());
  }
  // Firefox tells a test nothing of a download from memory, so this takes what it is handed.
  await page.evaluate(() => {
    const { createObjectURL } = URL;
    URL.createObjectURL = (blob) => createObjectURL((window.download = blob));
    HTMLAnchorElement.prototype.click = () => {};
  });
  await submit('export', choices);
  assert.equal(await page.textContent('#export-dialog .error'), '');
  const read = async () => new Uint8Array(await window.download.arrayBuffer()).toBase64();
  return Buffer.from(await page.evaluate(read), 'base64');
}

export const downloaded = async (format) => String(await browserDownload({ format }));

/** Hands the page files, and any text, by a drop or a paste. */
export async function transfer(how, ...files) {
  await page.evaluate(
    (given) => {
      const data = new DataTransfer();
      for (const { bytes, name, type, text } of given.files) {
        data.items.add(new File([new Uint8Array(bytes)], name, { type }));
        if (text) data.setData('text/plain', text);
      }
      const event = Object.assign(new Event(given.how), {
        dataTransfer: data,
        clipboardData: data,
      });
      document.dispatchEvent(event);
    },
    { how, files: files.map((file) => ({ ...file, bytes: [...file.bytes] })) },
  );
  await settled();
}

/** Picks files in Open. */
export async function chooseFiles(...files) {
  if (!(await page.isVisible('#open-dialog'))) await click('open');
  const picked = files.map(({ name, bytes }) => ({ name, buffer: bytes, mimeType: 'text/plain' }));
  await page.setInputFiles('#file', picked);
  await settled();
}

export const generation = async () => BigInt(await page.getAttribute('#generation', 'title'));

/** Brings the origin to the middle, and returns a function from a cell to its place on the page. */
export async function findCells() {
  await settled();
  await press('0');
  const size = parseFloat(await page.textContent('#scale'));
  const { x, y, width, height } = await page.locator('#room').boundingBox();
  return (column, row) => [x + width / 2 + column * size, y + height / 2 + row * size];
}

export async function drag(from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
  await settled();
}

/** Returns a function that puts fingers at the points given, or lifts them all. */
export async function fingers() {
  const touch = await context.newCDPSession(page);
  let areDown = false;
  let timestamp = Date.now() / 1000 - 20;
  return async (...points) => {
    const type = points.length === 0 ? 'touchEnd' : areDown ? 'touchMove' : 'touchStart';
    areDown = points.length > 0;
    const touchPoints = points.map(([x, y]) => ({ x, y }));
    // Slowly, since the tap after a flick would be taken to stop it.
    await touch.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp: ++timestamp });
    await page.evaluate(() => new Promise(requestAnimationFrame));
  };
}

/** Checks the session's live cells near the origin against lists of `[x, y]`. */
export async function assertCells(...expected) {
  await settled();
  const actual = await page.evaluate(async () => {
    const { call } = await import('./session/api.js');
    const { bytes } = await call('frame', { x: -64, y: -64, width: 128, height: 128, level: 0 });
    const cellAt = (index) => [(index % 128) - 64, (index >> 7) - 64];
    return [...bytes.subarray(0, 128 * 128)].flatMap((lit, index) => (lit ? [cellAt(index)] : []));
  });
  const tidy = (cells) => [...new Set(cells.map(String))].sort();
  assert.deepEqual(tidy(actual), tidy(expected.flat()));
}

/** The cells of a picture such as `.o./..o/ooo`, with its corner at (left, top). */
export const cellsOf = (picture, left = 0, top = 0) =>
  picture
    .split('/')
    .flatMap((row, y) =>
      [...row].flatMap((mark, x) => (mark === 'o' ? [[left + x, top + y]] : [])),
    );

/** The canvas's colour at a place on the page, as `#rrggbb`. */
export async function colourAt([x, y]) {
  await settled();
  return page.locator('#board').evaluate(
    (canvas, at) => {
      const top = canvas.getBoundingClientRect().top;
      const [...channels] = canvas.getContext('2d').getImageData(at.x, at.y - top, 1, 1).data;
      return `#${channels
        .slice(0, 3)
        .map((value) => value.toString(16).padStart(2, '0'))
        .join('')}`;
    },
    { x, y },
  );
}

/** The box around the live cells on the canvas, in the page's coordinates. */
export async function liveBox() {
  await settled();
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
export async function cellsOnScreen(columns) {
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

export function assertNear(actual, expected, tolerance = 3) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not near ${expected}`);
}
