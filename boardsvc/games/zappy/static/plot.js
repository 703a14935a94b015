// The teams' progress over time.

import { h, svg } from "../console/dom.js";
import { teamMark } from "./marks.js";
import { WINNING_SCORE } from "./world.js";

const PLOT = { left: 24, right: 290, top: 8, bottom: 92 };

/** `points` are [tick, a score for each team]; `cursor` is the tick on show in a replay. */
export function plot({ points, cursor, marks }) {
  if (!points.length) return h("p.muted", {}, "Nothing to plot yet.");
  const [first, last] = [points[0][0], Math.max(points.at(-1)[0], points[0][0] + 1)];
  const x = (tick) => PLOT.left + ((tick - first) / (last - first)) * (PLOT.right - PLOT.left);
  const y = (score) => PLOT.bottom - (score / WINNING_SCORE) * (PLOT.bottom - PLOT.top);
  const label = (text, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, text);
  const lines = points.at(-1)[1].map((final, team) => {
    const { colour, dashes, shape } = marks[team] ?? teamMark(team);
    const path = points.map(([tick, scores]) => `${x(tick)},${y(scores[team] ?? 0)}`).join(" ");
    return [
      svg("polyline", { points: path, stroke: colour, "stroke-dasharray": dashes }),
      svg("path", {
        d: shape,
        fill: colour,
        transform: `translate(${x(points.at(-1)[0])} ${y(final)}) scale(.45)`,
      }),
    ];
  });
  return svg(
    "svg",
    {
      viewBox: "0 0 300 108",
      class: "plot",
      role: "img",
      "aria-label": "Each team's six best levels, added up, over time",
    },
    [0, WINNING_SCORE / 2, WINNING_SCORE].map((score) => [
      svg("path", { class: "rule", d: `M${PLOT.left} ${y(score)}H${PLOT.right}` }),
      label(score, PLOT.left - 5, y(score) + 3, "end"),
    ]),
    label(`tick ${first}`, PLOT.left, 105, "start"),
    label(last, PLOT.right, 105, "end"),
    cursor !== undefined &&
      svg("path", { class: "cursor", d: `M${x(cursor)} ${PLOT.top}V${PLOT.bottom}` }),
    lines,
  );
}
