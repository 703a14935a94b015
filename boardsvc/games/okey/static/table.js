// The table: four seats with their throws, and the stock and indicator in the middle.

import { h, range } from "../console/dom.js";
import { back, byRuns, tile } from "./tiles.js";

const PLACES = ["south", "east", "north", "west"];
const WHO = { bot: "Bot", person: "Person" };

export function verdict({ ending, turn, players }) {
  if (ending?.type === "won") return `Player ${ending.seat} wins ${ending.points} points`;
  if (ending)
    return ending.type === "exhausted" ? "The stock ran out: no winner" : "The game was stopped";
  return turn ? `Player ${turn} to play` : `${players.filter(Boolean).length} of 4 seats taken`;
}

function hand(view, seat) {
  const tiles = (names) =>
    h(
      "span.tiles",
      {},
      names.map((name) => tile(name, view.okey)),
    );
  if (view.ending?.seat === seat) return h("div.hand", {}, view.ending.melds.map(tiles));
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
  const who = seat === me ? "You" : (WHO[view.players[seat - 1]] ?? "Empty");
  const dropped = view.absent?.includes(seat) && !view.ending && h("b.dropped", {}, "Disconnected");
  const mark = view.ending?.seat === seat ? "★ Winner" : view.turn === seat && "▶ To play";
  return h(
    `section.seat.${PLACES[(seat - (me ?? 1) + 4) % 4]}`,
    { "data-active": Boolean(mark) },
    h(
      "header",
      {},
      h("strong", {}, `Player ${seat}`),
      h("span", {}, who),
      dropped,
      mark && h("em", {}, mark),
    ),
    (seat !== me || view.ending) && hand(view, seat),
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
