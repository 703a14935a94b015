// Every tournament, and every registered player with its ratings.

import { capital, h } from "../dom.js";
import { call } from "../net.js";
import { runPage } from "../page.js";
import { problemLine } from "../parts.js";
import {
  merge,
  named,
  nameSearch,
  PLAYERS_SHOWN,
  playerLink,
  poll,
  ratingText,
  section,
  table,
  terms,
  tournamentBadge,
} from "./parts.js";

const SLOW_POLL_MS = 5000;

function tournamentRows({ tournaments, games }) {
  if (!tournaments.length) return h("p.card.empty", {}, "No tournament has been held here yet.");
  const row = (each) =>
    h(
      "a.row",
      { href: `#/tournaments/${each.id}` },
      h("span", {}, h("strong", {}, each.title), h("small.muted", {}, terms(each, games))),
      tournamentBadge(each),
    );
  return h(
    "ul.tournaments.card",
    {},
    tournaments.map((each) => h("li", { "data-key": each.id }, row(each))),
  );
}

function ratingsTable({ players, bots, games, search, sortedBy }, dispatch) {
  const levels = bots.filter(({ ratings }) => ratings.length);
  const everyone = [
    ...players,
    ...levels.map(({ level, ratings }) => ({ name: `Bot (${level})`, ratings })),
  ];
  const ratingOf = ({ ratings }, kind) => ratings.find((each) => each.kind === kind);
  const rated = games.filter(({ kind }) => everyone.some((each) => ratingOf(each, kind)));
  const by = sortedBy ?? rated[0]?.kind;
  const strength = (player) => ratingOf(player, by)?.rating ?? Number.MIN_SAFE_INTEGER;
  const found = named(everyone, search).sort((one, other) => strength(other) - strength(one));
  const heading = ({ kind, title }) =>
    h(
      "th",
      { "aria-sort": kind === by && "descending" },
      h("button.quiet", { onclick: () => dispatch({ sortedBy: kind }) }, title),
    );
  const row = (player) =>
    h(
      "tr",
      { "data-key": player.id ?? player.name },
      h(
        "td",
        {},
        player.id ? playerLink(player.id, player.name) : player.name,
        player.bot && h("span.muted", {}, ` ${capital(player.bot)} bot`),
      ),
      rated
        .map(({ kind }) => ratingOf(player, kind))
        .map((rating) => h("td.number", {}, rating && ratingText(rating))),
    );
  return [
    nameSearch((search) => dispatch({ search })),
    table(["Player", rated.map(heading)], found.slice(0, PLAYERS_SHOWN).map(row)),
    found.length > PLAYERS_SHOWN &&
      h("p.muted", {}, `The first ${PLAYERS_SHOWN} of ${found.length}.`),
  ];
}

function draw(state, dispatch) {
  return [
    h(
      "header.heading",
      {},
      h("h1", {}, "Tournaments"),
      h("a.button.primary", { href: "#/tournaments/new" }, "Set one up"),
    ),
    problemLine(state.stale),
    tournamentRows(state),
    state.players.length > 0 && section("Players and ratings", ratingsTable(state, dispatch)),
  ];
}

export async function showTournaments(root, signal) {
  const get = (path) => call("GET", `api/v1/${path}`, undefined, { signal });
  const read = async () => ({ ...(await get("tournaments")), ...(await get("players")) });
  const [{ games }, first] = await Promise.all([get("lobby"), read()]);
  const { dispatch } = runPage(root, signal, {
    initial: { ...first, games, search: "", sortedBy: null, stale: "" },
    reduce: merge,
    draw: (state) => draw(state, dispatch),
  });
  poll(
    signal,
    async () => dispatch(await read()),
    (stale) => dispatch({ stale }),
    SLOW_POLL_MS,
  );
}
