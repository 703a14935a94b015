"""How a bot picks its moves. It imports no Twisted, as it runs in a worker process."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Generic

from attrs import frozen

from boardsvc.core.turnrules import Move, View


class BotLevel(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


def first_move(view: object, moves: Sequence[Move]) -> Move:
    return moves[0]


def only_move(view: object, moves: Sequence[Move]) -> Move | None:
    return moves[0] if len(moves) == 1 else None


@frozen
class Strategy(Generic[View, Move]):
    """Each function gets what its seat may see, and the legal moves."""

    #: Also gets the level and a seed. It runs in a worker, so it must be defined in a module.
    choose: Callable[[View, Sequence[Move], BotLevel, int], Move]
    #: Played if `choose` fails or is late. It runs on the reactor, so it must be quick.
    fallback: Callable[[View, Sequence[Move]], Move] = first_move
    #: A move that needs no thought, if there is one. It must be quick too.
    obvious: Callable[[View, Sequence[Move]], Move | None] = only_move
