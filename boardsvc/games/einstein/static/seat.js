// What a seated board knows, and how each message changes that. Nothing here draws or sends.

import { reach, sideOf } from "./board.js";

const PIECES = 12;
const LAST_CELL = 24;
const ENDINGS = ["win", "lose", "abort"];

/**
 * @typedef {object} Seat
 * @property {import("../console/tournaments/entrant.js").Entrant | null} entrant
 * @property {boolean} connected Whether the present connection has been spoken to.
 * @property {string | null} side
 * @property {number | null} matchId
 * @property {any} match What spectators see.
 * @property {string[]} tokens Those of the instruction that is being read.
 * @property {number[] | null} cells Those of the last `update`, as the wire numbers them.
 * @property {boolean} mirrored
 * @property {boolean} prompted
 * @property {boolean} sent Whether a move has gone out, and no `update` has shown it yet.
 * @property {boolean} givingUp Whether `abort` has gone out, and the server has not ended the game.
 * @property {number | null} picked A piece that the player chose in place of the first.
 * @property {string | null} problem
 * @property {"win" | "lose" | "abort" | "gave-up" | "lost" | null} end
 */

/** @type {Seat} */
export const INITIAL = {
  entrant: null,
  connected: false,
  side: null,
  matchId: null,
  match: null,
  tokens: [],
  cells: null,
  mirrored: false,
  prompted: false,
  sent: false,
  givingUp: false,
  picked: null,
  problem: null,
  end: null,
};

const mirror = (cells) => cells.toReversed().map((cell) => (cell < 0 ? cell : LAST_CELL - cell));

/** The wire prompts before the feed draws, and a move must be chosen on the present position. */
export function isMyTurn({ prompted, givingUp, end, match, side, cells, mirrored }) {
  if (!prompted || givingUp || end || match?.view.turn !== side) return false;
  return String(mirrored ? mirror(cells) : cells) === String(match.view.cells);
}

/** @param {Seat} seat */
export const chosenPiece = (seat) =>
  isMyTurn(seat) ? (seat.picked ?? seat.match.view.movable[0]) : undefined;

/** @param {Seat} seat */
export function targets(seat) {
  const piece = chosenPiece(seat);
  return piece === undefined ? [] : reach(piece, seat.match.view.cells[piece]);
}

/** The player's own stone on that cell, if there is one. */
export function ownPieceOn({ match, side }, cell) {
  const piece = match.view.cells.indexOf(cell);
  return piece >= 0 && sideOf(piece) === side ? piece : undefined;
}

export const moveText = ({ mirrored }, piece, cell) =>
  mirrored ? `move,${PIECES - 1 - piece},${LAST_CELL - cell},` : `move,${piece},${cell},`;

/** @param {Seat} seat @returns {Seat} */
export function reduce(seat, message) {
  switch (message.type) {
    case "seated":
      if (message.match === seat.matchId) return seat;
      return { ...INITIAL, entrant: seat.entrant, side: message.role, matchId: message.match };
    case "match-gone":
      // A board that waits gives up its match when its tournament begins, and the wire says nothing.
      if (message.match !== seat.matchId || seat.cells || seat.end) return seat;
      return { ...INITIAL, entrant: seat.entrant, connected: seat.connected };
    case "match":
      return message.match.id === seat.matchId ? { ...seat, match: message.match } : seat;
    case "reconnected":
      if (!seat.givingUp) return seat;
      return { ...seat, givingUp: false, problem: "The server did not hear you give up." };
    case "entrant":
      return { ...seat, entrant: message.entrant };
    case "disconnected":
      return { ...seat, connected: false, prompted: false, tokens: [] };
    case "came-back": {
      const { state, winner } = message.match;
      if (state === "finished") {
        const end = winner ? (winner === seat.side ? "win" : "lose") : "abort";
        return ended({ ...seat, match: message.match }, end);
      }
      return seat;
    }
    case "token":
      return hear(seat, [...seat.tokens, message.token]);
    case "picked":
      return { ...seat, picked: message.piece };
    case "moved":
      return { ...seat, prompted: false, sent: true, picked: null, problem: null };
    case "giving-up":
      return { ...seat, givingUp: true, problem: null };
    case "hung-up":
      // That is the whole answer to a board that gives up.
      if (seat.givingUp) return ended(seat, "abort");
      return reduce(seat, { type: "closed", problem: "The server hung up before the game began." });
    case "closed":
      return seat.end ? seat : { ...seat, end: "lost", problem: message.problem };
    default:
      return seat;
  }
}

/** @param {Seat} seat @returns {Seat} */
function ended(seat, end) {
  const gaveUp = seat.givingUp && end !== "win";
  return { ...seat, end: seat.end ?? (gaveUp ? "gave-up" : end), problem: null };
}

/** @param {Seat} seat @returns {Seat} */
function hear(seat, tokens) {
  const [word, ...numbers] = tokens;
  const read = { ...seat, connected: true, tokens: [] };
  if (numbers.length < ({ update: PIECES, move: 1 }[word] ?? 0)) return { ...seat, tokens };
  if (ENDINGS.includes(word)) return ended(read, word);
  if (word === "update") {
    const cells = numbers.map(Number);
    return { ...read, cells, sent: seat.sent && String(cells) === String(seat.cells) };
  }
  if (word !== "move") return read;
  // The wire has no word for an error: it asks again, in the same position.
  const problem = seat.sent ? "That move was not saved. Make it again." : seat.problem;
  const mirrored = seat.side === "blue" && Number(numbers[0]) < PIECES / 2;
  return { ...read, prompted: true, sent: false, mirrored, problem };
}
