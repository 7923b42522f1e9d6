// Starts `vivace view` and Chromium, for the page's tests and its benchmark.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

import { chromium } from 'playwright-core';

const folder =
  process.env.VIVACE_BIN ?? fileURLToPath(new URL('../../build/release/bin', import.meta.url));
export const vivace = path.join(folder, 'vivace');

export async function startViewer(...args) {
  const child = spawn(vivace, ['view', '--no-open', '--quiet', ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const [url] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    exited.then(() => Promise.reject(new Error('vivace view ended without an address'))),
  ]);
  const stop = () => {
    child.kill('SIGINT');
    return exited;
  };
  return { url, stop };
}

/** Takes $CHROMIUM, else the `chromium` on PATH. */
export function launchBrowser() {
  const candidates = process.env.PATH.split(path.delimiter).map((at) => path.join(at, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error('install chromium, or set CHROMIUM to its path');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
