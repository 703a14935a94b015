// EinStein in the console.

import { capital, h, svg } from "../console/dom.js";
import { drawBoard, dieFace } from "./board.js";

export { play } from "./play.js";
export const stylesheet = "viewer.css";
export const emblem = () => svg("svg", { viewBox: "0 0 100 100", "aria-hidden": "true" }, dieFace(5));

export function show(root) {
  const status = h("p.status", { role: "status" });
  const board = drawBoard(root, status);
  return (view, match) => {
    board.update(view);
    const quiet = match.state === "waiting" ? "Waiting for a second board" : "Nobody is to move";
    const turn = view.turn ? `${capital(view.turn)} to move` : quiet;
    status.textContent = view.winner ? `${capital(view.winner)} wins` : turn;
  };
}

/** A move and the roll after it are one step. */
export function timeline(events) {
  const steps = events.filter((event, index) => {
    return event.type === "rolled" || index === events.length - 1;
  });
  const label = ({ type, side, die }) =>
    type === "rolled" ? `${capital(side)} rolls ${die}` : "The end";
  return {
    length: steps.length,
    at: (index) => ({ view: steps[index].view, label: label(steps[index]) }),
  };
}
