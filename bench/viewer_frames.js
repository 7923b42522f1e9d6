// Plays a file in the viewer at one generation a frame, and prints what the canvas really showed:
// how many different generations it painted, over how long, and the last of them.

import { launchBrowser, startViewer } from '../tests/viewer/viewer.js';

const [file, seconds] = process.argv.slice(2);
const [browser, viewer] = await Promise.all([launchBrowser(), startViewer(file)]);
try {
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.goto(viewer.url);
  await page.locator('#engine:not(:empty)').waitFor();
  await page.locator('#speed').fill('6');
  await page.click('#play');
  const result = await page.evaluate(async (milliseconds) => {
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
  }, 1000 * seconds);
  console.log(JSON.stringify(result));
} finally {
  await Promise.all([browser.close(), viewer.stop()]);
}
