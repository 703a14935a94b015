// A seated player's screen.

import { h } from "../console/dom.js";
import { drawInvitation } from "../console/invitation.js";
import { ending, matchLink, problemLine, seatsLine, whatHappened } from "../console/parts.js";
import { soundSwitch } from "../console/sound.js";
import { entrantLink, waitingText } from "../console/tournaments/entrant.js";
import { drawBoard, EMPTY_BOARD } from "./board.js";
import { chosenPiece, isMyTurn, targets } from "./seat.js";

/** @typedef {import("./seat.js").Seat} Seat */

/** @param {Seat} seat */
export function drawSeat(seat, page, act) {
  const panel = seat.end ? drawEnding(seat, act) : drawPlaying(seat, page, act);
  if (!seat.match) return drawBoard(EMPTY_BOARD, panel);
  const hand = {
    onCell: seat.end ? null : act.cell,
    chosen: chosenPiece(seat),
    targets: targets(seat),
  };
  return drawBoard(seat.match.view, panel, hand);
}

/** @param {Seat} seat */
function status(seat) {
  if (seat.givingUp) return "Giving up… The server has not confirmed it yet.";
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
  const { connected, givingUp, entrant, match, matchId } = seat;
  const giveUp = { onclick: act.giveUp, disabled: !connected || givingUp };
  return [
    h("p.status", { role: "status" }, status(seat)),
    entrant && match && seatsLine(match),
    problemLine(seat.problem),
    entrant && !matchId && h("p.muted", {}, waitingText(entrant)),
    match?.state === "waiting" && !entrant && whileWaiting(page, act),
    match?.state === "playing" &&
      h(
        "div.actions",
        {},
        h("button.danger", giveUp, "Give up"),
        matchLink(matchId, "_blank"),
        soundSwitch(),
      ),
  ];
}

function whileWaiting({ lobby: { bots_after: seconds }, invitation }, act) {
  const soon = seconds === null ? "" : ` A bot takes the seat after ${seconds}\u00a0s.`;
  const caption = `Or wait: the next board or friend to come plays you.${soon}`;
  return [
    h("button.primary", { onclick: act.askForBot, "data-next": true }, "Play a bot"),
    invitation.reachable ? drawInvitation(invitation, caption) : h("p.muted", {}, caption),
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
