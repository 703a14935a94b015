"""The rule of absence. Being away never pays, and costs the others at most one turn's wait.

These functions do no I/O. A player is `excused` if it never received the game's start, or was
cut off by the server's own restart and has not been back.
"""

from enum import Enum, StrEnum, auto

#: A connection that ends this soon after the start has hung up, rather than fallen silent. TCP
#: cannot tell a board that has rebooted from a client that read the start and disliked it.
HUNG_UP_WITHIN = 2.0
#: So hanging up excuses a player from only one game in this many seconds.
HANG_UP_EVERY = 86400


class Forfeit(StrEnum):
    """Why a player loses a game that was not played out."""

    TIMEOUT = "timeout"
    ABSENCE = "absence"
    RESIGNATION = "resignation"
    ILLEGAL_MOVES = "illegal-moves"


class Penalty(Enum):
    #: The game is stopped as interrupted, and a tournament plays it again.
    REPLAY = auto()
    #: The game is stopped as abandoned.
    ABANDON = auto()
    FORFEIT = auto()
    #: The turn is played with no thought, so that the others can finish their game.
    PASS = auto()
    #: A bot plays the turn as well as it can.
    STAND_IN = auto()


def clock_runs(*, counts: bool, anyone_connected: bool) -> bool:
    """Where it does not, it is paused: a turn's deadline is never set anew."""
    return counts or anyone_connected


def for_timeout(*, counts: bool, excused: bool, seats: int, stand_in: bool) -> Penalty:
    """`stand_in` is whether this game lets a bot play for a person at all."""
    if counts and excused:
        return Penalty.REPLAY
    if stand_in and not counts:
        return Penalty.STAND_IN
    return Penalty.PASS if stand_in and seats > 2 else Penalty.FORFEIT


def for_staying_away(*, excused: bool, opponent_is_there: bool) -> Penalty:
    """When a player's grace is over."""
    if excused:
        return Penalty.REPLAY
    return Penalty.FORFEIT if opponent_is_there else Penalty.ABANDON
