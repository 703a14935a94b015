// The games that are being played, each drawn small by its game's own viewer.

import { h, patch } from "../dom.js";
import { followMatch } from "../follow_match.js";
import { pause } from "../net.js";
import { seatName } from "../parts.js";

const RESULT_MS = 3000;

/**
 * Returns a function to call with the pairings whenever they change. A board keeps its place
 * until its game has ended and its result has been seen, and the next game then takes that place.
 */
export function liveBoards(root, context, seats, most) {
  /** By match, each with its element, and whether it is showing its result. */
  const boards = new Map();
  let playing = [];

  function add(game, replaced) {
    const closed = new AbortController();
    const signal = AbortSignal.any([context.signal, closed.signal]);
    const element = showBoard(game, seats, { ...context, signal });
    boards.set(game.match, { element, closed, ending: false });
    if (replaced) replaced.replaceWith(element);
    else root.append(element);
  }

  const unshown = () => playing.filter(({ match }) => !boards.has(match));

  async function retire(match, board) {
    board.ending = true;
    await pause(RESULT_MS);
    board.closed.abort();
    boards.delete(match);
    const [next] = unshown();
    if (next && !context.signal.aborted) add(next, board.element);
    else board.element.remove();
  }

  return (pairings) => {
    playing = pairings.filter(({ state }) => state === "playing");
    for (const [match, board] of boards) {
      if (!board.ending && !playing.some((game) => game.match === match)) retire(match, board);
    }
    for (const game of unshown().slice(0, most - boards.size)) add(game);
  };
}

function showBoard({ match: id, players }, seats, context) {
  const { game, viewer, signal } = context;
  const [headline, stage] = [h("p.muted"), h(`div.stage.small.${game.kind}`, { inert: true })];
  const seated = (name, index) =>
    h("span", {}, h("small.muted", {}, seatName(seats[index])), " ", h("strong", {}, name));
  const update = viewer.show(stage, { ...context, matchId: id, live: true, ended: signal });
  const state = ({ view, ...match }) => {
    patch(headline, match.headline);
    if (view) update(view, match);
  };
  followMatch({ id, kind: game.kind }, { state, gone: (text) => patch(headline, text) }, signal);
  const names = h("div.names", {}, players.map(seated));
  return h("a.live-board.card", { href: `#/match/${id}` }, names, stage, headline);
}
