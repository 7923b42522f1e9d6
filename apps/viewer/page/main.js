// Joins the parts of the viewer. The pattern itself lives in the session, which is in the program
// that serves this page or, with no server, in a worker.

import { actionsFor } from './actions.js';
import { Board } from './board/board.js';
import { Camera } from './board/camera.js';
import { Gestures } from './board/gestures.js';
import { Lesson } from './board/lesson.js';
import { Navigator } from './board/navigator.js';
import { applyTheme, Colours, onSystemTheme, toggleTheme } from './board/theme.js';
import { buttonFor, byId, find, setIcon, setText } from './dom.js';
import { Editor } from './editor/editor.js';
import { readable } from './numbers.js';
import { setUpDialogs } from './panels/dialogs.js';
import { Files } from './panels/files.js';
import { showGallery } from './panels/gallery.js';
import { Identifier } from './panels/identifier.js';
import { listenForActions } from './panels/keys.js';
import { dismissError, toast } from './panels/messages.js';
import { Plot } from './panels/plot.js';
import { showAbout, showContact, showFrame, showPace, showScale } from './panels/readouts.js';
import { call } from './session/api.js';
import { isAborted, messageOf } from './session/errors.js';
import { Player, topSpeed } from './session/player.js';
import { resume } from './session/transport.js';

/** @import { Actions } from './actions.js' */
/** @import { Cell } from './board/camera.js' */
/** @import { Palette } from './board/theme.js' */
/** @import { Frame } from './session/player.js' */

applyTheme();
for (const button of document.querySelectorAll('button')) {
  if (button.dataset.icon) setIcon(button, button.dataset.icon);
}
buttonFor('comments').ariaExpanded = String(innerWidth > 900 && innerHeight > 520);

/** @type {{builtins: string[], palettes: Record<string, Palette>}} */
const setup = await resume(report)
  .then(() => call('setup').catch(() => call('setup')))
  .then(
    (reply) => reply.fields,
    (error) => {
      report(error);
      throw error;
    },
  );

let colours = new Colours(setup.palettes);
let isPaintDue = false;
let lastPaintAt = 0;

const canvas = find('#board', HTMLCanvasElement);
const camera = new Camera(redraw);
const navigator = new Navigator(camera, report);
const board = new Board(canvas, camera);
const plot = new Plot(find('#plot', HTMLCanvasElement));
const player = new Player(camera, {
  aim: (frame, last) => navigator.aim(frame, last),
  onFrame,
  onPace,
  onContact: showContact,
  onError: report,
});
const context = { player, camera, navigator, board, repaint, report };
const editor = new Editor(context);
const files = new Files(context, editor);
const identifier = new Identifier(context);
const lesson = new Lesson(context);

new Gestures(canvas, navigator, {
  onPress(point, event) {
    dismissError();
    lesson.pointAt(point);
    return editor.press(point, event);
  },
  onTap: (point) =>
    editor.tool === 'move' && !player.isExplaining && identifier.nameObject(point).catch(report),
  onHover(point, event) {
    const cell = point && camera.cellAt(point);
    setText('pointer', cell ? `x ${readable(cell.x)} · y ${readable(cell.y)}` : '');
    editor.hover(point, event);
    if (event.pointerType !== 'touch') lesson.pointAt(point); // A tap's cell stays explained.
  },
  onError: report,
});

/** @param {unknown} error */
function report(error) {
  if (!isAborted(error)) toast(messageOf(error), { isError: true });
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
    camera.tick(now - lastPaintAt < 200 ? now - lastPaintAt : 16);
    lastPaintAt = now;
    if (!player.isAiming) {
      board.paint(colours);
      showScale(camera.zoom);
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
function onFrame(frame) {
  const last = board.frame;
  board.frame = frame;
  if (frame.about !== last?.about) {
    showAbout(frame.about);
    if (JSON.stringify(frame.about.states) !== JSON.stringify(last?.about.states)) refreshColours();
  }
  plot.add(frame);
  navigator.see(frame);
  editor.see(frame, last);
  identifier.see(frame, last);
  repaint();
}

function refreshColours() {
  const states = board.frame?.about.states ?? [];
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
    showGallery(setup.builtins, new Colours(setup.palettes), (name, isPlaced) => {
      const source = { name, content: name };
      (isPlaced ? files.place(source) : files.open(source)).catch(report);
    }),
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
onSystemTheme(refreshColours);
setUpDialogs(player, files, jumpTo);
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
  Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight });
  redraw();
}

new ResizeObserver(measureBoard).observe(canvas);
measureBoard();
showPace(player);
files.openLink().catch(report);
await player.run();
