// The review of a finished game: a graph of who stood better, and each mistake on a board.

import { capital, classes, h, svg } from "../console/dom.js";
import { call, sentence } from "../console/net.js";
import { runPage } from "../console/page.js";
import { downloadLink, problemLine } from "../console/parts.js";
import { squares } from "./board.js";
import { moveLabel, piecesAt, squaresOf } from "./position.js";

const [WIDTH, HEIGHT] = [600, 160];
const CENTIPAWNS_TO_ODDS = 0.004;
const PATIENCE_SECONDS = 300;
const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

const whiteShare = (centipawns) => 1 / (1 + Math.exp(-centipawns * CENTIPAWNS_TO_ODDS));

/** The index of the mistake that cost most: of `side`'s own, if it made any. */
function worst({ evaluations, mistakes }, side) {
  const cost = ({ ply }) =>
    Math.abs(whiteShare(evaluations[ply + 1]) - whiteShare(evaluations[ply]));
  const own = mistakes.filter(({ player }) => player.toLowerCase() === side);
  return mistakes.indexOf((own.length ? own : mistakes).toSorted((a, b) => cost(b) - cost(a))[0]);
}

function reduce(state, message) {
  switch (message.type) {
    case "asked":
      return { ...state, waiting: true, problem: null };
    case "reviewed": {
      const { review, view } = message;
      const side = state.side ?? (view.opponent === "engine" ? view.person : null);
      return { ...state, waiting: false, review, view, side, chosen: worst(review, side) };
    }
    case "failed":
      return { ...state, waiting: false, problem: message.problem };
    case "choose":
      return { ...state, chosen: message.index };
    default:
      return state;
  }
}

/** The light area is White's expected share of the point. */
function graph({ evaluations, mistakes }, chosen) {
  const x = (ply) => (ply * WIDTH) / Math.max(evaluations.length - 1, 1);
  const y = (ply) => HEIGHT * (1 - whiteShare(evaluations[ply]));
  const line = evaluations.map((_, ply) => `${x(ply)},${y(ply)}`).join(" ");
  const dot = ({ ply, severity }, index) =>
    svg("circle", { class: severity, cx: x(ply + 1), cy: y(ply + 1), r: index === chosen ? 8 : 5 });
  const label = "Evaluation after each move. The higher the light area, the better for White.";
  return svg(
    "svg",
    { class: "evaluation", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    svg("polygon", { points: `0,${HEIGHT} ${line} ${WIDTH},${HEIGHT}` }),
    svg("line", { x1: 0, x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2 }),
    mistakes.map(dot),
  );
}

function mistakeList({ review, view, chosen }, choose) {
  const row = ({ ply, san, severity, better_san }, index) =>
    h(
      "button",
      {
        class: classes({ primary: index === chosen }),
        "aria-pressed": String(index === chosen),
        onclick: () => choose(index),
      },
      `${moveLabel(view.start, ply)} ${san}${MARKS[severity]} ${capital(severity)}: ${better_san} was better`,
    );
  return h("div.mistakes", { role: "group", "aria-label": "Mistakes" }, review.mistakes.map(row));
}

function mistakeDiagram({ review, view, side, chosen }) {
  const { ply, player, move, better, san, better_san } = review.mistakes[chosen];
  const caption = `Before ${san}, in yellow. ${better_san} is outlined.`;
  const marks = { last: squaresOf(move), hint: squaresOf(better) };
  const board = squares(piecesAt(view, ply), marks, { bottom: side ?? player.toLowerCase() });
  return h("figure", {}, board, h("figcaption.muted", {}, caption));
}

function draw(id, state, act) {
  const { review, waiting, problem, chosen } = state;
  if (!review) {
    const label = waiting ? "The engine is reviewing the game…" : "Review this game";
    const start = h("button", { onclick: act.start, disabled: waiting }, label);
    return h("div.card.panel", {}, problemLine(problem), h("div.actions", {}, start));
  }
  const [href, name] = [`api/games/${id}/pgn?review=true`, `chess-${id}-review.pgn`];
  return h(
    "div.card.panel",
    {},
    h("h2", {}, "Review"),
    graph(review, chosen),
    review.mistakes.length
      ? h("div.findings", {}, mistakeDiagram(state), mistakeList(state, act.choose))
      : h("p", {}, "The engine found no mistake."),
    h("div.actions", {}, downloadLink(href, "Download the review", name)),
  );
}

/**
 * An element that is hidden until the game is over. Give `offer` each new state of the match.
 * `side` is the one that this browser played, if it did.
 */
export function reviewSection(id, side, signal) {
  const root = h("section.review", { hidden: true });
  const page = runPage(root, signal, {
    initial: { waiting: false, review: null, view: null, side, chosen: 0, problem: null },
    reduce,
    draw: (state) => draw(id, state, act),
  });
  const act = {
    choose: (index) => page.dispatch({ type: "choose", index }),
    async start() {
      page.dispatch({ type: "asked" });
      try {
        const { view } = await call("GET", `api/v1/matches/${id}`, undefined, { signal });
        const options = { signal, patience: PATIENCE_SECONDS };
        const review = await call("GET", `api/games/${id}/review`, undefined, options);
        page.dispatch({ type: "reviewed", review, view });
        queueMicrotask(() => root.scrollIntoView({ block: "nearest" }));
      } catch (error) {
        page.dispatch({ type: "failed", problem: sentence(error) });
      }
    },
  };
  const offer = (match) => {
    root.hidden = match.state !== "finished" || match.recorded === false;
  };
  return { root, offer };
}
