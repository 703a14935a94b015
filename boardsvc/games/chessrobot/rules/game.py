"""A game as an immutable value, and the events that advance it."""

from enum import StrEnum
from functools import lru_cache
from typing import TypeAlias

import chess
from attrs import evolve, field, frozen

from boardsvc.core.lifecycle import Phase, Stopped, StopReason


class Colour(StrEnum):
    WHITE = "white"
    BLACK = "black"

    @property
    def other(self) -> "Colour":
        return Colour.BLACK if self is Colour.WHITE else Colour.WHITE

    @staticmethod
    def of(side: chess.Color) -> "Colour":
        return Colour.WHITE if side == chess.WHITE else Colour.BLACK


class Ending(StrEnum):
    CHECKMATE = "checkmate"
    STALEMATE = "stalemate"
    INSUFFICIENT_MATERIAL = "insufficient-material"
    FIVEFOLD_REPETITION = "fivefold-repetition"
    SEVENTY_FIVE_MOVES = "seventy-five-moves"
    RESIGNATION = "resignation"


@frozen
class Staged:
    """A robot is given a game. `person` is the colour of its opponent; `nonce` is the UI's."""

    sn: str = field(repr=False)
    token: str = field(repr=False)
    elo: int
    person: Colour
    nonce: str | None = field(default=None, repr=False)


@frozen
class Moved:
    """One half-move, with the position that it leads to."""

    uci: str
    san: str
    fen: str


@frozen
class TakenBack:
    """The line is cut to its first `ply` half-moves, which lead to `fen`."""

    ply: int
    fen: str


@frozen
class Ended:
    ending: Ending
    winner: Colour | None


Event: TypeAlias = Staged | Moved | TakenBack | Ended | Stopped


@frozen
class Game:
    sn: str = field(default="", repr=False)
    token: str = field(default="", repr=False)
    elo: int = 0
    person: Colour = Colour.WHITE
    nonce: str | None = field(default=None, repr=False)
    moves: tuple[Moved, ...] = ()
    undone: tuple[Moved, ...] = ()  # by a takeback, if no move has followed it
    begun: bool = False  # the person has moved, so the robot must have received the game
    end: Ended | Stopped | None = None

    @property
    def phase(self) -> Phase:
        if self.end is not None:
            return Phase.FINISHED
        return Phase.PLAYING if self.begun else Phase.WAITING

    @property
    def ply(self) -> int:
        return len(self.moves)

    @property
    def turn(self) -> Colour:
        return Colour.BLACK if self.ply % 2 else Colour.WHITE

    @property
    def fen(self) -> str:
        return self.fen_at(self.ply)

    @property
    def robots_move(self) -> Moved | None:
        """The last half-move, if it was the robot's."""
        return self.moves[-1] if self.moves and self.turn is self.person else None

    @property
    def persons_last_ply(self) -> int:
        """How many half-moves came before the person's last; negative if there is none."""
        return self.ply - (2 if self.turn is self.person else 1)

    @property
    def ending(self) -> Ending | StopReason | None:
        if isinstance(self.end, Stopped):
            return self.end.reason
        return self.end.ending if self.end else None

    @property
    def winner(self) -> Colour | None:
        return self.end.winner if isinstance(self.end, Ended) else None

    def fen_at(self, ply: int) -> str:
        return self.moves[ply - 1].fen if ply else chess.STARTING_FEN

    def board(self) -> chess.Board:
        """The position, with as much of its past as could still be repeated."""
        reversible = int(self.fen.split()[4])
        start = self.ply - reversible
        board = position(self.fen_at(start))
        for moved in self.moves[start:]:
            board.push(chess.Move.from_uci(moved.uci))
        return board


def position(fen: str) -> chess.Board:
    """A board of the caller's own. One move needs the same one thrice, and a FEN reads slowly."""
    return _read_fen(fen).copy(stack=False)


_read_fen = lru_cache(maxsize=1024)(chess.Board)


def apply(game: Game, event: Event) -> Game:
    match event:
        case Staged(sn, token, elo, person, nonce):
            return Game(sn, token, elo, person, nonce)
        case Moved():
            begun = game.begun or game.turn is game.person
            return evolve(game, moves=(*game.moves, event), undone=(), begun=begun)
        case TakenBack(ply):
            return evolve(game, moves=game.moves[:ply], undone=game.moves[ply:])
        case Ended() | Stopped():
            return evolve(game, end=game.end or event)
