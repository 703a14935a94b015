// The screen of a game that this browser plays.

import { capital, h } from "../console/dom.js";
import { drawInvitation } from "../console/invitation.js";
import { ending, matchLink, problemLine, seatsLine } from "../console/parts.js";
import { soundSwitch } from "../console/sound.js";
import { drawBoard, offered, pgnLink, verdict } from "./board.js";
import { drawClocks } from "./clock.js";
import { atOneBoard, hasTurn, mayAct, mayMove, movesMade, pendingMove } from "./game.js";

/** @typedef {import("./game.js").Game} Game */

const newGame = () =>
  h("a.button.primary", { href: "#/play/chess", "data-next": true, "data-key": "new" }, "New game");

/** @param {Game} game */
const button = (game, selector, name, onclick) =>
  h(selector, { onclick, disabled: !mayAct(game), "data-key": name }, name);

/** @param {Game} game */
export function drawGame(game, act) {
  const { view } = game.match;
  if (game.gone) return ending(game.problem, null, newGame());
  const looking = { bottom: game.side, viewing: game.viewing, onView: act.view };
  if (view.ending) return drawBoard(view, endPanel(game, act), looking);
  return drawBoard(view, panel(game, act), {
    ...looking,
    onSquare: game.onScreen ? act.square : null,
    onGrab: act.grab,
    chosen: game.chosen,
    drag: game.drag,
    pending: pendingMove(game),
    hint: game.hint?.move,
    promotions: game.promotions,
    onPromote: (uci) => (uci ? act.move(uci) : act.putDown()),
  });
}

/** The engine's answer is stored with the move, so until it comes nothing is confirmed. */
function status(game) {
  const { view } = game.match;
  if (!pendingMove(game)) return verdict(view);
  return view.opponent === "engine" ? "Waiting for the robot's answer…" : "Sending your move…";
}

/** @param {Game} game */
function endPanel(game, act) {
  const { view } = game.match;
  const mated = view.ending === "checkmate" && view.winner !== game.side;
  const again = { onclick: act.reopen, disabled: Boolean(game.request), "data-key": "reopen" };
  const reopen = mated && view.opponent === "engine" && h("button", again, "Take back and go on");
  const next = h("button.primary", { onclick: act.nextGame, "data-next": true }, "Next game");
  return [
    drawClocks(view.clock),
    ending(verdict(view), game.id, view.tournament ? next : [newGame(), reopen], pgnLink(game.id)),
    problemLine(game.problem),
  ];
}

/** @param {Game} game */
function panel(game, act) {
  const { view } = game.match;
  const made = movesMade(game);
  const friendly = !view.tournament;
  const mayHint = friendly && view.opponent === "engine" && hasTurn(game);
  const mayPause = friendly && view.clock && !view.rated && !view.lichess && !view.paused;
  return [
    drawClocks(game.clock),
    h(
      "div.turn",
      {},
      h("p.status", { role: "status" }, status(game)),
      mayMove(game) && !atOneBoard(game) && h("span.badge.yours", {}, "Your turn"),
    ),
    view.opponent !== "engine" || view.tournament ? seatsLine(game.match) : null,
    !game.onScreen && h("p.muted", {}, "Make your moves on the robot's board. They appear here."),
    problemLine(game.problem),
    game.notice && h("p.notice", { role: "status" }, game.notice),
    game.hint && h("p.notice", { role: "status" }, `The engine would play ${game.hint.san}.`),
    view.offers.map((offer) => drawOffer(game, offer, act)),
    game.invitation && invitation(game),
    h(
      "div.actions",
      { "data-key": "game" },
      friendly && made > 0 && button(game, "button", "Take back", act.takeBack),
      mayHint && button(game, "button", "Hint", act.hint),
      mayPause && button(game, "button", "Pause", act.pause),
      view.paused && button(game, "button.primary", "Play on", act.resume),
      button(game, "button", "Draw", act.draw),
      friendly && made < (atOneBoard(game) ? 3 : 2) && button(game, "button", "Abort", act.abort),
      button(game, "button.danger", "Resign", act.resign),
      pgnLink(game.id),
      matchLink(game.id),
      soundSwitch(),
    ),
  ];
}

/** @param {Game} game */
function invitation(game) {
  const drawn = drawInvitation(game.invitation, "Send your friend this link, or show the code:");
  const { moves, followers } = game.match.view;
  const friendHasCome =
    followers.some((side) => side !== game.side) || moves.length > movesMade(game);
  if (!friendHasCome) return drawn;
  return h("details", {}, h("summary", {}, "Your friend has opened the link"), drawn);
}

/** @param {Game} game */
function drawOffer(game, { side, what, by_hand }, act) {
  const answer = (selector, name, fields) =>
    button(game, selector, name, () => act.answer(what, fields));
  const ours = side === game.side;
  const awaited = ours && ["person", "lichess"].includes(game.match.view.opponent);
  let text = `${capital(side)} offers ${offered(what)}.`;
  if (awaited) text = `You have offered ${offered(what)}.`;
  else if (by_hand) text = `${capital(side)}'s pieces have been put back. Take the move back?`;
  return h(
    "div.offer",
    { "data-key": what },
    h("p.notice", { role: "status" }, text),
    h(
      "div.actions",
      {},
      !awaited && answer("button.primary", "Accept", { accept: true }),
      answer("button", awaited ? "Withdraw" : "Decline", { decline: true }),
    ),
  );
}
