// The table: four seats with their throws, and the stock and indicator in the middle.

import { h, range } from "../console/dom.js";
import { back, byRuns, tile } from "./tiles.js";
import { nameOf } from "./verdict.js";

const PLACES = ["south", "east", "north", "west"];
const WHO = { bot: "Bot", person: "Person" };

/** The win that closed the deal on the table, if one did. */
function win(view) {
  const ending = view.deal_ending ?? view.ending;
  return ending?.type === "won" ? ending : null;
}

function hand(view, seat) {
  const tiles = (names) =>
    h(
      "span.tiles",
      {},
      names.map((name) => tile(name, view.okey)),
    );
  if (win(view)?.seat === seat) return h("div.hand", {}, win(view).melds.map(tiles));
  if (view.hands) return h("div.hand", {}, tiles(view.hands[seat - 1].toSorted(byRuns)));
  const count = view.held?.[seat - 1] ?? 0;
  const label = { role: "img", "aria-label": `${count} hidden tiles` };
  return h(
    "div.hidden-hand",
    label,
    range(count).map(() => back()),
  );
}

function seatPanel(view, seat, me) {
  const pile = view.piles?.[seat - 1] ?? [];
  const partner = view.partners && me && Math.abs(seat - me) === 2;
  const kind = WHO[view.players[seat - 1]];
  const who = seat === me ? "You" : partner && kind ? "Partner" : (kind ?? "Empty");
  const dropped = view.absent?.includes(seat) && !view.ending && h("b.dropped", {}, "Disconnected");
  const won = view.winners ? view.winners.includes(seat) : win(view)?.seat === seat;
  const mark = won ? "★ Winner" : view.turn === seat && "▶ To play";
  return h(
    `section.seat.${PLACES[(seat - (me ?? 1) + 4) % 4]}`,
    { "data-active": Boolean(mark) },
    h(
      "header",
      {},
      h("strong", {}, nameOf(view, seat)),
      h("span", {}, who),
      view.scores && h("b.score", { title: "Points left" }, view.scores[seat - 1]),
      view.shown === seat && h("span", {}, "Gösterge"),
      dropped,
      mark && h("em", {}, mark),
    ),
    (seat !== me || !view.turn) && hand(view, seat),
    h(
      "div.tiles.pile",
      { role: "group", "aria-label": "Thrown" },
      pile.map((name) => tile(name, view.okey)),
    ),
  );
}

/** Seat `me`, if given, is at the bottom, and its hand is left to the rack. */
export function table(view, me) {
  const captioned = (caption, content) => h("figure", {}, content, h("figcaption", {}, caption));
  return [
    range(4).map((index) => seatPanel(view, index + 1, me)),
    h(
      "div.middle",
      {},
      view.indicator && [
        captioned("Stock", back(view.stock)),
        captioned("Indicator", tile(view.indicator)),
        captioned("Okey", tile(view.okey, view.okey)),
      ],
    ),
  ];
}
