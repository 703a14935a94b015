"""Every reply of the API. Robots parse into fixed buffers, so none has a key to spare."""

from http import HTTPStatus

from boardsvc.core.jsontext import JSONObject
from boardsvc.core.lifecycle import StopReason
from boardsvc.games.chessrobot.rules.game import Colour, Ending, Game
from boardsvc.games.chessrobot.rules.referee import Answer

REASON_HEADER = "X-Boardsvc-Reason"

NO_GAME: JSONObject = {}
ILLEGAL: JSONObject = {"illegal": True}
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
    "unknown-game": HTTPStatus.NOT_FOUND,
    "engine-thinking": HTTPStatus.CONFLICT,
    "wrong-ply": HTTPStatus.CONFLICT,
    "game-over": HTTPStatus.CONFLICT,
}


def started(game_id: int, game: Game) -> JSONObject:
    return {"id": game_id, "token": game.token, "elo": game.elo, "player": game.person.name}


def staged(game_id: int, game: Game) -> JSONObject:
    opening = game.moves[0].uci if game.person is Colour.BLACK else None
    return {**started(game_id, game), "move": opening}


def answered(answer: Answer) -> JSONObject:
    return {"result": RESULTS[answer.ending], "move": answer.move}
