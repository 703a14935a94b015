// The score sheet of a match: a line for each win and each gösterge.

import { h } from "../console/dom.js";
import { listed } from "../console/language.js";
import { t } from "./turkish.js";
import { nameOf } from "./verdict.js";

const SEATS = [1, 2, 3, 4];

export function scoreSheet(view) {
  if (!view.scores) return null;
  const sides = view.partners
    ? SEATS.slice(0, 2).map((seat) => [seat, seat + 2])
    : SEATS.map((seat) => [seat]);
  const heading = (side) => listed(side.map((seat) => nameOf(view, seat)));
  const row = (label, scores, scorer = 0) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, label),
      sides.map((side) => h("td", { "data-scored": side.includes(scorer) }, scores[side[0] - 1])),
    );
  const line = ({ deal, type, seat, points, scores }) => {
    const what = type === "won" ? t("win of {points}", { points }) : "gösterge";
    return row(`${t("Deal {deal}", { deal })}: ${what}`, scores, seat);
  };
  return h(
    "table.sheet",
    {},
    h("caption", {}, t("Score sheet")),
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        h("td"),
        sides.map((side) => h("th", { scope: "col" }, heading(side))),
      ),
    ),
    h("tbody", {}, view.sheet.map(line)),
    h("tfoot", {}, row(view.ending ? t("Final") : t("Now"), view.scores)),
  );
}
