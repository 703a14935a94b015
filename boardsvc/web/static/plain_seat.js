// A seat on the plain wire, which any game in turns has: what it knows, and how that is drawn.

import { h } from "./dom.js";
import { drawInvitation } from "./invitation.js";
import { sentence } from "./net.js";
import { ending, problemLine, seatName } from "./parts.js";
import { waitingText } from "./tournaments/entrant.js";

/** After these the seat is still there, and a new connection takes it back. */
const PASSING = ["shutdown", "moved", "journal-failure"];

export const INITIAL = {
  entrant: null,
  invitation: null,
  /** The server's `seat` and `position` messages. */
  seat: null,
  position: null,
  connected: false,
  /** The number of the position in which a move has gone out, until the server has answered. */
  sent: null,
  deadline: null,
  now: 0,
  problem: null,
  /** Whether the server has turned this page away. */
  refused: false,
};

export const isOver = ({ refused, position }) => refused || position?.state === "finished";

export const mayMove = (state) =>
  state.connected && state.sent === null && state.position?.moves.length > 0;

export function reduce(state, message) {
  switch (message.type) {
    case "seat":
      return { ...state, seat: message, connected: true, problem: null };
    case "position": {
      const { now, seconds, position } = message;
      const lost = state.sent === position && "That move did not arrive. Make it again.";
      const deadline = seconds ? now + seconds * 1000 : null;
      return { ...state, position: message, sent: null, deadline, now, problem: lost || null };
    }
    case "error": {
      const stays = state.connected && message.code !== "replaced";
      const refused = !stays && !PASSING.includes(message.code);
      return { ...state, refused, sent: null, problem: sentence(message.error) };
    }
    case "sent":
      return { ...state, sent: state.position.position, problem: null };
    case "disconnected":
      // Without a token, asking again could take a second seat.
      if (state.seat || state.entrant || state.refused) return { ...state, connected: false };
      return { ...state, refused: true, problem: message.problem };
    case "tick":
      return state.deadline ? { ...state, now: message.now } : state;
    case "news":
      return { ...state, ...message.news };
    default:
      return state;
  }
}

function status(state) {
  const { entrant, seat, position, connected, sent } = state;
  if (entrant && !seat) return `${entrant.name}: waiting for your next opponent…`;
  if (!connected || !position) return "Connecting…";
  if (sent !== null) return "Sending your move…";
  return mayMove(state) ? "Your move" : position.headline;
}

function whileWaiting({ invitation }, act) {
  return [
    h("button.primary", { onclick: act.askForBots, "data-next": true }, "Start now, with bots"),
    drawInvitation(invitation, "Or send a friend this link, or show the code:"),
    h("button.quiet", { onclick: act.again }, "Another game"),
  ];
}

export function drawSeat(state, act) {
  const { entrant, seat, position, deadline, now, problem, refused } = state;
  const again = { onclick: act.again, "data-next": true };
  const next = h("button.primary", again, entrant ? "Next game" : "New game");
  if (refused) return [problemLine(problem), h("div.actions", {}, next)];
  const you = seat && h("p.muted", {}, `You are ${seatName(seat.seat)}.`);
  if (isOver(state)) return [ending(position.headline, seat.match, next), you];
  const move = ({ label }, index) => {
    const pressed = { onclick: () => act.move(index), disabled: !mayMove(state) };
    return h("button.primary", { ...pressed, "data-next": true, "data-key": label }, label);
  };
  const seconds = deadline && Math.max(0, Math.ceil((deadline - now) / 1000));
  return [
    h(
      "div.heading",
      {},
      h("p.status", { role: "status" }, status(state)),
      deadline && h("span.badge", { role: "timer" }, `${seconds} s left`),
    ),
    you,
    entrant && !seat && h("p.muted", {}, waitingText(entrant)),
    problemLine(problem),
    position?.state === "waiting" && !entrant && whileWaiting(state, act),
    h(
      "div.actions.legal",
      { role: "group", "aria-label": "Legal moves" },
      position?.moves.map(move),
    ),
  ];
}
