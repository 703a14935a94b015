// Watching one match live, and the frame around a game's own page for playing.

import { fill, h } from "./dom.js";
import { followMatch } from "./follow_match.js";
import { gameCalled } from "./games.js";
import { setTranslated, t } from "./language.js";
import { call, follow, operate, operator, pause, sentence } from "./net.js";
import { ask, runPage } from "./page.js";
import { downloadButton, matchHeading, problemLine, sameQuery, seatBotButton } from "./parts.js";

const RESULT_MS = 4000;

function reduce(state, message) {
  switch (message.type) {
    case "match":
      return { ...state, match: message.match };
    case "problem":
      return { ...state, problem: message.problem };
    case "gone":
      return { ...state, gone: true, problem: message.problem };
    default:
      return state;
  }
}

/** `watched` is the address of the server that the match is really on, if that is another. */
const stopLabel = (watched) => (watched ? "Stop watching" : t("End match"));

function draw({ game, match, watched, gone, problem }, stop) {
  const over = gone || match.state === "finished";
  const stored = !gone && match.recorded && match.events > 0;
  const replay = { ...sameQuery(`#/match/${match.id}/replay/0`), "data-next": over };
  const actions = [
    !over && match.state === "waiting" && match.takes_bots && seatBotButton(match.id),
    !over && operator.token && h("button.danger", { onclick: stop }, stopLabel(watched)),
    stored && [h("a.button", replay, t("Replay")), downloadButton(match)],
    over && h("a.button.primary", { href: "#/", "data-next": true }, t("To the lobby")),
  ];
  const shown = gone ? { ...match, state: "gone" } : match;
  return [h("header.heading", {}, matchHeading(game, shown, actions)), problemLine(problem)];
}

/** A demonstration goes on with the next game. */
async function watchNext({ id, kind }, signal) {
  await pause(RESULT_MS);
  const state = ({ playing }) => {
    const next = playing.find((match) => match.kind === kind && match.id !== id);
    if (next) location.replace(`#/match/${next.id}`);
  };
  follow("api/v1/lobby", { state }, { signal });
}

export async function findMatch(id, signal) {
  try {
    return await call("GET", `api/v1/matches/${id}`, undefined, { signal });
  } catch (error) {
    if (error.status !== 404) throw error;
    const notKept = "One that never began, or that only bots played, is not kept.";
    throw new Error(`There is no match ${id}. ${notKept}`);
  }
}

export async function showMatch(root, signal, id) {
  const first = await findMatch(id, signal);
  // With no view, it is over or on another node, and only its record can show it.
  if (first.state === "finished" || first.view === null) {
    return location.replace(location.hash.replace(/\d+/, "$&/replay"));
  }
  const context = await gameCalled(first.kind, signal);
  const { game, viewer } = context;
  setTranslated(viewer.translated);
  const [frame, stage] = [h("div.stack"), h(`div.stage.${first.kind}`)];
  const over = new AbortController();
  const ended = AbortSignal.any([signal, over.signal]);
  fill(root, frame, stage);
  const update = viewer.show(stage, { ...context, matchId: first.id, live: true, ended });
  const watched = first.view.foreign && first.view.server;
  const page = runPage(frame, signal, {
    initial: { game, match: first, watched, gone: false, problem: null },
    reduce,
    draw: (state) => draw(state, stop),
  });

  async function stop() {
    const question = watched
      ? `Stop watching and recording? The game on ${watched} goes on.`
      : t("End match {id} for its players?", { id });
    if (!(await ask(question, stopLabel(watched), ended))) return;
    await operate("POST", `api/v1/operator/matches/${id}/stop`).then(
      () => page.dispatch({ type: "problem", problem: null }),
      (error) => page.dispatch({ type: "problem", problem: sentence(error) }),
    );
  }
  function state(latest) {
    const { view, ...match } = latest;
    page.dispatch({ type: "match", match });
    if (view) update(view, match);
    if (match.state !== "finished") return;
    over.abort();
    if (!match.recorded) watchNext(match, signal);
  }
  function gone(problem) {
    page.dispatch({ type: "gone", problem });
    over.abort();
  }
  state(first);
  followMatch(first, { state, gone }, signal);
}

export async function showPlay(root, signal, kind, argument) {
  const context = await gameCalled(kind, signal);
  const { game, viewer } = context;
  if (!game.served) throw new Error(`${game.title} is not served here.`);
  if (!viewer.play) throw new Error(`${game.title} cannot be played in a browser.`);
  setTranslated(viewer.translated);
  const stage = h(`div.stage.${kind}`);
  document.title = `${game.title} · boardsvc`;
  fill(root, h("header.heading", {}, h("h1", {}, game.title)), stage);
  await viewer.play(stage, { ...context, argument });
}
