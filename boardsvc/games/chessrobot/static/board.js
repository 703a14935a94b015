// The board, with the person's side at the bottom, and the move list beside it.

import { capital, classes, gridKeys, h, range } from "../console/dom.js";
import { nameOf, piece } from "./pieces.js";
import { afterMove, placement, SQUARES, squaresOf } from "./position.js";

const STOPS = {
  abandoned: "The game was abandoned, as nobody moved",
  operator: "The operator ended the game",
};

export function verdict(view) {
  if (!view.ending) return `${capital(view.turn)} to move${view.check ? ", in check" : ""}`;
  const how = view.ending.replaceAll("-", " ");
  if (view.winner) return `${capital(view.winner)} wins by ${how}`;
  return STOPS[view.ending] ?? `Drawn: ${how}`;
}

export const pgnLink = (id) =>
  h(
    "a.button",
    { href: `api/games/${id}/pgn`, download: `chess-${id}.pgn`, "data-key": "pgn" },
    "PGN",
  );

function moveList(moves) {
  const row = (turn) =>
    h(
      "li",
      {},
      h("span.id", {}, `${turn + 1}.`),
      moves.slice(turn * 2, turn * 2 + 2).map(({ san }) => h("span", {}, san)),
    );
  const rows = range(Math.ceil(moves.length / 2)).map(row);
  return h("div.moves", { tabindex: 0, role: "group", "aria-label": "Moves" }, h("ol", {}, rows));
}

/**
 * With `onSquare` the squares are buttons. `chosen` is the square of a piece in hand, and
 * `pending` a move that the server has not answered yet.
 *
 * @param {{onSquare?: Function, chosen?: string, pending?: string, disabled?: boolean}} hand
 */
function squares(view, hand) {
  const { onSquare, chosen, pending, disabled } = hand;
  const names = view.person === "black" ? SQUARES.toReversed() : SQUARES;
  const pieces = pending ? afterMove(placement(view.fen), pending) : placement(view.fen);
  const last = squaresOf(pending ?? view.moves.at(-1)?.uci ?? "");
  const targets = view.legal.map(squaresOf).flatMap(([from, to]) => (from === chosen ? to : []));
  const checked = view.check && !pending && (view.turn === "white" ? "K" : "k");
  const resting = chosen ?? (last[1] || (view.person === "black" ? "e7" : "e2"));

  const square = (name, index) => {
    const letter = pieces[name];
    const target = targets.includes(name);
    const shown = {
      class: classes({
        dark: (index + (index >> 3)) % 2,
        last: last.includes(name),
        chosen: name === chosen,
        check: letter === checked,
        target,
      }),
      "data-square": name,
      "aria-label": [name, letter && nameOf(letter), target && "move here"]
        .filter(Boolean)
        .join(", "),
    };
    const content = [
      index % 8 === 0 && h("small.rank", {}, name[1]),
      index >= 56 && h("small.file", {}, name[0]),
      letter && piece(letter),
    ];
    if (!onSquare) return h("div.square", { ...shown, role: "img" }, content);
    const pressed = { onclick: () => onSquare(name), tabindex: index ? -1 : 0, disabled };
    return h("button.square", { ...shown, ...pressed, "data-next": name === resting }, content);
  };
  const keys = onSquare && gridKeys(8);
  return h("div.squares", { role: "group", "aria-label": "Board", ...keys }, names.map(square));
}

export function drawBoard(view, header, hand = {}) {
  const sides = `The person is ${capital(view.person)}; the robot plays at elo ${view.elo}.`;
  const panel = h("aside.card.panel", {}, header, h("p.muted", {}, sides), moveList(view.moves));
  return h("div.beside", {}, squares(view, hand), panel);
}
