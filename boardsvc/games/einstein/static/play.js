// Taking a seat: the page is a board like any other, and speaks the boards' wire.

import { fill, h } from "../console/dom.js";
import { follow, wire } from "../console/net.js";
import { pasteLine, seatBotButton } from "../console/parts.js";
import { drawBoard, reach } from "./board.js";

const ENDINGS = { win: "You win", lose: "You lose", abort: "The game was stopped" };

function whileWaiting({ lobby, game }, matchId) {
  const bot = `boardsvc bot einstein --host ${location.hostname} --port ${game.port}`;
  const soon = `A bot takes the other seat after ${lobby.bots_after} s.`;
  return [
    h("p.muted", {}, "The next board to connect plays you. ", lobby.bots_after !== null && soon),
    seatBotButton(matchId) || (lobby.bots_after === null && game.port && pasteLine(bot)),
  ];
}

export async function play(root, page) {
  const status = h("p.status", { role: "status" }, "Connecting…");
  const extra = h("div.panel");
  const board = drawBoard(root, [status, extra], onCell);
  const round = new AbortController();
  const signal = AbortSignal.any([page.signal, round.signal]);
  let send, side, view, chosen, ending, mirrored, previous;
  let asked = false;
  let picked = false;

  const myTurn = () => asked && !ending && view?.turn === side;
  const targets = () => (myTurn() ? reach(chosen, view.cells[chosen]) : []);

  function draw() {
    if (myTurn() && !view.movable.includes(chosen)) [chosen] = view.movable;
    if (view) board.update(view, { chosen: myTurn() ? chosen : null, targets: targets() });
    const waiting = view?.turn ? "the other side is to move" : "waiting for an opponent";
    status.textContent = ending ?? `You are ${side}: ${myTurn() ? "your move" : waiting}`;
  }

  function onCell(cell) {
    if (!myTurn()) return;
    const piece = view.cells.indexOf(cell);
    // The other movable piece may stand on a target: it is captured only by a piece picked by hand.
    if (view.movable.includes(piece) && !(picked && targets().includes(cell))) {
      [chosen, picked] = [piece, true];
    } else if (targets().includes(cell)) {
      send(mirrored ? `move,${11 - chosen},${24 - cell},` : `move,${chosen},${cell},`);
      asked = picked = false;
    }
    draw();
  }

  function seat({ role, match }) {
    side = role;
    fill(extra, whileWaiting(page, match));
    const giveUp = h("button.danger", { onclick: () => send("abort,") }, "Give up");
    const state = (latest) => {
      view = latest.view;
      if (latest.state === "playing" && !ending && !giveUp.isConnected) fill(extra, giveUp);
      draw();
    };
    follow(`api/v1/matches/${match}`, { state }, { signal });
  }

  function message(token) {
    if (previous === "move") {
      asked = true;
      mirrored = side === "blue" && Number(token) < 6;
    }
    ending ??= ENDINGS[token];
    previous = token;
    draw();
  }

  const again = () => {
    round.abort();
    play(root, page);
  };
  await wire("einstein", ",", { open: (to) => (send = to), seat, message }, { signal }).catch(() => {});
  ending ??= "The game is over";
  fill(extra, h("button.primary", { onclick: again }, "Play again"));
  draw();
}
