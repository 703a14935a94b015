// One registered player: its ratings, and its games.

import { capital, h } from "../dom.js";
import { call, sentence } from "../net.js";
import { runPage } from "../page.js";
import { problemLine } from "../parts.js";
import { gameTitle, merge, ratingText, section, table } from "./parts.js";

const PAGE = 200; // as the server sends them
const RESULTS = { 1: "Won", 0.5: "Drew", 0: "Lost" };

function ratingsTable({ player, installed }) {
  if (!player.ratings.length) {
    return h("p.muted", {}, "A rating comes with the first game against a player or a bot.");
  }
  const row = (each) =>
    h(
      "tr",
      {},
      h("td", {}, gameTitle(installed, each.kind)),
      h("td.number", {}, ratingText(each)),
      h("td.number", {}, each.games),
    );
  const whose = player.bot ? `All ${player.bot} bots share these. ` : "";
  return [
    table(["Game", "Rating", "Rated games"], player.ratings.map(row)),
    h("p.muted", {}, `${whose}Everyone begins at 25.0 ± 8.3, and the ± shrinks with each game.`),
  ];
}

function gamesTable({ games, installed }) {
  if (!games.length) return h("p.muted", {}, "No game has been finished yet.");
  const row = ({ match, kind, tournament, opponents, score }) =>
    h(
      "tr",
      { "data-key": match },
      h("td.number", {}, h("a", { href: `#/match/${match}` }, `#${match}`)),
      h("td", {}, gameTitle(installed, kind)),
      h("td", {}, opponents.join(", ")),
      h("td.number", {}, RESULTS[score] ?? "Not counted"),
      h("td", {}, tournament && h("a", { href: `#/tournaments/${tournament}` }, `#${tournament}`)),
    );
  return table(["Match", "Game", "Against", "Result", "Tournament"], games.map(row));
}

function draw(state, loadOlder) {
  const { name, bot } = state.player;
  const history = `#/history?${new URLSearchParams({ name })}`;
  return [
    h(
      "header.heading",
      {},
      h("h1", {}, name, " ", bot && h("span.badge", {}, `${capital(bot)} bot`)),
      h("a.button", { href: history }, "Find in History"),
    ),
    section("Ratings", ratingsTable(state)),
    section("Games", gamesTable(state)),
    problemLine(state.problem),
    state.more && h("button", { onclick: loadOlder }, "Older"),
  ];
}

export async function showPlayer(root, signal, id) {
  const get = (path) => call("GET", `api/v1/${path}`, undefined, { signal });
  const [lobby, player] = await Promise.all([get("lobby"), get(`players/${id}`)]);
  const withPage = (shown, games) => ({ games: [...shown, ...games], more: games.length === PAGE });

  async function loadOlder() {
    const shown = page.state.games;
    try {
      const { games } = await get(`players/${id}?before=${shown.at(-1).match}`);
      page.dispatch({ ...withPage(shown, games), problem: "" });
    } catch (error) {
      page.dispatch({ problem: sentence(error) });
    }
  }

  document.title = `${player.name} · boardsvc`;
  const page = runPage(root, signal, {
    initial: { player, installed: lobby.games, problem: "", ...withPage([], player.games) },
    reduce: merge,
    draw: (state) => draw(state, loadOlder),
  });
}
