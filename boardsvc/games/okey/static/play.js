// Taking a seat: which screen is shown, and what is sent, saved and sounded as the seat changes.

import { holdSecret } from "../console/credentials.js";
import { followMatch } from "../console/follow_match.js";
import { invitationTo } from "../console/invitation.js";
import { follow, sentence } from "../console/net.js";
import { ask, runPage } from "../console/page.js";
import { playSound } from "../console/sound.js";
import { asEntrant, IN_A_TOURNAMENT, watchEntrant } from "../console/tournaments/entrant.js";
import { drawSeat } from "./draw_seat.js";
import { drawEntry, drawInvited, roomNumber } from "./entry.js";
import { connect, lookAt } from "./line.js";
import { problemOf, SEAT_IS_GONE } from "./problems.js";
import { rowsWithout } from "./rack.js";
import { forgetSeat, savedSeat, saveSeat } from "./saved.js";
import { heardChat, initialSeat, mustAnswer, reduce } from "./seat.js";
import { toWire } from "./tiles.js";
import { t } from "./turkish.js";
import { nameOf } from "./verdict.js";

const TICK_MS = 500;

const addressOf = (room) => (room ? `#/play/okey/${encodeURIComponent(room)}` : "#/play/okey");
const showInAddress = (room) => history.replaceState(null, "", addressOf(room));

/** `#/play/okey/ROOM` is a friend's link, or this browser's own seat in that room. */
export function play(root, page) {
  if (page.argument === IN_A_TOURNAMENT) return playInTournament(root, page);
  const room = page.argument && roomNumber(decodeURIComponent(page.argument));
  goToRoom(root, page, room);
}

function goToRoom(root, page, room) {
  const saved = savedSeat(room);
  if (saved) sit(root, page, { command: "join", game_id: saved.room });
  else if (room) showInvited(root, page, room);
  else chooseRoom(root, page);
}

function playInTournament(root, page, options) {
  const begin = (entrant) =>
    sit(root, page, { command: "random", player_key: entrant.key }, entrant);
  asEntrant(root, page, begin, options);
}

/** A screen lasts until `goTo(next, …)` puts another in its place. */
function screen(root, page) {
  const left = new AbortController();
  const goTo = (next, ...details) => {
    left.abort();
    next(root, page, ...details);
  };
  return { signal: AbortSignal.any([page.signal, left.signal]), goTo };
}

const merge = (state, news) => ({ ...state, ...news });

function chooseRoom(root, page, problem = null) {
  const { signal, goTo } = screen(root, page);
  const act = { enter: (request) => goTo(sit, request), look: (room) => goTo(goToRoom, room) };
  showInAddress(null);
  runPage(root, signal, {
    initial: { problem },
    reduce: merge,
    draw: (state) => drawEntry(state, act),
  });
}

async function showInvited(root, page, room, problem = null) {
  const { signal, goTo } = screen(root, page);
  const act = { enter: (request) => goTo(sit, request), chooseRoom: () => goTo(chooseRoom) };
  showInAddress(room);
  const { dispatch } = runPage(root, signal, {
    initial: { room, terms: null, problem },
    reduce: merge,
    draw: (state) => drawInvited(state, act),
  });
  try {
    const said = await lookAt(room, signal);
    if (said.error) dispatch({ problem: problemOf(said) });
    else if (said.started) dispatch({ problem: problemOf({ code: "already-started" }) });
    else dispatch({ terms: said });
  } catch (error) {
    dispatch({ problem: sentence(error) });
  }
}

function sit(root, page, request, entrant = null) {
  const { signal, goTo } = screen(root, page);
  const saved = request.game_id && savedSeat(request.game_id);
  const chosen = { declares: Boolean(request.declare), isPublic: request.command === "random" };
  const seat = runPage(root, signal, {
    initial: { ...initialSeat(saved || chosen), entrant },
    reduce,
    draw: (state) => drawSeat(state, act),
    changed(state, before) {
      const became = (test) => test(state) && !test(before);
      remember(state, before);
      announce(state, before);
      if (became(({ rejoin, dismissed }) => rejoin || dismissed)) line.hangUp();
      if (became(({ stale }) => stale)) line.send({ action: "game", command: "state" });
      if (became(({ leaving, connected }) => leaving && connected)) tellRoom("leave");
      if (became(({ me, matchId }) => me && matchId)) watchTable(state, seat.dispatch, signal);
      if (state.chatHeard > before.chatHeard && state.chat.at(-1).player === state.me) clearDraft();
      if (state.nextSeat) {
        forgetSeat(state.room);
        saveSeat(state.nextSeat);
        goTo(sit, { command: "join", game_id: state.nextSeat.room });
      } else if (state.end?.cause === "refused") {
        if (request.game_id && !state.token) goTo(showInvited, request.game_id, state.problem);
        else goTo(chooseRoom, state.problem);
      }
    },
  });
  const line = connect(seat, request, signal);
  const tellRoom = (command, fields) => line.send({ action: "room", command, ...fields });
  const answer = (command, slot, fields) => {
    line.send({ action: "game", command, game_id: seat.state.room, ...fields });
    seat.dispatch({ type: "sent", slot });
  };

  // What was typed stays until the server has passed it round.
  let draft = null;
  function clearDraft() {
    const input = root.querySelector(".say input");
    if (input?.value === draft) input.value = "";
  }

  const act = {
    dispatch: seat.dispatch,
    get: (command) => mustAnswer(seat.state, "get") && answer(command),
    throwFrom(slot, finish = false) {
      if (!mustAnswer(seat.state, "throw")) return;
      const hand = rowsWithout(seat.state.rack, slot).map((row) => row.map(toWire));
      answer("throw", slot, { hand, finish });
    },
    show: () => line.send({ action: "game", command: "show" }),
    say(text) {
      draft = text;
      tellRoom("chat", { text });
    },
    rematch: () => tellRoom("rematch"),
    start: () => tellRoom("start"),
    async remove(player) {
      const question = t("Remove {name} from the room?", { name: nameOf(seat.state.view, player) });
      if (await ask(question, t("Remove"), signal)) tellRoom("remove", { seat: player });
    },
    async leave() {
      if (await ask(leavingQuestion(seat.state), t("Leave"), signal)) {
        seat.dispatch({ type: "leaving" });
      }
    },
    sitAgain: () => goTo(sit, { command: "join", game_id: seat.state.room }),
    nextTable: () => goTo(playInTournament, { atOnce: true }),
    chooseRoom() {
      forgetSeat(seat.state.room);
      goTo(chooseRoom);
    },
  };
  if (entrant) {
    const isWaiting = () => !seat.state.okey && !seat.state.end;
    const news = (entrant) => seat.dispatch({ type: "entrant", entrant });
    watchEntrant(entrant, { ...page, signal }, isWaiting, { news, done: act.nextTable });
  }

  const clock = setInterval(() => seat.dispatch({ type: "tick", now: Date.now() }), TICK_MS);
  signal.addEventListener("abort", () => clearInterval(clock));
  // A prompt that waited for a frozen tab tells of more time than is left.
  document.addEventListener("resume", () => seat.dispatch({ type: "woke" }), { signal });
}

function leavingQuestion({ okey, view }) {
  if (view?.tournament) return t("Leave this table? If you are away at its end, you score 0.");
  if (okey) return t("Leave this game? A bot takes your seat, and you cannot come back.");
  return t("Leave this room, and give up your seat in it?");
}

/** Keep the seat for other tabs and later visits, until the server has said that it is gone. */
function remember(seat, before) {
  const { room, token, matchId, rack, declares, isPublic, muted, end } = seat;
  if (end?.cause === "left" || SEAT_IS_GONE.includes(end?.said?.code)) {
    if (end === before.end) return;
    forgetSeat(room);
    if (!seat.entrant) showInAddress(null);
    return;
  }
  const news = ["token", "matchId", "muted", "end"].some((key) => seat[key] !== before[key]);
  const over = end?.cause === "over";
  // Until its deal, an entrant comes back by its key.
  if (seat.entrant && !seat.okey) return;
  if (!token || (end && !over) || !(news || rack.slots !== before.rack.slots)) return;
  saveSeat({ room, token, matchId, slots: rack.slots, declares, isPublic, muted, over });
  showInAddress(room);
}

/** Sounds, and the tab's title, for a player who is looking elsewhere. */
function announce(seat, before) {
  const toGet = ({ prompt }) => prompt?.action === "get";
  const latest = (each) => heardChat(each).at(-1);
  const spoke = seat.chatHeard > before.chatHeard && latest(seat) !== latest(before);
  if (seat.throws > before.throws) playSound("move");
  if (toGet(seat) && !toGet(before)) playSound("turn");
  if (spoke && latest(seat)?.player !== seat.me) playSound("chat");
  if (seat.dealOver > before.dealOver || (seat.end?.cause === "over" && !before.end)) {
    playSound("end");
  }
  document.title = `${seat.prompt && !seat.end ? `● ${t("Your turn")} · ` : ""}Okey · boardsvc`;
}

/** The table is drawn from what spectators see, and the record says what bots did. */
async function watchTable({ matchId: id, room }, dispatch, signal) {
  const over = new AbortController();
  const end = () => over.abort();
  const state = ({ view }) => dispatch({ type: "view", view });
  const event = (event) => dispatch({ type: "event", event });
  holdSecret(id, room);
  followMatch({ id, kind: "okey" }, { state, gone: end }, signal);
  const until = AbortSignal.any([signal, over.signal]);
  follow(`api/v1/matches/${id}/events`, { event, end }, { signal: until });
  dispatch({ type: "invitation", invitation: await invitationTo(addressOf(room), signal) });
}
