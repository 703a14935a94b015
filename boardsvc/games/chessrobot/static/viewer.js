// Chess in the console.

import { capital, fill, h, patch } from "../console/dom.js";
import { operate, pause } from "../console/net.js";
import { runPage } from "../console/page.js";
import { when } from "../console/parts.js";
import { drawBoard, offered, pgnLink, verdict } from "./board.js";
import { drawClocks, followClock } from "./clock.js";
import { piece } from "./pieces.js";
import { moveLabel } from "./position.js";
import { reviewSection } from "./review.js";
import { savedGame, sideOf } from "./saved.js";
import { sensorSection } from "./sensors.js";

// Events that a replay has nothing to show for.
const UNSEEN = [
  "timed",
  "followed",
  "named",
  "paired",
  "collected",
  "reseated",
  "opponent-seated",
  "hinted",
  "refused",
  "one-board",
  "linked",
  "relayed",
];

export { play } from "./play.js";
export const takesEntrants = true;
export const stylesheet = "viewer.css";
export const emblem = () => h("div.chess-emblem", {}, piece("N"));
export const connectLine = ({ origin }) => `curl ${origin}/api/robots/ -d sn=1`;

export function show(root, { matchId, live, signal }) {
  const saved = savedGame(matchId);
  const stage = h("div");
  const page = runPage(stage, signal, {
    initial: { view: null, match: null, clock: null, viewing: null },
    reduce: (state, news) => ({ ...state, ...news }),
    draw({ view, match, clock, viewing }) {
      if (!view) return null;
      const ours = saved && match.state !== "finished";
      const resume = h("a.button.primary", { href: `#/play/chess/${matchId}` }, "Play on");
      const offer = ({ side, what }) =>
        h("p.notice", {}, `${capital(side)} offers ${offered(what)}.`);
      const header = [
        drawClocks(clock),
        h("p.status", { role: "status" }, match.corrected && "As played: ", verdict(view)),
        view.offers.map(offer),
        h("div.actions", {}, ours && resume, match.recorded && pgnLink(matchId)),
      ];
      return drawBoard(view, header, { viewing, onView: (viewing) => page.dispatch({ viewing }) });
    },
  });
  const setClock = followClock(matchId, signal, (clock) => page.dispatch({ clock }));
  const sensors = sensorSection(matchId, signal);
  let review;
  return (view, match) => {
    if (!review) {
      review = reviewSection(matchId, saved && sideOf(saved, view), signal);
      fill(root, stage, sensors.root, review.root);
    }
    page.dispatch({ view, match, clock: view.clock, ...(!live && { viewing: null }) });
    if (live) setClock(view);
    if (live && match.recorded && !root.matches(".small")) sensors.offer(view);
    review.offer(match);
  };
}

export const isStep = ({ type }) => !UNSEEN.includes(type);

export const stepLabel = ({ type, san, view: { start, moves } }) =>
  san ? `${moveLabel(start, moves.length - 1)} ${san}` : capital(type);

function robotTable(robots) {
  if (!robots.length) return h("p.empty", {}, "No robot is standing by.");
  const row = ({ sn, state, seen, game, simulated, lichess }) =>
    h(
      "tr",
      {},
      h(
        "td",
        {},
        h("code", {}, sn),
        simulated && h("span.muted", {}, " (simulated)"),
        lichess && h("span.muted", {}, " (Lichess)"),
      ),
      h("td", {}, capital(state)),
      h("td", {}, game && h("a", { href: `#/match/${game}`, "data-key": game }, `#${game}`)),
      h("td", {}, seen && !simulated && when(seen)),
    );
  const heads = ["Serial number", "State", "Game", "Last heard"].map((text) => h("th", {}, text));
  return h("table", {}, h("tr", {}, heads), robots.map(row));
}

export async function operatorPanel(root, { signal }) {
  const card = h("div.card.robots");
  root.append(h("section", {}, h("h2.section", {}, "Robots"), card));
  while (!signal.aborted) {
    // The lobby's own feed says so if the server is away.
    const reply =
      !document.hidden && (await operate("GET", "api/v1/chess/robots").catch(() => null));
    if (reply) patch(card, robotTable(reply.robots));
    await pause(1500);
  }
}
