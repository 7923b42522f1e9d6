// Joins the parts of the viewer. The pattern itself lives in the program that serves this page.

import { call, Disconnected } from './api.js';
import { Board } from './board.js';
import { Camera } from './camera.js';
import { setUpDialogs, showDialog, showLibrary, showRuleDialog } from './dialogs.js';
import { buttonFor, byId, find, messageOf, setIcon, setText, toast } from './dom.js';
import { acceptPasteAndDrop, copyAsRle, showNotes } from './files.js';
import { Gestures } from './gestures.js';
import { listenForActions } from './keys.js';
import { readable } from './numbers.js';
import { Player, topSpeed } from './player.js';
import { Plot } from './plot.js';
import { showAbout, showFrame, showPace, showScale } from './readouts.js';
import { applyTheme, Colours, onSystemTheme, toggleTheme } from './theme.js';

/** @import { Stroke } from './board.js' */
/** @import { Tool } from './gestures.js' */
/** @import { Frame } from './player.js' */
/** @import { Palette } from './theme.js' */

applyTheme();
for (const button of document.querySelectorAll('button')) {
  if (button.dataset.icon) setIcon(button, button.dataset.icon);
}

/** @type {{builtins: string[], palettes: Record<string, Palette>}} */
const setup = await call('setup').then(
  (reply) => reply.fields,
  (error) => {
    report(error);
    throw error;
  },
);

let colours = new Colours(setup.palettes[applyTheme()]);
let isPaintDue = false;
let lastPaintAt = 0;
/** Whether the camera keeps the pattern in view: by the user's choice, or until a "go to" arrives. */
const following = { chosen: false, untilArrival: false };

const canvas = find('#board', HTMLCanvasElement);
const camera = new Camera(redraw);
const board = new Board(canvas, camera);
const plot = new Plot(find('#plot', HTMLCanvasElement));
const player = new Player(camera, { onFrame, onPace: () => showPace(player), onError: report });
const gestures = new Gestures(canvas, camera, board, {
  onStroke(stroke) {
    player.held = true;
    board.strokes.add(stroke);
    repaint();
  },
  onStrokeEnd: (stroke, keep) => finishStroke(stroke, keep).catch(report),
  onHover: (cell) =>
    setText('pointer', cell ? `x ${readable(cell.x)} · y ${readable(cell.y)}` : ''),
  onSteer: () => setFollowing(false),
});

/** @param {unknown} error */
function report(error) {
  if (error instanceof Disconnected) {
    setText('stopped', error.message);
    byId('stopped').hidden = false;
    byId('busy').hidden = true;
  } else {
    toast(messageOf(error), { isError: true });
  }
}

function repaint() {
  if (isPaintDue) return;
  isPaintDue = true;
  requestAnimationFrame((now) => {
    isPaintDue = false;
    camera.tick(now - lastPaintAt < 200 ? now - lastPaintAt : 16);
    lastPaintAt = now;
    board.paint(colours);
    plot.paint(colours.accent);
    showScale(camera.zoom);
    if (board.frame) showFrame(board.frame);
  });
}

/** Paints what there is, and asks for what the camera sees now. */
function redraw() {
  repaint();
  player.refresh();
}

/** @param {Frame} frame */
function onFrame(frame) {
  const last = board.frame;
  board.frame = frame;
  plot.add(frame);
  if (frame.about !== last?.about) {
    showAbout(frame.about);
    player.refresh(); // The frame was cut to the old grid.
  }
  if (!last || frame.about.suffix !== last.about.suffix) {
    fit({ glide: false });
  } else if (frame.generation !== last.generation && (following.chosen || following.untilArrival)) {
    if (!camera.shows(frame.scene)) fit({ glide: true });
  }
  if (frame.generation !== last?.generation && !frame.step) following.untilArrival = false;
  repaint();
}

/** The part of the board that no panel covers. */
function freeRoom() {
  const whole = canvas.getBoundingClientRect();
  const [tools, aside, transport] = ['#tools', 'aside', '#transport'].map((selector) =>
    find(selector, HTMLElement).getBoundingClientRect(),
  );
  const isStacked = tools.top > aside.bottom;
  const [left, right] = isStacked ? [whole.left, whole.right] : [tools.right, aside.left];
  const [top, bottom] = isStacked ? [aside.bottom, tools.top] : [whole.top, transport.top];
  const gap = 14;
  return new DOMRect(
    left - whole.left + gap,
    top - whole.top + gap,
    right - left - 2 * gap,
    bottom - top - 2 * gap,
  );
}

/** @param {{glide: boolean}} options */
function fit(options) {
  if (board.frame) camera.fit(board.frame.scene, freeRoom(), options);
}

/** @param {boolean} chosen */
function setFollowing(chosen) {
  Object.assign(following, { chosen, untilArrival: false });
  buttonFor('follow').ariaPressed = String(chosen);
  if (chosen) fit({ glide: true });
}

/** @param {Parameters<Camera['move']>[0]} move */
function steer(move) {
  setFollowing(false);
  camera.move({ ...move, glide: true });
}

/** @param {Tool} tool */
function chooseTool(tool) {
  gestures.tool = canvas.dataset.tool = tool;
  for (const each of ['move', 'draw', 'erase']) buttonFor(each).ariaPressed = String(each === tool);
}

/**
 * @param {Stroke} stroke
 * @param {boolean} keep
 */
async function finishStroke(stroke, keep) {
  try {
    const cells = stroke.cells.map(({ x, y }) => `${x} ${y}`).join('\n');
    if (keep) await player.send(stroke.alive ? 'draw' : 'erase', {}, cells);
  } finally {
    board.strokes.delete(stroke);
    player.held = board.strokes.size > 0;
    redraw();
  }
}

/**
 * Replaces the pattern, and shows all of the new one.
 * @param {Parameters<typeof call>} request
 */
async function replacePattern(...request) {
  player.pause();
  const reply = await player.send(...request);
  plot.restart();
  fit({ glide: false });
  showNotes(reply, '');
}

/** @type {import('./files.js').Open} */
const open = (name, content) => replacePattern('open', { name }, content);

/**
 * Pauses, and goes to another moment, which the camera may have to look for.
 * @param {Parameters<typeof call>} request
 */
async function travel(...request) {
  player.pause();
  const name = board.frame?.about.name;
  await player.send(...request);
  if (request[0] !== 'goto') plot.restart();
  if (request[0] === 'reset' || board.frame?.about.name !== name) fit({ glide: true });
}

async function cancel() {
  player.pause();
  await player.send('cancel');
}

async function identify() {
  const about = board.frame?.about;
  const button = buttonFor('identify');
  if (button.disabled) return;
  button.disabled = true;
  setText('identity', 'Watching… Esc gives up.');
  let text = '';
  try {
    await player.settled();
    text = (await call('identify')).fields.text;
  } finally {
    button.disabled = false;
    setText('identity', board.frame?.about === about ? text : '');
  }
}

function refreshTheme() {
  colours = new Colours(setup.palettes[applyTheme()]);
  repaint();
}

const keyPan = 120;
/** @type {Record<string, () => unknown>} */
const actions = {
  play: () => (player.playing || board.frame?.step ? cancel() : player.play()),
  step: () => player.step(),
  slower: () => player.setSpeed(player.speed - 1),
  faster: () => player.setSpeed(player.speed + 1),
  goto: () => find('#goto input', HTMLInputElement).select(),
  reset: () => travel('reset'),
  cancel,
  left: () => steer({ pan: { x: keyPan, y: 0 } }),
  right: () => steer({ pan: { x: -keyPan, y: 0 } }),
  up: () => steer({ pan: { x: 0, y: keyPan } }),
  down: () => steer({ pan: { x: 0, y: -keyPan } }),
  zoomIn: () => steer({ zoomBy: 1 }),
  zoomOut: () => steer({ zoomBy: -1 }),
  fit: () => fit({ glide: true }),
  follow: () => setFollowing(!following.chosen),
  move: () => chooseTool('move'),
  draw: () => chooseTool('draw'),
  erase: () => chooseTool('erase'),
  undo: () => travel('undo'),
  redo: () => travel('redo'),
  clear: () => replacePattern('clear').then(() => chooseTool('draw')),
  library: () => showLibrary(setup.builtins, colours, (name) => open(name, name).catch(report)),
  rule: () => board.frame && showRuleDialog(board.frame.about),
  soup: () => showDialog('soup'),
  open: () => showDialog('open'),
  export: () => showDialog('export'),
  help: () => showDialog('help'),
  copy: () => player.settled().then(copyAsRle),
  identify,
  theme() {
    toggleTheme();
    refreshTheme();
  },
};

listenForActions((action) => Promise.resolve(actions[action]()).catch(report));
acceptPasteAndDrop((name, content) => open(name, content).catch(report));
onSystemTheme(refreshTheme);
setUpDialogs({
  about: () => /** @type {Frame} */ (board.frame).about,
  open,
  change: (route, fields) =>
    route === 'soup' ? replacePattern(route, fields) : player.send(route, fields),
});

const speed = find('#speed', HTMLInputElement);
speed.max = String(topSpeed);
speed.addEventListener('input', () => player.setSpeed(speed.valueAsNumber));

byId('goto').addEventListener('submit', (event) => {
  event.preventDefault();
  const field = find('#goto input', HTMLInputElement);
  following.untilArrival = true;
  travel('goto', { generation: field.value.trim() })
    .then(() => {
      field.value = '';
      field.blur();
    }, report)
    .finally(() => (following.untilArrival &&= Boolean(board.frame?.step)));
});

function measureBoard() {
  Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight });
  redraw();
}

new ResizeObserver(measureBoard).observe(canvas);
measureBoard();
chooseTool('move');
showPace(player);
await player.run();
