// Joins the parts of the viewer. The pattern itself lives in the session, which is in the program
// that serves this page or, with no server, in a worker.

import { actionsFor } from './actions.js';
import { Board } from './board/board.js';
import { Camera } from './board/camera.js';
import { Gestures } from './board/gestures.js';
import { Lesson } from './board/lesson.js';
import { Navigator } from './board/navigator.js';
import { applyTheme, Colours, systemIsLight, toggleTheme } from './board/theme.js';
import { buttonFor, byId, find, setIcon, setText } from './dom.js';
import { Editor } from './editor/editor.js';
import { readable } from './numbers.js';
import { Chances } from './panels/chances.js';
import { setUpDialogs } from './panels/dialogs.js';
import { Files } from './panels/files.js';
import { showGallery } from './panels/gallery.js';
import { openFromPlayer } from './panels/handover.js';
import { Identifier } from './panels/identifier.js';
import { listenForActions } from './panels/keys.js';
import { dismissError, toast } from './panels/messages.js';
import { Plot } from './panels/plot.js';
import { showAbout, showContact, showFrame, showPace, showScale } from './panels/readouts.js';
import { keepSpare } from './panels/spares.js';
import { call } from './session/api.js';
import { isAborted, messageOf } from './session/errors.js';
import { Player, topSpeed } from './session/player.js';
import { isServed, resume } from './session/transport.js';

/** @import { Actions } from './actions.js' */
/** @import { Cell, Point } from './board/camera.js' */
/** @import { Palette } from './board/theme.js' */
/** @import { Frame } from './session/frame.js' */

applyTheme();
for (const button of document.querySelectorAll('button')) {
  if (button.dataset.icon) setIcon(button, button.dataset.icon);
}
buttonFor('comments').ariaExpanded = String(innerWidth > 900 && innerHeight > 520);

/** @type {{builtins: string[], formats: string[], palettes: Record<string, Palette>}} */
const setup = (await resume(report).then(() => call('setup').catch(() => call('setup')))).fields;

let colours = new Colours(setup.palettes);
let isPaintDue = false;
/** @type {Point | null} */
let mouse = null;

const canvas = find('#board', HTMLCanvasElement);
const camera = new Camera(redraw);
const navigator = new Navigator(camera, report);
const board = new Board(canvas, camera);
const plot = new Plot(find('#plot', HTMLCanvasElement));
const player = new Player(camera, {
  aim: (frame, last) => {
    if (!isUntouched(frame)) byId('welcome').hidden = true; // First, since it takes room.
    return navigator.aim(frame, last);
  },
  onFrame,
  onPace,
  onContact: showContact,
  onError: report,
});
const context = { player, camera, navigator, board, repaint, report };
const editor = new Editor(context);
const files = new Files(context, editor);
const identifier = new Identifier(context);
const chances = new Chances(context);
const lesson = new Lesson(context, editor.cursor);

new Gestures(canvas, navigator, {
  onPress(point, event) {
    dismissError();
    byId('welcome').hidden = true;
    lesson.pointAt(point);
    return editor.press(point, event);
  },
  onTap: (point) =>
    editor.tool === 'move' && !player.isExplaining && identifier.nameObject(point).catch(report),
  onHover(point, event) {
    mouse = point;
    showPointer();
    editor.hover(point, event);
    if (event.pointerType !== 'touch') lesson.pointAt(point); // A tap's cell stays explained.
  },
  onError: report,
});

/** @param {unknown} error */
function report(error) {
  if (!isAborted(error)) toast(messageOf(error), { isError: true });
}

/** Says where the keyboard's cursor is, or else the mouse. */
function showPointer() {
  const { cell: keyed } = editor.cursor;
  const cell = keyed ?? (mouse && camera.cellAt(mouse));
  const place = cell ? `x ${readable(cell.x)} · y ${readable(cell.y)}` : '';
  const isKnown = keyed && !player.playing && camera.zoom >= 0;
  setText('pointer', place);
  setText('spoken', isKnown ? `${place}, ${board.valueAt(keyed) ? 'alive' : 'dead'}` : '');
}

/** Tells assistive technology, and the tests, whether the picture is final. */
function showBusy() {
  canvas.ariaBusy = String(isPaintDue || !player.isSettled);
}

function repaint() {
  if (isPaintDue) return;
  isPaintDue = true;
  showBusy();
  requestAnimationFrame((now) => {
    isPaintDue = false;
    camera.tick(now);
    if (!player.isAiming) {
      board.paint(colours);
      showScale(camera.zoom);
      showPointer();
    }
    plot.paint(colours);
    if (board.frame) showFrame(board.frame);
    showBusy();
  });
}

/** Paints what there is, and asks for what the camera sees now. */
function redraw() {
  player.refresh();
  repaint();
}

function onPace() {
  showPace(player);
  showBusy();
}

/** @param {Frame} frame */
function isUntouched({ about }) {
  return about.name === 'gosper-gun' && !about.canUndo;
}

/** @param {Frame} frame */
function onFrame(frame) {
  const last = board.frame;
  board.frame = frame;
  if (frame.about !== last?.about) {
    showAbout(frame.about);
    chances.show(frame.about);
    if (isServed && frame.about.edition !== last?.about.edition) keepSpare();
    if (JSON.stringify(frame.about.states) !== JSON.stringify(last?.about.states)) refreshColours();
  }
  plot.add(frame);
  navigator.see(frame);
  editor.selection.see(frame, last);
  if (!last && isUntouched(frame)) {
    byId('welcome').hidden = false;
    navigator.fit();
  }
  identifier.see(frame, last);
  repaint();
}

function refreshColours() {
  const states = board.frame?.about.states ?? [];
  applyTheme();
  colours = new Colours(setup.palettes, states);
  editor.pencil.offer(states, colours);
  repaint();
}

/** @param {Cell} cell */
function jumpTo(cell) {
  navigator.centreOn(cell);
  identifier.mark({ ...cell, width: 1n, height: 1n });
}

/** @type {Actions} */
const actions = {
  ...actionsFor(context, { editor, files, identifier }),
  origin: () => jumpTo({ x: 0n, y: 0n }),
  explain: () => lesson.toggle(),
  library: () =>
    showGallery(setup, (source, isPlaced) => files.take([source], isPlaced).catch(report)),
  theme() {
    toggleTheme();
    refreshColours();
  },
};

listenForActions(async (action, withShift) => {
  dismissError();
  try {
    await actions[action](withShift);
  } catch (error) {
    report(error);
  }
});
files.listen();
systemIsLight.addEventListener('change', refreshColours);
setUpDialogs(player, files, jumpTo);
byId('formats').append(...setup.formats.map((name) => new Option(name)));
// A hidden tab is seldom woken, and another may have changed the pattern meanwhile.
addEventListener('focus', redraw);
document.addEventListener('visibilitychange', redraw);

const speed = find('#speed', HTMLInputElement);
speed.max = String(topSpeed);
speed.addEventListener('input', () => player.setSpeed(speed.valueAsNumber));

byId('goto').addEventListener('input', dismissError);
byId('goto').addEventListener('submit', (event) => {
  event.preventDefault();
  const field = find('#goto input', HTMLInputElement);
  const generation = field.value;
  dismissError();
  player.pause();
  player.send('goto', { generation: generation.trim() }).then(() => {
    if (field.value !== generation) return;
    field.value = '';
    field.blur();
  }, report);
});

function measureBoard() {
  navigator.resize(canvas.clientWidth, canvas.clientHeight);
  redraw();
}

const observer = new ResizeObserver(measureBoard);
for (const element of [canvas, byId('room')]) observer.observe(element);
measureBoard();
showPace(player);
byId('starting').remove();
files.openLink().catch(report);
openFromPlayer(files, player).catch(report);
if (isServed) player.watchForHangs();
await player.run();
