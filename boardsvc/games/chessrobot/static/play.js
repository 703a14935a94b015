// The UI that the chess API expects: it starts a game on a robot, follows it, and acts in it.

import { fill, h } from "../console/dom.js";
import { followDrag } from "../console/drag.js";
import { followMatch } from "../console/follow_match.js";
import { invitationTo } from "../console/invitation.js";
import { call, Refused, sentence } from "../console/net.js";
import { ask, choose, runPage } from "../console/page.js";
import { playSound } from "../console/sound.js";
import { IN_A_TOURNAMENT } from "../console/tournaments/entrant.js";
import { followClock } from "./clock.js";
import { drawGame } from "./draw_game.js";
import { initialGame, mayMove, mayPickUp, movesTo, reduce } from "./game.js";
import { reviewSection } from "./review.js";
import { matchOf, savedGame, saveGame, sideOf } from "./saved.js";
import { sensorSection } from "./sensors.js";
import { playInTournament } from "./stand_by.js";
import { showStart } from "./start.js";

const CONFLICT = 409;
// A move's answer comes from the match's feed, so its request need not wait for another person.
const BRIEFLY = 0.01;
const OFFER_A_DRAW = "Offer a draw, or claim one if the rules allow it?";
const RESIGN = "Resign this game? Your opponent wins it.";

/** `#/play/chess/ID` is a game that this browser started, and `ID.TOKEN` a friend's link. */
export async function play(root, page) {
  if (!page.argument) return showStart(root, page);
  if (page.argument === IN_A_TOURNAMENT) return playInTournament(root, page);
  const [id, token] = page.argument.split(".");
  const seat = token ? { id: Number(id), token, invited: true } : savedGame(Number(id));
  const match = seat && (await matchOf(seat, page.signal));
  // A host who opens the friend's link keeps its own seat in this browser.
  if (match && !savedGame(seat.id)) saveGame(seat);
  if (match) return showGame(root, page, seat, match);
  history.replaceState(null, "", "#/play/chess");
  const problem = token
    ? "That link leads to no game. Ask for it again, in case it was cut short."
    : "That game is over, or was not played in this browser.";
  showStart(root, page, problem);
}

/** What to tell the person of a reply that changed nothing on the board. */
function outcomeOf({ illegal, why, result }, fields) {
  if (illegal) return { problem: `That move is not legal: ${why}.` };
  return result === "DECLINED" && !fields?.decline ? { notice: "Your offer was declined." } : {};
}

function showGame(root, page, seat, first) {
  const left = new AbortController();
  const signal = AbortSignal.any([page.signal, left.signal]);
  const { id, token } = seat;
  const oneBoard = first.view.opponent === "board";
  const [stage, review] = [
    h("div"),
    reviewSection(id, oneBoard ? null : sideOf(seat, first.view), signal),
  ];
  const sensors = sensorSection(id, signal);
  fill(root, stage, sensors.root, review.root);
  const game = runPage(stage, signal, {
    initial: initialGame(seat, first),
    reduce,
    draw: (state) => drawGame(state, act),
    changed({ match }, before) {
      if (match === before.match) return;
      follow(match);
      if (match.view.ending) playSound("end");
      else if (match.view.fen !== before.match.view.fen) playSound("move");
    },
  });
  const setClock = followClock(id, signal, (clock) => game.dispatch({ type: "clock", clock }));
  function follow(match) {
    setClock(match.view);
    review.offer(match);
    if (!game.state.onScreen) sensors.offer(match.view);
  }
  follow(first);
  const state = (match) => game.dispatch({ type: "match", match });
  const gone = (problem) => game.dispatch({ type: "gone", problem });
  const open = () => game.dispatch({ type: "reconnected" });
  followMatch(first, { open, state, gone }, signal);
  if (seat.invitation) {
    invitationTo(`#/play/chess/${id}.${seat.invitation}`, signal).then((invitation) =>
      game.dispatch({ type: "invitation", invitation }),
    );
  }
  // The server makes offers only to a side that has read the events.
  if (first.view.opponent === "person")
    call("POST", "api/games/events", { id, token, limit: 1 }, { signal, retry: true }).catch(
      (error) => game.dispatch({ type: "answered", problem: sentence(error) }),
    );

  /** One request at a time. Each names its ply, so a repeat of it changes nothing more. */
  async function request(path, fields) {
    if (game.state.request) return;
    const { events, view } = game.state.match;
    const body = { id, token, ply: view.moves.length, ...fields };
    game.dispatch({ type: "asked", uci: fields?.move });
    let reply;
    try {
      reply = await call("POST", `api/games/${path}`, body, { retry: true });
      state(await call("GET", `api/v1/matches/${id}`, undefined, { signal }));
      game.dispatch({ type: "answered", ...outcomeOf(reply, fields) });
    } catch (error) {
      const conflict = error instanceof Refused && error.status === CONFLICT;
      const overtaken = conflict && game.state.match.events !== events;
      const problem = overtaken ? "The game had moved on, so that was not done." : sentence(error);
      game.dispatch({ type: "answered", problem });
    }
    return reply;
  }

  const confirmed = (question, action, path) => async () =>
    (await ask(question, action, signal)) && request(`${id}/${path}`);

  async function resignEither() {
    const sides = ["White", "Black"].map((side) => [`${side} resigns`, side]);
    const player = await choose("Who resigns?", sides, signal);
    if (player) request(`${id}/resign`, { player });
  }

  const act = {
    move: (uci) => request("play", { move: uci, wait: BRIEFLY }),
    square(square) {
      if (!mayMove(game.state)) return;
      const moves = movesTo(game.state, square);
      if (moves.length === 1) act.move(moves[0]);
      else game.dispatch({ type: "square", square });
    },
    grab(event, square) {
      if (!mayPickUp(game.state, square)) return;
      const move = (drag) => game.dispatch({ type: "dragged", square, drag });
      const drop = (under) => {
        const target = under?.closest(".square")?.getAttribute("data-square");
        move(null);
        if (target && movesTo(game.state, target).length) act.square(target);
        else if (target !== square) act.putDown();
      };
      followDrag(event, { move, drop });
    },
    view: (ply) => game.dispatch({ type: "view", ply }),
    putDown: () => game.dispatch({ type: "put-down" }),
    takeBack: () => request(`${id}/takeback`),
    answer: (what, fields) => request(`${id}/${what}`, fields),
    pause: () => request(`${id}/pause`),
    resume: () => request(`${id}/resume`),
    draw: confirmed(oneBoard ? "Do you both agree to a draw?" : OFFER_A_DRAW, "Draw", "draw"),
    abort: confirmed("Abort this game? Nobody wins it.", "Abort", "abort"),
    resign: oneBoard ? resignEither : confirmed(RESIGN, "Resign", "resign"),
    async hint() {
      const hint = await request(`${id}/hint`, { detail: true });
      if (hint) game.dispatch({ type: "hint", hint });
    },
    nextGame() {
      left.abort();
      playInTournament(root, page, { atOnce: true });
    },
    async reopen() {
      const next = await request(`${id}/takeback`, { reopen: true });
      if (!next) return;
      saveGame({ ...seat, id: next.id, token: next.token });
      if (!signal.aborted) location.hash = `#/play/chess/${next.id}`;
    },
  };
}
