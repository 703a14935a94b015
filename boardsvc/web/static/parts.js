// Pieces that several pages share.

import { credentialFor } from "./credentials.js";
import { capital, fill, h } from "./dom.js";
import { listed, pageLanguage, t } from "./language.js";
import { download, operate, operator } from "./net.js";

const COPIED_MS = 1500;
const SAVED_WITHIN_MS = 60_000;
const STOPS = {
  operator: "The operator ended the match",
  abandoned: "The match was abandoned, as nobody came back to it",
  interrupted: "The match was cut short when the server stopped",
};

/** How a finished match ended. */
export const whatHappened = (match) => STOPS[match.stopped] ?? match.headline;

/** The server words these in English only. */
export const headlineOf = (match) => pageLanguage() === "en" && match.headline;

export function stateBadge({ state, stopped }) {
  const words = {
    playing: `● ${t("Live")}`,
    waiting: `○ ${t("Waiting")}`,
    finished: t("Finished"),
    operator: t("Ended"),
    abandoned: t("Abandoned"),
    interrupted: t("Interrupted"),
    gone: t("Gone"),
  };
  return h(`span.badge.${state}`, {}, words[stopped ?? state] ?? capital(stopped ?? state));
}

export function when(timestamp) {
  const moment = new Date(timestamp);
  const today = moment.toDateString() === new Date().toDateString();
  const dateStyle = today ? undefined : "medium";
  const text = moment.toLocaleString([], { dateStyle, timeStyle: "short" });
  return h("time", { datetime: timestamp }, text);
}

/** Text that goes to a new line only at a space or a slash, and so not inside `--host`. */
export const wholeWords = (text) =>
  text
    .split(/( )|(?<=\w\/)/)
    .map((part) => (part?.trim() ? h("span.word", {}, part) : (part ?? h("wbr"))));

/** Whether the selected `text` has reached the clipboard. */
async function copySelected(text) {
  // There is no clipboard API on plain HTTP across a LAN.
  if (!navigator.clipboard) return document.execCommand("copy");
  return navigator.clipboard.writeText(text).then(
    () => true,
    () => false,
  );
}

/** A command or a link to paste, with a button that copies it. */
export function pasteLine(text) {
  const onclick = async ({ target }) => {
    getSelection().selectAllChildren(target.previousElementSibling);
    fill(target, (await copySelected(text)) ? t("Copied") : t("Copy it by hand"));
    setTimeout(() => fill(target, t("Copy")), COPIED_MS);
  };
  const button = h("button.quiet", { onclick, "aria-label": `${t("Copy")} ${text}` }, t("Copy"));
  return h("div.paste", {}, h("code", {}, wholeWords(text)), button);
}

/** The operator's "Seat a bot", or nothing for anyone else. */
export function seatBotButton(matchId) {
  const onclick = () => operate("POST", `api/v1/operator/matches/${matchId}/bots`, { count: 1 });
  return operator.token && h("button", { onclick, "data-key": "bots" }, t("Seat a bot"));
}

const nameOf = ({ name, seat }) => name || seatName(seat);

/** Who played: the winners first, if there are any. */
export function participantsLine(participants = []) {
  const winners = participants.filter(({ score }) => score === 1).map(nameOf);
  const others = participants.filter(({ score }) => score !== 1).map(nameOf);
  if (!winners.length) return others.join(" · ");
  const against = others.length > 0 && t(" against {names}", { names: others.join(", ") });
  return [t("Won by "), h("strong", {}, listed(winners)), against];
}

/** Who sits where, if anyone has a name. */
export function seatsLine({ participants = [] }) {
  const named = participants.filter(
    ({ name, seat }) => name && name.toLowerCase() !== seat.toLowerCase(),
  );
  const seated = ({ name, seat }, index) => [
    index > 0 && " · ",
    h("strong", {}, name),
    ` (${seatName(seat).toLowerCase()})`,
  ];
  return named.length > 0 && h("p.seats", {}, named.map(seated));
}

export const seatName = (seat) => (Number(seat) ? t("Seat {seat}", { seat }) : capital(seat));

export function matchHeading(game, match, ...actions) {
  document.title = `${game.title} #${match.id} · boardsvc`;
  return [
    h(
      "div",
      {},
      h("h1", {}, game.title, " ", h("span.id", {}, `#${match.id}`), " ", stateBadge(match)),
      headlineOf(match) &&
        h("p.muted", {}, match.headline, match.stopped && `. ${whatHappened(match)}.`),
      seatsLine(match),
      match.corrected &&
        h(
          "p.notice",
          {},
          t("The operator has corrected the result. Below is the game as it was played."),
        ),
    ),
    h("div.actions", {}, actions),
  ];
}

/** A button that saves what is at `href`, as `name` unless the server gives one. */
export function downloadLink(href, label, name = "") {
  async function onclick(event) {
    if (!credentialFor(href)) return;
    event.preventDefault();
    const file = await download(href);
    const address = URL.createObjectURL(file);
    h("a", { href: address, download: file.name || name }).click();
    setTimeout(() => URL.revokeObjectURL(address), SAVED_WITHIN_MS);
  }
  return h("a.button", { href, download: name, onclick, "data-key": label }, label);
}

export const downloadButton = ({ id }) =>
  downloadLink(`api/v1/matches/${id}/export`, t("Download"));

/** A link's attributes. It keeps what a viewer has put in the address, such as whom it follows. */
export function sameQuery(href) {
  const onclick = ({ currentTarget }) => {
    currentTarget.hash = href + (/\?.*/.exec(location.hash)?.[0] ?? "");
  };
  return { href, onclick, "data-key": href };
}

/** What went wrong, in a sentence that stays until the state says otherwise. */
export const problemLine = (text) => (text ? h("p.alarm", { role: "alert" }, text) : null);

export const matchLink = (id, target) =>
  h("a.button", { href: `#/match/${id}`, target, "data-key": "match" }, t("Match #{id}", { id }));

/** The end of a game: what happened, a link to its match if one was kept, and what to do next. */
export function ending(text, matchId, ...actions) {
  return h(
    "div.ending",
    {},
    h("p.status", { role: "status" }, text),
    h("div.actions", {}, actions, matchId ? matchLink(matchId) : null),
  );
}
