// The board, with the person's side at the bottom, and the move list beside it.

import { capital, classes, gridKeys, h, range } from "../console/dom.js";
import { nameOf, piece } from "./pieces.js";
import { afterMove, placement, pliesBefore, SQUARES, squaresOf } from "./position.js";

const STOPS = {
  abandoned: "The game was abandoned, as nobody moved",
  operator: "The operator ended the game",
  abort: "The game was aborted",
};

export function verdict(view) {
  if (!view.ending) return `${capital(view.turn)} to move${view.check ? ", in check" : ""}`;
  const how = view.ending.replaceAll("-", " ");
  if (view.winner) return `${capital(view.winner)} wins ${how === "time" ? "on" : "by"} ${how}`;
  return STOPS[view.ending] ?? `Drawn: ${how}`;
}

export const pgnLink = (id) =>
  h(
    "a.button",
    { href: `api/games/${id}/pgn`, download: `chess-${id}.pgn`, "data-key": "pgn" },
    "PGN",
  );

function moveList({ start, moves }) {
  const before = pliesBefore(start);
  const sans = [...(before % 2 ? ["…"] : []), ...moves.map(({ san }) => san)];
  const row = (turn) =>
    h(
      "li",
      {},
      h("span.id", {}, `${Math.floor(before / 2) + turn + 1}.`),
      sans.slice(turn * 2, turn * 2 + 2).map((san) => h("span", {}, san)),
    );
  const rows = moves.length ? range(Math.ceil(sans.length / 2)).map(row) : [];
  return h("div.moves", { tabindex: 0, role: "group", "aria-label": "Moves" }, h("ol", {}, rows));
}

/** `marks` has, for each class of square, the squares that have it. `onSquare` makes buttons. */
function squares(pieces, bottom, marks, { onSquare = null, disabled = false, resting = "" } = {}) {
  const names = bottom === "black" ? SQUARES.toReversed() : SQUARES;
  const square = (name, index) => {
    const letter = pieces[name];
    const marked = Object.entries(marks).map(([mark, list]) => [mark, list.includes(name)]);
    const shown = {
      class: classes({ dark: (index + (index >> 3)) % 2, ...Object.fromEntries(marked) }),
      "data-square": name,
      "aria-label": [name, letter && nameOf(letter), marks.target?.includes(name) && "move here"]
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

/** A position, with the move that was `played` there and a `better` one marked. */
export const diagram = (pieces, bottom, played, better) =>
  squares(pieces, bottom, { last: squaresOf(played), hint: squaresOf(better) });

/**
 * `chosen` is the square of a piece in hand, `pending` a move that the server has not answered
 * yet, and `hint` the engine's.
 *
 * @param {{bottom?: string, onSquare?: Function, chosen?: string, pending?: string,
 *   hint?: string, disabled?: boolean}} hand
 */
export function drawBoard(view, header, hand = {}) {
  const { bottom = view.person, onSquare, chosen, pending, hint, disabled } = hand;
  const pieces = pending ? afterMove(placement(view.fen), pending) : placement(view.fen);
  const last = squaresOf(pending ?? view.moves.at(-1)?.uci ?? "");
  const checked = view.check && !pending && (view.turn === "white" ? "K" : "k");
  const marks = {
    last,
    chosen: [chosen],
    check: SQUARES.filter((name) => pieces[name] === checked),
    hint: squaresOf(hint ?? ""),
    target: view.legal.map(squaresOf).flatMap(([from, to]) => (from === chosen ? to : [])),
  };
  const resting = chosen ?? (last[1] || (bottom === "black" ? "e7" : "e2"));
  const board = squares(pieces, bottom, marks, { onSquare, disabled, resting });
  const panel = h(
    "aside.card.panel",
    {},
    header,
    h("p.muted", {}, sides(view, hand)),
    moveList(view),
  );
  return h("div.beside", {}, board, panel);
}

function sides({ opponent, person, elo }, { bottom = "" }) {
  if (opponent === "engine")
    return `The person is ${capital(person)}; the robot plays at elo ${elo}.`;
  return bottom ? `You are ${capital(bottom)}, against another person.` : "Two people are playing.";
}
