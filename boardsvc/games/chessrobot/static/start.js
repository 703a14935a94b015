// Starting a game on a robot, or finding one that this browser started.

import { h } from "../console/dom.js";
import { call, sentence } from "../console/net.js";
import { runPage } from "../console/page.js";
import { problemLine, when } from "../console/parts.js";
import { entrantLink } from "../console/tournaments/entrant.js";
import { matchOf, savedGames, saveGame, startAnswered, startNonce } from "./saved.js";

const SIMULATED = "demo";
const OPPONENTS = {
  engine: "The engine",
  friend: "A friend, in a browser",
  robot: "A person at another robot",
};
const CLOCKS = ["3+2", "5+3", "10+5", "15+10", "30+0", "90+30"];
const SIDES = ["White", "Black", "Random"];

function reduce(state, message) {
  switch (message.type) {
    case "found":
      return { ...state, unfinished: [...state.unfinished, message.game] };
    case "opponent":
      return { ...state, opponent: message.opponent };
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
      h(
        "a",
        { href: `#/play/chess/${id}` },
        sn ? `Game #${id} on robot ${sn}` : `Game #${id}, to which you were invited`,
      ),
      h("p.muted", {}, `${match.headline}, begun `, when(match.started)),
    );
  const heading = h("h2", {}, "Your unfinished games");
  return h("section.card.narrow", {}, heading, h("ul.panel", {}, games.map(row)));
}

function opponentFields(opponent, choose) {
  const options = Object.entries(OPPONENTS).map(([value, text]) => h("option", { value }, text));
  const onchange = (event) => choose(event.target.value);
  const elo = { name: "elo", type: "number", min: 100, max: 3200, value: 1200, required: true };
  const field = (key, label, input) => h("label", { "data-key": key }, label, h("input", input));
  return [
    h("label", { "data-key": "opponent" }, "Opponent", h("select", { onchange }, options)),
    opponent === "engine" && field("elo", "Robot's elo", elo),
    opponent === "robot" &&
      field("other", "The other robot", { name: "opponent_sn", required: true }),
  ];
}

function setUpFields() {
  const clock = { name: "clock", list: "chess-clocks", placeholder: "none" };
  const arm = { name: "arm_seconds", type: "number", min: 0, max: 600, placeholder: "0" };
  return h(
    "details",
    {},
    h("summary", {}, "Clock and position"),
    h(
      "div.panel",
      {},
      h("label", {}, "Clock: minutes + seconds a move", h("input", clock)),
      h(
        "datalist",
        { id: "chess-clocks" },
        CLOCKS.map((value) => h("option", { value })),
      ),
      h("label", {}, "Free seconds a move, for the arm", h("input", arm)),
      h("label", {}, "Position, as FEN", h("input", { name: "fen", placeholder: "the usual one" })),
    ),
  );
}

function draw({ demo, unfinished, opponent, starting, problem }, onsubmit, choose) {
  const hint = demo
    ? ["On the simulated robot, ", h("code", {}, SIMULATED), ", you move on screen."]
    : ["With ", h("code", {}, "--demo"), " there is also a simulated robot, to play on screen."];
  const sn = { name: "sn", required: true, value: demo && SIMULATED };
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
      opponentFields(opponent, choose),
      setUpFields(),
      problemLine(problem),
      h("button.primary", { disabled: starting, "data-next": true }, "Start"),
      entrantLink("chess"),
    ),
  ];
}

export function showStart(root, { lobby, signal }, problem = null) {
  const page = runPage(root, signal, {
    initial: { demo: lobby.demo, unfinished: [], opponent: "engine", starting: false, problem },
    reduce,
    draw: (state) =>
      draw(state, start, (opponent) => page.dispatch({ type: "opponent", opponent })),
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
      const opponent = page.state.opponent === "engine" ? "engine" : "person";
      const body = { ...fields, sn, opponent, nonce: startNonce() };
      const reply = await call("POST", "api/games/", body, { retry: true });
      const { id, token, opponent_token: invitation, error, why } = reply;
      startAnswered();
      if (error) return fail(`That robot cannot start a game: ${why}.`);
      saveGame({ id, token, sn, invitation, simulated: lobby.demo && sn === SIMULATED });
      if (!signal.aborted) location.hash = `#/play/chess/${id}`;
    } catch (error) {
      fail(sentence(error));
    }
  }

  async function findUnfinished() {
    for (const game of savedGames().filter(({ over }) => !over)) {
      const match = await matchOf(game, signal);
      if (match?.state === "finished") saveGame({ ...game, over: true });
      else if (match) page.dispatch({ type: "found", game: { ...game, match } });
    }
  }
  findUnfinished().catch((error) => fail(sentence(error)));
}
