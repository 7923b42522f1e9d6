// The editor's end of the way in from a <vivace-player>, which opens it at `#player`.

/** @import { Player } from '../session/player.js' */
/** @import { Files } from './files.js' */

/**
 * Opens the player's pattern, and runs it to where the player is, so that Reset still has the start.
 * @param {Files} files
 * @param {Player} player
 */
export async function openFromPlayer(files, player) {
  if (location.hash !== '#player' || !opener) return;
  history.replaceState(history.state, '', location.href.split('#')[0]);
  const { source, generation } = await new Promise((resolve) => {
    addEventListener('message', (event) => event.source === opener && resolve(event.data));
    opener.postMessage('ready', '*');
  });
  const { name, content, rule, edges } = source;
  await files.open({ name, content, options: { rule, edges, isLinked: true } });
  await player.send('goto', { generation });
}
