// Every tournament, and every registered player with its ratings.

import { capital, h } from "../dom.js";
import { call } from "../net.js";
import { runPage } from "../page.js";
import { problemLine } from "../parts.js";
import { FIRST_PAGE, nameSearch, pager, queryText } from "./paging.js";
import {
  merge,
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

function ratingsTable({ players, total, bots, rated: kinds, games, query }, ask) {
  const onFirstPage = query.offset === 0 && !query.search;
  const levels = bots
    .filter(({ ratings }) => onFirstPage && ratings.length)
    .map(({ level, ratings }) => ({ name: `Bot (${level})`, ratings }));
  const ratingOf = ({ ratings }, kind) => ratings.find((each) => each.kind === kind);
  const rated = games.filter(({ kind }) => kinds.includes(kind));
  const strength = (player) => ratingOf(player, query.sort)?.rating ?? Number.MIN_SAFE_INTEGER;
  const shown = [...players, ...levels].sort((one, other) => strength(other) - strength(one));
  const heading = ({ kind, title }) =>
    h(
      "th",
      { "aria-sort": kind === query.sort && "descending" },
      h("button.quiet", { onclick: () => ask({ sort: kind }) }, title),
    );
  const row = (player) =>
    h(
      "tr",
      { "data-key": player.id ?? player.name },
      h(
        "td",
        {},
        player.id ? playerLink(player.id, player.name) : player.name,
        h("span.muted", {}, " ", player.bot ? `${capital(player.bot)} bot` : player.class),
      ),
      rated
        .map(({ kind }) => ratingOf(player, kind))
        .map((rating) => h("td.number", {}, rating && ratingText(rating))),
    );
  return [
    nameSearch(ask),
    table(["Player", rated.map(heading)], shown.map(row)),
    pager(query, total, ask),
  ];
}

function draw(state, ask) {
  return [
    h(
      "header.heading",
      {},
      h("h1", {}, "Tournaments"),
      h(
        "div.actions",
        {},
        h("a.button", { href: "#/me" }, "My page"),
        h("a.button", { href: "#/players" }, "Classes and keys"),
        h("a.button.primary", { href: "#/tournaments/new" }, "Set one up"),
      ),
    ),
    problemLine(state.stale),
    tournamentRows(state),
    Boolean(state.total || state.query.search) &&
      section("Players and ratings", ratingsTable(state, ask)),
  ];
}

export async function showTournaments(root, signal) {
  const get = (path) => call("GET", `api/v1/${path}`, undefined, { signal });
  const [{ games }, held, { rated }] = await Promise.all(
    ["lobby", "tournaments", "players?limit=1"].map(get),
  );
  const query = { ...FIRST_PAGE, sort: rated[0] ?? "" };
  const page = runPage(root, signal, {
    initial: { ...held, ...(await get(`players?${queryText(query)}`)), games, query, stale: "" },
    reduce: merge,
    draw: (state) => draw(state, ask),
  });

  async function refresh() {
    const { query } = page.state;
    const replies = await Promise.all(["tournaments", `players?${queryText(query)}`].map(get));
    if (query === page.state.query) page.dispatch({ ...replies[0], ...replies[1] });
  }

  function ask(change) {
    page.dispatch({ query: { ...page.state.query, offset: 0, ...change } });
    return refresh();
  }

  poll(signal, refresh, (stale) => page.dispatch({ stale }), SLOW_POLL_MS);
}
