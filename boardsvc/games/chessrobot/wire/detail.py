"""What `"detail": true` adds to a reply: always the same six keys, and `clock` if there is one."""

from collections.abc import Sequence

import chess

from boardsvc.core.text.json import JSONObject
from boardsvc.games.chessrobot.rules.arm import (
    Carry,
    Place,
    Remove,
    Step,
    backwards,
    steps_of_line,
)
from boardsvc.games.chessrobot.rules.events import Colour, Moved
from boardsvc.games.chessrobot.rules.game import Game, HistoryEntry
from boardsvc.games.chessrobot.rules.positions import board_at
from boardsvc.games.chessrobot.rules.referee import Answer, move_to_make


def of_position(game: Game, reason: str | None) -> JSONObject:
    """For a reply that gives the robot no move to make."""
    return _keys(game.fen, game.ply, reason)


def of_game(game: Game, side: Colour) -> JSONObject:
    """With the move that the robot of that side has to make, if the last was its opponent's."""
    entry = move_to_make(game, side)
    return _of_move(entry, side, game.ending) if entry else of_position(game, game.ending)


def of_answer(game: Game, side: Colour, answer: Answer | None) -> JSONObject:
    """A repeated move gets the reply that it had, even if the game has ended since."""
    if answer is None or answer.reply is None:
        return of_position(game, answer.ending if answer else None)
    return _of_move(answer.reply, side, answer.ending)


def steps_for(entry: HistoryEntry, side: Colour) -> list[JSONObject]:
    """What that side's arm does to follow an event."""
    if isinstance(entry.event, Moved):
        return of_steps(steps_of_line(entry.fen_before, [entry.event]))
    if entry.put_back_by is side:
        return []
    return of_steps(backwards(steps_of_line(entry.fen, entry.undone)))


def of_steps(steps: Sequence[Step]) -> list[JSONObject]:
    return [_of_step(step) for step in steps]


def _keys(fen: str, ply: int, reason: str | None) -> JSONObject:
    check = board_at(fen).is_check()
    return {"fen": fen, "ply": ply, "san": None, "check": check, "reason": reason, "steps": []}


def _of_move(entry: HistoryEntry, side: Colour, reason: str | None) -> JSONObject:
    assert isinstance(entry.event, Moved)
    move = {"san": entry.event.san, "steps": steps_for(entry, side)}
    return _keys(entry.fen, entry.ply, reason) | move


def _of_step(step: Step) -> JSONObject:
    name = chess.square_name
    match step:
        case Remove(square, piece):
            return {"op": "remove", "square": name(square), "piece": piece.symbol()}
        case Carry(origin, target):
            return {"op": "move", "from": name(origin), "to": name(target)}
        case Place(square, piece):
            return {"op": "place", "square": name(square), "piece": piece.symbol()}
