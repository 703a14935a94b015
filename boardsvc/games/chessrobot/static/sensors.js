// What a board's sensors read, live, so that its builder can find a dead or a swapped one.

import { capital, classes, h } from "../console/dom.js";
import { call, pause, Refused } from "../console/net.js";
import { runPage } from "../console/page.js";
import { squares } from "./board.js";
import { nameOf } from "./pieces.js";
import { placement, SQUARES } from "./position.js";

const LOOK_EVERY_MS = 2000;
const WAIT_SECONDS = 20;
const CHANGES_SHOWN = 6;
const FAULTS_SHOWN = 6;
const EMPTY = "0.";
const STATES = {
  ready: "The board shows the position.",
  moving: "A move is being made.",
  opponent: "The opponent's move has not been made on the board yet.",
  wrong: "The board shows no legal move.",
};

const isFull = (mark) => !EMPTY.includes(mark);

/** A board's new reading, with the squares that have changed since the page began to look. */
function withChanges(board, before) {
  const { occupancy = board.occupancy, changes = [], counts = {} } = before ?? {};
  const fresh = SQUARES.flatMap((square, index) => {
    const full = isFull(board.occupancy[index]);
    const same = full === isFull(occupancy[index]) || board.ignore.includes(square);
    return same ? [] : [{ square, full }];
  });
  const counted = fresh.map(({ square }) => [square, (counts[square] ?? 0) + 1]);
  return {
    ...board,
    changes: [...changes, ...fresh].slice(-CHANGES_SHOWN),
    counts: { ...counts, ...Object.fromEntries(counted) },
  };
}

function reduce(state, { boards, ...news }) {
  const earlier = ({ player }) => state.boards.find((each) => each.player === player);
  const read = boards?.map((board) => withChanges(board, earlier(board)));
  return { ...state, ...news, boards: read ?? state.boards };
}

function fault(square, mark, expected) {
  if (!isFull(mark))
    return `${square} reads empty${expected ? `, under a ${nameOf(expected)}` : ""}.`;
  if (!expected) return `${square} reads a piece, where there should be none.`;
  return `${square} reads another piece than a ${nameOf(expected)}.`;
}

function drawSensors(board, fen, shared) {
  const { player, occupancy, kind, ignore, state, differs, reason, changes, counts } = board;
  const pieces = placement(fen);
  const markOf = (square) => occupancy[SQUARES.indexOf(square)];
  const extra = (square) => {
    const [mark, dead] = [markOf(square), ignore.includes(square)];
    const text = dead ? "×" : kind !== "switches" && isFull(mark) && mark;
    return [
      h("span.sensor", { class: classes({ full: !dead && isFull(mark), dead }) }, text),
      counts[square] && h("small.count", {}, counts[square]),
    ];
  };
  const marks = { differs, last: [changes.at(-1)?.square] };
  const change = ({ square, full }) => `${square} ${full ? "filled" : "emptied"}`;
  const faults = (state === "wrong" ? differs : [])
    .slice(0, FAULTS_SHOWN)
    .map((square) => h("li", {}, fault(square, markOf(square), pieces[square])));
  return h(
    "div.findings",
    { "data-key": player },
    squares(pieces, marks, { bottom: player.toLowerCase(), extra }),
    h(
      "div.panel",
      {},
      h("h3", {}, shared ? "The board" : `${player}'s board`),
      h("p", { role: "status" }, STATES[state], reason && ` ${capital(reason)}.`),
      faults.length > 0 && h("ul.faults", {}, faults),
      changes.length > 0 && h("p.changes", {}, `Latest: ${changes.map(change).join(", ")}.`),
      h(
        "p.muted",
        {},
        "A full dot is a sensor that reads a piece, and a number counts its changes. Lift a piece: ",
        "if no square changes, its sensor is dead, and if another does, the two are swapped.",
      ),
    ),
  );
}

/**
 * An element that is hidden until a board of the game has sent a reading to `sense`. Give `offer`
 * each new view. It stops looking when the game ends.
 */
export function sensorSection(id, leaving) {
  const over = new AbortController();
  const signal = AbortSignal.any([leaving, over.signal]);
  const root = h("section.sensors");
  const ontoggle = ({ target }) => page.dispatch({ open: target.open });
  const page = runPage(root, leaving, {
    initial: { boards: [], fen: null, shared: false, open: false },
    reduce,
    draw: ({ boards, fen, shared }) =>
      boards.length > 0 &&
      h(
        "details.card",
        { ontoggle },
        h(
          "summary",
          {},
          "Sensors",
          boards.some(({ state }) => state === "wrong") && ": something is wrong",
        ),
        boards.map((board) => drawSensors(board, fen, shared)),
      ),
  });

  // A held request takes one of the browser's six connections, so only an open panel makes one.
  async function watch() {
    for (let after = 0; !signal.aborted; ) {
      const wait = page.state.open && !document.hidden ? WAIT_SECONDS : 0;
      const path = `api/games/${id}/sensors?after=${after}&wait=${wait}`;
      const reply =
        !document.hidden &&
        (await call("GET", path, undefined, { signal }).catch((error) => {
          if (error instanceof Refused && error.status < 500) over.abort();
        }));
      if (reply) page.dispatch({ boards: reply.boards });
      after = reply ? reply.n : 0;
      if (!wait || !reply) await pause(LOOK_EVERY_MS);
    }
  }

  function offer({ fen, ending, opponent }) {
    const first = !page.state.fen;
    page.dispatch({ fen, shared: opponent === "board", ...(ending && { boards: [] }) });
    if (ending) over.abort();
    else if (first) watch();
  }
  return { root, offer };
}
