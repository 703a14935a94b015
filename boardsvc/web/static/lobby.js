// What listens where, and what is being played.

import { fill, h, redraw } from "./dom.js";
import { viewerOf } from "./games.js";
import { call, follow, operator } from "./net.js";
import { matchList, pasteLine } from "./parts.js";

function gameCard(game, viewer) {
  const host = location.hostname.replace(/^\[|\]$/g, "");
  const http = game.transport === "http";
  const port = http ? location.port || (location.protocol === "https:" ? 443 : 80) : game.port;
  const where = { host, port, origin: location.origin };
  const watch = h("span", { "data-watch": game.kind });
  return h(
    "article.card.game",
    {},
    h(
      "header",
      {},
      viewer.emblem?.(),
      h(
        "div",
        {},
        h("h2", {}, game.title),
        h("p.muted", {}, port ? `${game.transport.toUpperCase()} port ${port}` : "No TCP port"),
      ),
    ),
    game.note && h("p.muted.note", {}, game.note),
    port && pasteLine(viewer.connectLine?.(where) ?? `nc ${host} ${port}`),
    port && game.bot && pasteLine(`boardsvc bot ${game.bot} --host ${host} --port ${port}`),
    h(
      "div.actions",
      {},
      viewer.play && h("a.button.primary", { href: `#/play/${game.kind}` }, "Play"),
      watch,
    ),
  );
}

function nextSteps() {
  return h(
    "section.card.empty",
    {},
    h("h2", {}, "Nothing is being played"),
    h("p", {}, "Point your client at a port above, paste a line into a terminal, or press Play."),
    h("p", {}, "To see bots play every game, start the server with ", h("code", {}, "--demo"), "."),
  );
}

function sections(lobby) {
  const section = (title, matches, ...more) =>
    matches.length > 0 &&
    h("section", {}, h("h2.section", {}, title, more), matchList(matches, lobby.games));
  return [
    !lobby.saving && h("p.alarm", {}, "The server cannot write to disk, so moves are refused."),
    lobby.playing.length ? section("Live", lobby.playing) : nextSteps(),
    section("Waiting", lobby.waiting),
    section("Past", lobby.finished, h("a", { href: "#/history", "data-key": "all" }, "All")),
  ];
}

export async function showLobby(root, signal) {
  const first = await call("GET", "api/v1/lobby", undefined, { signal });
  const games = first.games.filter((game) => game.served);
  const viewers = await Promise.all(games.map(viewerOf));
  const cards = h("div.games", {}, games.map((game, index) => gameCard(game, viewers[index])));
  const matches = h("div.stack");
  fill(root, h("h1.unseen", {}, "Lobby"), cards, matches);
  if (operator.token) {
    for (const viewer of viewers) viewer.operatorPanel?.(root, { signal });
  }

  const state = (lobby) => {
    redraw(matches, lobby, sections);
    for (const slot of cards.querySelectorAll("[data-watch]")) {
      const ofKind = (match) => match.kind === slot.dataset.watch;
      const id = (lobby.playing.find(ofKind) ?? lobby.waiting.find(ofKind))?.id ?? null;
      const link = { href: `#/match/${id}`, "data-key": "watch" };
      redraw(slot, id, () => id && h("a.button", link, "Watch"));
    }
  };
  state(first);
  follow("api/v1/lobby", { state }, { signal });
}
