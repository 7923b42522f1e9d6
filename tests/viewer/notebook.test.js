// `pattern.show()` in a real JupyterLab. `./dev test notebook` installs that, and the wheel.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';

import { launchBrowser, newContext, patience } from './viewer.js';

const source = `import vivace
for name in ["pulsar", "r-pentomino"]:
    vivace.parse(name).show(autoplay=name == "pulsar", height=150)`;

/** Resolves to the notebook's address. */
async function startJupyter(t) {
  const folder = await mkdtemp(path.join(tmpdir(), 'vivace-'));
  const cell = { cell_type: 'code', source, metadata: {}, outputs: [], execution_count: null };
  const metadata = { kernelspec: { name: 'python3', display_name: 'Python' } };
  const notebook = { nbformat: 4, nbformat_minor: 4, metadata, cells: [cell] };
  await writeFile(path.join(folder, 'life.ipynb'), JSON.stringify(notebook));
  const token = randomUUID();
  const options = [
    ...['--no-browser', '--allow-root', '--ip=127.0.0.1', '--port=0', '--expose-app-in-browser'],
    // Each of these would ask the network for something.
    ...['--LabApp.news_url=None', '--LabApp.extension_manager=readonly'],
    '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
  ];
  const jupyter = spawn(process.env.JUPYTER_LAB ?? 'jupyter-lab', options, {
    cwd: folder,
    env: { ...process.env, HOME: folder, JUPYTER_TOKEN: token },
    stdio: ['ignore', 'inherit', 'pipe'],
  });
  const exited = once(jupyter, 'exit');
  t.after(async () => {
    jupyter.kill();
    await exited;
    await rm(folder, { recursive: true });
  });
  let log = '';
  for await (const line of createInterface(jupyter.stderr)) {
    const [site] = /http:\/\/127\.0\.0\.1:[1-9]\d*/.exec(line) ?? [];
    log += `${line}\n`;
    if (!site) continue;
    setImmediate(() => jupyter.stderr.resume());
    return `${site}/lab/tree/life.ipynb?token=${token}`;
  }
  throw new Error(`Jupyter did not start:\n${log}`);
}

test('a cell shows players that run, step and lead to the editor', async (t) => {
  const [address, browser] = await Promise.all([startJupyter(t), launchBrowser()]);
  t.after(() => browser.close());
  const context = await newContext(browser);
  context.setDefaultTimeout(2 * patience);
  const page = await context.newPage();
  await page.goto(address);
  await page.getByText(/\| Idle/).waitFor();
  await page.evaluate(() => window.jupyterapp.commands.execute('notebook:run-all-cells'));

  const frames = page.locator('.jp-OutputArea iframe');
  const [pulsar, pentomino] = [0, 1].map((index) => frames.nth(index).contentFrame());
  const shows = (place, selector, hasText) => place.locator(selector, { hasText }).waitFor();
  await shows(pulsar, '.population', /^72$/);
  await shows(pentomino, '.population', /^5$/);
  await pentomino.getByRole('button', { name: 'Step' }).click();
  await shows(pentomino, '.population', /^6$/);
  assert.equal(await page.locator('.jp-OutputArea-output').count(), 2);

  const opened = context.waitForEvent('page');
  await pentomino.getByRole('button', { name: 'editor' }).click();
  await shows(await opened, '#population', /^6$/);
});
