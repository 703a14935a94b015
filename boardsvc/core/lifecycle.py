"""The phases that every match goes through, and the one event that every game shares."""

from enum import StrEnum

from attrs import frozen


class Phase(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    FINISHED = "finished"


class StopReason(StrEnum):
    INTERRUPTED = "interrupted"  # the server went down, and this wire cannot resume
    ABANDONED = "abandoned"  # nobody came back within the game's idle limit
    OPERATOR = "operator"


@frozen
class Stopped:
    """The server ended the match from outside its rules. It can follow any event."""

    reason: StopReason


#: The headline of a match that was stopped.
NO_WINNER = "Stopped with no winner"
