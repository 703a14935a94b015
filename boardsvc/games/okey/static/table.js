// The table, as it is laid at home: a seat on each side, each one's throws at the corner on its
// right, and the stock and the indicator in the middle.

import { classes, h, range } from "../console/dom.js";
import { icon } from "../console/icons.js";
import { back, byRuns, spoken, tile } from "./tiles.js";
import { t } from "./turkish.js";
import { nameOf } from "./verdict.js";

const PLACES = ["south", "east", "north", "west"];

/**
 * What the player at the bottom can do on the table just now.
 *
 * @typedef {object} Reach
 * @property {Function} [draw]
 * @property {Function} [take]
 * @property {Function} [throwChosen]
 * @property {boolean} [mustThrow]
 * @property {(seat: number) => void} [remove]
 * @property {import("./seat.js").ChatLine[]} [chat]
 * @property {boolean} [hasLeft] Whether the seat at the bottom is no longer theirs.
 */

const placeOf = (seat, me) => PLACES[(seat - (me ?? 1) + 4) % 4];

/** The win that closed the deal on the table, if one did. */
function win(view) {
  const ending = view.deal_ending ?? view.ending;
  return ending?.type === "won" ? ending : null;
}

function tiles(names, okey) {
  const drawn = names.map((name) => tile(name, okey));
  return h("span.tiles", {}, drawn);
}

function hand(view, seat) {
  const won = win(view)?.seat === seat && win(view).melds;
  const groups = won || (view.hands && [view.hands[seat - 1].toSorted(byRuns)]);
  const shown = (names) => tiles(names, view.okey);
  if (groups) return h("div.hand", {}, groups.map(shown));
  const count = view.held?.[seat - 1];
  const label = { role: "img", "aria-label": t("{count} hidden tiles", { count }) };
  const backs = range(count ?? 0).map(() => back());
  return count > 0 && h("div.hidden-hand", label, backs);
}

function roleOf(view, seat, me) {
  const player = view.players[seat - 1];
  if (seat === me) return t("You");
  if (view.awaited?.includes(seat)) return t("Awaited");
  if (!player) return t("Empty");
  const partner = view.partners && me && Math.abs(seat - me) === 2;
  return [partner && t("Partner"), player === "bot" && t("Bot")].filter(Boolean).join(" · ");
}

/** @param {Reach} reach */
function seatPanel(view, seat, me, reach) {
  const { remove, hasLeft, chat = [] } = reach;
  const [name, player] = [nameOf(view, seat), view.players[seat - 1]];
  const dropped = view.absent?.includes(seat) && !view.ending;
  const won = view.winners ? view.winners.includes(seat) : win(view)?.seat === seat;
  const active = view.turn === seat;
  const said = chat.findLast((line) => line.player === seat && !line.formerName);
  const removing = { "aria-label": t("Remove {name}", { name }), onclick: () => remove(seat) };
  return h(
    `section.seat.${placeOf(seat, me)}`,
    { class: classes({ active, won, free: !player }), "aria-current": active && "true" },
    h(
      "header",
      {},
      h("strong", {}, name),
      h("span", {}, roleOf(view, seat, hasLeft ? null : me)),
      view.scores && h("b.score", { title: t("Points left") }, view.scores[seat - 1]),
      view.shown === seat && h("span", {}, "Gösterge"),
      dropped && h("b.dropped", {}, t("Disconnected")),
      won && h("em", {}, `★ ${t("Winner")}`),
      remove && player && seat !== me && h("button.tool", removing, icon("close")),
    ),
    (seat !== me || !view.turn) && hand(view, seat),
    said && h("p.bubble", { "data-key": said.number, "aria-hidden": "true" }, said.text),
  );
}

/** A part of the table, which is a button for one who plays. The keyboard has buttons of its own. */
function spot(selector, label, onclick, { inviting = Boolean(onclick), isButton }, ...content) {
  const attributes = { "aria-label": label, class: classes({ inviting }) };
  if (!isButton) return h(`div${selector}`, { ...attributes, role: "group" }, content);
  const pressed = { onclick, "aria-disabled": String(!onclick), tabindex: -1 };
  return h(`button${selector}`, { ...attributes, ...pressed }, content);
}

/** @param {Reach} reach */
function pile(view, seat, me, reach) {
  const [thrown, place] = [view.piles[seat - 1], placeOf(seat, me)];
  const top = thrown.at(-1);
  const name = nameOf(view, seat);
  const label = [t("Pile of {name}", { name }), top && spoken(top)].filter(Boolean).join(": ");
  const onclick = { west: reach.take, south: reach.throwChosen }[place];
  const inviting = place === "south" ? Boolean(reach.mustThrow) : undefined;
  const isButton = me && ["west", "south"].includes(place);
  // Only a tile that has just been thrown flies in, and not one that a take has uncovered.
  const fresh = view.turn === (seat % 4) + 1 && view.held.every((count) => count === 14);
  const latest = h("span.latest", { class: classes({ fresh }) }, top && tile(top, view.okey));
  const earlier = tiles(thrown.slice(0, -1), view.okey);
  return spot(`.pile.of-${place}`, label, onclick, { inviting, isButton }, earlier, latest);
}

function middle(view, me, { draw = undefined }) {
  const captioned = (caption, content) => [content, h("small", {}, caption)];
  const stock = captioned(t("Stock"), back(view.stock));
  return h(
    "div.middle",
    {},
    spot(".stock", t("Stock: {count} tiles", { count: view.stock }), draw, { isButton: me }, stock),
    h("div", {}, captioned(t("Indicator"), tile(view.indicator))),
    h("div", {}, captioned("Okey", tile(view.okey, view.okey))),
  );
}

/** Seat `me`, if given, is at the bottom, and its hand is left to the rack. @param {Reach} reach */
export function table(view, me = null, reach = {}) {
  const seats = [1, 2, 3, 4];
  return h(
    "div.felt",
    { class: classes({ open: view.hands && !view.turn }) },
    seats.map((seat) => seatPanel(view, seat, me, reach)),
    view.indicator && [seats.map((seat) => pile(view, seat, me, reach)), middle(view, me, reach)],
  );
}
