"""Train the hard EinStein bot's network by self-play, and write its weights.

Many games run at once. The network learns to give each position the value that it finds by looking
one move ahead, over all six rolls. It starts from random weights, and meets no other player.

A position is an array of two rows of six cells: the side to roll, and then the other. Each side's
cells are numbered as red sees them, so both head for the last cell.
"""

import argparse
import json
from collections import deque
from pathlib import Path

import numpy as np

from boardsvc.games.einstein.bot.features import INPUTS, ONE, piece_features, race_features
from boardsvc.games.einstein.bot.network import UNITS, WEIGHT_ONE, WEIGHTS
from boardsvc.games.einstein.bot.race import PLACES, steps_to_go
from boardsvc.games.einstein.rules import (
    DEAD,
    LAST_CELL,
    SIZE,
    START,
    Rolled,
    Side,
    movable,
    reachable,
)

GAMES = 1024
REMEMBERED_ROUNDS = 100
BATCH = 512
BATCHES_A_ROUND = 6
RANDOM_MOVES = 0.12
LEARNING_RATE = 1e-3
REPORT_EVERY = 250

# These three are by cell. DEAD is -1, and so finds the extra entry at the end.
CELLS = range(LAST_CELL + 1)
STEPS_TO_GO = np.array([*(steps_to_go(Side.RED, cell) for cell in CELLS), 0])
TARGETS = np.array([*([*reachable(Side.RED, cell), *[DEAD] * 3][:3] for cell in CELLS), [DEAD] * 3])
TRANSPOSED = np.array([*(cell % SIZE * SIZE + cell // SIZE for cell in CELLS), DEAD])

BITS = 1 << np.arange(6)
SIGNS = np.resize(np.float32([1, -1]), UNITS)


def movable_table():
    """Whether a piece may move: by the bits of the living pieces, the roll, and the piece."""
    table = np.zeros((64, 6, 6), bool)
    for living, roll in np.ndindex(64, 6):
        cells = tuple(0 if living & bit else DEAD for bit in BITS)
        table[living, roll, movable(cells, Rolled(Side.RED, roll + 1))] = True
    return table


MOVABLE = movable_table()


class Encoder:
    """The bot's own features, in tables by field."""

    def __init__(self):
        fields = SIZE**6
        pieces, race = np.zeros((fields, 6, 3, 2), int), np.zeros((fields, INPUTS), np.float32)
        for field in range(1, fields):
            for index, amount in race_features(field):
                race[field, index] = amount / ONE
            for number, place in enumerate(PLACES):
                if field // place % SIZE:
                    pieces[field, number] = piece_features(field, number)
        self._race = race
        self._inputs = np.ascontiguousarray(pieces[..., 0])
        self._amounts = np.float32(pieces[..., 1] / ONE)

    def __call__(self, positions):
        sides = positions.reshape(-1, 6)
        fields = STEPS_TO_GO[sides] @ PLACES
        encoded = self._race[fields]
        # A dead piece writes its zeros to the goal's cell, where no piece stands in an open game.
        cells = sides % len(CELLS) + INPUTS * np.arange(len(sides))[:, None]
        encoded.ravel()[self._inputs[fields] + cells[..., None]] = self._amounts[fields]
        return encoded.reshape(len(positions), 2 * INPUTS)


class Network:
    def __init__(self, random):
        self.weights = np.float32(random.normal(0, 0.03, (2 * INPUTS, UNITS)))
        self._encode = Encoder()
        self._mean, self._square = np.zeros_like(self.weights), np.zeros_like(self.weights)

    def chances(self, positions):
        parts = np.array_split(positions, len(positions) // BATCH + 1)  # to stay in the cache
        return np.concatenate([self._output(self._encode(part) @ self.weights) for part in parts])

    def learn(self, positions, targets, rate):
        """One step of Adam on the cross-entropy."""
        inputs = self._encode(positions)
        units = inputs @ self.weights
        errors = (self._output(units) - targets) / len(targets)
        gradient = inputs.T @ ((units > 0) * SIGNS * errors[:, None])
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.002 * (gradient**2 - self._square)
        self.weights -= rate * self._mean / (np.sqrt(self._square) + 1e-7)
        # Inputs that never come would decay to subnormal numbers, which are slow.
        self._mean[abs(self._mean) < 1e-20] = 0

    @staticmethod
    def _output(units):
        return 1 / (1 + np.exp(-(np.maximum(units, 0) @ SIGNS)))


def openings(count, random):
    return random.permuted(np.tile(START[:6], (count, 2, 1)), axis=2)


def after_moves(positions, pieces, cells):
    """The positions that follow, with the other side to roll, and whether each move wins."""
    ours, theirs = positions[:, 0].copy(), positions[:, 1].copy()
    ours[ours == cells[:, None]] = DEAD
    theirs[theirs == LAST_CELL - cells[:, None]] = DEAD
    ours[np.arange(len(ours)), pieces] = cells
    return np.stack([theirs, ours], axis=1), (cells == LAST_CELL) | (theirs == DEAD).all(axis=1)


def look_ahead(network, positions):
    """The chance of winning by game, piece and direction; -1 where there is no such move."""
    targets = TARGETS[positions[:, 0]]
    games, pieces, _ = legal = np.nonzero(targets != DEAD)
    following, wins = after_moves(positions[games], pieces, targets[legal])
    found = np.ones(len(games), np.float32)
    found[~wins] = 1 - network.chances(following[~wins])
    chances = np.full(targets.shape, -1, np.float32)
    chances[legal] = found
    return chances


def play_round(network, positions, random):
    """The value of each position, and the position one move later, or a new game's."""
    games = np.arange(len(positions))
    chances = look_ahead(network, positions)
    allowed = MOVABLE[(positions[:, 0] != DEAD) @ BITS]
    values = (allowed * chances.max(axis=2)[:, None]).max(axis=2).mean(axis=1)

    legal = allowed[games, random.integers(6, size=len(games))][..., None] & (chances >= 0)
    at_random = random.random((len(games), 1, 1)) < RANDOM_MOVES
    liking = np.where(legal, np.where(at_random, random.random(chances.shape), chances), -1)
    pieces, directions = np.divmod(liking.reshape(len(games), -1).argmax(axis=1), 3)
    cells = TARGETS[positions[games, 0, pieces], directions]
    following, wins = after_moves(positions, pieces, cells)
    following[wins] = openings(wins.sum(), random)
    return values, following


def train(rounds, seed):
    random = np.random.default_rng(seed)
    network, positions = Network(random), openings(GAMES, random)
    seen = np.zeros((REMEMBERED_ROUNDS * GAMES, 2, 6), int)
    targets = np.zeros(len(seen), np.float32)
    errors = deque(maxlen=REPORT_EVERY)
    for done in range(1, rounds + 1):
        values, following = play_round(network, positions, random)
        errors.append(np.mean((network.chances(positions) - values) ** 2))
        first = (done - 1) * GAMES % len(seen)
        seen[first : first + GAMES], targets[first : first + GAMES] = positions, values
        positions = following

        rate = LEARNING_RATE * min(done / 50, 1 - done / rounds)
        for _ in range(BATCHES_A_ROUND):
            chosen = random.integers(min(done * GAMES, len(seen)), size=BATCH)
            batch = seen[chosen]
            batch[::2] = TRANSPOSED[batch[::2]]  # the game is the same across its diagonal
            network.learn(batch, targets[chosen], rate)
        if done % REPORT_EVERY == 0:
            print(f"round {done}: RMS error {np.sqrt(np.mean(errors)):.4f}", flush=True)
    return network


def save(network, path):
    rows = np.rint(network.weights * WEIGHT_ONE).astype(int).tolist()
    lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
    path.write_text(f"[\n{lines}\n]\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=6000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    save(train(options.rounds, options.seed), options.out)


if __name__ == "__main__":
    main()
