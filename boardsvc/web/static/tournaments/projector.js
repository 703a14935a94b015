// A tournament as the room sees it. Nothing here is the operator's, as it goes on a wall.

import { fill, h } from "../dom.js";
import { gameCalled } from "../games.js";
import { listed } from "../language.js";
import { operator } from "../net.js";
import { runPage } from "../page.js";
import { downloadLink, problemLine } from "../parts.js";
import { entrantAddress } from "./entrant.js";
import { liveBoards } from "./live_boards.js";
import {
  count,
  merge,
  pointsText,
  poll,
  section,
  tournamentHeading,
  tournamentReader,
} from "./parts.js";
import {
  byesLine,
  contenders,
  currentRound,
  podium,
  relaxedLine,
  tableRow,
  tablesOf,
} from "./round.js";
import { crossTable, standingsTable } from "./tables.js";

const TURN_MS = 8000;
const NAMES_IN_A_LINE = 4;
/** As in style.css: where the wall fits the screen, and in em, a row and what is around a table. */
const FITS_THE_SCREEN = "(min-width: 901px) and (min-height: 500px)";
const [ROW, AROUND] = [1.75, 5.6];

function some(names) {
  const more = names.length - NAMES_IN_A_LINE;
  return listed(more > 1 ? [...names.slice(0, NAMES_IN_A_LINE), `${more} more`] : names);
}

function outcome(tournament) {
  const best = contenders(tournament).filter(({ rank }) => rank === 1);
  if (!best.length) return "It ended with no winner.";
  const verb = best.length === 1 ? "wins" : "share first place";
  return `${some(best.map(({ name }) => name))} ${verb}, with ${pointsText(best[0].points)}.`;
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

function drawTop({ tournament, games, playable, crossed, stale }, act) {
  const { id, kind, state, awaited } = tournament;
  const play = h("a.button.primary", { href: entrantAddress(kind), "data-key": "play" }, "Play");
  const csv = (part, text) => downloadLink(`api/v1/tournaments/${id}/${part}.csv`, text);
  return [
    tournamentHeading(
      tournament,
      games,
      playable && state !== "finished" && play,
      operator.token && h("a.button", { href: `#/tournaments/${id}/manage` }, "Manage"),
      h("button", { onclick: act.cross, "aria-pressed": String(crossed) }, "Cross table"),
      csv("standings", "Standings CSV"),
      csv("games", "Games CSV"),
      document.fullscreenEnabled && h("button", { onclick: act.fullScreen }, "Full screen"),
    ),
    problemLine(stale),
    h(
      "div.progress",
      {},
      h("p.status", { role: "status" }, progress(tournament)),
      relaxedLine(tournament),
      awaited.length > 0 &&
        h("p.awaited.notice", {}, "Waiting for ", h("strong", {}, some(awaited))),
    ),
  ];
}

/** The page whose turn it is, of as few equal pages as fit. */
function paged(items, room, turn) {
  const pages = Math.ceil(items.length / Math.max(1, Math.floor(room))) || 1;
  const [size, page] = [Math.ceil(items.length / pages), turn % pages];
  const mark = pages > 1 && h("span.page-mark", {}, `${page + 1} of ${pages}`);
  return [items.slice(page * size, (page + 1) * size), mark];
}

function drawStandings({ tournament, rows, turn }) {
  const [shown, mark] = paged(tournament.standings, rows, turn);
  return section("Standings", mark, standingsTable(tournament, shown));
}

function drawRound({ tournament, rows, turn, round: chosen }, act) {
  const round = chosen ?? currentRound(tournament);
  const tables = tablesOf(tournament, round);
  const [shown, mark] = paged(tables, rows / Math.ceil(tournament.seats.length / 2), turn);
  const step = (by, label, text) => {
    const disabled = round + by < 1 || round + by > tournament.round;
    return h(
      "button.quiet",
      { onclick: () => act.show(round + by), disabled, "aria-label": label },
      text,
    );
  };
  return section(
    `Round ${round}`,
    h(
      "span.page-mark",
      {},
      mark,
      step(-1, "The round before", "‹"),
      step(1, "The round after", "›"),
    ),
    h("ul.pairings", {}, shown.map(tableRow(tournament))),
    byesLine(tournament, round, tables),
  );
}

const drawPodium = ({ tournament }) =>
  tournament.state === "finished" &&
  contenders(tournament).length > 0 &&
  section("Podium", podium(tournament));

function unshownGames({ tournament: { pairings }, most }) {
  const playing = pairings.filter(({ state }) => state === "playing").length;
  return playing > most && `${most} of the ${playing} games being played are shown.`;
}

export async function showTournament(root, signal, id) {
  const read = tournamentReader(id, signal);
  const first = await read();
  const context = await gameCalled(first.kind, signal);
  const [top, standings, round, places, cross] = [
    "panel",
    "standings",
    "round",
    "places",
    "cross",
  ].map((name) => h(`div.${name}`));
  const [boards, boardsNote] = [h("div.live-boards"), h("p.muted")];
  const live = h("section.live", { "aria-label": "Live boards" }, boards, boardsNote);
  const wall = h("div.wall", {}, places, standings, round, live);
  fill(root, top, wall, cross);
  root.classList.add("projector");

  const most = first.seats.length > 2 ? 2 : 4;
  const showBoards = liveBoards(boards, context, first.seats, most);
  const act = {
    fullScreen: () => root.requestFullscreen(),
    cross: () => page.dispatch({ crossed: !page.state.crossed }),
    // Back at the present round, it follows the tournament again.
    show: (round) =>
      page.dispatch({ round: round === currentRound(page.state.tournament) ? null : round }),
  };
  const initial = {
    tournament: first,
    games: context.lobby.games,
    playable: Boolean(context.viewer.takesEntrants),
    ...{ most, rows: Infinity, turn: 0, round: null, crossed: false, stale: "" },
  };
  const part = (element, draw, reduce = (_, now) => now) =>
    runPage(element, signal, { initial, reduce, draw: (state) => draw(state, act) });
  const parts = [
    part(standings, drawStandings),
    part(round, drawRound),
    part(places, drawPodium),
    part(boardsNote, unshownGames),
    part(
      cross,
      (now) => now.crossed && section("Cross table", crossTable(now.tournament)),
      ifCrossChanged,
    ),
  ];
  const page = runPage(top, signal, {
    initial,
    reduce: merge,
    draw: (state) => drawTop(state, act),
    changed(state) {
      for (const each of parts) each.dispatch(state);
      wall.hidden = state.crossed;
      showBoards(state.tournament.pairings);
    },
  });
  showBoards(first.pairings);

  const fit = new ResizeObserver(() => {
    root.style.setProperty("--top", `${root.getBoundingClientRect().top + scrollY}px`);
    const room = wall.clientHeight / Number.parseFloat(getComputedStyle(wall).fontSize);
    page.dispatch({ rows: matchMedia(FITS_THE_SCREEN).matches ? (room - AROUND) / ROW : Infinity });
  });
  fit.observe(wall);
  const turning = setInterval(() => page.dispatch({ turn: page.state.turn + 1 }), TURN_MS);
  signal.addEventListener("abort", () => {
    fit.disconnect();
    clearInterval(turning);
  });
  poll(
    signal,
    async () => page.dispatch({ tournament: await read() }),
    (stale) => page.dispatch({ stale }),
  );
}

/** It is large, and is left alone unless a game has changed. */
const ifCrossChanged = (shown, now) =>
  now.crossed === shown.crossed && now.tournament.pairings === shown.tournament.pairings
    ? shown
    : now;
