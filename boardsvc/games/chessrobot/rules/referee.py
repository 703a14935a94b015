"""What each command leads to: events, the answer that it had before, or a Refusal."""

import hmac
from typing import TypeAlias

import chess
from attrs import field, frozen

from boardsvc.core.lifecycle import StopReason
from boardsvc.core.refusal import Refusal, quote
from boardsvc.games.chessrobot.rules.game import (
    Colour,
    Ended,
    Ending,
    Event,
    Game,
    Moved,
    TakenBack,
    position,
)
from boardsvc.games.chessrobot.rules.notation import read_move
from boardsvc.games.chessrobot.rules.objections import IllegalMove
from boardsvc.games.chessrobot.rules.occupancy import Occupancy, sense_move

MIN_ELO, MAX_ELO = 100, 3200

_ENDINGS = {
    chess.Termination.CHECKMATE: Ending.CHECKMATE,
    chess.Termination.STALEMATE: Ending.STALEMATE,
    chess.Termination.INSUFFICIENT_MATERIAL: Ending.INSUFFICIENT_MATERIAL,
    chess.Termination.FIVEFOLD_REPETITION: Ending.FIVEFOLD_REPETITION,
    chess.Termination.SEVENTYFIVE_MOVES: Ending.SEVENTY_FIVE_MOVES,
}


@frozen
class Standby:
    """A robot asks for a game, and will `wait` that many seconds for one."""

    sn: str
    wait: float = 0.0
    resume: bool = False
    key: str | None = field(default=None, repr=False)


@frozen
class Start:
    """Stage a game on a robot. With no colour for the person, it is drawn.

    The `nonce` is a secret of the UI's own making, by which its retry is known.
    """

    sn: str
    elo: int
    person: Colour | None
    nonce: str | None = field(default=None, repr=False)


@frozen
class Ticket:
    """What a client shows to be let into a game. Only a robot knows its `sn`."""

    game_id: int
    token: str = field(repr=False)
    sn: str | None = None


@frozen
class Play:
    """The person's move. `ply`, if given, is the count of half-moves played before it."""

    report: str | Occupancy
    ply: int | None = None


@frozen
class Answer:
    """What came of the person's move: the robot's move, the end of the game, or both."""

    move: str | None
    ending: Ending | None = None


Verdict: TypeAlias = chess.Move | Answer


class OutOfStep(Refusal):
    """The command is sound, but the game is not where its sender takes it to be."""


class GameOver(OutOfStep):
    def __init__(self, ending: Ending | StopReason) -> None:
        super().__init__("game-over", f"the game is over ({ending}); stand by for a new one")
        self.ending = ending


def admit(game: Game, ticket: Ticket) -> None:
    if not _same_secret(ticket.token, game.token):
        raise Refusal(
            "wrong-token",
            f"that is not the token of game {ticket.game_id}; send the one that came with its id",
        )
    if ticket.sn not in (None, game.sn):
        raise Refusal(
            "wrong-robot",
            f"game {ticket.game_id} is on another robot; send the sn that it was started with",
        )


def started_by(game: Game, start: Start) -> bool:
    """Whether `start` is a retry of the request that staged `game`."""
    return bool(start.nonce and game.nonce and _same_secret(start.nonce, game.nonce))


def judge(game: Game, play: Play) -> Verdict:
    """The new move that `play` makes, or the same Answer again if it repeats the last one."""
    if game.ending is None and play.ply in (None, game.ply):
        try:
            return _read(game.fen, play)
        except IllegalMove:
            if not _is_retry(game, play):
                raise
    if _is_retry(game, play):
        return last_answer(game)
    if game.ending is not None:
        raise GameOver(game.ending)
    sent = quote(play.report) if isinstance(play.report, str) else "the occupancy"
    raise _wrong_ply(game, sent, play.ply)


def plays(game: Game, play: Play, move: chess.Move) -> bool:
    """Whether `play` asks for `move` in the game's present position."""
    return play.ply in (None, game.ply) and _means(game.fen, play, move.uci())


def make(board: chess.Board, move: chess.Move) -> list[Event]:
    """Make a legal move on `board`, and give the events that record it."""
    san = board.san_and_push(move)
    events: list[Event] = [Moved(move.uci(), san, board.fen())]
    if outcome := board.outcome():
        winner = None if outcome.winner is None else Colour.of(outcome.winner)
        events.append(Ended(_ENDINGS[outcome.termination], winner))
    return events


def resign(game: Game) -> list[Event]:
    """The person gives up. Doing so twice is doing so once."""
    if game.ending is None:
        return [Ended(Ending.RESIGNATION, game.person.other)]
    if game.ending is Ending.RESIGNATION:
        return []
    raise GameOver(game.ending)


def take_back(game: Game, ply: int | None) -> list[Event]:
    """Undo the person's last move and its answer. Only its `ply` can mark a takeback as a retry."""
    if game.undone and ply == game.ply + len(game.undone):
        return []
    if game.ending is not None:
        raise GameOver(game.ending)
    if ply not in (None, game.ply):
        raise _wrong_ply(game, "the takeback", ply)
    if (kept := game.persons_last_ply) < 0:
        raise OutOfStep("nothing-to-take-back", "the person has no move to take back")
    return [TakenBack(kept, game.fen_at(kept))]


def last_answer(game: Game) -> Answer:
    """The answer to the person's last move, whatever has befallen the game since."""
    reply = game.robots_move.uci if game.robots_move else None
    if isinstance(game.end, Ended) and game.end.ending is not Ending.RESIGNATION:
        return Answer(reply, game.end.ending)
    return Answer(reply)


def _is_retry(game: Game, play: Play) -> bool:
    last = game.persons_last_ply
    return (
        last >= 0
        and not game.undone  # or the robot would be told to make an old move a second time
        and play.ply in (None, last)
        and _means(game.fen_at(last), play, game.moves[last].uci)
    )


def _read(fen: str, play: Play) -> chess.Move:
    if isinstance(play.report, Occupancy):
        return sense_move(position(fen), play.report)
    return read_move(position(fen), play.report)


def _means(fen: str, play: Play, uci: str) -> bool:
    try:
        return _read(fen, play).uci() == uci
    except IllegalMove:
        return False


def _wrong_ply(game: Game, sent: str, ply: int | None) -> OutOfStep:
    return OutOfStep(
        "wrong-ply",
        f"{sent} came with ply {ply}, but {game.ply} half-moves are played; "
        "fetch the board and go on from there",
    )


def _same_secret(offered: str, kept: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), kept.encode(errors="replace"))
