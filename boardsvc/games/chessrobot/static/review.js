// The review of a finished game: a graph of who stood better, and each mistake on a board.

import { capital, classes, h, svg } from "../console/dom.js";
import { call, sentence } from "../console/net.js";
import { runPage } from "../console/page.js";
import { problemLine } from "../console/parts.js";
import { diagram } from "./board.js";
import { afterMove, moveLabel, placement } from "./position.js";

const [WIDTH, HEIGHT] = [600, 160];
const CENTIPAWNS_TO_ODDS = 0.004;
const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

function reduce(state, message) {
  switch (message.type) {
    case "asked":
      return { ...state, waiting: true, problem: null };
    case "reviewed":
      return { ...state, waiting: false, review: message.review, view: message.view };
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
  const y = (ply) => HEIGHT / (1 + Math.exp(evaluations[ply] * CENTIPAWNS_TO_ODDS));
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

function mistakeDiagram({ review, view, chosen }) {
  const { ply, move, better, san, better_san } = review.mistakes[chosen];
  const played = view.moves.slice(0, ply).map(({ uci }) => uci);
  const pieces = played.reduce(afterMove, placement(view.start));
  const caption = `Before ${san}, in yellow. ${better_san} is outlined.`;
  const board = diagram(pieces, view.person, move, better);
  return h("figure", {}, board, h("figcaption.muted", {}, caption));
}

function draw(id, state, act) {
  const { review, waiting, problem, chosen } = state;
  if (!review) {
    const label = waiting ? "The engine is reviewing the game…" : "Review this game";
    const start = h("button", { onclick: act.start, disabled: waiting }, label);
    return h("div.card.panel", {}, problemLine(problem), h("div.actions", {}, start));
  }
  const pgn = { href: `api/games/${id}/pgn?review=true`, download: `chess-${id}-review.pgn` };
  return h(
    "div.card.panel",
    {},
    h("h2", {}, "Review"),
    graph(review, chosen),
    review.mistakes.length
      ? h("div.findings", {}, mistakeDiagram(state), mistakeList(state, act.choose))
      : h("p", {}, "The engine found no mistake."),
    h("div.actions", {}, h("a.button", pgn, "Download the review")),
  );
}

/** An element that is hidden until the game is over. Give `offer` each new state of the match. */
export function reviewSection(id, signal) {
  const root = h("section.review", { hidden: true });
  const page = runPage(root, signal, {
    initial: { waiting: false, review: null, view: null, chosen: 0, problem: null },
    reduce,
    draw: (state) => draw(id, state, act),
  });
  const act = {
    choose: (index) => page.dispatch({ type: "choose", index }),
    async start() {
      page.dispatch({ type: "asked" });
      try {
        const { view } = await call("GET", `api/v1/matches/${id}`, undefined, { signal });
        const review = await call("GET", `api/games/${id}/review`, undefined, { signal });
        page.dispatch({ type: "reviewed", review, view });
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
