// Pieces that several pages share.

import { capital, h } from "./dom.js";
import { operate, operator } from "./net.js";

const STATES = { playing: "● Live", waiting: "○ Waiting", finished: "Finished" };

export function stateBadge(match) {
  const text = match.stopped ? capital(match.stopped.replace("operator", "ended")) : null;
  return h(`span.badge.${match.state}`, {}, text ?? STATES[match.state]);
}

export function when(timestamp) {
  const moment = new Date(timestamp);
  const today = moment.toDateString() === new Date().toDateString();
  const style = today ? { timeStyle: "short" } : { dateStyle: "medium", timeStyle: "short" };
  return h("time", { datetime: timestamp }, moment.toLocaleString([], style));
}

export function matchList(matches, games) {
  const title = (kind) => games.find((game) => game.kind === kind)?.title ?? kind;
  const row = (match) =>
    h(
      "a.row",
      { href: `#/match/${match.id}`, "data-key": match.id },
      h("span.id", {}, `#${match.id}`),
      h("strong", {}, title(match.kind)),
      h("span.headline", {}, match.headline),
      stateBadge(match),
      when(match.started),
    );
  return h("ul.matches.card", {}, matches.map((match) => h("li", {}, row(match))));
}

/** A command to paste, with a button that copies it. */
export function pasteLine(command) {
  const code = h("code", {}, command);
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(code);
    // There is no clipboard API on plain HTTP across a LAN.
    await (navigator.clipboard?.writeText(command) ?? document.execCommand("copy"));
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy"), 1500);
  };
  const button = h("button.quiet", { onclick: copy, "aria-label": `Copy ${command}` }, "Copy");
  return h("div.paste", {}, code, button);
}

/** The operator's "Seat a bot", or nothing for anyone else. */
export function seatBotButton(matchId) {
  const onclick = () => operate("POST", `api/v1/operator/matches/${matchId}/bots`);
  return operator.token && h("button", { onclick, "data-key": "bots" }, "Seat a bot");
}

export function matchHeading(game, match, ...actions) {
  document.title = `${game.title} #${match.id} · boardsvc`;
  return [
    h(
      "div",
      {},
      h("h1", {}, game.title, " ", h("span.id", {}, `#${match.id}`), " ", stateBadge(match)),
      h("p.muted", {}, match.headline),
    ),
    h("div.actions", {}, actions),
  ];
}

export function downloadButton(match) {
  const href = `api/v1/matches/${match.id}/export`;
  return h("a.button", { href, download: "", "data-key": "export" }, "Download");
}
