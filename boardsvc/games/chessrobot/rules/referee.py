"""What each command leads to: events, the answer that it had before, or a Refusal."""

import hmac
from typing import TypeAlias

import chess
from attrs import field, frozen

from boardsvc.core.lifecycle import StopReason
from boardsvc.core.refusal import Refusal, quote
from boardsvc.games.chessrobot.rules.game import Colour, Ended, Ending, Event, Game, Moved
from boardsvc.games.chessrobot.rules.notation import IllegalMove, means, read_move

MIN_ELO, MAX_ELO = 100, 3200

_ENDINGS = {
    chess.Termination.CHECKMATE: Ending.CHECKMATE,
    chess.Termination.STALEMATE: Ending.STALEMATE,
    chess.Termination.INSUFFICIENT_MATERIAL: Ending.INSUFFICIENT_MATERIAL,
    chess.Termination.FIVEFOLD_REPETITION: Ending.FIVEFOLD_REPETITION,
    chess.Termination.SEVENTYFIVE_MOVES: Ending.SEVENTY_FIVE_MOVES,
}


@frozen
class Start:
    """Stage a game on a robot. With no colour for the person, it is drawn."""

    sn: str
    elo: int
    person: Colour | None


@frozen
class Ticket:
    """What a client shows to be let into a game. Only a robot knows its `sn`."""

    game_id: int
    token: str = field(repr=False)
    sn: str | None = None


@frozen
class Play:
    """The person's move. `ply`, if given, is the count of half-moves played before it."""

    text: str
    ply: int | None = None


@frozen
class Answer:
    """What came of the person's move: the robot's move, the end of the game, or both."""

    move: str | None
    ending: Ending | None = None


Verdict: TypeAlias = chess.Move | Answer


class GameOver(Refusal):
    def __init__(self, ending: Ending | StopReason) -> None:
        super().__init__("game-over", f"the game is over ({ending}); stand by for a new one")
        self.ending = ending


def admit(game: Game, ticket: Ticket) -> None:
    if not hmac.compare_digest(ticket.token.encode(errors="replace"), game.token.encode()):
        raise Refusal(
            "wrong-token",
            f"that is not the token of game {ticket.game_id}; send the one that came with its id",
        )
    if ticket.sn not in (None, game.sn):
        raise Refusal(
            "wrong-robot",
            f"game {ticket.game_id} is on another robot; send the sn that it was started with",
        )


def judge(game: Game, play: Play) -> Verdict:
    """The new move that `play` makes, or the same Answer again if it repeats the last one."""
    if game.ending is None and play.ply in (None, game.ply):
        try:
            return read_move(chess.Board(game.fen), play.text)
        except IllegalMove:
            if not _is_retry(game, play):
                raise
    if _is_retry(game, play):
        return last_answer(game)
    if game.ending is not None:
        raise GameOver(game.ending)
    raise Refusal(
        "wrong-ply",
        f"{quote(play.text)} came with ply {play.ply}, but {game.ply} half-moves are played; "
        "fetch the board and go on from there",
    )


def plays(game: Game, play: Play, move: chess.Move) -> bool:
    """Whether `play` asks for `move` in the game's present position."""
    return play.ply in (None, game.ply) and means(chess.Board(game.fen), play.text, move.uci())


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


def last_answer(game: Game) -> Answer:
    """The answer to the person's last move, whatever has befallen the game since."""
    reply = game.moves[-1].uci if game.turn is game.person else None
    if isinstance(game.end, Ended) and game.end.ending is not Ending.RESIGNATION:
        return Answer(reply, game.end.ending)
    return Answer(reply)


def _is_retry(game: Game, play: Play) -> bool:
    last = game.ply - (2 if game.turn is game.person else 1)
    return (
        last >= 0
        and play.ply in (None, last)
        and means(chess.Board(game.fen_at(last)), play.text, game.moves[last].uci)
    )
