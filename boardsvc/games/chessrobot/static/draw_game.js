// The screen of a game that this browser plays.

import { h } from "../console/dom.js";
import { ending, matchLink, problemLine } from "../console/parts.js";
import { drawBoard, pgnLink, verdict } from "./board.js";
import { mayAct, pendingMove } from "./game.js";

const PROMOTIONS = { q: "Queen", r: "Rook", b: "Bishop", n: "Knight" };

/** @typedef {import("./game.js").Game} Game */

const newGame = () =>
  h("a.button.primary", { href: "#/play/chess", "data-next": true, "data-key": "new" }, "New game");

/** @param {Game} game */
export function drawGame(game, act) {
  const { view } = game.match;
  if (game.gone) return ending(game.problem, null, newGame());
  if (view.ending)
    return drawBoard(view, ending(verdict(view), game.id, newGame(), pgnLink(game.id)));
  return drawBoard(view, panel(game, act), {
    onSquare: game.simulated ? act.square : null,
    chosen: game.chosen,
    pending: pendingMove(game),
    disabled: game.promotions.length > 0,
  });
}

/** @param {Game} game */
function panel(game, act) {
  const { view } = game.match;
  const disabled = !mayAct(game);
  const hasMoved = view.moves.length >= 2;
  const button = (selector, name, onclick) =>
    h(selector, { onclick, disabled, "data-key": name }, name);
  return [
    h("p.status", { role: "status" }, pendingMove(game) ? "The robot is thinking…" : verdict(view)),
    !game.simulated && h("p.muted", {}, "Make your moves on the robot's board. They appear here."),
    problemLine(game.problem),
    game.promotions.length > 0 && promotionChoice(game.promotions, act),
    h(
      "div.actions",
      { "data-key": "game" },
      game.simulated && hasMoved && button("button", "Take back", act.takeBack),
      button("button.danger", "Resign", act.resign),
      pgnLink(game.id),
      matchLink(game.id),
    ),
  ];
}

function promotionChoice(moves, act) {
  const offer = (uci) =>
    h("button.primary", { onclick: () => act.move(uci), "data-next": true }, PROMOTIONS[uci[4]]);
  const cancel = h("button", { onclick: act.putDown }, "Cancel");
  return h("div.actions", { role: "group", "aria-label": "Promote to" }, moves.map(offer), cancel);
}
