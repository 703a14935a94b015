// Taking a seat: the page is a board like any other, and speaks the boards' wire.

import { followMatch } from "../console/follow_match.js";
import { sentence, wire } from "../console/net.js";
import { ask, askBeforeLeaving, runPage } from "../console/page.js";
import { nameOf } from "./board.js";
import { drawSeat } from "./draw_seat.js";
import { chosenPiece, INITIAL, isMyTurn, moveText, ownPieceOn, reduce, targets } from "./seat.js";

export function play(root, page) {
  const round = new AbortController();
  const signal = AbortSignal.any([page.signal, round.signal]);
  const over = new AbortController();
  const whilePlaying = AbortSignal.any([signal, over.signal]);
  const seat = runPage(root, signal, {
    initial: INITIAL,
    reduce,
    draw: (state) => drawSeat(state, page, act),
    changed: ({ end }) => end && over.abort(),
  });
  const send = connect(seat.dispatch, signal);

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
    send(moveText(state, piece, cell));
    seat.dispatch({ type: "moved" });
  }

  const act = {
    cell: clickCell,
    async giveUp() {
      if (!(await ask("Give up this game? It cannot be resumed.", "Give up", whilePlaying))) return;
      send("abort,");
      seat.dispatch({ type: "gave-up" });
    },
    again() {
      round.abort();
      play(root, page);
    },
  };
  askBeforeLeaving(whilePlaying, () =>
    seat.state.cells ? "Leaving this page gives up the game." : "",
  );
}

/** Returns the call that sends. The game ends with its connection, so there is no second one. */
function connect(dispatch, signal) {
  let write;
  const closed = (problem) => dispatch({ type: "closed", problem });
  const on = {
    open(send) {
      write = send;
    },
    seat({ role, match }) {
      dispatch({ type: "seated", role, match });
      const state = (match) => dispatch({ type: "match", match });
      // The wire tells of the end.
      followMatch({ id: match, kind: "einstein" }, { state, gone() {} }, signal);
    },
    message: (token) => dispatch({ type: "token", token }),
  };
  wire("einstein", ",", on, { signal }).then(
    () => closed("The server hung up before the game began."),
    (error) => closed(sentence(error)),
  );
  return (text) => write(text);
}
