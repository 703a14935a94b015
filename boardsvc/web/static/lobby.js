// What listens where, and what is being played.

import { botLine, readAddresses, readLocation } from "./addresses.js";
import { fill, h } from "./dom.js";
import { viewerOf } from "./games.js";
import { matchList } from "./matchlist.js";
import { call, follow, operator } from "./net.js";
import { runPage } from "./page.js";
import { pasteLine } from "./parts.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|::1|0\.0\.0\.0)$/;

function reduce(state, message) {
  switch (message.type) {
    case "lobby":
      return { ...state, lobby: message.lobby };
    case "addresses":
      return { ...state, addresses: message.addresses, command: message.command };
    default:
      return state;
  }
}

const withPort = (host, port) => (host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`);

function gameCard(game, { lobby, viewers, addresses, command, here }) {
  const viewer = viewers[game.kind] ?? {};
  const http = game.transport === "http";
  const { host, origin } = here;
  const port = http ? here.port : game.port;
  const onTheLan = addresses[http ? "http" : game.kind] ?? [];
  const ofKind = (match) => match.kind === game.kind;
  const watched = lobby.playing.find(ofKind) ?? lobby.waiting.find(ofKind);
  const where = port ? `${game.transport.toUpperCase()} port ${port}` : "No TCP port";
  const hosts = LOOPBACK.test(host) && onTheLan.length ? onTheLan : [host];
  // Windows has no nc, so it is offered only for a game that has no other line.
  const netcat = !http && !game.bot && `nc ${host} ${port}`;
  const connectLine = port && (viewer.connectLine?.({ host, port, origin }) ?? netcat);
  return h(
    "article.card.game",
    { "data-key": game.kind },
    h(
      "header",
      {},
      viewer.emblem?.(),
      h("div", {}, h("h2", {}, game.title), h("p.muted", {}, where)),
    ),
    game.note ? h("p.muted.note", {}, game.note) : null,
    port &&
      h(
        "p.address",
        {},
        "Connect to ",
        hosts.map((each, index) => [index > 0 && " or ", h("code", {}, withPort(each, port))]),
      ),
    connectLine && pasteLine(connectLine),
    port && game.bot && !(http && here.secure) && pasteLine(botLine(command, game, host, port)),
    h(
      "div.actions",
      {},
      viewer.play && h("a.button.primary", { href: `#/play/${game.kind}` }, "Play"),
      watched && h("a.button", { href: `#/match/${watched.id}`, "data-key": "watch" }, "Watch"),
    ),
  );
}

function phoneCard({ addresses, here }) {
  const { host, port, secure, origin, path } = here;
  const scheme = secure ? "https" : "http";
  const urls = LOOPBACK.test(host)
    ? (addresses.http ?? []).map((address) => `${scheme}://${withPort(address, port)}${path}`)
    : [origin + path];
  if (!urls.length) return null;
  const src = `api/v1/qr.svg?${new URLSearchParams({ url: urls[0] })}`;
  return h(
    "section.card.phone",
    {},
    h("img", { src, alt: `QR code of ${urls[0]}`, width: 128, height: 128 }),
    h(
      "div",
      {},
      h("h2", {}, "On a phone"),
      h("p.muted", {}, "Scan the code from the same network, or type:"),
      urls.map((url) => h("p", {}, h("code", {}, url))),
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

function draw(state) {
  const { lobby } = state;
  const section = (title, matches, ...more) =>
    matches.length > 0 &&
    h(
      "section",
      { "data-key": title },
      h("h2.section", {}, title, more),
      matchList(matches, lobby.games),
    );
  return [
    h("h1.unseen", {}, "Lobby"),
    !lobby.saving && h("p.alarm", {}, "The server cannot write to disk, so moves are refused."),
    h(
      "div.games",
      {},
      lobby.games.filter((game) => game.served).map((game) => gameCard(game, state)),
    ),
    phoneCard(state),
    lobby.playing.length ? section("Live", lobby.playing) : nextSteps(),
    section("Waiting", lobby.waiting),
    section("Past", lobby.finished, h("a", { href: "#/history", "data-key": "all" }, "All")),
  ];
}

export async function showLobby(root, signal) {
  const [lobby, addresses] = await Promise.all([
    call("GET", "api/v1/lobby", undefined, { signal }),
    readAddresses(signal),
  ]);
  const served = lobby.games.filter((game) => game.served);
  const viewers = Object.fromEntries(
    await Promise.all(served.map(async (game) => [game.kind, await viewerOf(game)])),
  );
  const content = h("div.stack");
  fill(root, content);
  const initial = { lobby, viewers, here: readLocation(), ...addresses };
  const { dispatch } = runPage(content, signal, { initial, reduce, draw });
  if (operator.token) {
    for (const viewer of Object.values(viewers)) viewer.operatorPanel?.(root, { signal });
  }
  const open = async () => {
    const latest = await readAddresses(signal);
    dispatch({ type: "addresses", ...latest });
  };
  const state = (lobby) => dispatch({ type: "lobby", lobby });
  follow("api/v1/lobby", { open, state }, { signal });
}
