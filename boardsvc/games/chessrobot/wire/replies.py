"""Every reply of the API. Robots parse into fixed buffers, so none has a key to spare."""

from http import HTTPStatus

from boardsvc.core.jsontext import JSONObject
from boardsvc.core.lifecycle import StopReason
from boardsvc.games.chessrobot.rules.arm import backwards, steps_of_line
from boardsvc.games.chessrobot.rules.game import Ending, Game
from boardsvc.games.chessrobot.rules.objections import IllegalMove
from boardsvc.games.chessrobot.rules.occupancy import NoneFits, Occupancy, SeveralFit
from boardsvc.games.chessrobot.rules.referee import GameOver, OutOfStep, Play, last_answer
from boardsvc.games.chessrobot.wire import detail

REASON_HEADER = "X-Boardsvc-Reason"

NO_GAME: JSONObject = {}
RESIGNED: JSONObject = {"result": "RESIGN", "move": None}
NOT_AVAILABLE: JSONObject = {"error": "Robot not available"}

# Robots know one word for a draw, and none for a game that the server stopped.
RESULTS: dict[Ending | StopReason | None, str] = {
    None: "AI_MOVE",
    Ending.CHECKMATE: "CHECKMATE",
    Ending.STALEMATE: "STALEMATE",
    Ending.INSUFFICIENT_MATERIAL: "STALEMATE",
    Ending.FIVEFOLD_REPETITION: "STALEMATE",
    Ending.SEVENTY_FIVE_MOVES: "STALEMATE",
    Ending.RESIGNATION: "RESIGN",
    **dict.fromkeys(StopReason, "RESIGN"),
}

#: By a Refusal's code. Any other is 400, or 503 where the server is at fault.
STATUSES = {
    "wrong-token": HTTPStatus.FORBIDDEN,
    "wrong-robot": HTTPStatus.FORBIDDEN,
    "missing-key": HTTPStatus.FORBIDDEN,
    "wrong-key": HTTPStatus.FORBIDDEN,
    "unknown-game": HTTPStatus.NOT_FOUND,
    "engine-thinking": HTTPStatus.CONFLICT,
    "wrong-ply": HTTPStatus.CONFLICT,
    "nothing-to-take-back": HTTPStatus.CONFLICT,
    "game-over": HTTPStatus.CONFLICT,
}


def started(game_id: int, game: Game) -> JSONObject:
    return {"id": game_id, "token": game.token, "elo": game.elo, "player": game.person.name}


def staged(game_id: int, game: Game) -> JSONObject:
    return {**started(game_id, game), "move": last_answer(game).move}


def resumed(game_id: int, game: Game) -> JSONObject:
    return {**staged(game_id, game), "fen": game.fen, "ply": game.ply}


def answered(game: Game, play: Play) -> JSONObject:
    answer = last_answer(game)
    fields = {"result": RESULTS[answer.ending], "move": answer.move}
    if isinstance(play.report, Occupancy):
        fields["played"] = game.moves[game.persons_last_ply].uci
    return fields


def taken_back(game: Game) -> JSONObject:
    steps = backwards(steps_of_line(game.fen, game.undone))
    return {"fen": game.fen, "ply": game.ply, "steps": detail.of_steps(steps)}


def illegal(refusal: IllegalMove) -> JSONObject:
    match refusal:
        case SeveralFit(candidates=candidates):
            return {"illegal": True, "candidates": candidates}
        case NoneFits(differs=differs):
            return {"illegal": True, "differs": differs}
    return {"illegal": True}


def out_of_step(refusal: OutOfStep) -> JSONObject:
    """What stands beside the error. This is how a robot learns of a resignation."""
    return {"result": RESULTS[refusal.ending]} if isinstance(refusal, GameOver) else {}
