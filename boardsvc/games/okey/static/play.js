// Taking a seat: the page is a client like any other, and speaks the Unity games' wire.

import { followMatch } from "../console/follow_match.js";
import { follow, persist, sentence, utf8, wire } from "../console/net.js";
import { ask, runPage } from "../console/page.js";
import { asEntrant, IN_A_TOURNAMENT, watchEntrant } from "../console/tournaments/entrant.js";
import { drawSeat } from "./draw_seat.js";
import { drawEntry, roomNumber } from "./entry.js";
import { rowsWithout } from "./rack.js";
import { forgetSeat, savedSeat, saveSeat } from "./saved.js";
import { initialSeat, mustAnswer, reduce } from "./seat.js";
import { toWire } from "./tiles.js";

const TICK_MS = 500;
const LEAVE = { action: "room", command: "leave" };
const SEAT_IS_GONE = ["no-such-room", "wrong-token"];

const showInAddress = (room) =>
  history.replaceState(null, "", room ? `#/play/okey/${room}` : "#/play/okey");

/** `#/play/okey/ROOM` is a friend's link, or this browser's own seat in that room. */
export function play(root, page) {
  if (page.argument === IN_A_TOURNAMENT) return playInTournament(root, page);
  const room = page.argument && roomNumber(decodeURIComponent(page.argument));
  const saved = savedSeat(room);
  if (saved) sit(root, page, { command: "join", game_id: saved.room });
  else chooseRoom(root, page, { room });
}

function playInTournament(root, page, options) {
  const begin = (entrant) =>
    sit(root, page, { command: "random", player_key: entrant.key }, entrant);
  asEntrant(root, page, begin, options);
}

function chooseRoom(root, page, { room = null, problem = null } = {}) {
  const chosen = new AbortController();
  const enter = (request) => {
    chosen.abort();
    sit(root, page, request);
  };
  showInAddress(room);
  runPage(root, AbortSignal.any([page.signal, chosen.signal]), {
    initial: { room, problem },
    reduce: (state) => state,
    draw: (state) => drawEntry(state, enter),
  });
}

function sit(root, page, request, entrant = null) {
  const gotUp = new AbortController();
  const signal = AbortSignal.any([page.signal, gotUp.signal]);
  const saved = request.game_id && savedSeat(request.game_id);
  const goTo = (screen, ...details) => {
    gotUp.abort();
    screen(root, page, ...details);
  };
  const seat = runPage(root, signal, {
    initial: initialSeat(saved || { declares: Boolean(request.declare) }),
    reduce,
    draw: (state) => drawSeat(state, act),
    changed(state, before) {
      remember(state, before);
      // At a table with names, the connection stays for a rematch.
      const done = state.end?.cause === "over" && !state.view?.names;
      if ((state.rejoin && !before.rejoin) || done) line.hangUp();
      if (state.stale && !before.stale) line.send({ action: "game", command: "state" });
      if (state.nextSeat) {
        saveSeat(state.nextSeat);
        goTo(sit, { command: "join", game_id: state.nextSeat.room });
      }
      const placed = ({ me, matchId }) => me && matchId;
      if (placed(state) && !placed(before)) watchTable(state.matchId, seat.dispatch, signal);
      if (state.end?.cause === "refused") {
        goTo(chooseRoom, { room: saved ? null : request.game_id, problem: state.problem });
      }
    },
  });
  const line = connect(seat, request, signal);
  const answer = (command, slot, fields) => {
    line.send({ action: "game", command, game_id: seat.state.room, ...fields });
    seat.dispatch({ type: "sent", slot });
  };
  const act = {
    dispatch: seat.dispatch,
    get: (command) => mustAnswer(seat.state, "get") && answer(command),
    throwFrom(slot, finish = false) {
      if (!mustAnswer(seat.state, "throw")) return;
      const hand = rowsWithout(seat.state.rack, slot).map((row) => row.map(toWire));
      answer("throw", slot, { hand, finish });
    },
    show: () => line.send({ action: "game", command: "show" }),
    say: (text) => line.send({ action: "room", command: "chat", text }),
    rematch: () => line.send({ action: "room", command: "rematch" }),
    async leave() {
      if (!(await ask(leavingQuestion(seat.state), "Leave", signal)) || seat.state.end) return;
      line.send(LEAVE);
      seat.dispatch({ type: "left" });
    },
    sitAgain: () => goTo(sit, { command: "join", game_id: seat.state.room }),
    nextTable: () => goTo(playInTournament, { atOnce: true }),
    chooseRoom: () => goTo(chooseRoom),
  };
  if (entrant) {
    const isWaiting = () => !seat.state.okey && !seat.state.view?.tournament;
    watchEntrant(entrant, { ...page, signal }, isWaiting, { done: act.nextTable });
  }

  const clock = setInterval(() => seat.dispatch({ type: "tick", now: Date.now() }), TICK_MS);
  signal.addEventListener("abort", () => clearInterval(clock));
  // A prompt that waited for a frozen tab tells of more time than is left.
  document.addEventListener("resume", () => seat.dispatch({ type: "woke" }), { signal });
}

function leavingQuestion({ okey, view }) {
  if (view?.tournament) return "Leave this table? Your turns run out, and are played for you.";
  if (okey) return "Leave this game? A bot takes your seat, and you cannot come back.";
  return "Leave this room, and give up your seat in it?";
}

/** Keep the seat for other tabs and later visits, until it is known to be gone. */
function remember({ room, token, rack, declares, end }, before) {
  if (end && !before.end) {
    const mayComeBack = end.cause === "refused" && !SEAT_IS_GONE.includes(end.said?.code);
    if (end.cause !== "replaced" && !mayComeBack) forgetSeat(room);
  } else if (token && !end && (token !== before.token || rack.slots !== before.rack.slots)) {
    saveSeat({ room, token, slots: rack.slots, declares });
    showInAddress(room);
  }
}

/** The table is drawn from what spectators see, and the record says what bots did. */
function watchTable(id, dispatch, signal) {
  const over = new AbortController();
  const end = () => over.abort();
  const state = ({ view }) => dispatch({ type: "view", view });
  const event = (event) => dispatch({ type: "event", event });
  followMatch({ id, kind: "okey" }, { state, gone: end }, signal);
  const until = AbortSignal.any([signal, over.signal]);
  follow(`api/v1/matches/${id}/events`, { event, end }, { signal: until });
}

/** Ask for a seat once, and take it back with its token whenever the connection is lost. */
function connect(seat, request, signal) {
  const done = new AbortController();
  const line = { send: (_request) => {}, hangUp: () => {} };
  const on = {
    open(write) {
      const { room, token, end } = seat.state;
      const entering = token ? { command: "join", game_id: room, token } : request;
      line.send = (request) => write(`${JSON.stringify(request)}\n`);
      line.send({ action: "room", hold: true, ...entering });
      if (end?.cause === "left") line.send(LEAVE); // it was asked for with no connection
    },
    seat: ({ match }) => seat.dispatch({ type: "match", id: match }),
    message(text) {
      const said = JSON.parse(utf8(text));
      const unwrapped = said.msg?.action ? said.msg : said; // --okey-broadcasts wrapped
      seat.dispatch({ type: "heard", said: unwrapped, now: Date.now() });
    },
  };

  async function attempt(until, connected) {
    const hungUp = new AbortController();
    line.hangUp = () => hungUp.abort();
    let problem = "The server hung up before it gave you a seat. Try again.";
    try {
      const open = (write) => {
        connected();
        on.open(write);
      };
      await wire(
        "okey",
        "\n",
        { ...on, open },
        { signal: AbortSignal.any([until, hungUp.signal]) },
      );
    } catch (error) {
      problem = sentence(error);
      throw error;
    } finally {
      line.send = () => {};
      // Without a token, asking again could take a second seat.
      if (!seat.state.token && !seat.state.end) seat.dispatch({ type: "refused", problem });
      seat.dispatch({ type: "disconnected" });
      if (seat.state.end) done.abort();
    }
  }

  persist(AbortSignal.any([signal, done.signal]), attempt, { whileHidden: true });
  return line;
}
