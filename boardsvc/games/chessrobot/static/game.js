// A game that this browser plays, and how each message changes it. Nothing here draws or sends.

import { sideOf } from "./saved.js";

/**
 * @typedef {object} Game
 * @property {number} id
 * @property {string} side
 * @property {import("../console/invitation.js").Invitation | null} invitation For a friend.
 * @property {boolean} onScreen Whether the person moves on the screen.
 * @property {any} match
 * @property {string | null} chosen The square of the piece in hand.
 * @property {{x: number, y: number} | null} drag How far it has been dragged.
 * @property {number | null} viewing The count of half-moves in an earlier position that is on show.
 * @property {string[]} promotions The moves among which the person must choose.
 * @property {{uci?: string, fen: string} | null} request What the server has not answered yet.
 * @property {import("./clock.js").Reading | null} clock
 * @property {{move: string, san: string} | null} hint
 * @property {string | null} notice
 * @property {string | null} problem
 * @property {boolean} gone
 */

/** @returns {Game} */
export const initialGame = (seat, match) => ({
  id: seat.id,
  side: sideOf(seat, match.view),
  invitation: null,
  onScreen: Boolean(seat.simulated || seat.invited),
  match,
  chosen: null,
  drag: null,
  viewing: null,
  promotions: [],
  request: null,
  clock: match.view.clock,
  hint: null,
  notice: null,
  problem: null,
  gone: false,
});

/** @param {Game} game */
export const mayAct = (game) => !game.request && !game.gone && !game.match.view.ending;

/** @param {Game} game */
export const atOneBoard = (game) => game.match.view.opponent === "board";

/** @param {Game} game */
export const hasTurn = (game) => atOneBoard(game) || game.match.view.turn === game.side;

/** How many of the present line's moves are this side's. @param {Game} game */
export function movesMade(game) {
  const { length } = game.match.view.moves;
  return atOneBoard(game) ? length : Math.floor((length + (hasTurn(game) ? 0 : 1)) / 2);
}

/** The person's move, to be drawn until the server's view has it. @param {Game} game */
export const pendingMove = ({ request, match }) =>
  request?.fen === match.view.fen ? request.uci : undefined;

/** @param {Game} game */
export const mayMove = (game) => mayAct(game) && hasTurn(game) && !game.match.view.paused;

/** @param {Game} game */
export const mayPickUp = (game, square) =>
  mayMove(game) && game.match.view.legal.some((uci) => uci.startsWith(square));

/** The legal moves of the piece in hand to that square: several at a promotion. */
export const movesTo = ({ match, chosen }, square) =>
  chosen ? match.view.legal.filter((uci) => uci.startsWith(chosen + square)) : [];

/** @param {Game} game @returns {Game} */
export function reduce(game, message) {
  const emptyHanded = { ...game, chosen: null, drag: null, promotions: [] };
  switch (message.type) {
    case "match":
      // A reply and the feed can overtake each other.
      if (message.match.events <= game.match.events) return game;
      return withMatch(game, message.match);
    case "reconnected":
      return { ...game, problem: null };
    case "invitation":
      return { ...game, invitation: message.invitation };
    case "view":
      return { ...emptyHanded, viewing: message.ply };
    case "dragged":
      return mayPickUp(game, message.square)
        ? { ...game, chosen: message.square, drag: message.drag }
        : game;
    case "clock":
      return { ...game, clock: message.clock };
    case "hint":
      return message.hint.fen === game.match.view.fen ? { ...game, hint: message.hint } : game;
    case "square":
      return pickUp(game, message.square);
    case "put-down":
      return emptyHanded;
    case "asked":
      return {
        ...emptyHanded,
        problem: null,
        notice: null,
        request: { uci: message.uci, fen: game.match.view.fen },
      };
    case "answered":
      return {
        ...game,
        request: null,
        problem: message.problem,
        notice: message.notice ?? game.notice,
      };
    case "gone":
      return { ...emptyHanded, gone: true, problem: message.problem };
    default:
      return game;
  }
}

/** @param {Game} earlier @returns {Game} */
function withMatch(earlier, match) {
  // Whatever went wrong was about the game as it stood.
  const game = { ...earlier, match, problem: null };
  const [before, now] = [earlier.match.view, match.view];
  if (now.fen !== before.fen) {
    const cleared = { chosen: null, drag: null, viewing: null, hint: null, notice: null };
    return { ...game, ...cleared, promotions: [] };
  }
  const ours = ({ offers }) => offers.filter(({ side }) => side === game.side).length;
  const accepted = now.ending || now.paused !== before.paused;
  const declined = !game.request && !accepted && ours(now) < ours(before);
  return { ...game, notice: declined ? "Your offer was declined." : accepted ? null : game.notice };
}

/** @param {Game} game @returns {Game} */
function pickUp(game, square) {
  const promotions = movesTo(game, square);
  if (promotions.length) return { ...game, promotions };
  const chosen = mayPickUp(game, square) && square !== game.chosen ? square : null;
  return { ...game, chosen };
}
