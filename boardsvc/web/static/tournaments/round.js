// One round's pairings and byes, and the podium.

import { classes, h } from "../dom.js";
import { listed } from "../language.js";
import { points, pointsText } from "./parts.js";

/** The first with a game to play, or else the last. */
export function currentRound({ pairings, round }) {
  const open = pairings.filter(({ scores }) => !scores);
  return open.reduce((first, game) => Math.min(first, game.round), round);
}

/** A table's games, whose players change seats, make one row. */
export function tablesOf({ pairings }, round) {
  const games = pairings.filter((game) => game.round === round);
  return [...Map.groupBy(games, ({ players }) => JSON.stringify(players.toSorted())).values()];
}

/** A function that draws one of `tablesOf`. */
export const tableRow =
  ({ awaited }) =>
  (games) => {
    const [{ players, game: number }] = games;
    const decided = games.filter(({ scores }) => scores);
    const total = (name) =>
      decided.reduce((sum, game) => sum + game.scores[game.players.indexOf(name)], 0);
    const playing = games.find(({ state }) => state === "playing");
    const isOpen = decided.length < games.length;
    const seat = (name) =>
      h(
        "span.seated",
        { class: classes({ notice: isOpen && awaited.includes(name) }), title: name },
        h("span", {}, name),
        h("strong", {}, decided.length > 0 && points(total(name))),
      );
    const mark =
      playing && h("a", { href: `#/match/${playing.match}`, title: "Being played" }, "●");
    return h("li", { "data-key": number }, players.map(seat), h("span.mark", {}, mark));
  };

export function byesLine({ format, byes, standings }, round, tables) {
  const seated = new Set(tables.flatMap(([{ players }]) => players));
  const resting =
    format === "swiss"
      ? byes.filter((bye) => bye.round === round).map(({ player }) => player)
      : standings
          .filter(({ name, withdrawn }) => !withdrawn && !seated.has(name))
          .map(({ name }) => name);
  const text = listed(resting);
  const label = format === "swiss" ? "Bye: " : "Sitting out: ";
  return resting.length > 0 && h("p.resting", { title: text }, label, h("strong", {}, text));
}

export const relaxedLine = ({ relaxed }) =>
  relaxed.length > 0 &&
  h(
    "p.notice",
    {},
    `FIDE's rules left no pairing for round ${listed(relaxed.map(String))}, so a rematch was allowed.`,
  );

export const contenders = ({ standings }) =>
  standings.some(({ played }) => played) ? standings.filter(({ withdrawn }) => !withdrawn) : [];

const NAMES_ON_A_STEP = 4;

export function podium(tournament) {
  const step = (rank) => {
    const there = contenders(tournament).filter((each) => each.rank === rank);
    const more = there.length > NAMES_ON_A_STEP + 1 ? there.length - NAMES_ON_A_STEP : 0;
    return (
      there.length > 0 &&
      h(
        `li.place-${rank}`,
        {},
        there.slice(0, there.length - more).map(({ name }) => h("strong", {}, name)),
        more > 0 && `and ${more} more`,
        h("div.step", {}, h("b", {}, rank), h("small", {}, pointsText(there[0].points))),
      )
    );
  };
  return h("ol.podium", {}, [1, 2, 3].map(step));
}
