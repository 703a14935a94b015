// A seated player's screen: the room, the table, the prompt, the rack and the buttons.

import { h } from "../console/dom.js";
import { ending, matchLink, pasteLine, problemLine, seatBotButton } from "../console/parts.js";
import { drawChat } from "./draw_chat.js";
import { drawRack } from "./draw_rack.js";
import { chosenTile } from "./rack.js";
import { mayShow, mustAnswer } from "./seat.js";
import { scoreSheet } from "./sheet.js";
import { table } from "./table.js";
import { byRuns, bySets, spoken } from "./tiles.js";
import { nameOf, verdict, winnersOf } from "./verdict.js";

const HURRY_SECONDS = 10;
const PROMPTS = {
  get: "Your turn: draw, or take the tile just thrown",
  throw: "Choose a tile, and throw it",
};

/** @typedef {import("./seat.js").Seat} Seat */

/** @param {Seat} seat */
export function drawSeat(seat, act) {
  const { view, me, end } = seat;
  const dealt = Boolean(seat.okey);
  return [
    end ? drawEnding(seat, act) : roomBar(seat, act),
    view && me && h("div.felt", {}, table(view, me)),
    !end &&
      h(
        "div.controls",
        {},
        h("div.heading", {}, h("p.status", { role: "status" }, status(seat)), turnClock(seat)),
        botReport(seat),
        problemLine(seat.problem),
        dealt ? !seat.dealOver && [drawRack(seat, act), buttons(seat, act)] : invitation(seat),
      ),
    end && problemLine(seat.problem),
    h("div.beside", {}, view && scoreSheet(view), end?.cause !== "left" && drawChat(seat, act)),
  ];
}

/** @param {Seat} seat */
function status({ connected, awaitsTable, view, prompt, me }) {
  if (awaitsTable && !me) return "Waiting for the tournament to give you a table…";
  if (!connected || !view) return "Connecting…";
  if (prompt?.action === "get" && !prompt.offered) return "Your turn: draw a tile";
  if (prompt) return PROMPTS[prompt.action];
  return view.turn === me ? "One moment…" : verdict(view);
}

/** @param {Seat} seat */
function turnClock({ prompt, now }) {
  if (!prompt?.deadline) return null;
  const seconds = Math.max(0, Math.ceil((prompt.deadline - now) / 1000));
  const attributes = { role: "timer", class: seconds <= HURRY_SECONDS && "bad" };
  return h("span.badge", attributes, `${seconds} s left`);
}

/** @param {Seat} seat */
function botReport({ botTurns: { count, took, threw } }) {
  if (!threw) return null;
  const often =
    count > 1 ? `Your time ran out ${count} times. Last time, a` : "Your time ran out. A";
  const did = [took && `took ${spoken(took)}`, `threw ${spoken(threw)}`].filter(Boolean);
  return h("p.notice", { role: "status" }, `${often} bot ${did.join(" and ")} for you.`);
}

/** @param {Seat} seat */
function roomBar({ room, matchId, okey, view }, act) {
  return h(
    "div.room",
    {},
    h("span", {}, room && ["Room ", h("strong", {}, room)]),
    h(
      "div.actions",
      {},
      matchId && [!okey && !view?.tournament && seatBotButton(matchId), matchLink(matchId)],
      h("button.danger", { onclick: act.leave, "data-key": "leave" }, "Leave"),
    ),
  );
}

/** @param {Seat} seat */
function invitation({ room, connected, view }) {
  if (!connected || view?.tournament) return null;
  return [
    h("p.muted", {}, "Friends join with the room's number, or with this link:"),
    pasteLine(new URL(`#/play/okey/${room}`, location.href).href),
  ];
}

/** @param {Seat} seat */
function buttons(seat, act) {
  const getting = mustAnswer(seat, "get");
  const offered = getting && seat.prompt.offered;
  const chosen = mustAnswer(seat, "throw") && chosenTile(seat.rack);
  const move = (name, tile, attributes) =>
    h("button.primary", attributes, tile ? `${name} ${spoken(tile)}` : name);
  const finish = () => act.throwFrom(seat.rack.chosen, true);
  const sorter = (name, order) =>
    h("button", { onclick: () => act.dispatch({ type: "sorted", order }) }, name);
  return h(
    "div.moves",
    {},
    move("Draw", null, { onclick: () => act.get("draw"), disabled: !getting, "data-next": true }),
    move("Take", offered, { onclick: () => act.get("take"), disabled: !offered }),
    move("Throw", chosen, { onclick: () => act.throwFrom(seat.rack.chosen), disabled: !chosen }),
    mayShow(seat) && h("button.extra", { onclick: act.show }, "Show the gösterge"),
    seat.declares &&
      h("button.extra", { onclick: finish, disabled: !chosen }, "Throw and declare a win"),
    sorter("Sort by runs", byRuns),
    sorter("Sort by sets", bySets),
  );
}

/** @param {Seat} seat */
function drawEnding(seat, act) {
  const { end, okey, matchId } = seat;
  const next = (name, onclick) => h("button.primary", { onclick, "data-next": true }, name);
  if (end.cause === "replaced") {
    return ending("Your seat is now in another tab.", matchId, next("Play here", act.sitAgain));
  }
  if (seat.view?.tournament) {
    const text = end.cause === "over" ? result(end.said, seat) : "You left the table.";
    return ending(text, matchId, next("Next game", act.nextTable));
  }
  const left = okey ? "You left the game. A bot plays on in your seat." : "You left the room.";
  const text = end.cause === "over" ? result(end.said, seat) : left;
  return ending(
    text,
    okey || end.cause === "over" ? matchId : null,
    next("New game", act.chooseRoom),
    end.cause === "over" && rematchButton(seat, act),
  );
}

/** @param {Seat} seat */
function rematchButton({ connected, view, rematch, me }, act) {
  if (!connected || !view?.names) return null;
  if (rematch.includes(me)) return h("button", { disabled: true }, "Waiting for the others…");
  const asked = rematch.map((seat) => nameOf(view, seat)).join(", ");
  return h("button", { onclick: act.rematch }, asked ? `Rematch with ${asked}` : "Rematch");
}

/** @param {any} said @param {Seat} seat */
function result({ winner, winners, points, msg }, { me, view }) {
  if (winners?.length) return `${winnersOf(view, winners, me)}.`;
  if (!winner) return `${msg}.`;
  return `${winner === me ? "You win" : `${nameOf(view, winner)} wins`} ${points} points.`;
}
