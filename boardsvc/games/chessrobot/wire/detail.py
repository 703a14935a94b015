"""What `"detail": true` adds to a reply. It is always the same six keys."""

from collections.abc import Sequence

import chess

from boardsvc.core.jsontext import JSONObject
from boardsvc.games.chessrobot.rules.arm import Carry, Place, Remove, Step, steps_of_line
from boardsvc.games.chessrobot.rules.game import Game, position
from boardsvc.games.chessrobot.rules.referee import last_answer


def of_position(game: Game, reason: str | None) -> JSONObject:
    """For a reply that gives the robot no move to make."""
    check = position(game.fen).is_check()
    return {
        "fen": game.fen,
        "ply": game.ply,
        "san": None,
        "check": check,
        "reason": reason,
        "steps": [],
    }


def of_game(game: Game) -> JSONObject:
    """With the robot's move, if the last was the robot's."""
    fields = of_position(game, game.ending)
    if moved := game.robots_move:
        fields["san"] = moved.san
        fields["steps"] = of_steps(steps_of_line(game.fen_at(game.ply - 1), [moved]))
    return fields


def of_answer(game: Game) -> JSONObject:
    """A repeated move gets the reply that it had, even if the person has since resigned."""
    return of_game(game) | {"reason": last_answer(game).ending}


def of_steps(steps: Sequence[Step]) -> list[JSONObject]:
    return [_of_step(step) for step in steps]


def _of_step(step: Step) -> JSONObject:
    name = chess.square_name
    match step:
        case Remove(square):
            return {"op": "remove", "square": name(square)}
        case Carry(origin, target):
            return {"op": "move", "from": name(origin), "to": name(target)}
        case Place(square, piece):
            return {"op": "place", "square": name(square), "piece": piece.symbol()}
