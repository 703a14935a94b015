// EinStein's rules, for the rooms of the frameworks. A game is {cells, side, die, piece, winner}.

const START = [0, 1, 2, 5, 6, 10, 14, 18, 19, 22, 23, 24];
const DEAD = -1;

/** The pieces that a roll allows: its own, or else the nearest on either side. */
function movable({ cells, side, die }) {
  const rolled = side * 6 + die - 1;
  if (cells[rolled] !== DEAD) return [rolled];
  const alive = [0, 1, 2, 3, 4, 5].map((n) => side * 6 + n).filter((n) => cells[n] !== DEAD);
  const nearest = [alive.findLast((n) => n < rolled), alive.find((n) => n > rolled)];
  return nearest
    .filter((n) => n !== undefined)
    .sort((a, b) => Math.abs(a - rolled) - Math.abs(b - rolled));
}

function start(die) {
  const game = { cells: [...START], side: 0, die, winner: null };
  return { ...game, piece: movable(game)[0] };
}

/** Make a move and take the next roll. It gives false for an illegal one. */
function play(game, piece, cell, die) {
  const { cells, side } = game;
  if (game.winner !== null || !movable(game).includes(piece) || cell < 0 || cell > 24) return false;
  const ahead = side ? -1 : 1;
  const down = (Math.floor(cell / 5) - Math.floor(cells[piece] / 5)) * ahead;
  const across = ((cell % 5) - (cells[piece] % 5)) * ahead;
  if (![0, 1].includes(down) || ![0, 1].includes(across) || down + across === 0) return false;
  if (cells.includes(cell)) cells[cells.indexOf(cell)] = DEAD;
  cells[piece] = cell;
  const theirs = side ? cells.slice(0, 6) : cells.slice(6);
  if (cell === (side ? 0 : 24) || theirs.every((each) => each === DEAD)) {
    game.winner = side;
  } else {
    game.side = 1 - side;
    game.die = die;
    game.piece = movable(game)[0];
  }
  return true;
}

module.exports = { start, play };
