// Tiles, by their names in the record: `red5`, `joker`. Each colour also has a shape.

import { h } from "../console/dom.js";

const SHAPES = { black: "■", blue: "◆", red: "●", yellow: "▲", joker: "★" };

export function split(name) {
  const [, color, number] = /^([a-z]+)(\d*)$/.exec(name);
  return { color, number: Number(number) };
}

export const spoken = (name, okey) =>
  name.replace("joker", "false joker").replace(/\d+/, " $&") + (name === okey ? ", the okey" : "");

export const fromWire = ({ color, number }) =>
  color === "empty" ? null : color === "joker" ? color : `${color}${number}`;

export const toWire = (name) => (name ? split(name) : { color: "empty", number: 0 });

export function tile(name, okey) {
  const { color, number } = split(name);
  return h(
    `span.tile.${color}`,
    { role: "img", "aria-label": spoken(name, okey), class: name === okey ? "wild" : null },
    h("b", {}, number || "J"),
    h("i", {}, SHAPES[color]),
  );
}

export const back = (text) => h("span.tile.back", {}, text !== undefined && h("b", {}, text));

export const byRuns = (a, b) =>
  split(a).color.localeCompare(split(b).color) || split(a).number - split(b).number;

export const bySets = (a, b) => split(a).number - split(b).number || byRuns(a, b);
