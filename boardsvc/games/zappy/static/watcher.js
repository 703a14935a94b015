// What the person who watches has chosen, and how each message changes that. Nothing here draws.

/**
 * @typedef {object} Watcher
 * @property {import("./world.js").World} world It changes in place, as `story` does.
 * @property {import("./story.js").Story} story
 * @property {any} view
 * @property {boolean} live
 * @property {boolean} steering Whether the operator's controls can act on this world.
 * @property {number | null} player The one that is followed.
 * @property {boolean} camera Whether the camera follows it too.
 * @property {boolean} onlyPlayer Whether the events are only that player's.
 * @property {string[]} hidden The kinds of event that are not listed.
 * @property {{x: number, y: number} | null} tile
 * @property {Record<string, string>} edits What was typed in the tile's editor, by resource.
 * @property {string | null} problem
 */

/** What a reload keeps, and the replay of the same world. */
export const choices = ({ player, camera, onlyPlayer, hidden }) => ({
  player,
  camera,
  onlyPlayer,
  hidden,
});

/** @returns {Watcher} */
export const initialWatcher = (world, story, live, chosen) => ({
  world,
  story,
  view: {},
  live,
  steering: false,
  player: null,
  camera: true,
  onlyPlayer: true,
  hidden: [],
  tile: null,
  edits: {},
  problem: null,
  ...chosen,
});

/** @param {Watcher} watcher @returns {Watcher} */
export function reduce(watcher, message) {
  switch (message.type) {
    case "looked":
      return { ...watcher };
    case "world":
      return { ...watcher, world: message.world };
    case "view": {
      const { world = watcher.world, story = watcher.story } = message.view;
      return { ...watcher, view: message.view, world, story, steering: message.steering };
    }
    case "ended":
      return { ...watcher, steering: false };
    case "follow":
      return { ...watcher, player: message.player, camera: true, onlyPlayer: true };
    case "camera":
      return watcher.camera === message.on ? watcher : { ...watcher, camera: message.on };
    case "only-player":
      return { ...watcher, onlyPlayer: message.on };
    case "kind": {
      const others = watcher.hidden.filter((kind) => kind !== message.kind);
      return { ...watcher, hidden: message.on ? others : [...others, message.kind] };
    }
    case "tile":
      return { ...watcher, tile: message.tile, edits: {} };
    case "edited":
      return { ...watcher, edits: { ...watcher.edits, [message.resource]: message.text } };
    case "edits-sent":
      return watcher.edits === message.edits ? { ...watcher, edits: {} } : watcher;
    case "problem":
      return { ...watcher, problem: message.problem };
    default:
      return watcher;
  }
}
