// One registered player: its ratings, and its games.

import { capital, h } from "../dom.js";
import { call, sentence } from "../net.js";
import { runPage } from "../page.js";
import { problemLine } from "../parts.js";
import { gameTitle, merge, pointsText, ratingText, section, table } from "./parts.js";

const PAGE = 200; // as the server sends them
const RESULTS = { 1: "Won", 0.5: "Drew", 0: "Lost" };

export function ratingsTable({ player, installed }) {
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

function resultText(score, how) {
  if (how === "bye") return `Bye, for ${pointsText(score)}`;
  const note = { forfeit: " by forfeit", corrected: ", by the operator's ruling" }[how] ?? "";
  return score === null ? "Broken off" : `${RESULTS[score]}${note}`;
}

/** One page of results. `turnTo(offset)` asks for another. */
export function gamesTable({ player: { games, more }, installed, offset }, turnTo) {
  if (!games.length) return h("p.muted", {}, "No game has been finished yet.");
  const row = ({ match, kind, tournament, round, opponents, score, how }) =>
    h(
      "tr",
      {},
      h("td", {}, opponents.join(", ")),
      h(
        "td",
        {},
        match
          ? h("a", { href: `#/match/${match}` }, resultText(score, how))
          : resultText(score, how),
      ),
      h("td", {}, gameTitle(installed, kind)),
      h(
        "td",
        {},
        tournament &&
          h("a", { href: `#/tournaments/${tournament}` }, `#${tournament}, round ${round}`),
      ),
    );
  return [
    table(["Against", "Result", "Game", "Tournament"], games.map(row)),
    h(
      "div.actions",
      {},
      offset > 0 && h("button", { onclick: () => turnTo(offset - PAGE) }, "Newer"),
      more && h("button", { onclick: () => turnTo(offset + PAGE) }, "Older"),
    ),
  ];
}

function draw(state, turnTo) {
  const { name, bot, class: group } = state.player;
  const history = `#/history?${new URLSearchParams({ name })}`;
  const badge = bot ? `${capital(bot)} bot` : group;
  return [
    h(
      "header.heading",
      {},
      h("h1", {}, name, " ", badge && h("span.badge", {}, badge)),
      h("a.button", { href: history }, "Find in History"),
    ),
    section("Ratings", ratingsTable(state)),
    section("Games", gamesTable(state, turnTo)),
    problemLine(state.problem),
  ];
}

export async function showPlayer(root, signal, id) {
  const get = (path) => call("GET", `api/v1/${path}`, undefined, { signal });
  const [lobby, player] = await Promise.all([get("lobby"), get(`players/${id}`)]);
  const turnTo = (offset) =>
    get(`players/${id}?offset=${offset}`).then(
      (player) => dispatch({ player, offset, problem: "" }),
      (error) => dispatch({ problem: sentence(error) }),
    );
  document.title = `${player.name} · boardsvc`;
  const { dispatch } = runPage(root, signal, {
    initial: { player, installed: lobby.games, offset: 0, problem: "" },
    reduce: merge,
    draw: (state) => draw(state, turnTo),
  });
}
