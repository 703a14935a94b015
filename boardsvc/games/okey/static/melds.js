// Grouping a player's tiles, as an aid to sorting them. The server alone judges a win.

import { range } from "../console/dom.js";
import { byRuns, bySets, split } from "./tiles.js";

const COLOURS = ["black", "blue", "red", "yellow"];
const ONE_AFTER_THIRTEEN = 14;
const LONGEST_RUN = 12; // a row of the rack

/** @typedef {{groups: string[][], loose: string[]}} Grouping */

/** Every run and set that has a place for `face`, each as the faces that it needs. */
function meldsWith(face) {
  const { color, number } = split(face);
  const run = (first, last) =>
    range(last - first + 1).map((step) => color + (((first + step - 1) % 13) + 1));
  const runs = (number === 1 ? [1, ONE_AFTER_THIRTEEN] : [number]).flatMap((place) =>
    range(place).flatMap((down) =>
      range(ONE_AFTER_THIRTEEN - place + 1).map((up) => run(place - down, place + up)),
    ),
  );
  const four = COLOURS.map((each) => each + number);
  const threes = four.map((left) => four.filter((each) => each !== left));
  return [
    ...runs.filter(({ length }) => length >= 3 && length <= LONGEST_RUN),
    ...[four, ...threes].filter((set) => set.includes(face)),
  ];
}

const pairWith = (face) => [[face, face]];

/** The tiles that make `meld`, and the rest; or null. An okey fills each place that is missing. */
function take(meld, tiles, okey) {
  const rest = [...tiles];
  const group = [];
  for (const face of meld) {
    const own = rest.indexOf(face === okey ? "joker" : face);
    const index = own >= 0 ? own : rest.indexOf(okey);
    if (index < 0) return null;
    group.push(...rest.splice(index, 1));
  }
  return { group, rest };
}

/** @returns {Grouping} The one that leaves the fewest tiles loose, and then has the fewest groups. */
function bestGrouping(names, okey, groupsWith) {
  const known = new Map();
  const cost = ({ groups, loose }) => loose.length * names.length + groups.length;

  function search(tiles) {
    const first = tiles.find((name) => name !== okey);
    if (!first) return { groups: [], loose: tiles };
    const key = String(tiles);
    if (known.has(key)) return known.get(key);
    const without = search(tiles.toSpliced(tiles.indexOf(first), 1));
    let best = { ...without, loose: [first, ...without.loose] };
    for (const meld of groupsWith(first === "joker" ? okey : first)) {
      const taken = take(meld, tiles, okey);
      if (!taken) continue;
      const { groups, loose } = search(taken.rest);
      const grouping = { groups: [taken.group, ...groups], loose };
      if (cost(grouping) < cost(best)) best = grouping;
    }
    known.set(key, best);
    return best;
  }
  return search(names.toSorted(byRuns));
}

export const inMelds = (names, okey) => bestGrouping(names, okey, meldsWith);

/** @returns {Grouping} */
export function inPairs(names, okey) {
  const { groups, loose } = bestGrouping(names, okey, pairWith);
  return { groups, loose: loose.toSorted(bySets) };
}
