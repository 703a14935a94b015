// What a seated player knows, and how each message changes that. Nothing here draws or sends.

import { PASSING, problemOf, SEAT_IS_GONE } from "./problems.js";
import * as racks from "./rack.js";
import { fromWire } from "./tiles.js";
import { t } from "./turkish.js";
import { nameOf } from "./verdict.js";

const FULL_RACK = 15;
const CHAT_LINES = 100;

/**
 * @typedef {object} ChatLine
 * @property {number} number
 * @property {number} player
 * @property {string} text
 * @property {string} [formerName] Of a speaker who has left that seat.
 */

/**
 * @typedef {object} Seat
 * @property {string | null} room
 * @property {string | null} token
 * @property {number | null} me
 * @property {number | null} matchId
 * @property {any} view What spectators see.
 * @property {import("../console/tournaments/entrant.js").Entrant | null} entrant
 * @property {import("../console/invitation.js").Invitation | null} invitation
 * @property {boolean} isPublic Whether the room is for whoever comes, and so has no host.
 * @property {boolean} leaving Whether the player has asked to, and the server has not confirmed it.
 * @property {boolean} dismissed Whether there is nothing more to connect for.
 * @property {boolean} connected Whether the present connection has the seat.
 * @property {boolean} awaitsTable Whether a tournament has no table for this player yet.
 * @property {boolean} rejoin Whether a new connection is needed.
 * @property {boolean} stale Whether the server must be asked for the tiles and the time again.
 * @property {boolean} declares Whether this seat wins only by saying so.
 * @property {boolean} dealOver Whether the next deal of a match is awaited.
 * @property {boolean} hasPlayed Whether this seat has drawn or taken in this deal.
 * @property {number[]} rematch The seats that have asked for one.
 * @property {import("./saved.js").SavedSeat | null} nextSeat In that rematch.
 * @property {ChatLine[]} chat
 * @property {number} chatHeard How many lines have come.
 * @property {number} chatRead The number of the last line that was on the screen.
 * @property {number[]} muted
 * @property {{player: number, name: string}[]} leavers From the deal, since this player last moved.
 * @property {"chat" | "sheet" | null} drawer The one that is open.
 * @property {number} throws How many have been heard, from any seat.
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

/** @param {Partial<import("./saved.js").SavedSeat>} saved @returns {Seat} */
export const initialSeat = ({ room, token, matchId, slots, declares, isPublic, muted = [] }) => ({
  room,
  token,
  me: null,
  matchId,
  entrant: null,
  invitation: null,
  isPublic,
  leaving: false,
  dismissed: false,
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
  chatHeard: 0,
  chatRead: 0,
  muted,
  leavers: [],
  drawer: null,
  throws: 0,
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
  seat.connected && !seat.end && !seat.leaving && !seat.sent && seat.prompt?.action === action;

/** Whether this player holds the indicator's twin, and may still show it. */
export const mayShow = ({ view, hasPlayed, rack, connected }) =>
  Boolean(connected && view?.scores && view.turn && !view.shown && !hasPlayed) &&
  racks.count(rack) < FULL_RACK &&
  rack.slots.includes(view.indicator);

/** Whether this player may start the game, and remove others. @param {Seat} seat */
export const isHost = ({ connected, isPublic, okey, end, view, me }) =>
  Boolean(connected && view && !view.tournament && !isPublic && !okey && !end) &&
  view.players.indexOf("person") + 1 === me;

/** @param {Seat} seat */
export const heardChat = ({ chat, muted }) =>
  chat.filter(({ player, formerName }) => formerName || !muted.includes(player));

/** @param {Seat} seat */
export const unreadChat = (seat) =>
  heardChat(seat).filter(({ number }) => number > seat.chatRead).length;

/** @param {Seat} seat @returns {Seat} */
export function reduce(seat, message) {
  switch (message.type) {
    case "heard":
      if (message.said.action === "chat") return hearChat(seat, message.said);
      if (seat.end) return hearAfterEnd(seat, message.said);
      return hear({ ...seat, now: message.now }, message.said);
    case "disconnected":
      return { ...seat, connected: false, rejoin: false, stale: false, prompt: null };
    case "woke":
      return { ...seat, stale: seat.connected };
    case "refused":
      return ended(seat, { cause: "refused" }, message.problem);
    case "leaving":
      if (seat.end) return seat;
      // With no seat yet, there is nothing for the server to confirm.
      return seat.token ? { ...seat, leaving: true } : ended(seat, { cause: "left" });
    case "entrant":
      return { ...seat, entrant: message.entrant };
    case "invitation":
      return { ...seat, invitation: message.invitation };
    case "drawer":
      return readChat({ ...seat, drawer: seat.drawer === message.name ? null : message.name });
    case "muted": {
      const others = seat.muted.filter((player) => player !== message.player);
      const wasMuted = others.length < seat.muted.length;
      return { ...seat, muted: wasMuted ? others : [...others, message.player] };
    }
    case "match":
      return { ...seat, matchId: message.id };
    case "view":
      return seeView(seat, message.view);
    case "event":
      return message.event.number > seat.lastEvent ? noteBotTurn(seat, message.event) : seat;
    case "sent": {
      const sent = { action: seat.prompt.action, slot: message.slot };
      return { ...seat, problem: null, leavers: [], sent };
    }
    case "tick":
      return seat.prompt?.deadline ? { ...seat, now: message.now } : seat;
    case "slot-clicked":
      return { ...seat, rack: racks.click(seat.rack, message.index) };
    case "swapped":
      return { ...seat, rack: racks.swap(seat.rack, message.from, message.to) };
    case "sorted":
      return {
        ...seat,
        rack: racks.layOut(message.group(seat.rack.slots.filter(Boolean), seat.okey)),
      };
    case "dragged":
      return { ...seat, drag: message.drag };
    default:
      return seat;
  }
}

/** What was said from that seat keeps its speaker's name, whoever sits there next. */
function signChat(seat, player) {
  const formerName = nameOf(seat.view, player);
  const chat = seat.chat.flatMap((line) => {
    if (line.player !== player || line.formerName) return [line];
    return seat.muted.includes(player) ? [] : [{ ...line, formerName }];
  });
  return { ...seat, chat };
}

/** A view may tell of a leaver before the wire does, and may already show the next in that seat. */
function seeView(seat, view) {
  const before = seat.view;
  const isSame = (each) =>
    view.players[each - 1] === "person" && nameOf(view, each) === nameOf(before, each);
  const gone = [1, 2, 3, 4].filter(
    (each) => before?.players[each - 1] === "person" && !isSame(each),
  );
  const leavers = gone
    .filter((each) => each !== seat.me && view.indicator)
    .map((player) => ({ player, name: nameOf(before, player) }));
  return { ...gone.reduce(signChat, seat), view, leavers: [...seat.leavers, ...leavers] };
}

/** After a game that was played out, the connection stays for a rematch. @returns {Seat} */
function ended(seat, end, problem = null) {
  const dismissed = end.cause !== "over" || Boolean(seat.entrant || seat.view?.tournament);
  return { ...seat, end, problem, dismissed, leaving: false, prompt: null };
}

/** @param {Seat} seat @returns {Seat} */
const readChat = (seat) => (seat.drawer === "chat" ? { ...seat, chatRead: seat.chatHeard } : seat);

/** @param {Seat} seat @returns {Seat} */
function hearChat(seat, { player, text }) {
  const line = { number: seat.chatHeard + 1, player, text };
  const problem = player === seat.me ? null : seat.problem;
  const chat = [...seat.chat, line].slice(-CHAT_LINES);
  return readChat({ ...seat, problem, chat, chatHeard: line.number });
}

/** @param {Seat} seat @returns {Seat} */
function hear(seat, said) {
  if (said.error) return hearError(seat, said);
  if (said.token) {
    const [room, token, me] = [String(said.game_id), said.token, said.player_id];
    return { ...seat, room, token, me, connected: true, problem: null };
  }
  if (!seat.token && said.reply === 0) return { ...seat, awaitsTable: true };
  if (said.action === "leave" && said.player === seat.me) return ended(seat, { cause: "left" });
  // Whoever takes that seat next is another person.
  if (said.action === "leave")
    return { ...signChat(seat, said.player), muted: seat.muted.filter((p) => p !== said.player) };
  if (said.action === "state") return hearState(seat, said);
  if (said.match_over === false)
    return { ...seat, dealOver: true, rack: racks.rackOf(), prompt: null, sent: null };
  if (said.action === "end") return ended(seat, { cause: "over", said });
  if (said.thrown) {
    const counted = { ...seat, throws: seat.throws + 1 };
    return said.player === seat.me ? hearOwnThrow(counted, fromWire(said.thrown)) : counted;
  }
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
function hearAfterEnd(seat, said) {
  const { action, player, token, code } = said;
  if (seat.end.cause !== "over") return seat;
  if (code === "replaced") return ended(seat, { cause: "replaced" });
  if (said.error) {
    const dismissed = !seat.connected && !PASSING.includes(code);
    return { ...seat, dismissed, problem: seat.connected ? problemOf(said) : null };
  }
  const others = seat.rematch.filter((each) => each !== player);
  if (action === "rematch") return { ...seat, rematch: [...others, player], problem: null };
  if (action === "leave") return { ...seat, rematch: others };
  if (!token) return seat;
  const room = String(said.game_id);
  if (room === seat.room) return { ...seat, connected: true, rematch: [], problem: null };
  return { ...seat, nextSeat: { room, token, declares: seat.declares, muted: seat.muted } };
}

/** @param {Seat} seat @returns {Seat} */
function hearPrompt(seat, { action, discard, seconds }) {
  const offered = discard ? fromWire(discard) : null;
  const deadline = seconds ? seat.now + seconds * 1000 : null;
  const lost = seat.sent?.action === action && !seat.prompt;
  const problem = lost ? t("The connection broke before your move arrived. Make it again.") : null;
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
function hearError(seat, said) {
  const { code } = said;
  if (code === "replaced") return ended(seat, { cause: "replaced" });
  // The server heard the request to leave, and only its answer was lost.
  if (seat.leaving && SEAT_IS_GONE.includes(code)) return ended(seat, { cause: "left" });
  const problem = problemOf(said);
  const passing = PASSING.includes(code);
  const shown = passing && code !== "journal-failure" ? null : problem;
  if (seat.connected && code !== "removed") {
    return { ...seat, problem: shown, sent: null, leaving: seat.leaving && !shown };
  }
  if ((seat.token || seat.entrant) && passing) return { ...seat, problem: shown, rejoin: true };
  return ended(seat, { cause: "refused", said: { code } }, problem);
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
