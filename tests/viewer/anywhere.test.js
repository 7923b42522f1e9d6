// What needs no program and no folder: vivace.html, <vivace-player>, and the page that `render` writes.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, afterEach, before, describe, test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';

import { launchBrowser, newContext, patience, vivace } from './viewer.js';

const dist = fileURLToPath(new URL('../../dist', import.meta.url));
const folder = mkdtempSync(path.join(tmpdir(), 'vivace-'));
const script = '<!doctype html><script src="vivace.js"></script>';
const types = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
const pageErrors = [];
let browser, context, page, site;
/** What the site has besides dist, or with null lacks. */
let files = {};
let requests = [];

const server = createServer(async ({ url }, response) => {
  const name = url.slice(1);
  if (name !== 'favicon.ico') requests.push(name);
  const content = name in files ? files[name] : await readFile(`${dist}/${name}`).catch(() => null);
  const type = types[path.extname(name)] ?? 'application/octet-stream';
  response.writeHead(content ? 200 : 404, { 'Content-Type': type }).end(content);
});

before(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  site = `http://127.0.0.1:${server.address().port}`;
  browser = await launchBrowser();
  context = await newContext(browser);
  context.setDefaultTimeout(patience);
  page = await context.newPage();
  page.on('pageerror', (error) => pageErrors.push(error.message));
});
afterEach(() => assert.deepEqual(pageErrors.splice(0), []));
after(async () => {
  await browser?.close();
  server.close();
  server.closeAllConnections();
  rmSync(folder, { recursive: true });
});

function visit(name, given) {
  [files, requests] = [given, []];
  return page.goto(`${site}/${name}`);
}

const embed = (html, others = {}) => visit('post.html', { 'post.html': script + html, ...others });
const onDisk = (name) => pathToFileURL(path.resolve(folder, name)).href;
const shows = (selector, text, tab = page) =>
  tab
    .locator(selector)
    .filter({ hasText: text instanceof RegExp ? text : new RegExp(`^${text}$`) })
    .waitFor();

/** Each player's generation and population after so many steps, or why it has none. */
const afterSteps = (generations) =>
  page.$$eval(
    'vivace-player',
    (players, count) =>
      Promise.all(
        players.map((player) =>
          player.step(count).then(
            () => `${player.generation} ${player.population}`,
            (error) => error.message,
          ),
        ),
      ),
    generations,
  );

describe('vivace.html', () => {
  test('is under 1.6 MB, and runs, identifies and exports alone on a disk', async () => {
    assert.ok(statSync(`${dist}/vivace.html`).size < 1.6e6);
    copyFileSync(`${dist}/vivace.html`, `${folder}/alone.html`);
    await page.goto(`${onDisk('alone.html')}#pattern=pulsar`);
    await shows('#population', '48');
    await page.keyboard.press('n');
    await shows('#population', '56');
    await page.click('[data-action="identify"]');
    await shows('#identity', /period 3/);
    await page.evaluate(() => {
      window.download = new Promise((done) => (URL.createObjectURL = (blob) => done(blob.text())));
      HTMLAnchorElement.prototype.click = () => {};
    });
    await page.click('[data-action="export"]');
    await page.click('#export-dialog .primary');
    assert.match(await page.evaluate(() => window.download), /x = 15, y = 15, rule = B3\/S23/);
    const asked = await page.evaluate(() => performance.getEntriesByType('resource'));
    assert.deepEqual(
      asked.filter(({ name }) => !/^(blob|data):/.test(name)),
      [],
    );
    await page.reload();
    await shows('#population', '56');
  });
});

describe('starting', () => {
  const editorAfter = (code) => ({
    'editor.html': readFileSync(`${dist}/vivace.html`, 'utf8').replace(
      '<title>',
      `<script>${code}</script><title>`,
    ),
  });
  const cannotStart = async (reason) => {
    await shows('#starting[role="alert"]', reason);
    pageErrors.length = 0;
  };

  test('says that it is loading', async () => {
    await visit('editor.html', editorAfter('WebAssembly.compile = () => new Promise(() => {})'));
    await shows('#starting[role="status"]', /Loading/);
  });

  test('says that a file is missing, or that the folder needs a server', async () => {
    await visit('web/index.html', { 'web/session/session.wasm': null });
    await cannotStart(/session\.wasm is missing/);
    await visit('web/index.html', { 'web/session/worker.js': null });
    await cannotStart(/worker\.js.* is missing/);
    await visit('web/index.html', { 'web/numbers.js': null });
    await cannotStart(/One of its files is missing/);
    await page.goto(onDisk(`${dist}/web/index.html`));
    await cannotStart(/needs a web server.*vivace\.html/);
  });

  test('says that a browser is too old, as does the player', async () => {
    for (const lack of [
      'delete window.DecompressionStream',
      'WebAssembly.validate = () => false',
    ]) {
      await visit('editor.html', editorAfter(lack));
      await cannotStart(/too old.*Safari 16\.4/);
      const post = `<script>${lack}</script>${script}<vivace-player>glider</vivace-player>`;
      await visit('post.html', { 'post.html': post });
      await shows('vivace-player', /too old.*Safari 16\.4/);
    }
  });

  test('says that storage is blocked, and works without it', async () => {
    const block = `for (const name of ['indexedDB', 'sessionStorage', 'localStorage'])
      Object.defineProperty(window, name, { get() { throw new DOMException('No', 'SecurityError'); } })`;
    await visit('editor.html', editorAfter(block));
    await shows('#toast', /storage/);
    await shows('#population', '36');
  });
});

describe('<vivace-player>', () => {
  test('takes any text, a file, a rule and edges, and says what it cannot take', async () => {
    await embed(
      `<vivace-player>b2o$2o$bo!</vivace-player>
       <vivace-player>
         !Name: a row of three
         OOO
       </vivace-player>
       <vivace-player rule="B2/S">oo!</vivace-player>
       <vivace-player rule="WireWorld">BA3C!</vivace-player>
       <vivace-player>[[1,1,1],[0,0,0],[0,0,0]]</vivace-player>
       <vivace-player edges="wrap">[[1,1,1],[0,0,0],[0,0,0]]</vivace-player>
       <vivace-player src="row.rle.gz"></vivace-player>
       <vivace-player src="gone.rle"></vivace-player>
       <vivace-player rule="&lt;b&gt;">glider</vivace-player>
       <vivace-player></vivace-player>`,
      { 'row.rle.gz': gzipSync('x = 4, y = 1\n4o!') },
    );
    const results = await afterSteps(1);
    assert.deepEqual(results.slice(0, 7), ['1 6', '1 3', '1 4', '1 5', '1 2', '1 9', '1 6']);
    assert.match(
      results.slice(7).join('\n'),
      /gone\.rle is missing.*\n.*<b>.*\nThere is no pattern/,
    );
    await shows('vivace-player [role="alert"]', /<b>/);
    assert.equal(await page.locator('vivace-player b').count(), 0);
  });

  test('steps exactly, holds a pause, and follows its text', async () => {
    await embed('<vivace-player autoplay speed="1000">r-pentomino</vivace-player>');
    const seen = await page.$eval('vivace-player', async (player) => {
      const log = [];
      const note = () => log.push(`${player.generation} ${player.population}`);
      await player.ready;
      for (let round = 0; round < 10; round++) {
        const from = player.generation;
        player.play();
        while (player.generation === from) await new Promise((done) => setTimeout(done));
        await new Promise(requestAnimationFrame); // The next step may be on its way.
        const paused = player.generation;
        await player.step(1);
        if (player.generation !== paused + 1n) note();
      }
      await player.reset();
      await Promise.all([player.step(1100), player.step(3n)]);
      note();
      player.textContent = 'glider';
      await player.step(10n ** 30n);
      note();
      return [typeof player.generation, typeof player.population, ...log];
    });
    assert.deepEqual(seen, ['bigint', 'bigint', '1103 116', `${10n ** 30n} 5`]);
  });

  test('its buttons fit 300 x 150, and play, step, reset, explain and open the editor', async () => {
    copyFileSync(`${dist}/vivace.js`, `${folder}/vivace.js`);
    const style = 'style="width: 300px; height: 150px"';
    const post = `${script}<vivace-player ${style} rule="B36/S23">3o!</vivace-player>`;
    writeFileSync(`${folder}/post.html`, post);
    await page.goto(onDisk('post.html'));
    await shows('.population', '3');
    const whole = await page.locator('vivace-player').boundingBox();
    for (const part of await page.locator('button:visible, dd, canvas').all()) {
      const { x, y, width, height } = await part.boundingBox();
      assert.ok(x >= whole.x && x + width <= whole.x + 300 && y + height <= whole.y + 150);
    }
    const press = (name) => page.getByRole('button', { name }).click();
    await press('Play');
    await shows('.generation', /^[2-9]/);
    await press('Pause');
    await press('Reset');
    await shows('.generation', '0');
    await press('Step');
    await shows('.generation', '1');
    await press('Explain');
    await page.locator('.legend').waitFor();
    await page.locator('canvas').hover();
    await shows('.reason', /x 1, y 0 is alive with 2 live neighbours.*survives/);

    const opened = context.waitForEvent('page');
    await press('editor');
    const editor = await opened;
    await shows('#generation', '1', editor);
    await shows('#population', '3', editor);
    await shows('#rule', 'B36/S23', editor);
    assert.equal(await editor.locator('#toast.error:visible').count(), 0);
    await editor.close();
  });

  test('twenty share one download, and those out of sight do nothing', async () => {
    const spy = `<script>
      window.workers = 0, window.questions = 0, window.compiles = 0;
      const { compile } = WebAssembly;
      WebAssembly.compile = (bytes) => (compiles++, compile(bytes));
      window.Worker = class extends Worker {
        number = ++workers;
        postMessage(data) { if (this.number === 1) questions++; super.postMessage(data); }
      };
    </script>`;
    const player = '<vivace-player autoplay speed="60" style="margin-bottom: 100vh">glider';
    await embed(spy + `${player}</vivace-player>`.repeat(20));
    const runs = (index, past) =>
      page.waitForFunction(
        ([at, least]) => document.querySelectorAll('vivace-player')[at].generation > least,
        [index, past],
      );
    const counts = () => page.evaluate('({ workers, questions, compiles })');
    await runs(0, 3);
    assert.equal((await counts()).workers, 1);
    await page.evaluate(() => document.querySelector('vivace-player:last-child').scrollIntoView());
    await runs(19, 3);
    const { questions } = await counts();
    await runs(19, 40);
    assert.deepEqual(await counts(), { workers: 2, questions, compiles: 1 });
    assert.deepEqual(requests, ['post.html', 'vivace.js']);
    await page.evaluate(() => scrollTo(0, 0));
    await page.waitForFunction((count) => window.questions > count, questions);
  });

  test('leaves the page’s styles, keys, scrolling and storage alone', async () => {
    const spy = `<script>
      window.touched = [];
      for (const name of ['indexedDB', 'sessionStorage', 'localStorage'])
        Object.defineProperty(window, name, { get: () => void touched.push(name) });
      const globals = Object.keys(window);
      addEventListener('load', () => touched.push(...Object.keys(window).filter((name) =>
        !globals.includes(name) && !/^__p/.test(name))));
    </script>`;
    const body = `<style>* { letter-spacing: 9px } button { display: none } body { height: 900vh }</style>
      <vivace-player>glider</vivace-player>`;
    await visit('post.html', { 'post.html': `<!doctype html>${spy}${script}${script}${body}` });
    await shows('.population', '5');
    const spacing = await page.$eval('.population', (part) => getComputedStyle(part).letterSpacing);
    assert.equal(spacing, 'normal');
    assert.ok(await page.isVisible('button.play'));
    await page.locator('canvas').hover();
    await page.mouse.wheel(0, 50);
    await page.waitForFunction(() => scrollY > 0 && scrollY < 200);
    await page.keyboard.press('Space');
    await page.waitForFunction(() => scrollY > 200);
    const state = await page.evaluate(() => [
      document.querySelector('vivace-player').paused,
      document.styleSheets.length + document.adoptedStyleSheets.length,
      document.documentElement.attributes.length,
      window.touched,
    ]);
    assert.deepEqual(state, [true, 1, 0, []]);
  });
});

describe('render -o x.html', () => {
  const render = (input, ...options) => {
    const file = path.join(folder, 'rendered.html');
    execFileSync(vivace, ['render', '-', '-q', '-o', file, ...options], { input });
    return page.goto(onDisk(file));
  };

  test('plays from disk, and a comment stays text', async () => {
    const comment = '"></title></vivace-player><script>ran=1</script><!-- &lt; é';
    await render(`#C ${comment}\nx = 3, y = 3\nb2o$2o$bo!`, '-n', '1103', '--theme', 'light');
    await shows('[data-theme="light"] .generation', /^1,1[1-9]/);
    await shows('.population', /^1\d\d$/);
    assert.equal(await page.title(), comment);
    assert.ok((await page.$eval('vivace-player', (at) => at.textContent)).includes(comment));
    assert.equal(await page.evaluate(() => window.ran), undefined);
  });

  test('carries a large board whole, with its rule and edges', async () => {
    const options = { encoding: 'utf8' };
    const soup = execFileSync(
      vivace,
      ['soup', '500x500', '--seed', 'page', '--to', 'rle'],
      options,
    );
    const setting = ['--rule', 'B36/S23:T500,500'];
    const info = ['info', '-', '-n', '9', '--json', '--engine', 'reference', ...setting];
    const { population } = JSON.parse(execFileSync(vivace, info, { input: soup }));
    await render(soup, ...setting);
    await page.$eval('vivace-player', (player) => player.reset());
    assert.deepEqual(await afterSteps(9), [`9 ${population}`]);
  });
});
