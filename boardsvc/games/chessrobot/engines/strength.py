"""What `elo` means to the built-in engine: how far it looks, and how much it overlooks.

A weak player does not put pieces where they are simply taken. It fails to notice things: what one
enemy piece now attacks, or a good move of its own. So a weak engine searches as a stronger one
does, with part of the board unseen.
"""

import random
from itertools import pairwise

import chess
from attrs import frozen

#: From here up, the built-in engine overlooks nothing within its depth.
ATTENTIVE_ELO = 1400
_POINTS_A_PLY = 300

# Fitted with benchmarks/chess_ladder.py.
_WEAKNESS_BY_ELO = (
    (0, 1.0),
    (300, 1.0),
    (400, 0.9),
    (800, 0.47),
    (1200, 0.04),
    (ATTENTIVE_ELO, 0.0),
)
_MOST_MOVES_OVERLOOKED = 0.75
_LEAST_NOISE, _MOST_NOISE = 12, 60
_CALM_PLIES, _PLIES_TO_TIRE = 10, 10
_CAREFUL_OPENER_ELO = 1000
_CROWD = 10


@frozen
class Sight:
    """What a player takes in while it chooses one move."""

    #: In half-moves. Past it, only captures are followed.
    depth: int
    #: Moves this close in worth are chosen among by chance.
    noise: int = 1
    #: The enemy pieces whose attacks it overlooks, except on the piece that it moves.
    unwatched: chess.Bitboard = chess.BB_EMPTY
    #: The chance that it overlooks any one move of its own.
    oversight: float = 0.0


def sight_at(elo: int, board: chess.Board, rng: random.Random) -> Sight:
    depth = 1 + max(0, elo - ATTENTIVE_ELO + 100) // _POINTS_A_PLY
    if elo >= _CAREFUL_OPENER_ELO and board.ply() < _CALM_PLIES:
        return Sight(max(depth, 2), _LEAST_NOISE)  # Players learn the early forks and mates first.
    weakness = _weakness(elo) * _complexity(board)
    unwatched = sum(
        chess.BB_SQUARES[square]
        for square in chess.scan_forward(board.occupied_co[not board.turn])
        if rng.random() < weakness
    )
    noise = round(_LEAST_NOISE + weakness * (_MOST_NOISE - _LEAST_NOISE))
    return Sight(depth, noise, unwatched, weakness * _MOST_MOVES_OVERLOOKED)


def _weakness(elo: int) -> float:
    for (low, at_low), (high, at_high) in pairwise(_WEAKNESS_BY_ELO):
        if elo < high:
            return at_low + (at_high - at_low) * (elo - low) / (high - low)
    return 0.0


def _complexity(board: chess.Board) -> float:
    """From 0 to 1. There is little to overlook in the first moves, or on an empty board, which
    also lets a won game be finished."""
    developed = min(max(board.ply() - _CALM_PLIES, 0) / _PLIES_TO_TIRE + 0.15, 1)
    enemies = board.occupied_co[not board.turn].bit_count() - 1
    return developed * min(enemies / _CROWD, 1)
