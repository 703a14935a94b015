// Waiting for a tournament's game: the page stands by, as the entrant's robot would.

import { h } from "../console/dom.js";
import { call, pause, Refused, sentence } from "../console/net.js";
import { runPage } from "../console/page.js";
import { problemLine } from "../console/parts.js";
import { asEntrant, waitingText, watchEntrant } from "../console/tournaments/entrant.js";
import { merge } from "../console/tournaments/parts.js";
import { squares } from "./board.js";
import { placement, START } from "./position.js";
import { matchOf, savedGame, saveGame } from "./saved.js";

const WAIT_SECONDS = 25;
const RETRY_MS = 500;

function draw(entrant) {
  const { name, match, problem } = entrant;
  const awaited = match ? "your turn in the game that has begun" : "your next opponent";
  return h(
    "div.beside",
    {},
    h("div.chessboard", {}, squares(placement(START), {}, {})),
    h(
      "aside.card.panel",
      {},
      h("p.status", { role: "status" }, `${name}: waiting for ${awaited}…`),
      !match && h("p.muted", {}, waitingText(entrant)),
      problemLine(problem),
    ),
  );
}

export const playInTournament = (root, page, options) =>
  asEntrant(root, page, (entrant) => standBy(root, page, entrant), options);

/** @param {import("../console/tournaments/entrant.js").Entrant} entrant */
async function standBy(root, page, entrant) {
  const over = new AbortController();
  const signal = AbortSignal.any([page.signal, over.signal]);
  const { dispatch } = runPage(root, signal, {
    initial: { ...entrant, problem: null },
    reduce: merge,
    draw,
  });
  const done = () => {
    over.abort();
    playInTournament(root, page);
  };
  watchEntrant(entrant, { ...page, signal }, () => true, { news: dispatch, done });

  while (!signal.aborted) {
    try {
      const id = await collect(entrant, signal);
      if (id) return location.replace(`#/play/chess/${id}`);
      dispatch({ problem: null });
    } catch (error) {
      dispatch({ problem: sentence(error) });
      if (error instanceof Refused && error.status < 500) return;
    }
    await pause(RETRY_MS);
  }
}

/** The id of the entrant's game, once this browser has its token. */
async function collect({ id, key, match }, signal) {
  // The same in every browser, as a game is resumed only on the robot that it began on.
  const sn = `browser-${id}`;
  const saved = match && savedGame(match);
  if (saved?.sn === sn && (await matchOf(saved, signal))) return match;
  const standby = { sn, player_key: key, resume: true, wait: WAIT_SECONDS };
  const game = await call("POST", "api/robots/", standby, { signal, retry: true });
  if (!game.token) return null;
  const side = game.player.toLowerCase();
  saveGame({ id: game.id, token: game.token, sn, side, simulated: true });
  return game.id;
}
