// Runs solution.js on each line of boards.txt. See ../protocol.hpp.

import { readFileSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { inspect } from 'node:util';
import { runInThisContext, Script } from 'node:vm';

/** @param {string} report */
const say = (report) => writeSync(1, `\n@vivace ${report.replaceAll('\n', '\v')}\n`);

/** @param {any} error */
const describe = (error) => `${error}\n${/solution\.js:\d+/.exec(error?.stack) ?? ''}`.trim();

/**
 * A matrix of numbers in JSON, or else a text that shows what it is.
 * @param {any} value
 */
function plain(value) {
  const isList = (/** @type {any} */ list) => Array.isArray(list) || ArrayBuffer.isView(list);
  const rows = Array.isArray(value) && [...value].every(isList) && value.map((row) => [...row]);
  // A write to index -1 makes a property, which LeetCode does not look at either.
  return rows && rows.every((row) => row.every(Number.isFinite))
    ? JSON.stringify(rows)
    : inspect(value, { breakLength: Infinity, compact: true });
}

/** As a script, on the same lines. */
const source = readFileSync('solution.js', 'utf8')
  .replace(/^import (?:\* as )?(\w+|\{.*\}) from (['"].*['"])/gm, 'const $1 = require($2)')
  .replace(/^export default (?!(?:function|class) \w)/gm, 'module.exports = ')
  .replace(/^export (default )?/gm, '');

/** By its usual name, or else as what it exports. */
function findSolution() {
  for (const place of [
    'gameOfLife',
    'Solution.prototype.gameOfLife && ((board) => new Solution().gameOfLife(board))',
    'game_of_life',
    'module.exports.gameOfLife',
    'module.exports',
  ]) {
    try {
      const found = runInThisContext(place);
      if (typeof found === 'function') return found;
    } catch {
      // It is not there.
    }
  }
}

function main() {
  const lines = readFileSync('boards.txt', 'utf8').trim().split('\n');
  const nowhere = new Writable({ write: (chunk, encoding, done) => done() });
  for (const name of ['stdout', 'stderr']) Object.defineProperty(process, name, { value: nowhere });
  for (const name of Object.keys(console)) console[name] = () => {};
  const exports = {};
  const require = createRequire(join(process.argv[2], 'solution.js'));
  Object.assign(globalThis, { require, exports, module: { exports } });

  say('started');
  let script, failure;
  try {
    script = new Script(source, { filename: 'solution.js' });
    script.runInThisContext();
  } catch (error) {
    failure = describe(error); // No matter, if it is only a test below the solution.
  }
  const solution = findSolution();
  if (!solution) return say(script && failure ? `error ${failure}` : `unfit ${failure ?? ''}`);
  say('ready');
  for (const line of lines) {
    const board = JSON.parse(line);
    try {
      const returned = solution(board);
      say(`board ${plain(board)}\t${returned ? plain(returned) : ''}`);
    } catch (error) {
      say(`error ${describe(error)}`);
    }
  }
}

main();
process.exit();
