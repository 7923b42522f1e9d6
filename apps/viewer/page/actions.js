// What each button and key does.

import { buttonFor, byId, find } from './dom.js';
import { showDialog, showRuleDialog } from './panels/dialogs.js';
import { cancelTasks, dismissToast } from './panels/messages.js';

/** @import { Context } from './editor/context.js' */
/** @import { Editor } from './editor/editor.js' */
/** @import { Files } from './panels/files.js' */
/** @import { Identifier } from './panels/identifier.js' */
/** @import { Fields } from './session/api.js' */
/** @typedef {Record<string, (withShift: boolean) => unknown>} Actions */

/** @param {HTMLElement} control */
const toggleExpanded = (control) =>
  (control.ariaExpanded = String(control.ariaExpanded !== 'true'));

/**
 * @param {Context} context
 * @param {{editor: Editor, files: Files, identifier: Identifier}} parts
 * @returns {Actions}
 */
export function actionsFor({ player, navigator, repaint }, { editor, files, identifier }) {
  const { selection, placer, cursor } = editor;

  /** @type {(route: string, fields?: Fields) => Promise<unknown>} */
  const travel = (route, fields) => {
    player.pause();
    return player.send(route, fields);
  };
  const isRunning = () => player.playing || player.frame?.step;

  return {
    play: () => (player.playing ? player.stop() : player.play()),
    step: () => player.step(),
    back: () => travel('back', { generations: player.stride }),
    slower: () => player.setSpeed(player.speed - 1),
    faster: () => player.setSpeed(player.speed + 1),
    goto: () => find('#goto input', HTMLInputElement).select(),
    reset: () => travel('rewind'),
    cancel: () => player.stop(),
    /** Ends the most pressing thing that there is to end. */
    escape() {
      const hadTasks = cancelTasks();
      if (isRunning()) return player.stop();
      if (hadTasks) return undefined;
      dismissToast();
      if (placer.isActive) return placer.cancel();
      return selection.area ? (selection.area = null) : byId('board').blur();
    },

    left: (withShift) => editor.arrow(-1, 0, withShift),
    right: (withShift) => editor.arrow(1, 0, withShift),
    up: (withShift) => editor.arrow(0, -1, withShift),
    down: (withShift) => editor.arrow(0, 1, withShift),
    cursor: () => (cursor.cell ? byId('board').blur() : cursor.show()),
    /** Does what a click would. */
    enter(again) {
      const { point } = cursor;
      if (placer.isActive || !point) return placer.place({ again });
      return editor.tool === 'move' ? identifier.nameObject(point) : editor.useToolAt(point);
    },
    zoomIn: () => navigator.zoom(1, null, true),
    zoomOut: () => navigator.zoom(-1, null, true),
    fit: () => navigator.fit(),
    follow: () => navigator.toggleFollowing(),
    trail: () => player.send('trail', () => ({ shown: !player.frame?.trail })),
    jump: () => showDialog('jump'),

    move: () => editor.choose('move'),
    select: () => editor.choose('select'),
    draw: () => editor.choose('draw'),
    erase: () => editor.choose('erase'),
    undo: () => travel('undo'),
    redo: () => travel('redo'),
    clear: () => travel('clear').then(() => editor.choose('draw')),

    selectAll: () => editor.selectAll(),
    deselect: () => (selection.area = null),
    cut: () => files.cut(),
    copy: () => files.copy(selection.area),
    paste: () => files.placeClipboard(),
    clockwise: () => editor.turn('clockwise'),
    anticlockwise: () => editor.turn('anticlockwise'),
    flipX: () => editor.turn('flipX'),
    flipY: () => editor.turn('flipY'),
    delete: () => selection.edit('delete'),
    fill: () => editor.fill(find('#soup-dialog [name="density"]', HTMLInputElement).value || '50'),
    evolve: () => selection.edit('evolve', { generations: player.stride }),
    place: (again) => placer.place({ again }),
    drop: () => placer.cancel(),
    replace: () => files.replaceInstead(),

    rule: () => player.frame && showRuleDialog(player.frame.about),
    soup: () => showDialog('soup'),
    open: () => showDialog('open'),
    export: () => showDialog('export'),
    help: () => showDialog('help'),
    learn: () => showDialog('help'),
    welcomed: () => (byId('welcome').hidden = true),
    identify: () => identifier.identify(selection.area),
    comments: () => toggleExpanded(buttonFor('comments')),
    exact() {
      toggleExpanded(byId('exact'));
      repaint();
    },
  };
}
