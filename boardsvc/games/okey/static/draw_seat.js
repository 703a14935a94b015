// A seated player's screen. While a deal is on, the table and the rack fit the window together.

import { classes, h } from "../console/dom.js";
import { icon } from "../console/icons.js";
import { drawInvitation } from "../console/invitation.js";
import { ending, problemLine } from "../console/parts.js";
import { soundSwitch } from "../console/sound.js";
import { waitingText } from "../console/tournaments/entrant.js";
import { company, drawChat } from "./draw_chat.js";
import { drawRack } from "./draw_rack.js";
import { inMelds, inPairs } from "./melds.js";
import { chosenTile } from "./rack.js";
import { heardChat, isHost, mayShow, mustAnswer, unreadChat } from "./seat.js";
import { scoreSheet } from "./sheet.js";
import { table } from "./table.js";
import { spoken } from "./tiles.js";
import { t } from "./turkish.js";
import { nameOf, verdict, winnersOf, winOf } from "./verdict.js";

const HURRY_SECONDS = 10;
const NOBODY_YET = { players: [null, null, null, null] };

/** @typedef {import("./seat.js").Seat} Seat */

/** @param {Seat} seat */
export function drawSeat(seat, act) {
  const { view, me, end, okey } = seat;
  const playing = Boolean(okey && !end && !seat.dealOver);
  const myTurn = playing && seat.connected && seat.prompt;
  return h(
    "div.sitting",
    { class: classes({ playing, "my-turn": myTurn }) },
    roomBar(seat, act),
    end ? h("div.prompt", {}, drawEnding(seat, act)) : prompt(seat),
    table((me && view) || NOBODY_YET, me, reach(seat, act)),
    h("div.notices", {}, !end && [departures(seat), botReport(seat)], problemLine(seat.problem)),
    playing
      ? [h("div.holder", {}, drawRack(seat, act)), buttons(seat, act)]
      : h("div.below", {}, !okey && !end ? waitingRoom(seat, act) : view && scoreSheet(view)),
    drawer(seat, act),
  );
}

/** @param {Seat} seat @returns {import("./table.js").Reach} */
function reach(seat, act) {
  const [getting, mustThrow] = [mustAnswer(seat, "get"), mustAnswer(seat, "throw")];
  return {
    draw: getting ? () => act.get("draw") : null,
    take: getting && seat.prompt.offered ? () => act.get("take") : null,
    throwChosen: mustThrow && chosenTile(seat.rack) ? () => act.throwFrom(seat.rack.chosen) : null,
    mustThrow,
    remove: isHost(seat) ? act.remove : null,
    chat: heardChat(seat),
    hasLeft: seat.end?.cause === "left",
  };
}

/** @param {Seat} seat */
function status({ connected, leaving, awaitsTable, view, prompt, sent, me }) {
  if (leaving) return t("Leaving… The server has not confirmed it yet.");
  if (awaitsTable && !me) return t("Waiting for the tournament to give you a table…");
  if (!connected || !view) return t("Connecting…");
  if (sent || (!prompt && view.turn === me)) return t("One moment…");
  if (prompt?.action === "throw") return t("Choose a tile, and throw it");
  if (prompt) return prompt.offered ? t("Your turn: draw or take") : t("Your turn: draw a tile");
  return verdict(view, me);
}

/** @param {Seat} seat */
function prompt(seat) {
  const deadline = seat.prompt?.deadline;
  const seconds = deadline && Math.max(0, Math.ceil((deadline - seat.now) / 1000));
  const clock = { role: "timer", class: seconds <= HURRY_SECONDS && "bad" };
  return h(
    "div.prompt",
    {},
    h("p.status", { role: "status" }, status(seat)),
    deadline && h("span.badge", clock, t("{seconds} s left", { seconds })),
  );
}

/** @param {Seat} seat */
const departures = ({ leavers, view }) =>
  leavers
    .filter(({ player }) => view.players[player - 1] === "bot")
    .map(({ name }) =>
      h("p.notice", { role: "status" }, t("{name} has left. A bot plays on.", { name })),
    );

/** @param {Seat} seat */
function botReport({ botTurns: { count, took, threw } }) {
  if (!threw) return null;
  const said = [
    count > 1 ? t("Your time ran out {count} times.", { count }) : t("Your time ran out."),
    took && t("Taken for you: {tile}.", { tile: spoken(took) }),
    t("Thrown for you: {tile}.", { tile: spoken(threw) }),
  ];
  return h("p.notice", { role: "status" }, said.filter(Boolean).join(" "));
}

/** @param {Seat} seat */
function roomBar(seat, act) {
  const { room, view, end, leaving } = seat;
  const unread = unreadChat(seat);
  const opener = (name, label, ...more) => {
    const onclick = () => act.dispatch({ type: "drawer", name });
    const named = { "aria-label": label, title: label, "data-key": name, onclick };
    const open = { "aria-expanded": String(seat.drawer === name), "data-repeats": true };
    return h("button.tool", { ...named, ...open }, icon(name), more);
  };
  const chat = unread ? t("Chat: {count} new", { count: unread }) : t("Chat");
  const leave = { onclick: act.leave, disabled: leaving, "data-key": "leave" };
  return h(
    "div.room",
    {},
    h("a.button.tool.home", { href: "#/", "aria-label": t("Lobby") }, icon("home")),
    h("span.word", {}, room && [t("Room"), " ", h("strong", {}, room)]),
    view?.scores && opener("sheet", t("Score sheet")),
    mayChat(seat) && opener("chat", chat, unread > 0 && h("b.unread", {}, unread)),
    soundSwitch(),
    !end && h("button.danger", leave, t("Leave")),
  );
}

/** @param {Seat} seat */
const mayChat = (seat) =>
  (!seat.end || seat.end.cause === "over") && (company(seat).length > 0 || seat.chat.length > 0);

/** @param {Seat} seat */
function drawer(seat, act) {
  const { drawer: name, view } = seat;
  const content = name === "chat" ? mayChat(seat) && drawChat(seat, act) : name && scoreSheet(view);
  return content && h("aside.drawer.card", { "data-key": name }, content);
}

/** @param {Seat} seat */
function waitingRoom(seat, act) {
  const { connected, view, invitation, entrant } = seat;
  if (entrant && (!seat.me || entrant.paused)) return h("p.muted", {}, waitingText(entrant));
  if (!connected || !view || view.tournament) return null;
  const start = { onclick: act.start, "data-key": "start" };
  return [
    drawInvitation(invitation, t("Friends join with the room's number, this code or this link:")),
    isHost(seat) && h("button.primary", start, t("Start now, with bots in the empty seats")),
  ];
}

/** @param {Seat} seat */
function buttons(seat, act) {
  const { draw, take, throwChosen } = reach(seat, act);
  const move = (name, onclick, more) =>
    h("button.primary", { onclick, disabled: !onclick, ...more }, name);
  const finish = { onclick: () => act.throwFrom(seat.rack.chosen, true), disabled: !throwChosen };
  const sorter = (name, group) =>
    h("button", { onclick: () => act.dispatch({ type: "sorted", group }), "data-key": name }, name);
  return h(
    "div.moves",
    {},
    move(t("Draw"), draw, { "data-next": true }),
    move(t("Take"), take),
    move(t("Throw"), throwChosen),
    sorter(t("Sort melds"), inMelds),
    sorter(t("Sort pairs"), inPairs),
    mayShow(seat) && h("button.extra", { onclick: act.show }, t("Show the gösterge")),
    seat.declares &&
      !mayShow(seat) &&
      h("button.extra", { ...finish, "data-key": "finish" }, t("Throw and declare a win")),
  );
}

/** @param {Seat} seat */
function drawEnding(seat, act) {
  const { end, okey, matchId, view, entrant } = seat;
  const next = (name, onclick, first = true) =>
    h("button", { onclick, class: first && "primary", "data-next": first, "data-key": name }, name);
  if (end.cause === "replaced") {
    const here = next(t("Play here"), act.sitAgain);
    return ending(t("Your seat is now in another tab."), matchId, here);
  }
  const over = end.cause === "over";
  if (entrant || view?.tournament) {
    const text = over ? result(end.said, seat) : t("You left the table.");
    return ending(text, matchId, next(t("Next game"), act.nextTable));
  }
  const rematch = over && rematchButton(seat, act);
  const newGame = next(t("New game"), act.chooseRoom, !rematch);
  if (over) return ending(result(end.said, seat), matchId, rematch, newGame);
  return ending(okey ? t("You left the game.") : t("You left the room."), okey && matchId, newGame);
}

/** @param {Seat} seat */
function rematchButton({ connected, dismissed, view, rematch, me }, act) {
  if (dismissed) return null;
  const asked = rematch.includes(me);
  const names = rematch.map((seat) => nameOf(view, seat)).join(", ");
  const offer = names ? t("Rematch with {names}", { names }) : t("Rematch");
  const attributes = { onclick: act.rematch, disabled: asked || !connected, "data-next": true };
  return h("button.primary", attributes, asked ? t("Waiting for the others…") : offer);
}

/** @param {any} said @param {Seat} seat */
function result({ winner, winners, points }, { me, view }) {
  if (winners?.length) return `${winnersOf(view, winners, me)}.`;
  if (winner) return `${winOf(view, winner, points, me)}.`;
  // The wire tells a stopped game from a drawn one only in English words.
  return `${view?.ending ? verdict(view) : t("The game is over")}.`;
}
