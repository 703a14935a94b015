// Where the pieces stand, as `{e4: "P", …}` with the letters of a FEN.

import { range } from "../console/dom.js";

export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
export const SQUARES = range(64).map((index) => "abcdefgh"[index % 8] + (8 - (index >> 3)));
const CASTLING_ROOKS = { e1g1: "h1f1", e1c1: "a1d1", e8g8: "h8f8", e8c8: "a8d8" };

export const squaresOf = (uci) => [uci.slice(0, 2), uci.slice(2, 4)];

export function placement(fen) {
  const ranks = fen.split(" ")[0].replace(/\d/g, (gap) => ".".repeat(gap));
  const letters = [...ranks.replaceAll("/", "")];
  const pairs = SQUARES.map((square, index) => [square, letters[index]]);
  return Object.fromEntries(pairs.filter(([, letter]) => letter !== "."));
}

/** The pieces after a move that the server has listed as legal. */
export function afterMove(pieces, uci) {
  const [from, to] = squaresOf(uci);
  const { [from]: letter, ...after } = pieces;
  const kind = letter.toLowerCase();
  if (kind === "p" && !pieces[to]) delete after[to[0] + from[1]]; // en passant
  const promoted = letter === "P" ? uci[4]?.toUpperCase() : uci[4];
  after[to] = promoted ?? letter;
  return kind === "k" && uci in CASTLING_ROOKS ? afterMove(after, CASTLING_ROOKS[uci]) : after;
}

/** The pieces after the first `ply` half-moves of a game. */
export const piecesAt = ({ start, moves }, ply) =>
  moves.slice(0, ply).reduce((pieces, { uci }) => afterMove(pieces, uci), placement(start));

export const otherSide = (side) => (side === "white" ? "black" : "white");

/** How many half-moves a game that starts from this FEN has behind it, by its move number. */
export function pliesBefore(fen) {
  const [, turn, , , , number] = fen.split(" ");
  return 2 * (Number(number) - 1) + (turn === "b" ? 1 : 0);
}

/** `12.` for White's move, and `12…` for Black's. */
export function moveLabel(start, ply) {
  const count = pliesBefore(start) + ply;
  return `${Math.floor(count / 2) + 1}${count % 2 ? "…" : "."}`;
}
