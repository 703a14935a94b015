// A seated player's screen.

import { h } from "../console/dom.js";
import {
  ending,
  matchLink,
  pasteLine,
  problemLine,
  seatBotButton,
  whatHappened,
} from "../console/parts.js";
import { entrantLink } from "../console/tournaments/entrant.js";
import { drawBoard } from "./board.js";
import { chosenPiece, isMyTurn, targets } from "./seat.js";

/** @typedef {import("./seat.js").Seat} Seat */

/** @param {Seat} seat */
export function drawSeat(seat, page, act) {
  const panel = seat.end ? drawEnding(seat, act) : drawPlaying(seat, page, act);
  if (!seat.match) return h("div.card.narrow", {}, panel);
  const hand = {
    onCell: seat.end ? null : act.cell,
    chosen: chosenPiece(seat),
    targets: targets(seat),
  };
  return drawBoard(seat.match.view, panel, hand);
}

/** @param {Seat} seat */
function status(seat) {
  if (seat.connected && !seat.matchId) {
    return `${seat.entrant?.name ?? "You are in a tournament"}: waiting for your next opponent…`;
  }
  if (!seat.connected || !seat.match) return "Connecting…";
  const you = `You are ${seat.side}`;
  if (isMyTurn(seat)) return `${you}: your move`;
  if (seat.sent) return `${you}: sending your move…`;
  if (seat.match.view.turn === seat.side) return `${you}: one moment…`;
  return `${you}: ${seat.match.view.turn ? "the other side is to move" : "waiting for an opponent"}`;
}

/** @param {Seat} seat */
function drawPlaying(seat, page, act) {
  const giveUp = h("button.danger", { onclick: act.giveUp, disabled: !seat.connected }, "Give up");
  return [
    h("p.status", { role: "status" }, status(seat)),
    problemLine(seat.problem),
    seat.match?.state === "waiting" && whileWaiting(page, seat.matchId),
    seat.match?.state === "playing" &&
      h("div.actions", {}, giveUp, matchLink(seat.matchId, "_blank")),
  ];
}

function whileWaiting({ lobby, botCommand }, matchId) {
  const soon = `A bot takes the other seat after ${lobby.bots_after} s.`;
  return [
    h("p.muted", {}, "The next board to connect plays you. ", lobby.bots_after !== null && soon),
    seatBotButton(matchId) || (lobby.bots_after === null && botCommand && pasteLine(botCommand)),
    entrantLink("einstein"),
  ];
}

/** @param {Seat} seat */
function result({ end, match, cells, problem, entrant }) {
  const how = match?.state === "finished" ? ` ${whatHappened(match)}.` : "";
  switch (end) {
    case "win":
      return `You win.${how}`;
    case "lose":
      return `You lose.${how}`;
    case "gave-up":
      return "You gave up.";
    case "abort":
      if (how) return `The game is over.${how}`;
      if (cells && entrant) return "This page has lost its seat. It may be in another tab.";
      return cells
        ? "The game was stopped."
        : "The game did not begin: the server is full or stopping, or its operator ended the wait.";
    default:
      return cells && !entrant
        ? "The connection to the server was lost, which ends an EinStein game."
        : problem;
  }
}

/** @param {Seat} seat */
function drawEnding(seat, act) {
  const next = seat.match?.state === "playing" && seat.end === "abort" ? "Play here" : "Next game";
  const label = seat.entrant ? next : "Play again";
  const again = h("button.primary", { onclick: act.again, "data-next": true }, label);
  // A game that never began is not kept.
  return ending(result(seat), seat.cells && seat.matchId, again);
}
