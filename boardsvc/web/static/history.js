// Every match, a page at a time. The filters are in the address, and the place in its history entry.

import { h } from "./dom.js";
import { matchList } from "./matchlist.js";
import { call, sentence } from "./net.js";
import { runPage } from "./page.js";
import { problemLine } from "./parts.js";

const PAGE = 50;
const NUMBER = /^#?\s*(\d{1,15})$/;
const MAX_PAGES_RESTORED = 20;
const STATES = [
  ["", "Any state"],
  ["playing", "Live"],
  ["waiting", "Waiting"],
  ["finished", "Finished"],
];

function reduce(state, message) {
  if (message.type === "filtered") {
    return {
      ...state,
      filters: message.filters,
      matches: null,
      numbered: null,
      more: false,
      problem: "",
    };
  }
  if (message.filters !== state.filters) return state; // a late reply
  if (message.type === "failed") return { ...state, problem: message.problem };
  const { matches, numbered, more } = message;
  return { ...state, matches, numbered, more, problem: "" };
}

function draw({ games, filters, matches, numbered, more, problem }, { filter, loadMore }) {
  const choose = (label, name, options) =>
    h(
      "select",
      { "aria-label": label, onchange: ({ target }) => filter({ [name]: target.value }) },
      options.map(([value, text]) =>
        h("option", { value, selected: value === filters[name] }, text),
      ),
    );
  const search = h("input", {
    type: "search",
    placeholder: "Player or number",
    "aria-label": "Player's name or match number",
    value: filters.name,
    oninput: ({ target }) => filter({ name: target.value }),
  });
  const kinds = [["", "Every game"], ...games.map((game) => [game.kind, game.title])];
  const found = numbered ? [numbered, ...matches.filter(({ id }) => id !== numbered.id)] : matches;
  return [
    h(
      "header.heading",
      {},
      h("h1", {}, "History"),
      h("div.actions", {}, search, choose("Game", "kind", kinds), choose("State", "state", STATES)),
    ),
    found && (found.length ? matchList(found, games) : h("p.card.empty", {}, "No match fits.")),
    problemLine(problem),
    (more || problem !== "") && h("button", { onclick: loadMore }, problem ? "Try again" : "Older"),
  ];
}

function readFilters(games) {
  const query = new URLSearchParams(location.hash.split("?")[1]);
  const oneOf = (name, allowed) => allowed.find((value) => value === query.get(name)) ?? "";
  const kinds = games.map((game) => game.kind);
  const states = STATES.map(([value]) => value);
  return {
    kind: oneOf("kind", kinds),
    state: oneOf("state", states),
    name: query.get("name") ?? "",
  };
}

function addressOf(filters) {
  const query = String(new URLSearchParams(Object.entries(filters).filter(([, value]) => value)));
  return query ? `#/history?${query}` : "#/history";
}

/** The place is a row and its height in the window, since newer matches may come in above it. */
function savePlace(root, clicked) {
  const rows = [...root.querySelectorAll("a.row")];
  const row = clicked ?? rows.find((each) => each.getBoundingClientRect().bottom > 0);
  if (!row || !location.hash.startsWith("#/history")) return;
  const [id, oldest] = [row, rows.at(-1)].map((each) => Number(each.dataset.key));
  const top = scrollY ? row.getBoundingClientRect().top : null;
  history.replaceState({ id, oldest, top }, "");
}

function restorePlace(root, { id, top }) {
  const row = root.querySelector(`a.row[data-key="${id}"]`);
  if (row && top !== null) scrollBy(0, row.getBoundingClientRect().top - top);
  row?.focus({ preventScroll: true });
}

/** The match whose number was typed, whatever the other filters say. */
async function matchNumbered(text, signal) {
  const id = NUMBER.exec(text.normalize("NFKC").trim())?.[1];
  if (!id) return null;
  return call("GET", `api/v1/matches/${Number(id)}`, undefined, { signal }).catch((error) => {
    if (error.status !== 404) throw error;
    return null;
  });
}

export async function showHistory(root, signal) {
  const place = history.state;
  const { games } = await call("GET", "api/v1/lobby", undefined, { signal });

  /** Add one page, or as many as it takes to reach the match `oldest`. */
  async function load(oldest = Number.POSITIVE_INFINITY) {
    const { filters } = page.state;
    let matches = page.state.matches ?? [];
    try {
      let [more, pages] = [true, 0];
      do {
        const [name, before] = [filters.name.trim(), matches.at(-1)?.id ?? ""];
        const query = new URLSearchParams({ ...filters, name, before });
        const path = `api/v1/matches?${query}&limit=${PAGE}`;
        const reply = await call("GET", path, undefined, { signal });
        matches = [...matches, ...reply.matches];
        more = reply.matches.length === PAGE;
      } while (more && matches.at(-1).id > oldest && ++pages < MAX_PAGES_RESTORED);
      const numbered = await matchNumbered(filters.name, signal);
      page.dispatch({ type: "loaded", filters, matches, numbered, more });
    } catch (error) {
      page.dispatch({ type: "failed", filters, problem: sentence(error) });
    }
  }

  const actions = {
    filter(change) {
      const filters = { ...page.state.filters, ...change };
      history.replaceState(null, "", addressOf(filters));
      page.dispatch({ type: "filtered", filters });
      load();
    },
    async loadMore() {
      const shown = page.state.matches?.length ?? 0;
      await load();
      root.querySelectorAll("a.row")[shown]?.focus();
    },
  };
  const filters = readFilters(games);
  const initial = { games, filters, matches: null, numbered: null, more: false, problem: "" };
  const page = runPage(root, signal, { initial, reduce, draw: (state) => draw(state, actions) });
  await load(place?.oldest);
  if (signal.aborted) return;
  if (place?.id) restorePlace(root, place);
  const rowAt = (target) => target.closest("a.row");
  addEventListener("scrollend", () => savePlace(root), { signal });
  addEventListener("click", ({ target }) => savePlace(root, rowAt(target)), { signal });
}
