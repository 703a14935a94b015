// Okey in the console.

import { capital, h, patch } from "../console/dom.js";
import { scoreSheet } from "./sheet.js";
import { table } from "./table.js";
import { spoken, tile } from "./tiles.js";
import { nameOf, verdict } from "./verdict.js";

export { play } from "./play.js";
export const takesEntrants = true;
export const stylesheet = "viewer.css";
export const emblem = () => h("div.okey-emblem", { "aria-hidden": "true" }, tile("red7"));

const WORDS = {
  seated: "sat down",
  "bot-seated": "is a bot",
  "timed-out": "ran out of time",
  showed: "showed the gösterge",
  exhausted: "the stock ran out",
};
// Events that a replay has nothing to show for.
const UNSEEN = ["opted-in", "named"];

export const show = (root) => (view) =>
  patch(
    root,
    h("p.status", { role: "status" }, verdict(view)),
    h("div.felt", {}, table(view)),
    scoreSheet(view),
  );

/** The record of a finished game has the hands, so its replay is played with open tiles. */
export function stepView({ number, view }, events) {
  const past = events.slice(0, number + 1);
  const dealt = past.findLastIndex(({ type }) => type === "dealt");
  // While a match runs, only the end of each deal has them.
  let hands = past[dealt]?.hands;
  for (const { seat, tile, rack } of hands ? past.slice(dealt) : []) {
    if (rack) hands = hands.with(seat - 1, rack.filter(Boolean));
    else if (tile) hands = hands.with(seat - 1, [...hands[seat - 1], tile]);
  }
  return { hands, ...view };
}

export const isStep = ({ type }) => !UNSEEN.includes(type);

export function stepLabel({ type, seat, tile, view }) {
  const what = `${WORDS[type] ?? type.replace("-", " ")} ${tile ? spoken(tile) : ""}`;
  return seat ? `${nameOf(view, seat)} ${what}` : capital(what);
}
