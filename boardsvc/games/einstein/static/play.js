// Taking a seat: the page is a board like any other, and speaks the boards' wire.

import { invitationTo } from "../console/invitation.js";
import { ask, askBeforeLeaving, runPage } from "../console/page.js";
import { playSound } from "../console/sound.js";
import { asEntrant, IN_A_TOURNAMENT, watchEntrant } from "../console/tournaments/entrant.js";
import { nameOf } from "./board.js";
import { connect } from "./connection.js";
import { drawSeat } from "./draw_seat.js";
import { chosenPiece, INITIAL, isMyTurn, moveText, ownPieceOn, reduce, targets } from "./seat.js";

export async function play(root, page) {
  if (page.argument === IN_A_TOURNAMENT) playInTournament(root, page);
  else sit(root, { ...page, invitation: await invitationTo("#/play/einstein", page.signal) });
}

const playInTournament = (root, page, options) =>
  asEntrant(root, page, (entrant) => sit(root, page, entrant), options);

function sit(root, page, entrant = null) {
  if (page.signal.aborted) return;
  const round = new AbortController();
  const signal = AbortSignal.any([page.signal, round.signal]);
  const over = new AbortController();
  const whilePlaying = AbortSignal.any([signal, over.signal]);
  const seat = runPage(root, signal, {
    initial: { ...INITIAL, entrant },
    reduce,
    draw: (state) => drawSeat(state, page, act),
    changed(state, before) {
      if (isMyTurn(state) && !isMyTurn(before)) playSound("turn");
      if (state.end) over.abort();
    },
  });
  const send = connect(seat, signal);

  /** A stone that may also move is chosen by the first click on it, and captured only after that. */
  async function clickCell(cell) {
    const { state } = seat;
    if (!isMyTurn(state)) return;
    const [piece, own] = [chosenPiece(state), ownPieceOn(state, cell)];
    const reachable = targets(state).includes(cell);
    const choose = () => seat.dispatch({ type: "picked", piece: own });
    const movable = state.match.view.movable.includes(own);
    if (movable && !(reachable && state.picked !== null)) return choose();
    if (!reachable) return;
    if (own !== undefined) {
      const question = `Capture your own stone, ${nameOf(own)}, with ${nameOf(piece)}?`;
      if (!(await ask(question, "Capture", whilePlaying))) return movable && choose();
    }
    if (!isMyTurn(seat.state)) return; // the connection was lost during the question
    send(moveText(state, piece, cell));
    seat.dispatch({ type: "moved" });
  }

  const act = {
    cell: clickCell,
    askForBot: () => send("bot,"),
    async giveUp() {
      if (!(await ask("Give up this game? It cannot be resumed.", "Give up", whilePlaying))) return;
      send("abort,");
      seat.dispatch({ type: "giving-up" });
    },
    again() {
      round.abort();
      if (entrant) playInTournament(root, page, { atOnce: true });
      else sit(root, page);
    },
  };
  if (entrant) {
    const news = (entrant) => seat.dispatch({ type: "entrant", entrant });
    watchEntrant(entrant, { ...page, signal }, () => !seat.state.cells, { news, done: act.again });
  }
  const question = entrant
    ? "You lose this game unless you come back to it in time."
    : "Leaving this page gives up the game.";
  askBeforeLeaving(whilePlaying, () => (seat.state.cells ? question : ""));
}
