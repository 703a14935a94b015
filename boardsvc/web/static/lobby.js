// What listens where, and what is being played.

import { botLine, readAddresses, readLocation } from "./addresses.js";
import { fill, h } from "./dom.js";
import { viewerOf } from "./games.js";
import { invitationTo, qrCode } from "./invitation.js";
import { setTranslated, t } from "./language.js";
import { matchList } from "./matchlist.js";
import { call, follow, operator, sentence } from "./net.js";
import { runPage } from "./page.js";
import { pasteLine, wholeWords } from "./parts.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|::1|0\.0\.0\.0)$/;
const ROOMY = "(width > 720px) and (height > 500px)";

function reduce(state, message) {
  switch (message.type) {
    case "lobby":
      return { ...state, lobby: message.lobby };
    case "addresses":
      return { ...state, addresses: message.addresses, command: message.command };
    case "invitation":
      return { ...state, invitation: message.invitation };
    default:
      return state;
  }
}

const withPort = (host, port) => (host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`);

/** For those who write a client. A phone is for playing, so there it starts folded. */
function connecting(game, viewer, { addresses, command, here }) {
  const http = game.transport === "http";
  const { host, origin } = here;
  const port = http ? here.port : game.port;
  // A game that brings no bot has the plain one, which plays on the HTTP port.
  const plainBot =
    game.plain &&
    !game.bot &&
    !here.secure &&
    pasteLine(botLine(command, game.kind, host, here.port));
  if (!port) return [h("p.muted", {}, t("No TCP port")), plainBot];
  const onTheLan = addresses[http ? "http" : game.kind] ?? [];
  const hosts = LOOPBACK.test(host) && onTheLan.length ? onTheLan : [host];
  // Windows has no nc, so it is offered only where no other line speaks the game's own wire.
  const netcat = !http && !game.bot && `nc ${host} ${port}`;
  const connectLine = viewer.connectLine?.({ host, port, origin }) ?? netcat;
  const address = (each, index) => [
    index > 0 && ` ${t("or")} `,
    h("code.word", {}, withPort(each, port)),
  ];
  return h(
    "details",
    { open: matchMedia(ROOMY).matches },
    h(
      "summary.muted",
      {},
      t("{transport} port {port}", { transport: game.transport.toUpperCase(), port }),
    ),
    game.note ? h("p.muted.note", { lang: "en" }, game.note) : null,
    h("p.address", {}, t("Connect to "), hosts.map(address)),
    connectLine && pasteLine(connectLine),
    game.bot && !(http && here.secure) && pasteLine(botLine(command, game.bot, host, port)),
    plainBot,
  );
}

function gameCard(game, state) {
  const { lobby, viewers } = state;
  const viewer = viewers[game.kind] ?? {};
  const ofKind = (match) => match.kind === game.kind;
  const watched = lobby.playing.find(ofKind) ?? lobby.waiting.find(ofKind);
  return h(
    "article.card.game",
    { "data-key": game.kind },
    h("header", {}, viewer.emblem?.(), h("h2", {}, t(game.title))),
    h(
      "div.actions",
      {},
      viewer.play && h("a.button.primary", { href: `#/play/${game.kind}` }, t("Play")),
      watched && h("a.button", { href: `#/match/${watched.id}`, "data-key": "watch" }, t("Watch")),
    ),
    connecting(game, viewer, state),
  );
}

function phoneCard({ invitation }) {
  if (!invitation?.reachable) return null;
  return h(
    "section.card.invitation.phone",
    {},
    qrCode(invitation),
    h(
      "div",
      {},
      h("h2", {}, t("On a phone")),
      h("p.muted", {}, t("Scan the code, or type:")),
      h("p", {}, h("code", {}, invitation.url)),
    ),
  );
}

function nextSteps({ games }) {
  // `boardsvc watch` only shows another server's game.
  const takesClients = games.some(
    (game) => game.served && (game.port || game.transport === "http"),
  );
  const play = t("Press Play, point your client at a port above, or paste a line into a terminal.");
  const demo = t("To see bots play every game, start the server with --demo.");
  return h(
    "section.card.empty",
    {},
    h("h2", {}, t("Nothing is being played")),
    takesClients && [h("p", {}, play), h("p", {}, wholeWords(demo))],
  );
}

function matchLists(lobby) {
  if (lobby.closed) {
    const why = h("p", { lang: "en" }, wholeWords(sentence(lobby.closed)));
    return h("section.card.empty", {}, h("h2", {}, t("You can play, but not look around")), why);
  }
  const section = (title, matches, ...more) =>
    matches.length > 0 &&
    h(
      "section",
      { "data-key": title },
      h("h2.section", {}, title, more),
      matchList(matches, lobby.games),
    );
  const all = h("a", { href: "#/history", "data-key": "all" }, t("All"));
  return [
    lobby.playing.length ? section(t("Live"), lobby.playing) : nextSteps(lobby),
    section(t("Waiting"), lobby.waiting),
    section(t("Past"), lobby.finished, all),
  ];
}

function draw(state) {
  const { lobby } = state;
  return [
    h("h1.unseen", {}, t("Lobby")),
    !lobby.saving && h("p.alarm", {}, t("The server cannot write to disk, so moves are refused.")),
    h(
      "div.games",
      {},
      lobby.games.filter((game) => game.served).map((game) => gameCard(game, state)),
    ),
    phoneCard(state),
    matchLists(lobby),
  ];
}

export async function showLobby(root, signal) {
  setTranslated(true);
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
    dispatch({ type: "invitation", invitation: await invitationTo("", signal) });
  };
  const state = (lobby) => dispatch({ type: "lobby", lobby });
  follow("api/v1/lobby", { open, state }, { signal });
}
