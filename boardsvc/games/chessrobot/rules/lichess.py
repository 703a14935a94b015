"""Keeping our record of a game in step with Lichess, which is its referee.

A move of our person's is stored first, and is then owed to Lichess until its stream shows it.
Everything else is stored only once the stream has shown it.
"""

from collections.abc import Sequence
from random import Random

from attrs import frozen

from boardsvc.games.chessrobot.rules.events import (
    AUTOMATIC_ENDINGS,
    Declined,
    Ended,
    Ending,
    Event,
    Moved,
    Offered,
    Proposal,
    Relayed,
    TakenBack,
    Timed,
)
from boardsvc.games.chessrobot.rules.game import Game, apply
from boardsvc.games.chessrobot.rules.positions import board_at
from boardsvc.games.chessrobot.rules.turns import RULES

_KING_TAKES_ROOK = {"e1g1": "e1h1", "e1c1": "e1a1", "e8g8": "e8h8", "e8c8": "e8a8"}
_NO_CHANCE = Random(0)  # Chess draws nothing.


@frozen
class RemoteState:
    """A game as Lichess has it. An `end` by agreement stands for any kind of draw."""

    moves: Sequence[str]
    white_seconds: float
    black_seconds: float
    offers: frozenset[Offered] = frozenset()
    end: Ended | None = None


def owed_move(game: Game, remote: RemoteState) -> str | None:
    """Our person's last move, if Lichess lacks it, and not because it was taken back there."""
    is_one_behind = _shared_plies(game, remote) == len(remote.moves) == game.ply - 1
    is_new = game.terms.relayed < game.ply and game.turn is not game.terms.starter
    return game.moves[-1].uci if is_one_behind and is_new and remote.end is None else None


def catch_up(game: Game, remote: RemoteState, date: float, refused: bool = False) -> list[Event]:
    """What brings `game` to `remote`. An owed move stays, unless Lichess has `refused` it."""
    if game.end is not None or (owed_move(game, remote) and not refused):
        return []
    events: list[Event] = []

    def add(event: Event) -> None:
        nonlocal game
        events.append(event)
        game = apply(game, event)

    if game.terms.setup.control:
        add(Timed(remote.white_seconds, remote.black_seconds, date))
    if (shared := _shared_plies(game, remote)) < game.ply:
        add(TakenBack(shared, game.fen_at(shared)))
    for uci in remote.moves[shared:]:
        move = board_at(game.fen).parse_uci(uci)
        add(RULES.play(game, game.turn, move, _NO_CHANCE)[0])
    if game.terms.relayed != game.ply:
        add(Relayed(game.ply))
    if end := _end(game, remote):
        return [*events, end]
    gone = [offer for offer in game.offers if offer not in remote.offers]
    new = sorted(remote.offers.difference(game.offers), key=lambda offer: (offer.what, offer.side))
    return [*events, *(Declined(offer.side.other, offer.what) for offer in gone), *new]


def action_for(wanted: Event) -> str:
    """How Lichess is asked for what our own rules would have done."""
    match wanted:
        case Ended(Ending.RESIGNATION):
            return "resign"
        case Ended(Ending.ABORT):
            return "abort"
        case Declined(what=what):
            return f"{what}/no"
        case TakenBack() | Offered(what=Proposal.TAKEBACK):
            return "takeback/yes"
    return "draw/yes"


def _shared_plies(game: Game, remote: RemoteState) -> int:
    for ply, (ours, theirs) in enumerate(zip(game.moves, remote.moves, strict=False)):
        if not _is_same(ours, theirs):
            return ply
    return min(game.ply, len(remote.moves))


def _is_same(ours: Moved, theirs: str) -> bool:
    return theirs == ours.uci or (ours.san[0] == "O" and theirs == _KING_TAKES_ROOK[ours.uci])


def _end(game: Game, remote: RemoteState) -> Ended | None:
    board = game.board()
    if board.is_checkmate():  # The status may follow the move, and a robot is told of both at once.
        return Ended(Ending.CHECKMATE, game.turn.other)
    if board.is_stalemate():
        return Ended(Ending.STALEMATE, None)
    if remote.end != Ended(Ending.AGREEMENT, None):
        return remote.end
    if outcome := board.outcome():
        return Ended(AUTOMATIC_ENDINGS[outcome.termination], None)
    if board.is_repetition():
        return Ended(Ending.THREEFOLD_REPETITION, None)
    return Ended(Ending.FIFTY_MOVES, None) if board.halfmove_clock >= 100 else remote.end
