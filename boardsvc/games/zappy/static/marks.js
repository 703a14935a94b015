// How teams and resources are told apart: each by a shape as well as a colour.

import { svg } from "../console/dom.js";

// On a square from -10 to 10.
const SHAPES = [
  "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0z",
  "M-8-8h16v16h-16z",
  "M0-10L10 0 0 10-10 0z",
  "M0-10L10 8h-20z",
  "M-5-9h10l5 9-5 9h-10l-5-9z",
  "M-4-10h8v6h6v8h-6v6h-8v-6h-6v-8h6z",
  "M0-10l3 7h7l-6 5 3 8-7-5-7 5 3-8-6-5h7z",
];
const TEAM_COLOURS = ["#e0453a", "#2f7de1", "#a855c9", "#d97706", "#0d9488", "#db2777", "#64748b"];
const COLOUR_NAMES = ["red", "blue", "purple", "orange", "green", "pink", "grey"];
const RESOURCE_COLOURS = [
  "#ffb454",
  "#e8edf2",
  "#6fc3ff",
  "#ffe14d",
  "#ff8fc7",
  "#7df0c8",
  "#c79bff",
];
const DASHES = ["", "7 3", "2 3", "9 3 2 3"];

const mark = (shape, colour) => ({ shape, colour, path: new Path2D(shape) });
const TEAM_MARKS = [];

export const RESOURCE_MARKS = RESOURCE_COLOURS.map((colour, index) => mark(SHAPES[index], colour));

export function teamMark(index) {
  const count = SHAPES.length;
  const colour = TEAM_COLOURS[(index + Math.floor(index / count)) % count];
  TEAM_MARKS[index] ??= {
    ...mark(SHAPES[index % count], colour),
    dashes: DASHES[index % DASHES.length],
  };
  return TEAM_MARKS[index];
}

/** By team. One that is called by a colour has that colour, and the others take what is left. */
export function teamMarks(teams) {
  let next = 0;
  const free = () => {
    while (teams.includes(COLOUR_NAMES[next])) next++;
    return next++;
  };
  const index = (team) => (COLOUR_NAMES.includes(team) ? COLOUR_NAMES.indexOf(team) : free());
  return new Map(teams.map((team) => [team, teamMark(index(team))]));
}

export const swatch = ({ shape, colour }) =>
  svg(
    "svg",
    { viewBox: "-11 -11 22 22", class: "swatch", "aria-hidden": "true" },
    svg("path", { d: shape, fill: colour }),
  );
