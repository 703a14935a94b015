// The 5×5 board, the die, and the panel beside them. Red is round and blue is square.

import { capital, classes, gridKeys, h, range, svg } from "../console/dom.js";

const SIZE = 5;
const DEAD = -1;
const GOALS = { 24: "red", 0: "blue" };
const PIPS = {
  1: [4],
  2: [0, 8],
  3: [0, 4, 8],
  4: [0, 2, 6, 8],
  5: [0, 2, 4, 6, 8],
  6: [0, 2, 3, 5, 6, 8],
};

export const EMPTY_BOARD = { cells: [], movable: [], bots: [] };

export const sideOf = (piece) => (piece < 6 ? "red" : "blue");
const faceOf = (piece) => (piece % 6) + 1;
export const nameOf = (piece) => `${sideOf(piece)} ${faceOf(piece)}`;
const stone = (piece) => h(`span.stone.${sideOf(piece)}`, {}, faceOf(piece));

export function dieFace(roll) {
  const pip = (at) =>
    svg("circle", { cx: 28 + (at % 3) * 22, cy: 28 + Math.floor(at / 3) * 22, r: 8 });
  const body = svg("rect", { x: 5, y: 5, width: 90, height: 90, rx: 20 });
  return svg("g", { class: "die-face" }, body, (PIPS[roll] ?? []).map(pip));
}

export function reach(piece, cell) {
  const step = sideOf(piece) === "red" ? 1 : -1;
  const [x, y] = [cell % SIZE, Math.floor(cell / SIZE)];
  return [
    [x + step, y],
    [x, y + step],
    [x + step, y + step],
  ]
    .filter((place) => place.every((along) => along >= 0 && along < SIZE))
    .map(([x, y]) => y * SIZE + x);
}

function facts(view) {
  const side = (name, pieces) => [
    h("dt", {}, capital(name), view.bots.includes(name) && " (bot)"),
    h("dd.living", {}, pieces.filter((piece) => view.cells[piece] !== DEAD).map(stone)),
  ];
  const move = view.last_move;
  return [
    side("red", range(6)),
    side("blue", range(12).slice(6)),
    h("dt", {}, "Last move"),
    h(
      "dd",
      {},
      move ? `${capital(nameOf(move.piece))}, cell ${move.origin} to ${move.cell}` : "None",
    ),
    move && [
      h("dt", {}, "On the wire"),
      h("dd", {}, h("code", {}, `move,${move.piece},${move.cell},`)),
    ],
  ];
}

/**
 * With `onCell` the cells are buttons. `chosen` is the piece in hand, and `targets` its reach.
 *
 * @param {{onCell?: Function, chosen?: number, targets?: number[]}} hand
 */
export function drawBoard(view, header, hand = {}) {
  const { onCell, chosen, targets = [] } = hand;
  const last = [view.last_move?.origin, view.last_move?.cell];
  const drawCell = (cell) => {
    const piece = view.cells.indexOf(cell);
    const target = targets.includes(cell);
    const words = [`Cell ${cell}`, piece >= 0 && nameOf(piece), target && "move here"];
    const shown = {
      class: classes({ last: last.includes(cell), target }),
      "aria-label": words.filter(Boolean).join(", "),
      "data-cell": cell,
    };
    const content = [h("small", {}, cell), GOALS[cell] && h(`span.goal.${GOALS[cell]}`)];
    if (!onCell) return h("div.cell", { ...shown, role: "img" }, content);
    const pressed = { onclick: () => onCell(cell), tabindex: cell ? -1 : 0 };
    return h("button.cell", { ...shown, ...pressed, "data-next": piece === chosen }, content);
  };
  const drawStone = (cell, piece) => {
    const attributes = {
      class: classes({ movable: view.movable.includes(piece), chosen: piece === chosen }),
      style: `translate: ${(cell % SIZE) * 100}% ${Math.floor(cell / SIZE) * 100}%`,
      "data-piece": piece,
      hidden: cell === DEAD,
    };
    return h("div.place", attributes, stone(piece));
  };
  const grid = { role: "group", "aria-label": "Board", ...(onCell && gridKeys(SIZE)) };
  const roll = `The die shows ${view.die}`;
  const die = { viewBox: "0 0 100 100", class: "die", role: "img", "aria-label": roll };
  return h(
    "div.beside",
    {},
    h(
      "div.board",
      {},
      h("div.cells", grid, range(SIZE * SIZE).map(drawCell)),
      h("div.stones", { "aria-hidden": "true" }, view.cells.map(drawStone)),
    ),
    h(
      "aside.card.panel",
      {},
      header,
      view.die > 0 && svg("svg", die, dieFace(view.die)),
      view.cells.length > 0 && h("dl.facts", {}, facts(view)),
    ),
  );
}
