"""Opening moves that are known, not searched for: our own table, or a Polyglot file."""

import random
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path

import chess
import chess.polyglot
from attrs import frozen

#: A player knows one half-move of the table for each this many points of `elo`.
POINTS_A_PLY = 100

# The more lines a move is in, the more often it is played.
LINES = """
e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d3 d6 O-O O-O
e4 e5 Nf3 Nc6 Bc4 Bc5 d3 Nf6 Nc3 d6 h3 h6
e4 e5 Nf3 Nc6 Bc4 Nf6 d3 Be7 O-O O-O Re1 d6
e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5
e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 O-O f6 d4 exd4
e4 e5 Nf3 Nc6 Bb5 Nf6 d3 Bc5 c3 O-O O-O d6
e4 e5 Nf3 Nc6 d4 exd4 Nxd4 Bc5 Be3 Qf6 c3 Nge7
e4 e5 Nf3 Nc6 Nc3 Nf6 Bb5 Bb4 O-O O-O d3 d6
e4 e5 Nf3 Nf6 Nxe5 d6 Nf3 Nxe4 d4 d5 Bd3 Nc6
e4 e5 Nf3 d6 d4 exd4 Nxd4 Nf6 Nc3 Be7 Be2 O-O
e4 e5 Nc3 Nf6 Bc4 Nc6 d3 Bb4 Ne2 d5 exd5 Nxd5
e4 e5 Bc4 Nf6 d3 c6 Nf3 d5 Bb3 Bd6 Nc3 dxe4
e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Be2 e5
e4 c5 Nf3 Nc6 d4 cxd4 Nxd4 g6 Nc3 Bg7 Be3 Nf6
e4 c5 Nf3 e6 d4 cxd4 Nxd4 Nc6 Nc3 Qc7 Be3 a6
e4 c5 c3 Nf6 e5 Nd5 d4 cxd4 Nf3 Nc6 cxd4 d6
e4 c5 Nc3 Nc6 g3 g6 Bg2 Bg7 d3 d6 Be3 e6
e4 e6 d4 d5 e5 c5 c3 Nc6 Nf3 Qb6 a3 c4
e4 e6 d4 d5 Nc3 Nf6 Bg5 Be7 e5 Nfd7 Bxe7 Qxe7
e4 e6 d4 d5 exd5 exd5 Nf3 Nf6 Bd3 Bd6 O-O O-O
e4 c6 d4 d5 Nc3 dxe4 Nxe4 Bf5 Ng3 Bg6 Nf3 Nd7
e4 c6 d4 d5 e5 Bf5 Nf3 e6 Be2 c5 Be3 Nd7
e4 d5 exd5 Qxd5 Nc3 Qa5 d4 Nf6 Nf3 c6 Bc4 Bf5
e4 d6 d4 Nf6 Nc3 g6 Nf3 Bg7 Be2 O-O O-O c6
e4 Nf6 e5 Nd5 d4 d6 Nf3 Bg4 Be2 e6 O-O Be7
e4 g6 d4 Bg7 Nc3 d6 Be3 a6 Qd2 Nd7 f3 b5
d4 d5 c4 e6 Nc3 Nf6 Bg5 Be7 e3 O-O Nf3 h6
d4 d5 c4 e6 Nf3 Nf6 g3 Be7 Bg2 O-O O-O dxc4
d4 d5 c4 c6 Nf3 Nf6 Nc3 e6 e3 Nbd7 Bd3 dxc4
d4 d5 c4 dxc4 Nf3 Nf6 e3 e6 Bxc4 c5 O-O a6
d4 d5 Bf4 Nf6 e3 e6 Nf3 c5 c3 Nc6 Nbd2 Bd6
d4 d5 Nf3 Nf6 e3 e6 Bd3 c5 c3 Nc6 Nbd2 Bd6
d4 Nf6 c4 e6 Nc3 Bb4 e3 O-O Bd3 d5 Nf3 c5
d4 Nf6 c4 e6 Nf3 b6 g3 Bb7 Bg2 Be7 O-O O-O
d4 Nf6 c4 g6 Nc3 Bg7 e4 d6 Nf3 O-O Be2 e5
d4 Nf6 Nf3 g6 Bf4 Bg7 e3 O-O Be2 d6 h3 c5
d4 e6 c4 d5 Nc3 Nf6 cxd5 exd5 Bg5 c6 e3 Be7
d4 f5 g3 Nf6 Bg2 e6 Nf3 d5 O-O Bd6 c4 c6
c4 e5 Nc3 Nf6 Nf3 Nc6 g3 d5 cxd5 Nxd5 Bg2 Nb6
c4 Nf6 Nc3 e6 Nf3 d5 d4 Be7 Bf4 O-O e3 c5
c4 c5 Nf3 Nf6 Nc3 Nc6 g3 g6 Bg2 Bg7 O-O O-O
Nf3 d5 g3 Nf6 Bg2 e6 O-O Be7 d3 O-O Nbd2 c5
Nf3 Nf6 c4 e6 g3 d5 Bg2 Be7 O-O O-O d4 dxc4
""".strip().splitlines()


@frozen
class Book:
    """A Polyglot file takes the table's place, and all of it is known at any `elo`."""

    path: Path | None = None
    has_table: bool = True

    def move(self, board: chess.Board, elo: int, rng: random.Random) -> chess.Move | None:
        """With a `path` this reads the disk, so it is then for a worker to call."""
        if self.path is not None:
            # The game goes on if the file has gone, or does not have the position.
            with suppress(OSError, IndexError), chess.polyglot.open_reader(self.path) as reader:
                return reader.weighted_choice(board, random=rng).move
        elif self.has_table and board.ply() < min(elo // POINTS_A_PLY, _LONGEST_LINE):
            known = _table().get(_key(board))
            if known and board.is_legal(move := rng.choice(known)):
                return move
        return None


_LONGEST_LINE = max(len(line.split()) for line in LINES)


def check_polyglot(path: Path) -> None:
    """Raise OSError if it cannot be read, or is no book."""
    with chess.polyglot.open_reader(path) as reader:
        # The format has no header. All that marks it is that its entries are in order.
        keys = [reader[index].key for index in range(min(len(reader), 1000))]
    if not keys or keys != sorted(keys):
        raise OSError("it is not a Polyglot book")


@cache
def _table() -> dict[tuple[int, ...], list[chess.Move]]:
    table = defaultdict(list)
    for line in LINES:
        board = chess.Board()
        for san in line.split():
            table[_key(board)].append(board.push_san(san))
    return dict(table)


def _key(board: chess.Board) -> tuple[int, ...]:
    pieces = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
    return (board.turn, board.occupied_co[chess.WHITE], *pieces)
