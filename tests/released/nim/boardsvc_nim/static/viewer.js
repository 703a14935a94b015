import { fill, h } from "../console/dom.js";

export function show(root) {
  return ({ sticks }) => fill(root, h("h2.card", {}, "┃ ".repeat(sticks) || "No sticks are left"));
}
