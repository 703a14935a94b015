// The player's rack: two rows of twelve slots, and the tile that is chosen. Nothing here draws.

import { range } from "../console/dom.js";

export const ROW = 12;

/**
 * @typedef {object} Rack
 * @property {(string | null)[]} slots
 * @property {number | null} chosen
 * @property {number | null} newest Where the tile just drawn or taken lies.
 * @property {(string | null)[]} [before] The slots before the server last named the tiles.
 */

/** @returns {Rack} */
export const rackOf = (slots = []) => ({
  slots: range(2 * ROW).map((index) => slots[index] ?? null),
  chosen: null,
  newest: null,
});

export const count = (rack) => rack.slots.filter(Boolean).length;

export const chosenTile = (rack) => rack.slots[rack.chosen] ?? null;

/** The two rows, as they would be with the tile in that slot thrown. */
export function rowsWithout(rack, index) {
  const slots = rack.slots.with(index, null);
  return [slots.slice(0, ROW), slots.slice(ROW)];
}

/** Hold exactly these tiles. Those that are on the rack already stay where the player put them. */
export function hold(rack, dealt) {
  if (!count(rack)) return rackOf(dealt);
  const missing = dealt.filter(Boolean);
  const slots = rack.slots.map((name) =>
    missing.includes(name) ? missing.splice(missing.indexOf(name), 1)[0] : null,
  );
  for (const name of missing) slots[slots.indexOf(null)] = name;
  const chosen = slots[rack.chosen] ? rack.chosen : null;
  return { slots, chosen, newest: null, before: rack.slots };
}

/** After a rejoin the server names the fifteenth tile last, and it goes back to its slot. */
export function add(rack, name) {
  const own = rack.slots.findIndex((held, index) => !held && rack.before?.[index] === name);
  const newest = own >= 0 ? own : rack.slots.lastIndexOf(null);
  return { slots: rack.slots.with(newest, name), chosen: null, newest };
}

/** Of two equal tiles, the one in slot `preferred` goes. */
export function remove(rack, name, preferred) {
  const index = rack.slots[preferred] === name ? preferred : rack.slots.lastIndexOf(name);
  return rackOf(rack.slots.with(index, null));
}

export function swap(rack, from, to) {
  const slots = rack.slots.with(from, rack.slots[to]).with(to, rack.slots[from]);
  const newest = rack.newest === from ? to : rack.newest === to ? from : rack.newest;
  return { slots, chosen: null, newest };
}

/** The first click chooses a tile, and the second says where it goes. */
export function click(rack, index) {
  if (rack.chosen !== null) return swap(rack, rack.chosen, index);
  return { ...rack, chosen: rack.slots[index] ? index : null };
}

/**
 * Lay out a grouping of the rack's tiles, with a gap after each group and the loose tiles last.
 *
 * @param {import("./melds.js").Grouping} grouping
 */
export function layOut({ groups, loose }) {
  const rows = [[], []];
  const room = (row) => ROW - row.length;
  const put = (row, names) => row.push(...names, null);
  for (const group of groups.toSorted((a, b) => b.length - a.length)) {
    put(
      rows.find((row) => room(row) >= group.length),
      group,
    );
  }
  const onTop = Math.max(0, loose.length - room(rows[1]));
  put(rows[0], loose.slice(0, onTop));
  put(rows[1], loose.slice(onTop));
  return rackOf(rows.flatMap((row) => range(ROW).map((index) => row[index])));
}
