// Tiles, by their names in the record: `red5`, `joker`. Each colour also has a shape.

import { h } from "../console/dom.js";
import { t } from "./turkish.js";

const SHAPES = { black: "■", blue: "◆", red: "●", yellow: "▲", joker: "" };

export function split(name) {
  const [, color, number] = /^([a-z]+)(\d*)$/.exec(name);
  return { color, number: Number(number) };
}

export function spoken(name, okey) {
  const { color, number } = split(name);
  const colours = { black: t("black"), blue: t("blue"), red: t("red"), yellow: t("yellow") };
  const face = number ? `${colours[color]} ${number}` : t("false joker");
  return name === okey ? t("{face}, the okey", { face }) : face;
}

export const fromWire = ({ color, number }) =>
  color === "empty" ? null : color === "joker" ? color : `${color}${number}`;

export const toWire = (name) => (name ? split(name) : { color: "empty", number: 0 });

export function tile(name, okey) {
  const { color, number } = split(name);
  return h(
    `span.tile.${color}`,
    { role: "img", "aria-label": spoken(name, okey), class: name === okey ? "wild" : null },
    h("b", {}, number || "★"),
    h("i", {}, SHAPES[color]),
  );
}

export const back = (text) => h("span.tile.back", {}, text !== undefined && h("b", {}, text));

export const byRuns = (a, b) =>
  split(a).color.localeCompare(split(b).color) || split(a).number - split(b).number;

export const bySets = (a, b) => split(a).number - split(b).number || byRuns(a, b);
