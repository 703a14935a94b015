"""Who may play, what a reported move means, and what answers it."""

import hmac

import chess
from attrs import frozen

from boardsvc.core.lifecycle import StopReason
from boardsvc.core.refusal import Refusal, quote
from boardsvc.games.chessrobot.rules.commands import (
    GameOver,
    NotInATournament,
    NotYourTurn,
    Opponent,
    OutOfStep,
    Play,
    PlyNeeded,
    Start,
    Ticket,
    WrongPly,
)
from boardsvc.games.chessrobot.rules.events import (
    AUTOMATIC_ENDINGS,
    Colour,
    Ended,
    Ending,
    Event,
    Moved,
    TakenBack,
)
from boardsvc.games.chessrobot.rules.game import Aside, Game, HistoryEntry
from boardsvc.games.chessrobot.rules.notation import read_move
from boardsvc.games.chessrobot.rules.objections import IllegalMove
from boardsvc.games.chessrobot.rules.occupancy import (
    NoneFits,
    Occupancy,
    differing_squares,
    sense_move,
)
from boardsvc.games.chessrobot.rules.positions import board_at


@frozen
class Answer:
    """What came of a person's move: the opponent's move, the end of the game, or both."""

    reply: HistoryEntry | None
    ending: Ending | StopReason | None = None


class PutBack(NoneFits):
    """The sensors show the position before the person's last move."""

    def __init__(self, differs: list[str]) -> None:
        reason = "the pieces stand as before the last move; take it back, or put them right"
        super().__init__(reason, differs)


def admit(game: Game, ticket: Ticket) -> Colour:
    """The side that the ticket is for."""
    side: Colour | None = game.terms.seating.seat_with(ticket.token)
    if side is None:
        raise Refusal(
            "wrong-token",
            f"that is not the token of game {ticket.game_id}; send the one that came with its id",
        )
    if ticket.sn not in (None, game.terms.robots.get(side)):
        raise Refusal(
            "wrong-robot",
            f"game {ticket.game_id} is on another robot; send the sn that it was started with",
        )
    return side


def started_by(game: Game, start: Start) -> bool:
    """Whether `start` is a retry of the request that staged `game`."""
    offered, kept = (
        each.encode(errors="replace") for each in (start.nonce or "", game.terms.nonce or "")
    )
    return bool(kept) and hmac.compare_digest(offered, kept)


def judge(game: Game, side: Colour, play: Play) -> chess.Move | None:
    """The new move that `play` makes, or None if it repeats that side's last."""
    in_step = game.end is None and play.ply in (None, game.ply)
    refusal: Refusal
    if in_step and game.paused and game.terms.opponent is Opponent.PERSON:
        refusal = OutOfStep("paused", "the game is paused until both players agree to resume")
    elif in_step and (game.turn is side or game.terms.one_board):
        try:
            move = _read(game, game.fen, side, play)
        except IllegalMove as illegal:
            refusal = illegal
        else:
            # At one board, White's O-O sent twice would castle for Black too.
            if game.terms.one_board and play.ply is None and _is_retry(game, game.turn.other, play):
                raise PlyNeeded("the move", game.ply - 1, game.ply)
            return move
    elif game.ending is not None:
        refusal = GameOver(game.ending)
    elif in_step:
        refusal = NotYourTurn(side)
    else:
        sent = quote(play.report) if isinstance(play.report, str) else "the occupancy"
        refusal = WrongPly(sent, play.ply, game.ply)
    mover = game.last_mover(side)
    if _is_retry(game, mover, play):
        return None
    if in_step and isinstance(play.report, Occupancy) and _is_put_back(game, mover, play.report):
        raise PutBack(differing_squares(board_at(game.fen), play.report))
    raise refusal


def plays(game: Game, side: Colour, play: Play, move: chess.Move) -> bool:
    """Whether `play` asks for `move` in the game's present position."""
    return play.ply in (None, game.ply) and _means(game, game.fen, side, play, move.uci())


def last_move_of(game: Game, side: Colour) -> int | None:
    """Its index in the history. None if there is none, or a takeback has followed."""
    for index in range(len(game.history) - 1, -1, -1):
        event = game.history[index].event
        if isinstance(event, TakenBack):
            break  # or a robot would be told to make an old move a second time
        if isinstance(event, Moved) and event.side is side:
            return index
    return None


def is_answered(game: Game, index: int) -> bool:
    """Whether anything but asides has followed the move at that index of the history."""
    return any(not isinstance(each.event, Aside) for each in game.history[index + 1 :])


def answer_to(game: Game, index: int) -> Answer | None:
    """To the move at that index of the history, whatever has happened since. None if the other
    person has yet to move."""
    for number in range(index + 1, len(game.history)):
        entry = game.history[number]
        match entry.event:
            case Moved():
                was_last = number + 2 == len(game.history)
                ended_it = was_last and game.ending in AUTOMATIC_ENDINGS.values()
                return Answer(entry, game.ending if ended_it else None)
            case TakenBack() if game.end is None:
                raise OutOfStep("taken-back", "that move has been taken back")
            case event if isinstance(event, Aside):
                continue
        return Answer(None, game.ending)
    return None


def move_to_make(game: Game, side: Colour) -> HistoryEntry | None:
    """The opponent's move, if that is the last thing to have changed the board."""
    for entry in () if game.terms.one_board else reversed(game.history):
        if isinstance(entry.event, Moved | TakenBack):
            return (
                entry if isinstance(entry.event, Moved) and entry.event.side is not side else None
            )
    return None


def resign(game: Game, side: Colour) -> list[Event]:
    return _end_once(game, Ended(Ending.RESIGNATION, game.winner_over(side)))


def abort(game: Game, side: Colour) -> list[Event]:
    if game.terms.in_tournament:
        raise NotInATournament("abort; resign instead")
    mover = game.last_mover(side)
    made = sum(isinstance(each.event, Moved) and each.event.side is mover for each in game.history)
    if game.end is None and made > 1:
        raise OutOfStep("too-late-to-abort", "a game is aborted before one's second move; resign")
    return _end_once(game, Ended(Ending.ABORT, None))


def _end_once(game: Game, ended: Ended) -> list[Event]:
    """Doing so twice is doing so once."""
    if game.ending is None:
        return [ended]
    if game.end == ended:
        return []
    raise GameOver(game.ending)


def _is_retry(game: Game, side: Colour, play: Play) -> bool:
    if (index := last_move_of(game, side)) is None:
        return False
    entry = game.history[index]
    assert isinstance(entry.event, Moved)
    return play.ply in (None, entry.ply - 1) and _means(
        game, entry.fen_before, side, play, entry.event.uci
    )


def _is_put_back(game: Game, side: Colour, occupancy: Occupancy) -> bool:
    before = game.last_ply_of(side)
    allowed = before >= 0 and not (game.terms.in_tournament or game.terms.lichess)
    return allowed and not occupancy.mismatch(board_at(game.fen_at(before)))


def _read(game: Game, fen: str, side: Colour, play: Play) -> chess.Move:
    if isinstance(play.report, Occupancy):
        return sense_move(board_at(fen), play.report)
    terms = game.terms
    chosen = terms.setup.notation if side is terms.starter or terms.one_board else None
    return read_move(board_at(fen), play.report, play.notation or chosen)


def _means(game: Game, fen: str, side: Colour, play: Play, uci: str) -> bool:
    try:
        return _read(game, fen, side, play).uci() == uci
    except IllegalMove:
        return False
