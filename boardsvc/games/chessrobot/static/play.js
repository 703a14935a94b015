// The UI that the chess API expects: it starts a game on a robot, follows it, and resigns.

import { fill, h, toast } from "../console/dom.js";
import { Refused, call, follow, pause } from "../console/net.js";
import { drawBoard, verdict } from "./board.js";

const SAVED = "boardsvc-chess";
const SIMULATED = "demo";
const PROMOTIONS = { q: "Queen", r: "Rook", b: "Bishop", n: "Knight" };
const ATTEMPTS = 8;

/** Every request here is safe to repeat, so one whose reply was lost is sent again. */
async function post(path, body) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await call("POST", `api/games/${path}`, body);
    } catch (error) {
      if (attempt === ATTEMPTS || (error instanceof Refused && error.status < 500)) throw error;
      await pause(attempt * 200);
    }
  }
}

function startForm(root, page) {
  const sn = h("input", { required: true, value: page.lobby.demo ? SIMULATED : "" });
  const elo = h("input", { type: "number", min: 100, max: 3200, value: 1200, required: true });
  const player = h("select", {}, ["White", "Black", "Random"].map((side) => h("option", {}, side)));
  const problem = h("p.alarm", { role: "alert", hidden: true });
  const onsubmit = async (event) => {
    event.preventDefault();
    const nonce = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const robot = sn.value.trim();
    const game = await post("", { sn: robot, elo: Number(elo.value), player: player.value, nonce });
    fill(problem, [game.error, game.why].filter(Boolean).join(": ")).hidden = !game.error;
    if (game.error) return;
    const simulated = page.lobby.demo && robot === SIMULATED;
    sessionStorage.setItem(SAVED, JSON.stringify({ id: game.id, token: game.token, simulated }));
    play(root, page);
  };
  const hint = page.lobby.demo
    ? ["On the simulated robot, ", h("code", {}, SIMULATED), ", you move on screen."]
    : ["With ", h("code", {}, "--demo"), " there is also a simulated robot, to play on screen."];
  fill(
    root,
    h(
      "form.card.narrow",
      { onsubmit },
      h("h2", {}, "Start a game on a robot"),
      h("p.muted", {}, "The robot must be standing by. ", hint),
      h("label", {}, "Serial number", sn),
      h("label", {}, "You play", player),
      h("label", {}, "Robot's elo", elo),
      problem,
      h("button.primary", {}, "Start"),
    ),
  );
}

export function play(root, page) {
  const game = JSON.parse(sessionStorage.getItem(SAVED));
  if (!game) return startForm(root, page);
  const { id, token, simulated } = game;
  const round = new AbortController();
  const status = h("p.status", { role: "status" });
  const promotion = h("div.actions");
  let view, chosen;
  let thinking = false;

  const leave = () => {
    round.abort();
    sessionStorage.removeItem(SAVED);
    play(root, page);
  };
  const resign = () => confirm("Resign this game?") && post(`${id}/resign`, { token });
  const takeBack = () => post(`${id}/takeback`, { token, ply: view.moves.length });
  const buttons = {
    back: h("button", { onclick: takeBack }, "Take back"),
    resign: h("button.danger", { onclick: resign }, "Resign"),
    again: h("button.primary", { onclick: leave }, "New game"),
  };
  const header = [
    status,
    !simulated && h("p.muted", {}, "Make your moves on the robot's board. They appear here."),
    promotion,
    h("div.actions", {}, Object.values(buttons), h("a", { href: `#/match/${id}` }, `Match #${id}`)),
  ];
  const board = drawBoard(root, header, simulated ? onSquare : null);

  function draw() {
    board.update(view, chosen);
    status.textContent = thinking ? "The robot is thinking…" : verdict(view);
    buttons.again.hidden = !view.ending;
    buttons.resign.hidden = Boolean(view.ending);
    buttons.back.hidden = !simulated || Boolean(view.ending) || view.moves.length < 2;
  }

  async function move(uci) {
    [thinking, chosen] = [true, undefined];
    fill(promotion);
    draw();
    try {
      const reply = await post("play", { id, token, move: uci, ply: view.moves.length });
      if (reply.illegal) toast(reply.why);
    } finally {
      thinking = false;
      draw();
    }
  }

  function onSquare(square) {
    if (!view || thinking || view.ending) return;
    const moves = view.legal.filter((uci) => uci.startsWith(chosen + square));
    if (moves.length === 1) return move(moves[0]);
    const offer = (uci) => h("button", { onclick: () => move(uci) }, PROMOTIONS[uci[4]]);
    fill(promotion, moves.map(offer)).firstElementChild?.focus();
    if (moves.length) return;
    chosen = square !== chosen && view.legal.some((uci) => uci.startsWith(square)) ? square : undefined;
    draw();
  }

  const state = (match) => {
    view = match.view;
    draw();
  };
  const signal = AbortSignal.any([page.signal, round.signal]);
  const refusal = ({ code }) => code === "journal-failure" || leave();
  follow(`api/v1/matches/${id}`, { state, refusal }, { signal });
}
