// Opens a file in the viewer, on the transport that VIVACE_TRANSPORT names, and prints what the page
// did with it: `frames FILE SECONDS` plays it, and `leap FILE GENERATION` goes there.

import { launchBrowser, startHost } from '../tests/viewer/viewer.js';

const [task, file, amount] = process.argv.slice(2);

const settled = (page) => page.locator('#board[aria-busy="false"]').waitFor();

/** How many different generations the canvas really showed, at one a frame. */
async function frames(page) {
  await page.locator('#speed').fill('6');
  await page.click('#play');
  return page.evaluate(async (milliseconds) => {
    // The page writes these two in the same animation frame as it paints the cells.
    const [generation, population] = document.querySelectorAll('#generation, #population');
    const seen = new Set();
    const start = performance.now();
    while (performance.now() - start < milliseconds) {
      await new Promise(requestAnimationFrame);
      seen.add(generation.title);
    }
    return {
      frames: seen.size - 1,
      seconds: (performance.now() - start) / 1000,
      generation: Number(generation.title),
      population: Number(population.title),
    };
  }, 1000 * amount);
}

/** The best of three times that the session takes to get there. */
function leap(page) {
  return page.evaluate(async (generation) => {
    const { call } = await import('./session/api.js');
    const status = async () =>
      (await call('frame', { x: 0, y: 0, width: 0, height: 0, level: 0 })).fields;
    let [seconds, fields] = [Infinity, null];
    for (let round = 0; round < 3; round++) {
      await call('rewind');
      const start = performance.now();
      await call('goto', { generation });
      while ((fields = await status()).step) await new Promise((done) => setTimeout(done, 20));
      seconds = Math.min(seconds, (performance.now() - start) / 1000);
    }
    return {
      seconds,
      generation: Number(fields.generation),
      population: Number(fields.population),
    };
  }, amount);
}

const [browser, host] = await Promise.all([launchBrowser(), startHost()]);
try {
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.goto(host.url);
  await page.locator('#engine:not(:empty)').waitFor();
  await page.setInputFiles('#file', file);
  await page.locator('#name', { hasText: 'soup' }).waitFor();
  await settled(page);
  console.log(JSON.stringify(await { frames, leap }[task](page)));
} finally {
  await Promise.all([browser.close(), host.stop()]);
}
