// A player's own page, by its key: its next game, its results, and its clients' refusals.

import { playerKey } from "../credentials.js";
import { h } from "../dom.js";
import { viewerOf } from "../games.js";
import { listed } from "../language.js";
import { call, Refused, sentence } from "../net.js";
import { runPage } from "../page.js";
import { problemLine, seatName, when } from "../parts.js";
import { entrantAddress, waitingText } from "./entrant.js";
import { field, form } from "./forms.js";
import { gameTitle, merge, poll, section } from "./parts.js";
import { gamesTable, ratingsTable } from "./player.js";

const POLL_MS = 2000;

function keyForm({ problem }, act) {
  const input = { name: "key", type: "password", autocomplete: "off", required: true };
  return form(
    "form.card.narrow",
    ({ key }) => act.open(key.trim()),
    h("h1", {}, "My page"),
    field("The key on your card", h("input", { ...input, "data-next": true })),
    problemLine(problem),
    h("div.actions", {}, h("button.primary", {}, "Open")),
  );
}

function nextGame(held, { installed, playable }) {
  const { id, title, kind, round, seat, match, opponents, here } = held;
  const details = [
    gameTitle(installed, kind),
    `round ${round}`,
    seat && seatName(seat).toLowerCase(),
  ];
  const link = (selector, href, text) => h(selector, { href, "data-key": text }, text);
  return section(
    title,
    h(
      "p.status",
      { role: "status" },
      match ? `Your game against ${listed(opponents)} is on.` : waitingText(held),
    ),
    h("p.muted", {}, details.filter(Boolean).join(" · ")),
    h(
      "p",
      { class: here ? "done" : "notice" },
      here ? "Your client is here." : "No client of yours is connected.",
    ),
    h(
      "div.actions",
      {},
      // Not at once, as this device would take the seat from the player's own board.
      playable.includes(kind) &&
        link(here ? "a.button" : "a.button.primary", `${entrantAddress(kind)}?now`, "Play here"),
      match && link("a.button", `#/match/${match}`, "Watch"),
      link("a.button", `#/tournaments/${id}`, "Standings"),
    ),
  );
}

function refusalsList({ player: { refusals }, installed }) {
  if (!refusals.length) return h("p.muted", {}, "The server has refused nothing lately.");
  const item = ({ at, kind, warning, code, reason }) =>
    h(
      "li",
      {},
      h(
        "p.muted",
        {},
        h(`span.badge.${warning ? "waiting" : "bad"}`, {}, code),
        " ",
        gameTitle(installed, kind),
        " · ",
        when(at),
      ),
      h(
        "p",
        {},
        sentence(reason)
          .split("`")
          .map((part, index) => (index % 2 ? h("code", {}, part) : part)),
      ),
    );
  return h("ul.refusals", {}, refusals.map(item));
}

function draw(state, act) {
  const { player, stale } = state;
  if (!player) return keyForm(state, act);
  return [
    h(
      "header.heading",
      {},
      h("h1", {}, player.name, " ", player.class && h("span.badge", {}, player.class)),
      h("button", { onclick: act.close }, "Sign out"),
    ),
    problemLine(stale),
    player.tournaments.map((held) => nextGame(held, state)),
    !player.tournaments.length && h("p.card.empty", {}, "No tournament has a game for you now."),
    h(
      "div.setup",
      {},
      h(
        "div.panel",
        {},
        section("Results", gamesTable(state, act.turnTo)),
        section("Ratings", ratingsTable(state)),
      ),
      section("What your client was refused", refusalsList(state)),
    ),
  ];
}

export async function showOwnPage(root, signal, linkedKey) {
  if (linkedKey) {
    playerKey.write(decodeURIComponent(linkedKey));
    history.replaceState(null, "", "#/me"); // out of the address bar
  }
  const { games: installed } = await call("GET", "api/v1/lobby", undefined, { signal });

  async function read(key, offset = 0) {
    try {
      const path = `api/v1/players/me?offset=${offset}`;
      const player = await call("POST", path, { player_key: key }, { signal, retry: true });
      const held = installed.filter(({ kind }) =>
        player.tournaments.some((it) => it.kind === kind),
      );
      const viewers = await Promise.all(held.map(viewerOf));
      const playable = held
        .filter((_, index) => viewers[index].takesEntrants)
        .map(({ kind }) => kind);
      return { player, playable, key, offset, problem: "" };
    } catch (error) {
      if (!(error instanceof Refused) || error.status >= 500) throw error;
      return { player: null, key: null, problem: sentence(error) };
    }
  }

  const act = {
    open: async (key) => page.dispatch(await read(key)),
    turnTo: async (offset) => page.dispatch(await read(page.state.key, offset)),
    close: () => page.dispatch({ player: null, key: null }),
  };
  const saved = playerKey.read();
  const first = saved ? await read(saved) : { key: null };
  playerKey.write(first.key);
  const page = runPage(root, signal, {
    initial: { player: null, problem: "", stale: "", installed, ...first },
    reduce: merge,
    draw: (state) => draw(state, act),
    changed: ({ key }) => playerKey.write(key),
  });
  document.title = "My page · boardsvc";

  async function refresh() {
    const { key, offset } = page.state;
    const now = key && (await read(key, offset));
    if (now && key === page.state.key && offset === page.state.offset) page.dispatch(now);
  }

  poll(signal, refresh, (stale) => page.dispatch({ stale }), POLL_MS);
}
