// Okey in the console.

import { capital, h, patch } from "../console/dom.js";
import { scoreSheet } from "./sheet.js";
import { table } from "./table.js";
import { spoken, tile } from "./tiles.js";
import { t } from "./turkish.js";
import { nameOf, verdict } from "./verdict.js";

export { play } from "./play.js";
export const takesEntrants = true;
export const translated = true;
export const stylesheet = "viewer.css";
export const emblem = () => h("div.okey-emblem", { "aria-hidden": "true" }, tile("red7"));

// Events that a replay has nothing to show for.
const UNSEEN = ["opted-in", "named"];

export const show = (root) => (view) =>
  patch(root, h("p.status", { role: "status" }, verdict(view)), table(view), scoreSheet(view));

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
  const values = { name: seat && nameOf(view, seat), tile: tile ? spoken(tile) : t("a tile") };
  const labels = {
    opened: t("The room was opened"),
    seated: t("{name} sat down", values),
    "bot-seated": t("{name} is a bot", values),
    left: t("{name} left", values),
    dealt: t("Dealt"),
    drew: t("{name} drew {tile}", values),
    took: t("{name} took {tile}", values),
    threw: t("{name} threw {tile}", values),
    "timed-out": t("{name} ran out of time", values),
    showed: t("{name} showed the gösterge", values),
    won: t("{name} won", values),
    exhausted: t("The stock ran out: no winner"),
    stopped: t("The game was stopped"),
  };
  return labels[type] ?? capital(type);
}
