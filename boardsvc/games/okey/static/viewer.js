// Okey in the console.

import { capital, h, patch } from "../console/dom.js";
import { scoreSheet } from "./sheet.js";
import { table } from "./table.js";
import { spoken, tile } from "./tiles.js";
import { nameOf, verdict } from "./verdict.js";

export { play } from "./play.js";
export const stylesheet = "viewer.css";
export const emblem = () => h("div.okey-emblem", { "aria-hidden": "true" }, tile("red7"));

const WORDS = { showed: "showed the gösterge" };

export const show = (root) => (view) =>
  patch(
    root,
    h("p.status", { role: "status" }, verdict(view)),
    h("div.felt", {}, table(view)),
    scoreSheet(view),
  );

/** The record of a finished game has the hands, so its replay is played with open tiles. */
export function timeline(events) {
  let hands;
  const steps = events.map((event) => {
    const { type, seat, tile, rack, view } = event;
    // While a match runs, only the end of each deal has them.
    hands = type === "dealt" ? event.hands : hands;
    if (hands && (tile || rack)) {
      hands = hands.with(seat - 1, rack ? rack.filter(Boolean) : [...hands[seat - 1], tile]);
    }
    const what = `${WORDS[type] ?? type.replace("-", " ")} ${tile ? spoken(tile) : ""}`;
    return {
      view: { hands, ...view },
      label: seat ? `${nameOf(view, seat)} ${what}` : capital(what),
    };
  });
  return { length: steps.length, at: (index) => steps[index] };
}
