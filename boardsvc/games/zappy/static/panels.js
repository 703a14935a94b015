// What stands beside the map: the teams, their progress, the chosen player or tile, and the news.

import { capital, h, svg } from "../console/dom.js";
import { RESOURCE_MARKS, swatch, teamMark } from "./marks.js";
import { RESOURCES, WINNING_SCORE } from "./world.js";

const FACINGS = [, "north", "east", "south", "west"];
const PLOT = { left: 24, right: 290, top: 8, bottom: 92 };

export function teamTable(teams) {
  const row = ({ name, levels, won }, index) =>
    h(
      "tr",
      {},
      h("td", {}, swatch(teamMark(index)), " ", name, won && h("strong", {}, " wins")),
      h("td", {}, levels.length),
      h("td.levels", {}, levels.slice(0, 6).join(" ")),
    );
  const heads = ["Team", "Players", "Best levels"].map((text) => h("th", {}, text));
  return h("table", {}, h("tr", {}, heads), teams.map(row));
}

/** `points` are [tick, a score for each team]; `cursor` is the tick on show in a replay. */
export function plot({ points, cursor }) {
  if (!points.length) return h("p.muted", {}, "Nothing to plot yet.");
  const [first, last] = [points[0][0], Math.max(points.at(-1)[0], points[0][0] + 1)];
  const x = (tick) => PLOT.left + ((tick - first) / (last - first)) * (PLOT.right - PLOT.left);
  const y = (score) => PLOT.bottom - (score / WINNING_SCORE) * (PLOT.bottom - PLOT.top);
  const label = (text, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, text);
  const lines = points.at(-1)[1].map((final, team) => {
    const { colour, dashes, shape } = teamMark(team);
    const path = points.map(([tick, scores]) => `${x(tick)},${y(scores[team] ?? 0)}`).join(" ");
    return [
      svg("polyline", { points: path, stroke: colour, "stroke-dasharray": dashes }),
      svg("path", { d: shape, fill: colour, transform: `translate(${x(points.at(-1)[0])} ${y(final)}) scale(.45)` }),
    ];
  });
  return svg(
    "svg",
    { viewBox: "0 0 300 108", class: "plot", role: "img", "aria-label": "Each team's six best levels, added up, over time" },
    [0, WINNING_SCORE / 2, WINNING_SCORE].map((score) => [
      svg("path", { class: "rule", d: `M${PLOT.left} ${y(score)}H${PLOT.right}` }),
      label(score, PLOT.left - 5, y(score) + 3, "end"),
    ]),
    label(`tick ${first}`, PLOT.left, 105, "start"),
    label(last, PLOT.right, 105, "end"),
    cursor !== undefined && svg("path", { class: "cursor", d: `M${x(cursor)} ${PLOT.top}V${PLOT.bottom}` }),
    lines,
  );
}

function counts(values) {
  const item = (name, index) =>
    h("li", { class: values[index] ? null : "muted" }, swatch(RESOURCE_MARKS[index]), ` ${name} `, h("b", {}, values[index]));
  return h("ul.counts", {}, RESOURCES.map(item));
}

export function chosenPanel({ player, tile }, choosePlayer) {
  if (player) {
    const { number, team, level, x, y, facing, inventory } = player;
    return [
      h("p", {}, h("strong", {}, `Player ${number}`), ` of ${team}, level ${level}`),
      h("p.muted", {}, `On ${x}, ${y}, facing ${FACINGS[facing]}. It carries:`),
      counts(inventory),
    ];
  }
  if (!tile) return [h("p.muted", {}, "Click a tile, or use the arrow keys on the map."), counts([])];
  const button = (number) =>
    h("button", { onclick: () => choosePlayer(number), "data-key": number }, `Player ${number}`);
  return [
    h("p", {}, h("strong", {}, `Tile ${tile.x}, ${tile.y}`), tile.eggs > 0 && `, eggs: ${tile.eggs}`),
    counts(tile.pile),
    h("div.actions", {}, tile.players.slice(0, 24).map(button)),
  ];
}

export function newsRows(news) {
  const row = ({ type, number, text }) =>
    h(
      `li.${type}`,
      {},
      h("span.id", {}, number === null ? capital(type) : `#${number}`),
      " ",
      type === "broadcast" ? h("q", {}, text) : text,
    );
  return news.length ? news.toReversed().map(row) : h("li.muted", {}, "All is quiet.");
}
