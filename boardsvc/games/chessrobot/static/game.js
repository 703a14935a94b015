// A game that this browser plays, and how each message changes it. Nothing here draws or sends.

/**
 * @typedef {object} Game
 * @property {number} id
 * @property {boolean} simulated Whether the person moves on the screen.
 * @property {any} match
 * @property {string | null} chosen The square of the piece in hand.
 * @property {string[]} promotions The moves among which the person must choose.
 * @property {{uci?: string, events: number} | null} request What the server has not answered yet.
 * @property {string | null} problem
 * @property {boolean} gone
 */

/** @returns {Game} */
export const initialGame = ({ id, simulated }, match) => ({
  id,
  simulated,
  match,
  chosen: null,
  promotions: [],
  request: null,
  problem: null,
  gone: false,
});

/** @param {Game} game */
export const mayAct = (game) => !game.request && !game.gone && !game.match.view.ending;

/** The person's move, to be drawn until the server's view has it. @param {Game} game */
export const pendingMove = ({ request, match }) =>
  request?.events === match.events ? request.uci : undefined;

/** The legal moves of the piece in hand to that square: several at a promotion. */
export const movesTo = ({ match, chosen }, square) =>
  chosen ? match.view.legal.filter((uci) => uci.startsWith(chosen + square)) : [];

/** @param {Game} game @returns {Game} */
export function reduce(game, message) {
  const emptyHanded = { ...game, chosen: null, promotions: [] };
  switch (message.type) {
    case "match":
      // A reply and the feed can overtake each other.
      if (message.match.events <= game.match.events) return game;
      return { ...emptyHanded, match: message.match };
    case "square":
      return pickUp(game, message.square);
    case "put-down":
      return emptyHanded;
    case "asked":
      return {
        ...emptyHanded,
        problem: null,
        request: { uci: message.uci, events: game.match.events },
      };
    case "answered":
      return { ...game, request: null, problem: message.problem };
    case "gone":
      return { ...emptyHanded, gone: true, problem: message.problem };
    default:
      return game;
  }
}

/** @param {Game} game @returns {Game} */
function pickUp(game, square) {
  const promotions = movesTo(game, square);
  if (promotions.length) return { ...game, promotions };
  const movable = game.match.view.legal.some((uci) => uci.startsWith(square));
  return { ...game, chosen: movable && square !== game.chosen ? square : null };
}
