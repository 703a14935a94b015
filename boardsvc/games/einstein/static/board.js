// The 5×5 board, the die, and the panel beside them. Red is round and blue is square.

import { arrowKeys, capital, fill, h, range, redraw, svg } from "../console/dom.js";

const SIZE = 5;
const DEAD = -1;
const GOALS = { 24: "red", 0: "blue" };
const PIPS = { 1: [4], 2: [0, 8], 3: [0, 4, 8], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };

const sideOf = (piece) => (piece < 6 ? "red" : "blue");
const faceOf = (piece) => (piece % 6) + 1;
const nameOf = (piece) => `${sideOf(piece)} ${faceOf(piece)}`;
const stone = (piece) => h(`span.stone.${sideOf(piece)}`, {}, faceOf(piece));

export function dieFace(roll) {
  const pip = (at) => svg("circle", { cx: 28 + (at % 3) * 22, cy: 28 + Math.floor(at / 3) * 22, r: 8 });
  const body = svg("rect", { x: 5, y: 5, width: 90, height: 90, rx: 20 });
  return svg("g", { class: "die-face" }, body, (PIPS[roll] ?? []).map(pip));
}

export function reach(piece, cell) {
  const step = sideOf(piece) === "red" ? 1 : -1;
  const [x, y] = [cell % SIZE, Math.floor(cell / SIZE)];
  return [[x + step, y], [x, y + step], [x + step, y + step]]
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
    h("dd", {}, move ? `${capital(nameOf(move.piece))}, cell ${move.origin} to ${move.cell}` : "None"),
    move && [h("dt", {}, "On the wire"), h("dd", {}, h("code", {}, `move,${move.piece},${move.cell},`))],
  ];
}

/** With `onCell`, the cells are buttons. `update(view, {chosen, targets})` marks a move in hand. */
export function drawBoard(root, header, onCell) {
  const cells = range(SIZE * SIZE).map((cell) =>
    h(
      onCell ? "button.cell" : "div.cell",
      { role: !onCell && "img", onclick: () => onCell?.(cell), "data-cell": cell },
      h("small", {}, cell),
      GOALS[cell] && h(`span.goal.${GOALS[cell]}`),
    ),
  );
  const grid = h("div.cells", { role: "group", "aria-label": "Board" }, cells);
  const stones = range(12).map((piece) => h("div.place", { "data-piece": piece }, stone(piece)));
  const die = svg("svg", { viewBox: "0 0 100 100", class: "die", role: "img" });
  const list = h("dl.facts");
  if (onCell) arrowKeys(grid, SIZE);
  fill(
    root,
    h(
      "div.beside",
      {},
      h("div.board", {}, grid, h("div.stones", { "aria-hidden": "true" }, stones)),
      h("aside.card.panel", {}, header, die, list),
    ),
  );

  function update(view, { chosen, targets = [] } = {}) {
    stones.forEach((place, piece) => {
      const cell = view.cells[piece];
      place.hidden = cell === DEAD;
      place.style.translate = `${(cell % SIZE) * 100}% ${Math.floor(cell / SIZE) * 100}%`;
      place.classList.toggle("movable", view.movable.includes(piece));
      place.classList.toggle("chosen", piece === chosen);
    });
    cells.forEach((element, cell) => {
      const piece = view.cells.indexOf(cell);
      const target = targets.includes(cell);
      element.classList.toggle("last", [view.last_move?.origin, view.last_move?.cell].includes(cell));
      element.classList.toggle("target", target);
      element.ariaLabel = `Cell ${cell}${piece < 0 ? "" : `, ${nameOf(piece)}`}${target ? ", move here" : ""}`;
    });
    fill(die, dieFace(view.die)).ariaLabel = view.die ? `The die shows ${view.die}` : "No roll";
    redraw(list, view, facts);
  }
  return { update };
}
