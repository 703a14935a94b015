// Each game's viewer, loaded when it is first needed. docs/guide-new-game.md has the contract.

import { h, patch } from "./dom.js";
import { call, Unreachable } from "./net.js";
import { play } from "./plain_play.js";

/** For a game that brings no viewer: its view, as it is. */
const plain = {
  show(root) {
    const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
    const row = ([name, value]) => [h("dt", {}, name), h("dd", {}, text(value))];
    return (view) => patch(root, h("dl.facts.card", {}, Object.entries(view ?? {}).map(row)));
  },
};

const viewers = new Map();
let cutOff = false;

/** A viewer that is at fault gives way to the plain one. One that did not arrive is waited for. */
async function importViewer(kind) {
  const address = new URL(`../${kind}/viewer.js`, import.meta.url).href;
  try {
    return await import(address);
  } catch (error) {
    const reply = await fetch(address, { method: "HEAD" }).catch(() => null);
    cutOff ||= !reply || reply.status >= 500;
    if (cutOff) throw new Unreachable(false);
    reportError(error);
    return {};
  }
}

async function load(game) {
  const fallback = { ...plain, ...(game.plain && { play, takesEntrants: true }) };
  if (!game.viewer) return fallback;
  const viewer = await importViewer(game.kind);
  if (viewer.stylesheet) {
    const href = new URL(`../${game.kind}/${viewer.stylesheet}`, import.meta.url);
    await new Promise((done) => {
      document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done }));
    });
  }
  return { ...(viewer.play ? plain : fallback), ...viewer };
}

export function viewerOf(game) {
  // The server is back, but a browser tries a failed import again only in a new document.
  if (cutOff) location.reload();
  if (!viewers.has(game.kind)) viewers.set(game.kind, load(game));
  return viewers.get(game.kind);
}

/** What a viewer is told of the server, and the viewer itself. */
export async function gameCalled(kind, signal) {
  const lobby = await call("GET", "api/v1/lobby", undefined, { signal });
  const game = lobby.games.find((each) => each.kind === kind);
  if (!game) throw new Error(`No game called ${kind} is installed here.`);
  return { lobby, game, signal, viewer: await viewerOf(game) };
}
