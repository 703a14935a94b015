// What a seated player knows, and how each message changes that. Nothing here draws or sends.

import { capital } from "../console/dom.js";
import * as racks from "./rack.js";
import { fromWire } from "./tiles.js";

const FULL_RACK = 15;
const CHAT_LINES = 8;
/** After these the server hangs up, or can be asked again, and the seat is still there. */
const PASSING = ["shutdown", "moved", "journal-failure"];
const TOO_LATE = "That came too late: the turn had moved on.";
const NO_ROOM = "No open room has that number. Its game may be over.";
const PROBLEMS = {
  "no-such-room": NO_ROOM,
  "wrong-token": "Your seat in that room has gone to someone else.",
  "room-full": "That room is full.",
  "seat-taken": "That seat is taken. Choose another.",
  "token-needed": "That room's game has begun, and none of its seats is this browser's.",
  "journal-failure": "The server cannot save moves just now. Try again in a moment.",
  "out-of-turn": TOO_LATE,
  "already-drawn": TOO_LATE,
  "not-drawn": TOO_LATE,
  "not-a-win": "Those tiles do not win. Arrange them again, or just throw.",
  shutdown: null,
  moved: null,
};

/**
 * @typedef {object} Seat
 * @property {string | null} room
 * @property {string | null} token
 * @property {number | null} me
 * @property {number | null} matchId
 * @property {any} view What spectators see.
 * @property {boolean} connected Whether the present connection has the seat.
 * @property {boolean} awaitsTable Whether a tournament has no table for this player yet.
 * @property {boolean} rejoin Whether a new connection is needed.
 * @property {boolean} stale Whether the server must be asked for the tiles and the time again.
 * @property {boolean} declares Whether this seat wins only by saying so.
 * @property {boolean} dealOver Whether the next deal of a match is awaited.
 * @property {boolean} hasPlayed Whether this seat has drawn or taken in this deal.
 * @property {number[]} rematch The seats that have asked for one.
 * @property {{room: string, token: string, declares: boolean} | null} nextSeat In that rematch.
 * @property {{player: number, text: string}[]} chat
 * @property {import("./rack.js").Rack} rack
 * @property {{index: number, x: number, y: number} | null} drag
 * @property {string | null} okey
 * @property {{action: string, offered: string | null, deadline: number | null} | null} prompt
 * @property {{action: string, slot?: number} | null} sent The answer to a prompt, until it is heard.
 * @property {{count: number, open: boolean, took?: string, threw?: string}} botTurns
 * @property {number} lastEvent
 * @property {number} now
 * @property {string | null} problem
 * @property {{cause: "over" | "left" | "replaced" | "refused", said?: any} | null} end
 */

/** @returns {Seat} */
export const initialSeat = ({ room = null, token = null, slots = [], declares = false }) => ({
  room,
  token,
  me: null,
  matchId: null,
  view: null,
  connected: false,
  awaitsTable: false,
  rejoin: false,
  stale: false,
  declares,
  dealOver: false,
  hasPlayed: false,
  rematch: [],
  nextSeat: null,
  chat: [],
  rack: racks.rackOf(slots),
  drag: null,
  okey: null,
  prompt: null,
  sent: null,
  botTurns: { count: 0, open: false },
  lastEvent: -1,
  now: 0,
  problem: null,
  end: null,
});

/** Whether the server waits for this player to `get` a tile, or to `throw` one. */
export const mustAnswer = (seat, action) =>
  seat.connected && !seat.end && !seat.sent && seat.prompt?.action === action;

/** Whether this player holds the indicator's twin, and may still show it. */
export const mayShow = ({ view, hasPlayed, rack, connected }) =>
  Boolean(connected && view?.scores && view.turn && !view.shown && !hasPlayed) &&
  racks.count(rack) < FULL_RACK &&
  rack.slots.includes(view.indicator);

/** @param {Seat} seat @returns {Seat} */
export function reduce(seat, message) {
  switch (message.type) {
    case "heard":
      if (message.said.action === "chat")
        return { ...seat, chat: [...seat.chat, message.said].slice(-CHAT_LINES) };
      if (seat.end) return hearAfterEnd(seat, message.said);
      return hear({ ...seat, now: message.now }, message.said);
    case "disconnected":
      return { ...seat, connected: false, rejoin: false, stale: false, prompt: null };
    case "woke":
      return { ...seat, stale: seat.connected };
    case "refused":
      return { ...seat, problem: message.problem, end: { cause: "refused" } };
    case "left":
      return { ...seat, problem: null, end: { cause: "left" } };
    case "match":
      return { ...seat, matchId: message.id };
    case "view":
      return { ...seat, view: message.view };
    case "event":
      return message.event.number > seat.lastEvent ? noteBotTurn(seat, message.event) : seat;
    case "sent":
      return { ...seat, problem: null, sent: { action: seat.prompt.action, slot: message.slot } };
    case "tick":
      return seat.prompt?.deadline ? { ...seat, now: message.now } : seat;
    case "slot-clicked":
      return { ...seat, rack: racks.click(seat.rack, message.index) };
    case "swapped":
      return { ...seat, rack: racks.swap(seat.rack, message.from, message.to) };
    case "sorted":
      return { ...seat, rack: racks.sort(seat.rack, message.order) };
    case "dragged":
      return { ...seat, drag: message.drag };
    default:
      return seat;
  }
}

/** @param {Seat} seat @returns {Seat} */
function hear(seat, said) {
  if (said.error) return hearError(seat, said);
  if (said.token) {
    const [room, token, me] = [String(said.game_id), said.token, said.player_id];
    // The server keeps a seat past a match's first deal once it has asked for the state.
    return { ...seat, room, token, me, connected: true, stale: said.points > 0, problem: null };
  }
  if (!seat.token && said.reply === 0) return { ...seat, awaitsTable: true };
  if (said.action === "state") return hearState(seat, said);
  if (said.match_over === false)
    return { ...seat, dealOver: true, rack: racks.rackOf(), prompt: null, sent: null };
  if (said.action === "end") return { ...seat, problem: null, end: { cause: "over", said } };
  if (said.thrown && said.player === seat.me) return hearOwnThrow(seat, fromWire(said.thrown));
  const next = { ...seat };
  if (said.hand) {
    next.okey = fromWire(said.okey);
    next.dealOver = false;
    next.rack = racks.hold(seat.rack, said.hand.flat().map(fromWire));
  }
  if (said.get) next.rack = racks.add(next.rack, fromWire(said.get));
  return said.reply && said.action ? hearPrompt(next, said) : next;
}

/** @param {Seat} seat @returns {Seat} */
function hearState(seat, { hand, drawn, seconds, turn }) {
  if (!turn) return { ...seat, stale: false };
  const held = racks.hold(seat.rack, hand.flat().map(fromWire));
  const rack = fromWire(drawn) ? racks.add(held, fromWire(drawn)) : held;
  const deadline = seconds ? seat.now + seconds * 1000 : null;
  return { ...seat, stale: false, rack, prompt: seat.prompt && { ...seat.prompt, deadline } };
}

/** @param {Seat} seat @returns {Seat} */
function hearAfterEnd(seat, { action, player, token, game_id, error, hint }) {
  if (seat.end.cause !== "over") return seat;
  if (error) return { ...seat, rematch: [], problem: `${capital(hint ?? error)}.` };
  if (action === "rematch") return { ...seat, rematch: [...seat.rematch, player], problem: null };
  if (!token) return seat;
  return { ...seat, nextSeat: { room: String(game_id), token, declares: seat.declares } };
}

/** @param {Seat} seat @returns {Seat} */
function hearPrompt(seat, { action, discard, seconds }) {
  const offered = discard ? fromWire(discard) : null;
  const deadline = seconds ? seat.now + seconds * 1000 : null;
  const lost = seat.sent?.action === action && !seat.prompt;
  const problem = lost ? "The connection broke before your move arrived. Make it again." : null;
  return { ...seat, prompt: { action, offered, deadline }, sent: null, problem };
}

/** @param {Seat} seat @returns {Seat} */
function hearOwnThrow(seat, thrown) {
  const next = { ...seat, prompt: null, sent: null };
  // Otherwise a bot drew for this seat, and nothing has said which tile that was.
  const known = racks.count(seat.rack) === FULL_RACK && seat.rack.slots.includes(thrown);
  if (!known) return { ...next, stale: true };
  return { ...next, rack: racks.remove(seat.rack, thrown, seat.sent?.slot) };
}

/** @param {Seat} seat @returns {Seat} */
function hearError(seat, { code, error, hint }) {
  if (code === "replaced") return { ...seat, problem: null, end: { cause: "replaced" } };
  const problem = code in PROBLEMS ? PROBLEMS[code] : `${capital(hint ?? error)}.`;
  if (seat.connected) return { ...seat, problem, sent: null };
  if (seat.token && PASSING.includes(code)) return { ...seat, problem, rejoin: true };
  const why = problem ?? "The server is stopping. Try again in a moment.";
  return { ...seat, problem: why, end: { cause: "refused", said: { code } } };
}

/** The record tells of the turns that a bot finished, also of those while the page was away. */
function noteBotTurn(seat, { number, type, seat: player, tile }) {
  const { count, open } = seat.botTurns;
  const note = (botTurns) => ({ ...seat, botTurns, lastEvent: number });
  if (type === "dealt") return { ...note({ count: 0, open: false }), hasPlayed: false };
  if (player !== seat.me) return note(seat.botTurns);
  if (!seat.hasPlayed && ["drew", "took"].includes(type))
    return noteBotTurn({ ...seat, hasPlayed: true }, { number, type, seat: player, tile });
  if (type === "timed-out") return note({ count: count + 1, open: true });
  if (open && type === "took") return note({ ...seat.botTurns, took: tile });
  if (open && type === "threw") return note({ ...seat.botTurns, threw: tile, open: false });
  return note(type === "threw" ? { count: 0, open: false } : seat.botTurns);
}
