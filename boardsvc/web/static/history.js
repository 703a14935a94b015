// Every match, a page at a time.

import { fill, h } from "./dom.js";
import { call } from "./net.js";
import { matchList } from "./parts.js";

const PAGE = 50;

export async function showHistory(root, signal) {
  const { games } = await call("GET", "api/v1/lobby", undefined, { signal });
  const choose = (label, options) =>
    h(
      "select",
      { "aria-label": label, onchange: () => load([]) },
      options.map(([value, text]) => h("option", { value }, text)),
    );
  const kind = choose("Game", [["", "Every game"], ...games.map((g) => [g.kind, g.title])]);
  const state = choose("State", [
    ["", "Any state"],
    ["playing", "Live"],
    ["waiting", "Waiting"],
    ["finished", "Finished"],
  ]);
  const list = h("div.stack");

  async function load(shown) {
    const before = shown.at(-1)?.id ?? "";
    const query = new URLSearchParams({ kind: kind.value, state: state.value, before, limit: PAGE });
    const { matches } = await call("GET", `api/v1/matches?${query}`, undefined, { signal });
    const all = [...shown, ...matches];
    fill(
      list,
      all.length ? matchList(all, games) : h("p.card.empty", {}, "No match fits."),
      matches.length === PAGE && h("button", { onclick: () => load(all) }, "Older"),
    );
    if (shown.length) list.querySelectorAll("a")[shown.length]?.focus();
  }

  fill(root, h("header.heading", {}, h("h1", {}, "History"), h("div.actions", {}, kind, state)), list);
  await load([]);
}
