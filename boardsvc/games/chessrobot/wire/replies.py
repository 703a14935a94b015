"""Every reply of the API. Robots parse into fixed buffers, so none has a key to spare."""

from http import HTTPStatus

from boardsvc.core.lifecycle import StopReason
from boardsvc.core.text.json import JSONObject
from boardsvc.games.chessrobot.rules.commands import GameOver, OutOfStep, Play
from boardsvc.games.chessrobot.rules.events import Colour, Ending, Moved
from boardsvc.games.chessrobot.rules.game import Game, HistoryEntry
from boardsvc.games.chessrobot.rules.objections import IllegalMove
from boardsvc.games.chessrobot.rules.occupancy import NoneFits, Occupancy, SeveralFit
from boardsvc.games.chessrobot.rules.offers import Outcome
from boardsvc.games.chessrobot.rules.referee import Answer, move_to_make
from boardsvc.games.chessrobot.rules.review import Review
from boardsvc.games.chessrobot.wire import detail

REASON_HEADER = "X-Boardsvc-Reason"
#: A review's score for any forced mate.
MATE_SCORE = 10_000

NO_GAME: JSONObject = {}
RESIGNED: JSONObject = {"result": "RESIGN", "move": None}
NOT_AVAILABLE: JSONObject = {"error": "Robot not available"}

# Robots know one word for a draw, and one for a game that ended away from the board.
RESULTS: dict[Ending | StopReason | None, str] = {
    **dict.fromkeys(Ending, "STALEMATE"),
    **dict.fromkeys((Ending.RESIGNATION, Ending.TIME, Ending.ABORT, *StopReason), "RESIGN"),
    Ending.CHECKMATE: "CHECKMATE",
    None: "AI_MOVE",
}

_FORBIDDEN = ("wrong-token", "wrong-robot", "missing-key", "wrong-key", "unknown-key")
_CONFLICTS = (
    "engine-thinking",
    "not-your-turn",
    "wrong-ply",
    "taken-back",
    "nothing-to-take-back",
    "no-offer",
    "opponent-cannot-answer",
    "no-hints",
    "tournament-game",
    "too-late-to-abort",
    "cannot-reopen",
    "game-over",
    "game-not-over",
)

#: By a Refusal's code. Any other is 400, or 503 where the server is at fault.
STATUSES = {
    **dict.fromkeys(_FORBIDDEN, HTTPStatus.FORBIDDEN),
    **dict.fromkeys(_CONFLICTS, HTTPStatus.CONFLICT),
    "unknown-game": HTTPStatus.NOT_FOUND,
}


def started(game_id: int, game: Game, side: Colour) -> JSONObject:
    token = game.terms.seating.people[side].token
    return {"id": game_id, "token": token, "elo": game.terms.elo, "player": side.name}


def invitation(game_id: int, game: Game, origin: str) -> JSONObject:
    """What lets a friend take the other side: in the console, or through this API."""
    token = game.terms.seating.people[game.terms.starter.other].token
    return {"link": f"{origin}/#/play/chess/{game_id}.{token}", "opponent_token": token}


def staged(game_id: int, game: Game, side: Colour) -> JSONObject:
    return {**started(game_id, game, side), "move": _uci(move_to_make(game, side))}


def resumed(game_id: int, game: Game, side: Colour) -> JSONObject:
    return {**staged(game_id, game, side), "fen": game.fen, "ply": game.ply}


def answered(play: Play, played: HistoryEntry, answer: Answer | None) -> JSONObject:
    """With no `answer` yet, that the move was taken."""
    fields: JSONObject = {"result": "WAITING", "move": None}
    if answer is not None:
        fields = {"result": RESULTS[answer.ending], "move": _uci(answer.reply)}
    if isinstance(play.report, Occupancy):
        fields["played"] = _uci(played)
    return fields


def taken_back(game: Game, side: Colour, outcome: Outcome) -> JSONObject:
    fields = {"fen": game.fen, "ply": game.ply}
    if outcome is Outcome.DONE and (entry := game.last_takeback):
        return {**fields, "steps": detail.steps_for(entry, side)}
    return {**fields, "steps": []} | ({} if outcome is Outcome.DONE else {"result": outcome.name})


def drawn(outcome: Outcome) -> JSONObject:
    return {"result": "STALEMATE" if outcome is Outcome.DONE else outcome.name, "move": None}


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


def reviewed(review: Review) -> JSONObject:
    return {
        "evaluations": [max(-MATE_SCORE, min(score, MATE_SCORE)) for score in review.scores],
        "mistakes": [
            {
                "ply": mistake.ply,
                "player": mistake.played.side.name,
                "severity": mistake.severity,
                "move": mistake.played.uci,
                "san": mistake.played.san,
                "better": mistake.better.uci(),
                "better_san": mistake.better_san,
            }
            for mistake in review.mistakes
        ],
    }


def _uci(entry: HistoryEntry | None) -> str | None:
    return entry.event.uci if entry and isinstance(entry.event, Moved) else None
