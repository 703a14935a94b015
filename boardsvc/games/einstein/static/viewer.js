// EinStein in the console.

import { capital, h, patch, svg } from "../console/dom.js";
import { whatHappened } from "../console/parts.js";
import { drawBoard, dieFace } from "./board.js";

export { play } from "./play.js";
export const takesEntrants = true;
export const stylesheet = "viewer.css";
export const emblem = () =>
  svg("svg", { viewBox: "0 0 100 100", "aria-hidden": "true" }, dieFace(5));

function status(view, match) {
  if (view.turn) return `${capital(view.turn)} to move`;
  if (match.state === "waiting") return "Waiting for a second board";
  return whatHappened(match);
}

export const show = (root) => (view, match) =>
  patch(root, drawBoard(view, h("p.status", { role: "status" }, status(view, match))));

/** A move and the roll after it are one step. */
export const isStep = ({ type }, index, events) => type === "rolled" || index === events.length - 1;

export const stepLabel = ({ type, side, die }) =>
  type === "rolled" ? `${capital(side)} rolls ${die}` : "The end";
