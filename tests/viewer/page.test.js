// Uses the viewer as a person would, in a real browser against the real session. The suites are one
// program, so that they share one browser.

import { transport } from './viewer.js';

await import('./suites/watching.js');
await import('./suites/navigating.js');
await import('./suites/editing.js');
await import('./suites/files.js');
await import('./suites/images.js');
await import('./suites/rules.js');
await import('./suites/hexagons.js');
await import('./suites/keyboard.js');
await import('./suites/explaining.js');
await import('./suites/layout.js');
await import(`./suites/${transport}.js`);
if (transport === 'web') await import('./suites/keeping.js');
