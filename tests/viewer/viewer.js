// Starts the viewer and a browser, for the page's tests and its benchmark.
// VIVACE_TRANSPORT is `server` or `web`, and VIVACE_BROWSER is `chromium` or `firefox`.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

import { chromium, firefox } from 'playwright-core';

const root = fileURLToPath(new URL('../..', import.meta.url));
export const vivace = path.resolve(process.env.VIVACE_BIN ?? `${root}/build/release/bin`, 'vivace');
export const transport = process.env.VIVACE_TRANSPORT ?? 'server';
export const browserName = process.env.VIVACE_BROWSER ?? 'chromium';
export const desktop = { width: 1000, height: 640 };
export const patience = Number(process.env.VIVACE_PATIENCE ?? 60) * 1000;

const usedPorts = new Set();

async function startViewer(...args) {
  const folder = await mkdtemp(path.join(tmpdir(), 'vivace-'));
  const child = spawn(vivace, ['view', '--no-open', '--quiet', ...args], {
    cwd: folder, // It saves the tests' edits when it stops.
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit').finally(() => rm(folder, { recursive: true }));
  const [url] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    exited.then(() => Promise.reject(new Error('vivace view ended without an address'))),
  ]);
  const stop = () => {
    child.kill('SIGINT');
    return exited;
  };
  return { url, stop, signal: (name) => child.kill(name) };
}

/** Serves dist/web from a subfolder, as the plainest of file servers would. */
async function startFileServer() {
  const types = {
    '.html': 'text/html',
    '.js': 'text/javascript',
    '.css': 'text/css',
    '.svg': 'image/svg+xml',
  };
  const published = new Map();
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    const file = path.join(root, 'dist', pathname.replace(/\/$/, '/index.html'));
    const content = published.get(pathname) ?? (await readFile(file).catch(() => null));
    const type = types[path.extname(file)] ?? 'application/octet-stream';
    response.writeHead(content ? 200 : 404, { 'Content-Type': type }).end(content);
  });
  // A browser stores things by port, so none may come round again.
  do {
    server.close();
    await once(server.listen(0, '127.0.0.1'), 'listening');
  } while (usedPorts.has(server.address().port));
  usedPorts.add(server.address().port);
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  const origin = `http://127.0.0.1:${server.address().port}`;
  /** Puts a page of the test's own on the same site, and returns its address. */
  const publish = (html) => {
    const pathname = `/page-${published.size}.html`;
    published.set(pathname, html);
    return origin + pathname;
  };
  return { url: `${origin}/web/`, stop, publish };
}

/** The viewer on the chosen transport, with a memory limit such as `8M` if one is given. */
export async function startHost(memory) {
  if (transport === 'server') return startViewer(...(memory ? ['--memory', memory] : []));
  const site = await startFileServer();
  return { ...site, url: memory ? `${site.url}?memory=${memory}` : site.url };
}

/** Takes the environment's `variable`, else the first of `names` on PATH. */
function findProgram(variable, ...names) {
  const folders = process.env.PATH.split(path.delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const program = process.env[variable] ?? candidates.find(existsSync);
  if (!program) throw new Error(`install ${names[0]}, or set ${variable} to its path`);
  return program;
}

export function launchBrowser() {
  if (browserName === 'chromium') {
    const executablePath = findProgram('CHROMIUM', 'chromium');
    return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  }
  // From 1.65, Playwright sends a command that Firefox ESR 153 lacks, so package.json holds it back.
  return firefox.launch({
    channel: 'moz-firefox', // An ordinary Firefox, through WebDriver BiDi.
    executablePath: findProgram('FIREFOX', 'firefox-esr', 'firefox'),
    firefoxUserPrefs: {
      'dom.events.testing.asyncClipboard': true,
      'layout.css.prefers-color-scheme.content-override': 0, // Dark.
      'ui.prefersReducedMotion': 1,
      'security.fileuri.strict_origin_policy': true, // As users have it.
      'remote.events.async.mouse.enabled': false, // Or a check could overtake the click before it.
      'javascript.options.wasm_optimizingjit': false, // It would take longer than most tests.
    },
  });
}

/** A dark desktop, on which nothing glides. */
export function newContext(browser) {
  const settings = {
    chromium: {
      colorScheme: 'dark',
      reducedMotion: 'reduce',
      hasTouch: true,
      permissions: ['clipboard-read', 'clipboard-write'],
    },
    // It cannot emulate these, and has them as preferences.
    firefox: { colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null },
  };
  return browser.newContext({ viewport: desktop, ...settings[browserName] });
}
