// Starting a game on a robot, or finding one that this browser started.

import { h } from "../console/dom.js";
import { call, sentence } from "../console/net.js";
import { runPage } from "../console/page.js";
import { problemLine, when } from "../console/parts.js";
import { forgetGame, matchOf, savedGames, saveGame, startAnswered, startNonce } from "./saved.js";

const SIMULATED = "demo";
const SIDES = ["White", "Black", "Random"];

function reduce(state, message) {
  switch (message.type) {
    case "found":
      return { ...state, unfinished: [...state.unfinished, message.game] };
    case "starting":
      return { ...state, starting: true, problem: null };
    case "failed":
      return { ...state, starting: false, problem: message.problem };
    default:
      return state;
  }
}

function unfinishedGames(games) {
  const row = ({ id, sn, match }) =>
    h(
      "li",
      { "data-key": id },
      h("a", { href: `#/play/chess/${id}` }, `Game #${id} on robot ${sn}`),
      h("p.muted", {}, `${match.headline}, begun `, when(match.started)),
    );
  const heading = h("h2", {}, "Your unfinished games");
  return h("section.card.narrow", {}, heading, h("ul.panel", {}, games.map(row)));
}

function draw({ demo, unfinished, starting, problem }, onsubmit) {
  const hint = demo
    ? ["On the simulated robot, ", h("code", {}, SIMULATED), ", you move on screen."]
    : ["With ", h("code", {}, "--demo"), " there is also a simulated robot, to play on screen."];
  const sn = { name: "sn", required: true, value: demo && SIMULATED };
  const elo = { name: "elo", type: "number", min: 100, max: 3200, value: 1200, required: true };
  const sides = SIDES.map((side) => h("option", {}, side));
  return [
    unfinished.length > 0 && unfinishedGames(unfinished),
    h(
      "form.card.narrow",
      { onsubmit },
      h("h2", {}, "Start a game on a robot"),
      h("p.muted", {}, "The robot must be standing by. ", hint),
      h("label", {}, "Serial number", h("input", sn)),
      h("label", {}, "You play", h("select", { name: "player" }, sides)),
      h("label", {}, "Robot's elo", h("input", elo)),
      problemLine(problem),
      h("button.primary", { disabled: starting, "data-next": true }, "Start"),
    ),
  ];
}

export function showStart(root, { lobby, signal }, problem = null) {
  const page = runPage(root, signal, {
    initial: { demo: lobby.demo, unfinished: [], starting: false, problem },
    reduce,
    draw: (state) => draw(state, start),
  });
  const fail = (problem) => page.dispatch({ type: "failed", problem });

  async function start(event) {
    event.preventDefault();
    if (page.state.starting) return;
    const fields = Object.fromEntries(new FormData(event.currentTarget));
    const sn = String(fields.sn).trim();
    page.dispatch({ type: "starting" });
    try {
      // With no signal: the token is saved even if the user has gone to another page.
      const body = { ...fields, sn, nonce: startNonce() };
      const { id, token, error, why } = await call("POST", "api/games/", body, { retry: true });
      startAnswered();
      if (error) return fail(`That robot cannot start a game: ${why}.`);
      saveGame({ id, token, sn, simulated: lobby.demo && sn === SIMULATED });
      if (!signal.aborted) location.hash = `#/play/chess/${id}`;
    } catch (error) {
      fail(sentence(error));
    }
  }

  async function findUnfinished() {
    for (const game of savedGames()) {
      const match = await matchOf(game, signal);
      if (match?.state === "finished") forgetGame(game.id);
      else if (match) page.dispatch({ type: "found", game: { ...game, match } });
    }
  }
  findUnfinished().catch((error) => fail(sentence(error)));
}
