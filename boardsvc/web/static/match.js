// Watching one match live, and the frame around a game's own page for playing.

import { fill, h, redraw } from "./dom.js";
import { gameCalled } from "./games.js";
import { call, follow, operate, operator, pause } from "./net.js";
import { downloadButton, matchHeading, seatBotButton } from "./parts.js";

const RESULT_MS = 4000;

function actions(match) {
  const over = match.state === "finished";
  const stored = match.recorded && match.events > 0;
  const stop = () =>
    confirm(`End match ${match.id} for its players?`) &&
    operate("POST", `api/v1/operator/matches/${match.id}/stop`);
  const replay = { href: `#/match/${match.id}/replay/0`, "data-key": "replay" };
  return [
    match.state === "waiting" && seatBotButton(match.id),
    !over && operator.token && h("button.danger", { onclick: stop, "data-key": "end" }, "End match"),
    stored && [h("a.button", replay, "Replay"), downloadButton(match)],
    over && h("a.button.primary", { href: "#/" }, "To the lobby"),
  ];
}

/** A demonstration goes on with the next game. */
async function watchNext(kind, signal) {
  await pause(RESULT_MS);
  const state = ({ playing }) => {
    const next = playing.find((match) => match.kind === kind);
    if (next) location.replace(`#/match/${next.id}`);
  };
  follow("api/v1/lobby", { state }, { signal });
}

export async function showMatch(root, signal, id) {
  const path = `api/v1/matches/${id}`;
  const first = await call("GET", path, undefined, { signal }).catch((error) => {
    if (error.status !== 404) throw error;
    throw new Error(`There is no match ${id}. One that never began, or that only bots played, is not kept.`);
  });
  // With no view, it is over or on another node, and only its record can show it.
  if (first.state === "finished" || first.view === null) {
    return location.replace(`#/match/${id}/replay`);
  }
  const page = await gameCalled(first.kind, signal);
  const heading = h("header.heading");
  const notice = h("p.alarm", { hidden: true });
  const stage = h(`div.stage.${first.kind}`);
  fill(root, heading, notice, stage);
  const update = page.viewer.show(stage, { ...page, matchId: first.id, live: true });
  const over = new AbortController();

  const state = ({ view, ...match }) => {
    notice.hidden = true;
    const shown = [match.state, match.headline, match.recorded, match.events > 0];
    redraw(heading, shown, () => matchHeading(page.game, match, actions(match)));
    if (view) update(view, match);
    if (match.state !== "finished") return;
    over.abort();
    if (!match.recorded) watchNext(match.kind, signal);
  };
  const refusal = ({ error }) => {
    fill(notice, `This match cannot be shown any more: ${error}.`).hidden = false;
  };
  state(first);
  follow(path, { state, refusal }, { signal: AbortSignal.any([signal, over.signal]) });
}

export async function showPlay(root, signal, kind, argument) {
  const page = await gameCalled(kind, signal);
  if (!page.viewer.play || !page.game.served) throw new Error("This game cannot be played here.");
  const stage = h(`div.stage.${kind}`);
  document.title = `${page.game.title} · boardsvc`;
  fill(root, h("header.heading", {}, h("h1", {}, page.game.title)), stage);
  page.viewer.play(stage, { ...page, argument });
}
