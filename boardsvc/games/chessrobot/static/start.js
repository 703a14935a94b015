// Starting a game on a robot, or finding one that this browser started.

import { h } from "../console/dom.js";
import { operate, operator, sentence } from "../console/net.js";
import { runPage } from "../console/page.js";
import { problemLine, when } from "../console/parts.js";
import { entrantLink } from "../console/tournaments/entrant.js";
import { matchOf, savedGames, saveGame, startAnswered, startNonce } from "./saved.js";

const SIMULATED = "demo";
const OPPONENTS = {
  engine: "The engine",
  friend: "A friend, in a browser",
  robot: "A person at another robot",
  board: "A person at the same board",
  lichess: "Someone on Lichess",
};
const IN_THE_API = { friend: "person", robot: "person" };
const SEEK_SECONDS = 20;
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
      return { ...state, starting: false, seeking: null, problem: message.problem };
    case "seeking":
      return { ...state, seeking: message.request };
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

const field = (key, label, input) => h("label", { "data-key": key }, label, h("input", input));

function lichessFields() {
  const level = { name: "lichess_level", type: "number", min: 1, max: 8 };
  const rated = h("input", { type: "checkbox", name: "rated", value: "true" });
  const key = { name: "key", type: "password", required: true, autocomplete: "off" };
  return [
    field("user", "Their name on Lichess", {
      name: "lichess_user",
      placeholder: "whoever accepts",
    }),
    field("level", "Or the level of Lichess's AI, 1 to 8", level),
    h("label.check", { "data-key": "rated" }, rated, "Rated"),
    !operator.token && field("key", "The robot's key", key),
  ];
}

function opponentFields(opponent, choose) {
  const options = Object.entries(OPPONENTS).map(([value, text]) => h("option", { value }, text));
  const onchange = (event) => choose(event.target.value);
  const elo = { name: "elo", type: "number", min: 100, max: 3200, value: 1200, required: true };
  return [
    h("label", { "data-key": "opponent" }, "Opponent", h("select", { onchange }, options)),
    opponent === "engine" && field("elo", "Robot's elo", elo),
    opponent === "robot" &&
      field("other", "The other robot", { name: "opponent_sn", required: true }),
    opponent === "board" && [
      field("white", "White's name", { name: "name", maxlength: 32 }),
      field("black", "Black's name", { name: "opponent_name", maxlength: 32 }),
    ],
    opponent === "lichess" && lichessFields(),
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

function draw({ demo, unfinished, opponent, starting, seeking, problem }, act) {
  const hint = demo
    ? ["On the simulated robot, ", h("code", {}, SIMULATED), ", you move on screen."]
    : ["With ", h("code", {}, "--demo"), " there is also a simulated robot, to play on screen."];
  const sn = { name: "sn", required: true, value: demo && SIMULATED };
  const sides = SIDES.map((side) => h("option", {}, side));
  return [
    unfinished.length > 0 && unfinishedGames(unfinished),
    h(
      "form.card.narrow",
      { onsubmit: act.start },
      h("h2", {}, "Start a game on a robot"),
      h("p.muted", {}, "The robot must be standing by. ", hint),
      h("label", {}, "Serial number", h("input", sn)),
      opponentFields(opponent, act.choose),
      opponent !== "board" &&
        h("label", { "data-key": "side" }, "You play", h("select", { name: "player" }, sides)),
      setUpFields(),
      problemLine(problem),
      h("button.primary", { disabled: starting, "data-next": true }, "Start"),
      seeking && [
        h("p.status", { role: "status" }, "Waiting for an opponent on Lichess…"),
        h("button", { type: "button", onclick: act.stopSeeking }, "Stop looking"),
      ],
      entrantLink("chess"),
    ),
  ];
}

export function showStart(root, { lobby, signal }, problem = null) {
  const page = runPage(root, signal, {
    initial: {
      demo: lobby.demo,
      unfinished: [],
      opponent: "engine",
      starting: false,
      seeking: null,
      problem,
    },
    reduce,
    draw: (state) => draw(state, act),
  });
  const fail = (problem) => page.dispatch({ type: "failed", problem });

  // With no signal: the token is saved even if the user has gone to another page.
  const send = (request) => operate("POST", "api/games/", request, { retry: true });

  /** Lichess may take a while to find someone, and is asked again for as long as the page waits. */
  async function stage(request) {
    if (request.opponent !== "lichess") return send(request);
    page.dispatch({ type: "seeking", request });
    let reply;
    do reply = await send({ ...request, wait: SEEK_SECONDS });
    while (reply.result === "WAITING" && page.state.seeking && !signal.aborted);
    return reply;
  }

  async function stopSeeking() {
    await send({ ...page.state.seeking, cancel: true });
    page.dispatch({ type: "seeking", request: null });
  }

  async function start(event) {
    event.preventDefault();
    if (page.state.starting) return;
    const fields = Object.fromEntries(new FormData(event.currentTarget));
    const sn = String(fields.sn).trim();
    page.dispatch({ type: "starting" });
    try {
      const opponent = IN_THE_API[page.state.opponent] ?? page.state.opponent;
      const reply = await stage({ ...fields, sn, opponent, nonce: startNonce() });
      const { id, token, opponent_token: invitation, error, why } = reply;
      startAnswered();
      if (error) return fail(`That robot cannot start a game: ${why}.`);
      if (!id) return fail(null);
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
  const choose = (opponent) => page.dispatch({ type: "opponent", opponent });
  const act = { start, stopSeeking, choose };
  findUnfinished().catch((error) => fail(sentence(error)));
}
