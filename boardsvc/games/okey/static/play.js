// Taking a seat: the page is a client like any other, and speaks the Unity games' wire.

import { fill, h, redraw, toast } from "../console/dom.js";
import { follow, persist, utf8, wire } from "../console/net.js";
import { seatBotButton } from "../console/parts.js";
import { Rack } from "./rack.js";
import { table, verdict } from "./table.js";
import { byRuns, bySets, fromWire, spoken, toWire } from "./tiles.js";

const SAVED = "boardsvc-okey";
const PASSING = ["shutdown", "journal-failure"];
const PROMPTS = {
  get: "Your turn: draw, or take the tile just thrown",
  throw: "Choose a tile, and throw it",
};

export function play(root, page) {
  const saved = JSON.parse(sessionStorage.getItem(SAVED));
  if (saved) return sit(root, page, { command: "join", ...saved });
  const enter = (request) => (event) => {
    event.preventDefault();
    sit(root, page, request());
  };
  const bots = h("select", {}, [0, 1, 2].map((count) => h("option", {}, count)));
  const room = h("input", { required: true, inputmode: "numeric" });
  const form = (request, label, field, action) =>
    h("form.entry", { onsubmit: enter(request) }, h("label", {}, label, field), h("button", {}, action));
  fill(
    root,
    h(
      "div.card.narrow",
      {},
      h("h2", {}, "Take a seat"),
      h("button.primary", { onclick: enter(() => ({ command: "create", bots: 3 })) }, "Play three bots"),
      h("button", { onclick: enter(() => ({ command: "random" })) }, "Play whoever comes"),
      form(() => ({ command: "create", bots: Number(bots.value) }), "Bots beside your friends", bots, "Open a room"),
      form(() => ({ command: "join", game_id: room.value.trim() }), "Room number", room, "Join"),
    ),
  );
}

function sit(root, page, entry) {
  const round = new AbortController();
  const talking = new AbortController();
  const signal = AbortSignal.any([page.signal, round.signal]);
  let send, hangUp, me, view, matchId, prompt, offered, kept;

  const leave = () => {
    round.abort();
    sessionStorage.removeItem(SAVED);
    play(root, page);
  };
  const act = (command, more) => {
    send({ action: "game", command, game_id: entry.game_id, ...more });
    prompt = { ...prompt, sent: true };
    draw();
  };
  const may = (action) => prompt?.action === action && !prompt.sent;
  const throwChosen = () => {
    if (!may("throw") || !rack.chosen) return;
    kept = rack.kept;
    act("throw", { hand: kept.map((row) => row.map(toWire)) });
  };

  const rack = new Rack(draw, throwChosen);
  const status = h("p.status", { role: "status" }, "Connecting…");
  const room = h("div.actions");
  const felt = h("div.felt");
  const buttons = {
    draw: h("button.primary", { onclick: () => act("draw") }, "Draw"),
    take: h("button.primary", { onclick: () => act("take") }),
    throw: h("button.primary", { onclick: throwChosen }),
  };
  const controls = h(
    "div.controls",
    { hidden: true },
    rack.element,
    h(
      "div.actions",
      {},
      Object.values(buttons),
      h("button", { onclick: () => rack.sort(byRuns) }, "Sort by runs"),
      h("button", { onclick: () => rack.sort(bySets) }, "Sort by sets"),
    ),
  );
  fill(root, h("div.heading", {}, status, room), felt, controls);

  function draw() {
    buttons.draw.disabled = !may("get");
    buttons.take.disabled = !may("get") || !offered;
    buttons.take.textContent = may("get") && offered ? `Take ${spoken(offered)}` : "Take";
    buttons.throw.disabled = !may("throw") || !rack.chosen;
    buttons.throw.textContent = may("throw") && rack.chosen ? `Throw ${spoken(rack.chosen)}` : "Throw";
    if (!view || !me) return;
    controls.hidden = !view.turn;
    status.textContent = (view.turn && PROMPTS[prompt?.action]) || verdict(view);
    redraw(felt, view, () => table(view, me));
    const waiting = !view.indicator && !view.ending;
    redraw(room, [waiting, Boolean(view.ending)], () => [
      waiting && [h("span", {}, "Room number ", h("strong", {}, entry.game_id)), seatBotButton(matchId)],
      h("a", { href: `#/match/${matchId}` }, `Match #${matchId}`),
      h(view.ending ? "button.primary" : "button", { onclick: leave }, view.ending ? "New game" : "Leave"),
    ]);
  }

  function refused({ error, hint, code }) {
    if (code !== "shutdown") toast(hint ?? error);
    prompt = prompt && { action: prompt.action };
    kept = null;
    if (code === "replaced" || (!me && !PASSING.includes(code))) leave();
    else if (!me) hangUp();
  }

  function heardOfThrow() {
    // Without a throw of ours, time ran out and a bot played. Joining again brings the rack.
    if (kept) rack.replace(kept);
    else hangUp();
    prompt = kept = null;
  }

  function hear(said) {
    if (said.error) return refused(said);
    if (said.token) {
      me = said.player_id;
      entry = { command: "join", game_id: said.game_id, token: said.token };
      sessionStorage.setItem(SAVED, JSON.stringify(entry));
    }
    if (said.hand) rack.hold(said.hand.flat().map(fromWire), fromWire(said.okey));
    if (said.get) rack.add(fromWire(said.get));
    if (said.reply && said.action) {
      prompt = { action: said.action };
      offered = said.discard && fromWire(said.discard);
    }
    if (said.thrown && said.player === me) heardOfThrow();
    if (said.action === "end") {
      sessionStorage.removeItem(SAVED);
      talking.abort();
    }
  }

  function seat({ match }) {
    if (matchId) return;
    matchId = match;
    const state = (latest) => {
      view = latest.view;
      draw();
    };
    follow(`api/v1/matches/${match}`, { state }, { signal });
  }

  const connect = (until, connected) => {
    const line = new AbortController();
    const open = (write) => {
      connected();
      me = prompt = kept = null;
      hangUp = () => line.abort();
      send = (request) => write(`${JSON.stringify(request)}\n`);
      send({ action: "room", ...entry });
    };
    const message = (text) => {
      const said = JSON.parse(utf8(text));
      hear(said.msg?.action ? said.msg : said); // --okey-broadcasts wrapped
      draw();
    };
    return wire("okey", "\n", { open, seat, message }, { signal: AbortSignal.any([until, line.signal]) });
  };
  persist(AbortSignal.any([signal, talking.signal]), connect, { whileHidden: true });
}
