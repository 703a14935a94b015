// A tournament's standings and its cross table.

import { classes, h } from "../dom.js";
import { playerLink, points, table } from "./parts.js";

const HEAD_TO_HEAD = ["head_to_head", "H2H", "Points against those with as many points"];
const BUCHHOLZ = ["buchholz", "Buch", "Buchholz: the sum of the opponents' points"];
const SONNEBORN_BERGER = [
  "sonneborn_berger",
  "SB",
  "Sonneborn-Berger: each opponent's points, times the score against it",
];
const BYES = ["byes", "Bye", "Rounds with no opponent"];
const COUNTS = [
  ["points", "Points", "A win is 1, and a draw ½"],
  ["played", "Games", "Games with a result"],
  ["wins", "W", "Wins"],
  ["draws", "D", "Draws"],
  ["losses", "L", "Losses"],
];

const nameCell = ({ player, name, withdrawn }) =>
  h(
    "th.name",
    { scope: "row", title: name },
    playerLink(player, name),
    withdrawn && [" ", h("span.badge", {}, "Withdrawn")],
  );

/** `rows` are those of the standings that are to be shown. */
export function standingsTable({ format, byes }, rows) {
  const tieBreaks = [format === "swiss" ? BUCHHOLZ : HEAD_TO_HEAD, SONNEBORN_BERGER];
  const columns = [...COUNTS, ...(byes.length ? [BYES] : []), ...tieBreaks];
  const row = (standing) =>
    h(
      "tr",
      { "data-key": standing.player },
      h("td.number", {}, standing.rank),
      nameCell(standing),
      columns.map(([field]) => h(`td.number.${field}`, {}, points(standing[field]))),
    );
  const headings = columns.map(([field, short, title]) =>
    h(`th.${field}`, {}, h("abbr", { title }, short)),
  );
  return table(["#", "Player", headings], rows.map(row));
}

/** For each name, and each opponent's name, their games. */
function meetings({ standings, pairings }) {
  const met = new Map(standings.map(({ name }) => [name, new Map()]));
  for (const game of pairings) {
    for (const name of game.players) {
      const opponents = met.get(name);
      for (const other of game.players)
        opponents?.set(other, [...(opponents.get(other) ?? []), game]);
    }
  }
  return met;
}

function mark(game, name) {
  const score = game.scores?.[game.players.indexOf(name)];
  if (game.state === "waiting") return "·";
  const forfeit = score ? "+" : "−";
  const text = game.state === "playing" ? "●" : game.state === "forfeit" ? forfeit : points(score);
  const shown = { class: classes({ won: score === 1, now: game.state === "playing" }) };
  return h(
    game.match ? "a" : "span",
    { ...shown, href: game.match && `#/match/${game.match}` },
    text,
  );
}

/** A row has that player's score in each game against each column's player. */
export function crossTable(tournament) {
  const { standings } = tournament;
  const met = meetings(tournament);
  const cell = (name, other) =>
    other === name
      ? h("td.self")
      : h(
          "td",
          {},
          met
            .get(name)
            .get(other)
            ?.map((game) => mark(game, name)),
        );
  const row = (standing, index) =>
    h(
      "tr",
      {}, // with no key, as a row that moves has all of its columns moved too
      h("td.number", {}, index + 1),
      nameCell(standing),
      standings.map((other) => cell(standing.name, other.name)),
    );
  const headings = standings.map(({ name }, index) => h("th", { title: name }, index + 1));
  return [
    table(["", "Player", headings], standings.map(row)),
    h("p.muted.legend", {}, "● being played   · still to play   + and − by forfeit"),
  ];
}
