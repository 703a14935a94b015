// Okey in the console.

import { capital, h, patch } from "../console/dom.js";
import { table, verdict } from "./table.js";
import { spoken, tile } from "./tiles.js";

export { play } from "./play.js";
export const stylesheet = "viewer.css";
export const emblem = () => h("div.okey-emblem", { "aria-hidden": "true" }, tile("red7"));

export const show = (root) => (view) =>
  patch(root, h("p.status", { role: "status" }, verdict(view)), h("div.felt", {}, table(view)));

/** The record of a finished game has the hands, so its replay is played with open tiles. */
export function timeline(events) {
  let hands;
  const steps = events.map((event) => {
    const { type, seat, tile, rack, view } = event;
    hands = event.hands ?? hands;
    if (hands && (tile || rack)) {
      hands = hands.with(seat - 1, rack ? rack.filter(Boolean) : [...hands[seat - 1], tile]);
    }
    const what = `${type.replace("-", " ")} ${tile ? spoken(tile) : ""}`;
    return { view: { hands, ...view }, label: seat ? `Player ${seat} ${what}` : capital(what) };
  });
  return { length: steps.length, at: (index) => steps[index] };
}
