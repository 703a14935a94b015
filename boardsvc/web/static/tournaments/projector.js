// A tournament as the room sees it. Nothing here is the operator's, as it goes on a wall.

import { fill, h } from "../dom.js";
import { gameCalled } from "../games.js";
import { operator } from "../net.js";
import { runPage } from "../page.js";
import { problemLine } from "../parts.js";
import { entrantAddress } from "./entrant.js";
import { liveBoards, MAX_BOARDS } from "./live_boards.js";
import {
  count,
  merge,
  points,
  poll,
  section,
  tournamentHeading,
  tournamentReader,
} from "./parts.js";
import { crossTable, standingsTable } from "./tables.js";

/** With more entrants, the cross table is below the screen while boards are shown. */
const BOTH_TABLES_FIT = 10;

const list = (names) => new Intl.ListFormat("en").format(names);

function outcome({ standings }) {
  const best = standings.filter(({ rank }) => rank === 1);
  if (!standings.some(({ played }) => played)) return "It was ended before any game had a result.";
  const verb = best.length === 1 ? "wins" : "share first place";
  const total = `${points(best[0].points)} point${best[0].points > 1 ? "s" : ""}`;
  return `${list(best.map(({ name }) => name))} ${verb}, with ${total}.`;
}

function progress(tournament) {
  const { state, format, round, rounds, pairings } = tournament;
  if (state === "finished") return outcome(tournament);
  const decided = pairings.filter(({ scores }) => scores).length;
  return [
    state === "paused" && "Paused: no new game begins. ",
    format === "swiss" && `Round ${round} of ${rounds}. `,
    `${decided} of ${count(pairings.length, "game")} decided.`,
  ];
}

function drawTop({ tournament, games, playable, stale }, fullScreen) {
  const { id, kind, state, awaited } = tournament;
  const play = h("a.button.primary", { href: entrantAddress(kind), "data-key": "play" }, "Play");
  const csv = (part, text) =>
    h("a.button", { href: `api/v1/tournaments/${id}/${part}.csv`, download: "" }, text);
  return [
    tournamentHeading(
      tournament,
      games,
      playable && state !== "finished" && play,
      operator.token && h("a.button", { href: `#/tournaments/${id}/manage` }, "Manage"),
      csv("standings", "Standings CSV"),
      csv("games", "Games CSV"),
      document.fullscreenEnabled && h("button", { onclick: fullScreen }, "Full screen"),
    ),
    problemLine(stale),
    h(
      "div.progress",
      {},
      h("p.status", { role: "status" }, progress(tournament)),
      awaited.length > 0 &&
        h("p.awaited.notice", {}, "Waiting for ", h("strong", {}, list(awaited))),
    ),
  ];
}

function unshownGames({ pairings }) {
  const playing = pairings.filter(({ state }) => state === "playing").length;
  return playing > MAX_BOARDS && `${MAX_BOARDS} of the ${playing} games being played are shown.`;
}

export async function showTournament(root, signal, id) {
  const read = tournamentReader(id, signal);
  const first = await read();
  const context = await gameCalled(first.kind, signal);
  const [top, standings, cross] = [h("div.panel"), h("div.standings"), h("div.cross")];
  const [boards, boardsNote] = [h("div.live-boards"), h("p.muted")];
  const live = h("section.live.panel", { "aria-label": "Live boards" }, boards, boardsNote);
  fill(root, top, h("div.wall", {}, standings, live, cross));
  root.classList.add("projector");
  const rows = first.entrants <= BOTH_TABLES_FIT ? 2 * first.entrants + 4 : first.entrants;
  root.style.setProperty("--rows", rows);

  const showBoards = liveBoards(boards, context, first.seats);
  const part = (element, draw) =>
    runPage(element, signal, { initial: first, reduce: latestResults, draw });
  const results = [
    part(standings, (now) => section("Standings", standingsTable(now))),
    part(cross, (now) => section("Cross table", crossTable(now))),
    part(boardsNote, unshownGames),
  ];
  const playable = Boolean(context.viewer.takesEntrants);
  const { dispatch } = runPage(top, signal, {
    initial: { tournament: first, games: context.lobby.games, playable, stale: "" },
    reduce: merge,
    draw: (state) => drawTop(state, () => root.requestFullscreen()),
    changed({ tournament }) {
      for (const each of results) each.dispatch(tournament);
      showBoards(tournament.pairings);
    },
  });
  showBoards(first.pairings);
  poll(
    signal,
    async () => dispatch({ tournament: await read() }),
    (stale) => dispatch({ stale }),
  );
}

/** The tables are large, and are left alone when only the list of those awaited has changed. */
const latestResults = (shown, now) => (now.pairings === shown.pairings ? shown : now);
