// The UI that the chess API expects: it starts a game on a robot, follows it, and resigns.

import { followMatch } from "../console/follow_match.js";
import { call, Refused, sentence } from "../console/net.js";
import { ask, runPage } from "../console/page.js";
import { drawGame } from "./draw_game.js";
import { initialGame, mayAct, movesTo, reduce } from "./game.js";
import { matchOf, savedGame } from "./saved.js";
import { showStart } from "./start.js";

const CONFLICT = 409;

/** `#/play/chess/ID` is a game that this browser started. */
export async function play(root, page) {
  if (!page.argument) return showStart(root, page);
  const saved = savedGame(Number(page.argument));
  const match = saved && (await matchOf(saved, page.signal));
  if (match) return showGame(root, page.signal, saved, match);
  history.replaceState(null, "", "#/play/chess");
  showStart(root, page, "That game is over, or was not started in this browser.");
}

function explain(error) {
  const overtaken = error instanceof Refused && error.status === CONFLICT;
  return overtaken ? "The game had moved on, so that was not done." : sentence(error);
}

function showGame(root, signal, saved, first) {
  const { id, token } = saved;
  const game = runPage(root, signal, {
    initial: initialGame(saved, first),
    reduce,
    draw: (state) => drawGame(state, act),
  });
  const state = (match) => game.dispatch({ type: "match", match });
  const gone = (problem) => game.dispatch({ type: "gone", problem });
  followMatch(first, { state, gone }, signal);

  /** One request at a time. Each names its ply, so a repeat of it changes nothing more. */
  async function request(path, fields) {
    if (!mayAct(game.state)) return;
    const body = { id, token, ply: game.state.match.view.moves.length, ...fields };
    game.dispatch({ type: "asked", uci: fields?.move });
    let problem = null;
    try {
      const { illegal, why } = await call("POST", `api/games/${path}`, body, { retry: true });
      if (illegal) problem = `That move is not legal: ${why}.`;
      state(await call("GET", `api/v1/matches/${id}`, undefined, { signal }));
    } catch (error) {
      problem = explain(error);
    }
    game.dispatch({ type: "answered", problem });
  }

  const act = {
    move: (uci) => request("play", { move: uci }),
    square(square) {
      if (!mayAct(game.state)) return;
      const moves = movesTo(game.state, square);
      if (moves.length === 1) act.move(moves[0]);
      else game.dispatch({ type: "square", square });
    },
    putDown: () => game.dispatch({ type: "put-down" }),
    takeBack: () => request(`${id}/takeback`),
    async resign() {
      if (await ask("Resign this game? The robot wins it.", "Resign", signal))
        request(`${id}/resign`);
    },
  };
}
