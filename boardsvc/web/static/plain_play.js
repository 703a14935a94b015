// Playing a game in turns that brings no page of its own: its view, and a button for each move.

import { fill, h } from "./dom.js";
import { invitationTo } from "./invitation.js";
import { persist, sentence, wire } from "./net.js";
import { runPage } from "./page.js";
import { drawSeat, INITIAL, isOver, mayMove, reduce } from "./plain_seat.js";
import { playSound } from "./sound.js";
import { rememberedList } from "./storage.js";
import { asEntrant, entrantLink, IN_A_TOURNAMENT, watchEntrant } from "./tournaments/entrant.js";

const TICK_MS = 500;
const MOST_SEATS = 10;

const seatsIn = ({ kind }) => rememberedList(`${kind}-plain-seats`, "room", MOST_SEATS);
const addressOf = ({ kind }, room) => `#/play/${kind}${room ? `/${encodeURIComponent(room)}` : ""}`;

/** `#/play/KIND/ROOM` is a friend's link, or this browser's own seat in that room. */
export function play(root, page) {
  if (page.argument === IN_A_TOURNAMENT) return playInTournament(root, page);
  const room = page.argument && decodeURIComponent(page.argument);
  const seats = seatsIn(page.game);
  const saved = room ? seats.find(room) : seats.all()[0];
  if (saved || room) sit(root, page, { command: "join", room, ...saved });
  else chooseRoom(root, page);
}

function playInTournament(root, page, options) {
  const begin = (entrant) => sit(root, page, { command: "random", key: entrant.key }, { entrant });
  asEntrant(root, page, begin, options);
}

function chooseRoom(root, page) {
  const way = (selector, name, command, options) =>
    h(selector, { onclick: () => sit(root, page, { command }, options) }, name);
  history.replaceState(null, "", addressOf(page.game));
  fill(
    root,
    h(
      "div.card.narrow",
      {},
      way("button.primary", "Play a bot", "open", { withBots: true }),
      way("button", "Invite a friend", "open"),
      way("button", "Play whoever comes", "random"),
      entrantLink(page.game.kind),
    ),
  );
}

function sit(root, page, request, { entrant = null, withBots = false } = {}) {
  const { game, viewer } = page;
  const [left, over] = [new AbortController(), new AbortController()];
  const signal = AbortSignal.any([page.signal, left.signal]);
  const playing = AbortSignal.any([signal, over.signal]);
  const [board, panel] = [h("div"), h("aside.card.panel")];
  fill(root, h("div.beside", {}, board, panel));
  let send = (_request) => {};
  let update;

  function seated({ room, token, match }) {
    update ??= viewer.show(board, { ...page, signal, matchId: match, live: true, ended: playing });
    if (entrant) return;
    seatsIn(game).save({ room: String(room), token });
    history.replaceState(null, "", addressOf(game, room));
    invitationTo(addressOf(game, room), signal).then((invitation) => learn({ invitation }));
  }

  const seat = runPage(panel, signal, {
    initial: { ...INITIAL, entrant },
    reduce,
    draw: (state) => drawSeat(state, act),
    changed(state, before) {
      const { position } = state;
      if (state.seat !== before.seat) seated(state.seat);
      if (position !== before.position) {
        update(position.view, { id: state.seat.match, kind: game.kind, ...position });
        if (withBots && position.state === "waiting") act.askForBots();
      }
      if (mayMove(state) && !mayMove(before)) playSound("turn");
      if (isOver(state)) over.abort();
      if (position?.state === "finished") forget();
    },
  });
  const learn = (news) => seat.dispatch({ type: "news", news });
  const forget = () => seatsIn(game).forget(String(seat.state.seat?.room ?? request.room));
  const act = {
    askForBots: () => send({ command: "bots" }),
    move(index) {
      if (!mayMove(seat.state)) return;
      send({ command: "move", position: seat.state.position.position, index });
      seat.dispatch({ type: "sent" });
    },
    again() {
      left.abort();
      forget();
      if (entrant) playInTournament(root, page, { atOnce: true });
      else chooseRoom(root, page);
    },
  };

  async function attempt(until, connected) {
    const open = (write) => {
      const { room, token } = seat.state.seat ?? {};
      connected();
      send = (request) => write(`${JSON.stringify(request)}\n`);
      send(token ? { command: "join", room, token } : request);
    };
    const message = (text) => seat.dispatch({ ...JSON.parse(text), now: Date.now() });
    let problem = "The server hung up before it gave you a seat.";
    try {
      await wire(`${game.kind}/plain`, null, { open, message }, { signal: until });
    } catch (error) {
      problem = sentence(error);
      throw error;
    } finally {
      seat.dispatch({ type: "disconnected", problem });
    }
  }
  persist(playing, attempt, { whileHidden: true });

  if (entrant) {
    const on = { news: (entrant) => learn({ entrant }), done: act.again };
    watchEntrant(entrant, { ...page, signal }, () => !seat.state.seat, on);
  }
  const clock = setInterval(() => seat.dispatch({ type: "tick", now: Date.now() }), TICK_MS);
  playing.addEventListener("abort", () => clearInterval(clock));
}
