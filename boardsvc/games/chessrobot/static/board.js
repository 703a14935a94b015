// The board, with the person's side at the bottom, and the move list beside it.

import { arrowKeys, capital, fill, h, range, redraw } from "../console/dom.js";
import { nameOf, piece } from "./pieces.js";

const SQUARES = range(64).map((index) => "abcdefgh"[index % 8] + (8 - (index >> 3)));

function placement(fen) {
  const letters = fen.split(" ")[0].replace(/\d/g, (gap) => ".".repeat(gap)).replaceAll("/", "");
  return Object.fromEntries(SQUARES.map((square, index) => [square, letters[index].replace(".", "")]));
}

export function verdict(view) {
  if (!view.ending) return `${capital(view.turn)} to move${view.check ? ", in check" : ""}`;
  const how = view.ending.replaceAll("-", " ");
  if (view.winner) return `${capital(view.winner)} wins by ${how}`;
  return ["abandoned", "operator"].includes(how) ? "The game was stopped" : `Drawn: ${how}`;
}

function moveRows(moves) {
  return range(Math.ceil(moves.length / 2)).map((turn) =>
    h(
      "li",
      {},
      h("span.id", {}, `${turn + 1}.`),
      moves.slice(turn * 2, turn * 2 + 2).map(({ san }) => h("span", {}, san)),
    ),
  );
}

/** With `onSquare`, the squares are buttons. `update(view, chosen)` marks a piece in hand. */
export function drawBoard(root, header, onSquare) {
  let names = SQUARES;
  const squares = range(64).map((index) =>
    h(onSquare ? "button.square" : "div.square", {
      role: !onSquare && "img",
      class: (index + (index >> 3)) % 2 ? "dark" : null,
      onclick: () => onSquare?.(names[index]),
    }),
  );
  const grid = h("div.squares", { role: "group", "aria-label": "Board" }, squares);
  const sides = h("p.muted");
  const moves = h("ol.moves", { tabindex: 0, "aria-label": "Moves" });
  if (onSquare) arrowKeys(grid, 8);
  fill(root, h("div.beside", {}, grid, h("aside.card.panel", {}, header, sides, moves)));

  function update(view, chosen) {
    names = view.person === "black" ? SQUARES.toReversed() : SQUARES;
    const letters = placement(view.fen);
    const last = view.moves.at(-1)?.uci ?? "";
    const targets = view.legal.filter((uci) => uci.startsWith(chosen)).map((uci) => uci.slice(2, 4));
    squares.forEach((element, index) => {
      const name = names[index];
      const letter = letters[name];
      const marks = {
        last: [last.slice(0, 2), last.slice(2, 4)].includes(name),
        chosen: name === chosen,
        target: targets.includes(name),
        check: view.check && letter === (view.turn === "white" ? "K" : "k"),
      };
      for (const [mark, on] of Object.entries(marks)) element.classList.toggle(mark, Boolean(on));
      element.dataset.square = name;
      element.ariaLabel = [name, letter && nameOf(letter), marks.target && "move here"].filter(Boolean).join(", ");
      redraw(element, [name, letter], () => [
        index % 8 === 0 && h("small.rank", {}, name[1]),
        index >= 56 && h("small.file", {}, name[0]),
        letter !== "" && piece(letter),
      ]);
    });
    sides.textContent = `The person is ${capital(view.person)}; the robot plays at elo ${view.elo}.`;
    redraw(moves, view.moves, () => {
      requestAnimationFrame(() => (moves.scrollTop = moves.scrollHeight));
      return moveRows(view.moves);
    });
  }
  return { update };
}
