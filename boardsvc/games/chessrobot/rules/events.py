"""What can happen in a game. These are stored, so a field may be added only with a default."""

from enum import StrEnum
from typing import TypeAlias

import chess
from attrs import field, frozen

from boardsvc.core.lifecycle import Stopped
from boardsvc.core.turnrecord.seating import Named
from boardsvc.games.chessrobot.rules.notation import Notation


class Colour(StrEnum):
    WHITE = "white"
    BLACK = "black"

    @property
    def other(self) -> "Colour":
        return Colour.BLACK if self is Colour.WHITE else Colour.WHITE

    @staticmethod
    def to_move_in(fen: str) -> "Colour":
        return Colour.WHITE if " w " in fen else Colour.BLACK


class Ending(StrEnum):
    CHECKMATE = "checkmate"
    STALEMATE = "stalemate"
    INSUFFICIENT_MATERIAL = "insufficient-material"
    FIVEFOLD_REPETITION = "fivefold-repetition"
    SEVENTY_FIVE_MOVES = "seventy-five-moves"
    THREEFOLD_REPETITION = "threefold-repetition"
    FIFTY_MOVES = "fifty-moves"
    AGREEMENT = "agreement"
    RESIGNATION = "resignation"
    TIME = "time"
    ABORT = "abort"
    FORFEIT = "forfeit"  # Lichess has ruled against a player who left, or who cheated


#: The endings that a move brings about by itself.
AUTOMATIC_ENDINGS = {
    chess.Termination.CHECKMATE: Ending.CHECKMATE,
    chess.Termination.STALEMATE: Ending.STALEMATE,
    chess.Termination.INSUFFICIENT_MATERIAL: Ending.INSUFFICIENT_MATERIAL,
    chess.Termination.FIVEFOLD_REPETITION: Ending.FIVEFOLD_REPETITION,
    chess.Termination.SEVENTYFIVE_MOVES: Ending.SEVENTY_FIVE_MOVES,
}


class Proposal(StrEnum):
    DRAW = "draw"
    TAKEBACK = "takeback"
    PAUSE = "pause"
    RESUME = "resume"


@frozen
class TimeControl:
    """In seconds. `arm` is the start of each turn, which a person at a robot is not charged for."""

    base: float
    increment: float = 0.0
    arm: float = 0.0


@frozen
class Staged:
    """A robot is given a game, in which its `person` has that colour. `nonce` is the UI's.

    With no `token`, the engine plays that side too. The robot stood by from `address`, and the
    game was started from `origin`.
    """

    sn: str = field(repr=False)
    token: str = field(repr=False)
    elo: int
    person: Colour
    nonce: str | None = field(default=None, repr=False)
    address: str = field(default="", repr=False)
    origin: str = field(default="", repr=False)


@frozen
class Configured:
    """How the game differs from a plain one. `notation` is that of the person who started it."""

    fen: str = chess.STARTING_FEN
    notation: Notation | None = None
    control: TimeControl | None = None


@frozen
class OpponentSeated:
    """A second person takes the engine's place: at the robot `sn`, or with None in a browser."""

    sn: str | None = field(repr=False)
    token: str = field(repr=False)
    address: str = field(default="", repr=False)


@frozen
class OneBoard:
    """A second person takes the engine's place at the same board. One token moves for both."""


@frozen
class Linked:
    """The opponent is on Lichess, in the `game` of that id, and Lichess is the referee."""

    game: str


@frozen
class Relayed:
    """Lichess has the first `ply` half-moves of the line."""

    ply: int


@frozen
class Paired:
    """A tournament made this game, so nobody gets help or a second chance in it.

    The `keyed` sides' entrants showed a key, so their address does not stand for them.
    """

    title: str = ""
    round: int = 0
    keyed: tuple[Colour, ...] = ()


@frozen
class Collected:
    """A tournament's game was sent to that side's robot.

    It is not `certain` to have arrived if the standby had been held, as the robot may have lost
    power meanwhile.
    """

    side: Colour
    certain: bool


@frozen
class Reseated:
    """An entrant's seat moves to the robot `sn`, with a new token. It is `keyed` if a key asked."""

    side: Colour
    sn: str = field(repr=False)
    token: str = field(repr=False)
    keyed: bool = False


@frozen
class Refused:
    """A side's move was against the rules. It is noted only in a tournament, for its report."""

    side: Colour


@frozen
class Hinted:
    """The person has had a hint. Only the first is noted."""


@frozen
class Moved:
    """One half-move, with the position that it leads to."""

    uci: str
    san: str
    fen: str

    @property
    def side(self) -> Colour:
        return Colour.to_move_in(self.fen).other


@frozen
class TakenBack:
    """The line is cut to its first `ply` half-moves, which lead to `fen`."""

    ply: int
    fen: str


@frozen
class Reopened:
    """The events so far were carried over from that finished game."""

    game: int


@frozen
class Timed:
    """Each side's seconds once the events stored with this one have happened, and when the next
    turn `began`, as a date."""

    white: float
    black: float
    began: float


@frozen
class Followed:
    """A side has read the game's events, so it can learn of an offer."""

    side: Colour


@frozen
class Offered:
    """A takeback is offered `by_hand` if that side's pieces are already back where they stood."""

    side: Colour
    what: Proposal
    by_hand: bool = False


@frozen
class Declined:
    side: Colour
    what: Proposal


@frozen
class Paused:
    pass


@frozen
class Resumed:
    pass


@frozen
class Ended:
    ending: Ending
    winner: Colour | None


Event: TypeAlias = (
    Staged
    | Configured
    | OpponentSeated
    | OneBoard
    | Linked
    | Relayed
    | Named
    | Paired
    | Collected
    | Reseated
    | Refused
    | Hinted
    | Moved
    | TakenBack
    | Reopened
    | Timed
    | Followed
    | Offered
    | Declined
    | Paused
    | Resumed
    | Ended
    | Stopped
)
