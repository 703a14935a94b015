// Each game's viewer, loaded when it is first needed. docs/guide-new-game.md has the contract.

import { h, redraw } from "./dom.js";
import { call } from "./net.js";

/** For a game that brings no viewer: its view, as it is. */
const plain = {
  show(root) {
    const list = root.appendChild(h("dl.facts.card"));
    const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
    const rows = (view) =>
      Object.entries(view ?? {}).map(([name, value]) => [
        h("dt", {}, name),
        h("dd", {}, text(value)),
      ]);
    return (view) => redraw(list, view, rows);
  },
};

const viewers = new Map();

async function load(game) {
  if (!game.viewer) return plain;
  const viewer = await import(`../${game.kind}/viewer.js`).catch((error) => {
    reportError(error);
    return {};
  });
  if (viewer.stylesheet) {
    const href = new URL(`../${game.kind}/${viewer.stylesheet}`, import.meta.url);
    await new Promise((done) => {
      document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done }));
    });
  }
  return { ...plain, ...viewer };
}

export function viewerOf(game) {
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
