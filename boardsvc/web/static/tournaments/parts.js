// What the pages of tournaments and players share.

import { capital, h } from "../dom.js";
import { call, pause, Refused, sentence } from "../net.js";

const POLL_MS = 1000;
const STATES = { playing: "● Playing", paused: "Paused", finished: "Finished" };

export const OPERATOR = "api/v1/operator";
export const PLAYERS = `${OPERATOR}/players`;

/** The server's refusals set the names of fields in backticks, which a form has no use for. */
export const plainly = (error) => sentence(sentence(error).replaceAll("`", ""));

/** A `reduce` whose messages are the fields that change. Nothing is drawn again if none has. */
export const merge = (state, change) =>
  Object.keys(change).some((name) => state[name] !== change[name])
    ? { ...state, ...change }
    : state;

export const gameTitle = (games, kind) => games.find((game) => game.kind === kind)?.title ?? kind;

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** 2.5 is "2½". A bye at a table of four is a quarter, which stays a decimal. */
export const points = (number) =>
  Number.isInteger(number * 2)
    ? String(number).replace(/^0?\.5$|\.5$/, "½")
    : String(Number(number.toFixed(2)));

export const pointsText = (number) => `${points(number)} point${number > 1 ? "s" : ""}`;

export const playerLink = (id, name) => h("a", { href: `#/players/${id}` }, name);

export const ratingText = ({ rating, uncertainty }) =>
  `${rating.toFixed(1)} ± ${uncertainty.toFixed(1)}`;

export const tournamentBadge = ({ state }) =>
  h(`span.badge.${state === "paused" ? "waiting" : state}`, {}, STATES[state]);

export function terms({ kind, format, rounds, games, entrants }, installed) {
  const system = format === "swiss" ? `Swiss of ${count(rounds, "round")}` : "round robin";
  const size = `${count(entrants, "player")}, ${count(games, "game")} a pairing`;
  return `${gameTitle(installed, kind)} · ${capital(system)} · ${size}`;
}

export function tournamentHeading(tournament, games, ...actions) {
  document.title = `${tournament.title} · boardsvc`;
  return h(
    "header.heading",
    {},
    h(
      "div",
      {},
      h("h1", {}, tournament.title, " ", tournamentBadge(tournament)),
      h("p.muted", {}, terms(tournament, games)),
    ),
    h("div.actions", {}, actions),
  );
}

export const section = (title, ...content) =>
  h("section.card.panel", { "data-key": title, "aria-label": title }, h("h2", {}, title), content);

/** A table that scrolls by itself where it is wider than the window. A heading may be an element. */
export function table(headings, rows) {
  const heading = (each) => (each instanceof Element ? each : h("th", {}, each));
  const head = h("thead", {}, h("tr", {}, headings.flat().map(heading)));
  return h("div.scrolls", {}, h("table", {}, head, h("tbody", {}, rows)));
}

/**
 * Call `await read()` again and again while the tab is seen, and `report(problem)` after each
 * time, with "" if all is well.
 */
export async function poll(signal, read, report, ms = POLL_MS) {
  for (await pause(ms); !signal.aborted; await pause(ms)) {
    if (document.hidden) continue;
    await read().then(
      () => report(""),
      (error) => report(`${sentence(error)} What is shown may be out of date.`),
    );
  }
}

/** A function that gives the tournament as it now is: the same object, if nothing has changed. */
export function tournamentReader(id, signal) {
  let known;
  let last = Promise.resolve(known);
  // One at a time, as each reply is a change to the one before.
  return () => {
    last = last.then(read, read);
    return last;
  };

  async function read() {
    const since = known ? `?changes=true&since=${known.version}` : "";
    const reply = await call("GET", `api/v1/tournaments/${id}${since}`, undefined, {
      signal,
    }).catch((error) => {
      const isGone = error instanceof Refused && error.status === 404;
      throw isGone ? new Error(`There is no tournament ${id}.`) : error;
    });
    const unchanged = !reply.pairings && String(reply.awaited) === String(known.awaited);
    if (reply.kept !== undefined) reply.pairings = withChanges(known.pairings, reply);
    known = unchanged ? known : { ...known, ...reply };
    return known;
  }
}

function withChanges(known, { pairings, kept }) {
  const all = known.slice(0, kept);
  for (const game of pairings) all[game.game - 1] = game;
  return all;
}
