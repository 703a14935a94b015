// Pieces that several pages share.

import { capital, fill, h } from "./dom.js";
import { operate, operator } from "./net.js";

const STATES = { playing: "● Live", waiting: "○ Waiting", finished: "Finished" };
const STOPS = {
  operator: "The operator ended the match",
  abandoned: "The match was abandoned, as nobody came back to it",
  interrupted: "The match was cut short when the server stopped",
};

/** How a finished match ended. */
export const whatHappened = (match) => STOPS[match.stopped] ?? match.headline;

export function stateBadge(match) {
  const text = match.stopped ? capital(match.stopped.replace("operator", "ended")) : null;
  return h(`span.badge.${match.state}`, {}, text ?? STATES[match.state]);
}

export function when(timestamp) {
  const moment = new Date(timestamp);
  const today = moment.toDateString() === new Date().toDateString();
  const dateStyle = today ? undefined : "medium";
  const text = moment.toLocaleString([], { dateStyle, timeStyle: "short" });
  return h("time", { datetime: timestamp }, text);
}

/** A command to paste, with a button that copies it. */
export function pasteLine(command) {
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(target.previousElementSibling);
    // There is no clipboard API on plain HTTP across a LAN.
    await (navigator.clipboard?.writeText(command) ?? document.execCommand("copy"));
    fill(target, "Copied");
    setTimeout(() => fill(target, "Copy"), 1500);
  };
  const button = h("button.quiet", { onclick: copy, "aria-label": `Copy ${command}` }, "Copy");
  return h("div.paste", {}, h("code", {}, command), button);
}

/** The operator's "Seat a bot", or nothing for anyone else. */
export function seatBotButton(matchId) {
  const onclick = () => operate("POST", `api/v1/operator/matches/${matchId}/bots`);
  return operator.token && h("button", { onclick, "data-key": "bots" }, "Seat a bot");
}

const nameOf = ({ name, seat }) => name || seat;

/** Who played: the winners first, if there are any. */
export function participantsLine(participants = []) {
  const winners = participants.filter(({ score }) => score === 1);
  const others = participants.filter(({ score }) => score !== 1);
  if (!winners.length) return others.map(nameOf).join(" · ");
  const against = others.length ? ` against ${others.map(nameOf).join(", ")}` : "";
  return ["Won by ", h("strong", {}, winners.map(nameOf).join(" and ")), against];
}

function seatsLine({ participants = [] }) {
  const named = participants.filter(({ name, seat }) => name && name !== seat);
  const seated = ({ name, seat }, index) => [
    index > 0 && " · ",
    h("strong", {}, name),
    ` (${seatName(seat).toLowerCase()})`,
  ];
  return named.length > 0 && h("p.seats", {}, named.map(seated));
}

export const seatName = (seat) => (Number(seat) ? `Seat ${seat}` : capital(seat));

export function matchHeading(game, match, ...actions) {
  document.title = `${game.title} #${match.id} · boardsvc`;
  return [
    h(
      "div",
      {},
      h("h1", {}, game.title, " ", h("span.id", {}, `#${match.id}`), " ", stateBadge(match)),
      h("p.muted", {}, match.headline, match.stopped && `. ${whatHappened(match)}.`),
      seatsLine(match),
    ),
    h("div.actions", {}, actions),
  ];
}

export function downloadButton(match) {
  const href = `api/v1/matches/${match.id}/export`;
  return h("a.button", { href, download: "", "data-key": "export" }, "Download");
}

/** What went wrong, in a sentence that stays until the state says otherwise. */
export const problemLine = (text) => (text ? h("p.alarm", { role: "alert" }, text) : null);

export const matchLink = (id, target) =>
  h("a.button", { href: `#/match/${id}`, target, "data-key": "match" }, `Match #${id}`);

/** The end of a game: what happened, a link to its match if one was kept, and what to do next. */
export function ending(text, matchId, ...actions) {
  return h(
    "div.ending",
    {},
    h("p.status", { role: "status" }, text),
    h("div.actions", {}, actions, matchId ? matchLink(matchId) : null),
  );
}
