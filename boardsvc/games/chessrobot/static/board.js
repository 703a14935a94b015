// The board, with the person's side at the bottom, and the move list beside it.

import { capital, classes, gridKeys, h, range } from "../console/dom.js";
import { downloadLink } from "../console/parts.js";
import { nameOf, piece } from "./pieces.js";
import { afterMove, piecesAt, placement, pliesBefore, SQUARES, squaresOf } from "./position.js";

const PROMOTIONS = { q: "Queen", r: "Rook", b: "Bishop", n: "Knight" };
const STOPS = {
  abandoned: "The game was abandoned, as nobody moved",
  operator: "The operator ended the game",
  abort: "The game was aborted",
};

/**
 * What a person is doing with the board.
 *
 * @typedef {object} Hand
 * @property {string} [bottom]
 * @property {(square: string) => void} [onSquare] Makes the squares buttons.
 * @property {(event: PointerEvent, square: string) => void} [onGrab]
 * @property {string} [chosen] The square of the piece in hand.
 * @property {{x: number, y: number}} [drag] How far that piece has been dragged.
 * @property {string} [pending] A move that the server has not answered yet.
 * @property {string} [hint]
 * @property {string[]} [promotions] The moves among which the person must choose.
 * @property {(uci?: string) => void} [onPromote]
 * @property {number} [viewing] The count of half-moves in an earlier position that is on show.
 * @property {(ply: number | null) => void} [onView]
 */

export function verdict(view) {
  if (view.paused && !view.ending) return `Paused, with ${capital(view.turn)} to move`;
  if (!view.ending) return `${capital(view.turn)} to move${view.check ? ", in check" : ""}`;
  const how = view.ending.replaceAll("-", " ");
  if (view.winner) return `${capital(view.winner)} wins ${how === "time" ? "on" : "by"} ${how}`;
  return STOPS[view.ending] ?? `Drawn: ${how}`;
}

export const offered = (what) => ({ pause: "to pause", resume: "to play on" })[what] ?? `a ${what}`;

export const pgnLink = (id) => downloadLink(`api/games/${id}/pgn`, "PGN", `chess-${id}.pgn`);

/** @param {Hand} hand */
function moveList(game, hand) {
  const { start, moves } = game;
  const before = pliesBefore(start);
  const shown = hand.viewing ?? moves.length;
  const view = (ply) => hand.onView(ply < moves.length ? Math.max(ply, 0) : null);
  const move = ({ san }, index) => {
    const current = { "aria-current": index + 1 === shown && "step", "data-repeats": true };
    return h("button", { ...current, tabindex: -1, onclick: () => view(index + 1) }, san);
  };
  const cells = [...(before % 2 ? [h("span", {}, "…")] : []), ...moves.map(move)];
  const row = (turn) =>
    h(
      "li",
      {},
      h("span.id", {}, `${Math.floor(before / 2) + turn + 1}.`),
      cells.slice(turn * 2, turn * 2 + 2),
    );
  const onkeydown = (event) => {
    const ply = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: moves.length }[
      event.key
    ];
    if (ply === undefined) return;
    event.preventDefault();
    view(ply);
  };
  const rows = moves.length ? range(Math.ceil(cells.length / 2)).map(row) : [];
  const list = { tabindex: 0, role: "group", "aria-label": "Moves", onkeydown };
  return h("div.moves", list, h("ol", {}, rows));
}

const inOrder = (bottom) => (bottom === "black" ? SQUARES.toReversed() : SQUARES);

/**
 * `marks` has, for each class of square, the squares that have it. `extra(name)` is drawn on each.
 *
 * @param {Hand & {resting?: string, extra?: (square: string) => any}} hand
 */
export function squares(pieces, marks, hand) {
  const { bottom, onSquare, onGrab, chosen, drag, promotions, resting, extra } = hand;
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
    const style = name === chosen && drag && `translate: ${drag.x}px ${drag.y}px`;
    const content = [
      index % 8 === 0 && h("small.rank", {}, name[1]),
      index >= 56 && h("small.file", {}, name[0]),
      letter && h("span.man", { style, class: style && "dragged" }, piece(letter)),
      extra?.(name),
    ];
    if (!onSquare) return h("div.square", { ...shown, role: "img" }, content);
    const pressed = {
      onclick: () => onSquare(name),
      onpointerdown: (event) => onGrab(event, name),
      tabindex: index ? -1 : 0,
      disabled: promotions?.length > 0,
      "data-next": name === resting,
      "data-repeats": true,
    };
    return h("button.square", { ...shown, ...pressed }, content);
  };
  const grid = { role: "group", "aria-label": "Board", ...(onSquare && gridKeys(8)) };
  return h("div.squares", grid, inOrder(bottom).map(square));
}

/** The four pieces, in a column from the square that the pawn goes to. @param {Hand} hand */
function promotionChoice(turn, hand) {
  const { promotions, onPromote, bottom } = hand;
  const index = inOrder(bottom).indexOf(squaresOf(promotions[0])[1]);
  const offer = ([letter, name], rank) => {
    const style = `grid-area: ${index < 8 ? 1 + rank : 8 - rank} / ${(index % 8) + 1}`;
    const onclick = (event) => {
      event.stopPropagation();
      onPromote(promotions[0].slice(0, 4) + letter);
    };
    const attributes = { style, onclick, "aria-label": name, "data-next": true };
    return h("button", attributes, piece(turn === "white" ? letter.toUpperCase() : letter));
  };
  const cancel = {
    onclick: () => onPromote(),
    onkeydown: ({ key }) => key === "Escape" && onPromote(),
  };
  const choices = Object.entries(PROMOTIONS).map(offer);
  return h("div.promotion", { role: "group", "aria-label": "Promote to", ...cancel }, choices);
}

/** @param {Hand} hand */
function presentPosition(view, hand) {
  const { bottom, chosen, pending, hint, onSquare } = hand;
  const pieces = pending ? afterMove(placement(view.fen), pending) : placement(view.fen);
  const last = squaresOf(pending ?? view.moves.at(-1)?.uci ?? "");
  const checked = view.check && !pending && (view.turn === "white" ? "K" : "k");
  const legal = view.legal.map(squaresOf);
  const marks = {
    last,
    chosen: [chosen],
    pending: pending ? [last[1]] : [],
    movable: onSquare ? legal.map(([from]) => from) : [],
    check: SQUARES.filter((name) => pieces[name] === checked),
    hint: squaresOf(hint ?? ""),
    target: legal.flatMap(([from, to]) => (from === chosen ? to : [])),
  };
  const resting = chosen ?? (last[1] || (bottom === "black" ? "e7" : "e2"));
  return squares(pieces, marks, { ...hand, resting });
}

/** @param {Hand} given */
export function drawBoard(view, header, given = {}) {
  const hand = { ...given, bottom: given.bottom ?? view.person };
  const { bottom, viewing, onView, promotions } = hand;
  const earlier = viewing != null && viewing < view.moves.length;
  const last = squaresOf(view.moves[viewing - 1]?.uci ?? "");
  const back = h("button.primary", { onclick: () => onView(null) }, "Back to the last move");
  return h(
    "div.beside",
    {},
    h(
      "div.chessboard",
      { class: classes({ earlier }) },
      earlier
        ? squares(piecesAt(view, viewing), { last }, { bottom })
        : presentPosition(view, hand),
      promotions?.length > 0 && promotionChoice(view.turn, hand),
    ),
    h(
      "aside.card.panel",
      {},
      header,
      h("p.muted", {}, sides(view, given)),
      earlier && back,
      moveList(view, hand),
    ),
  );
}

function sides({ opponent, person, elo, lichess }, { bottom = "" }) {
  if (opponent === "board") return "A game between two people on one board.";
  if (opponent === "lichess") {
    return `${bottom ? "You are" : "The robot's person is"} ${capital(person)}, in game ${lichess} on Lichess.`;
  }
  if (opponent === "engine") {
    return `${bottom ? "You are" : "The person is"} ${capital(person)}; the robot plays at elo ${elo}.`;
  }
  return bottom
    ? `You are ${capital(bottom)}, against another person.`
    : "A game between two people.";
}
