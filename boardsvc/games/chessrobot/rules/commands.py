"""What clients ask for, and the refusals that mean that a game is not where they take it to be."""

from enum import StrEnum

import chess
from attrs import field, frozen

from boardsvc.core.lifecycle import StopReason
from boardsvc.core.refusal import Refusal
from boardsvc.games.chessrobot.rules.events import Colour, Configured, Ending
from boardsvc.games.chessrobot.rules.notation import Notation
from boardsvc.games.chessrobot.rules.occupancy import Occupancy

MIN_ELO, MAX_ELO = 100, 3200


@frozen
class Introduction:
    """A `name` is only a label. The key proves a registered player."""

    name: str = ""
    player_key: str | None = field(default=None, repr=False)


@frozen
class Standby:
    """A robot asks for a game, and will `wait` that many seconds for one.

    It is `automatic` if a program makes its person's moves.
    """

    sn: str
    wait: float = 0.0
    resume: bool = False
    key: str | None = field(default=None, repr=False)
    who: Introduction = field(factory=Introduction)
    automatic: bool = False


class Opponent(StrEnum):
    ENGINE = "engine"
    PERSON = "person"
    BOARD = "board"
    LICHESS = "lichess"


@frozen
class LichessTerms:
    """Whom to play there: a `user`, the AI at a `level`, or with neither whoever takes the seek."""

    user: str | None = None
    level: int | None = None
    rated: bool = False


@frozen
class Start:
    """Stage a game on a robot. With no colour for the person, it is drawn.

    The `nonce` is a secret of the UI's own making, by which its retry is known. An opponent who
    is a person is at the robot `opponent_sn`, or else in a browser.
    """

    sn: str
    elo: int
    person: Colour | None
    nonce: str | None = field(default=None, repr=False)
    setup: Configured = field(factory=Configured)
    opponent: Opponent = Opponent.ENGINE
    opponent_sn: str | None = None
    who: Introduction = field(factory=Introduction)
    opponent_name: str = ""
    lichess: LichessTerms | None = None


@frozen
class Ticket:
    """What a client shows to be let into a game. Only a robot knows its `sn`."""

    game_id: int
    token: str = field(repr=False)
    sn: str | None = None


@frozen
class Play:
    """The person's move. `ply`, if given, is the count of half-moves played before it.

    `wait` limits the seconds for which the request is held for another person's move.
    """

    report: str | Occupancy
    ply: int | None = None
    notation: Notation | None = None
    wait: float | None = None


@frozen
class Sense:
    """What the sensors show now. Those of the squares to `ignore` are dead.

    `millis` is the board's own clock as it read them, or 0 if it does not say.
    """

    occupancy: Occupancy
    ignore: chess.Bitboard = chess.BB_EMPTY
    promotion: chess.PieceType | None = None
    millis: int = 0


@frozen
class Ask:
    """For what can be offered. With neither switch, it accepts an offer or else makes one."""

    ply: int | None = None
    accept: bool = False
    decline: bool = False


@frozen
class Follow:
    """Up to `limit` of the events past the first `after`, waiting `wait` seconds for one."""

    after: int
    wait: float
    limit: int


class OutOfStep(Refusal):
    """The command is sound, but the game is not where its sender takes it to be."""


class GameOver(OutOfStep):
    def __init__(self, ending: Ending | StopReason) -> None:
        super().__init__("game-over", f"the game is over ({ending})")
        self.ending = ending


class NotYourTurn(OutOfStep):
    def __init__(self, side: Colour) -> None:
        super().__init__(
            "not-your-turn",
            f"it is {side.other}'s turn; wait for that move",
        )


class NotInATournament(OutOfStep):
    def __init__(self, what: str) -> None:
        super().__init__("tournament-game", f"a tournament's game has no {what}")


class PlyNeeded(OutOfStep):
    """The request could be new, or could be the retry of one that was made at `earlier`."""

    def __init__(self, sent: str, earlier: int, played: int) -> None:
        super().__init__(
            "ply-needed",
            f"{sent} may be a retry; add `ply` {earlier} if it is, or {played} if it is new",
        )


class WrongPly(OutOfStep):
    def __init__(self, sent: str, ply: int | None, played: int) -> None:
        super().__init__(
            "wrong-ply",
            f"{sent} came with ply {ply}, but {played} half-moves are played; "
            "fetch the board and go on from there",
        )
