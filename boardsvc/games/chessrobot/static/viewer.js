// Chess in the console.

import { capital, h, patch } from "../console/dom.js";
import { operate, pause } from "../console/net.js";
import { when } from "../console/parts.js";
import { drawBoard, pgnLink, verdict } from "./board.js";
import { piece } from "./pieces.js";
import { savedGame } from "./saved.js";

export { play } from "./play.js";
export const stylesheet = "viewer.css";
export const emblem = () => h("div.chess-emblem", {}, piece("N"));
export const connectLine = ({ origin }) => `curl ${origin}/api/robots/ -d sn=1`;

export function show(root, { matchId }) {
  return (view, match) => {
    const ours = match.state !== "finished" && savedGame(matchId);
    const resume = ours && h("a.button.primary", { href: `#/play/chess/${matchId}` }, "Play on");
    const header = [
      h("p.status", { role: "status" }, verdict(view)),
      h("div.actions", {}, resume, match.recorded && pgnLink(matchId)),
    ];
    patch(root, drawBoard(view, header));
  };
}

export function timeline(events) {
  const label = ({ type, san, view: { moves } }) =>
    san ? `${Math.ceil(moves.length / 2)}${moves.length % 2 ? "." : "…"} ${san}` : capital(type);
  return {
    length: events.length,
    at: (index) => ({ view: events[index].view, label: label(events[index]) }),
  };
}

function robotTable(robots) {
  if (!robots.length) return h("p.empty", {}, "No robot is standing by.");
  const row = ({ sn, state, seen, game, simulated }) =>
    h(
      "tr",
      {},
      h("td", {}, h("code", {}, sn), simulated && h("span.muted", {}, " (simulated)")),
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
