"""Every reply of the API. Robots parse into fixed buffers, so none has a key to spare."""

from http import HTTPStatus

from boardsvc.core.lifecycle import StopReason
from boardsvc.core.text.json import JSONObject
from boardsvc.games.chessrobot.rules.commands import GameOver, OutOfStep, Play
from boardsvc.games.chessrobot.rules.events import Colour, Ending, Moved
from boardsvc.games.chessrobot.rules.game import Game, HistoryEntry
from boardsvc.games.chessrobot.rules.objections import IllegalMove
from boardsvc.games.chessrobot.rules.occupancy import NoneFits, Occupancy, SeveralFit, square_names
from boardsvc.games.chessrobot.rules.offers import Outcome
from boardsvc.games.chessrobot.rules.recogniser import Recogniser, Verdict
from boardsvc.games.chessrobot.rules.referee import Answer, move_to_make
from boardsvc.games.chessrobot.rules.review import Review
from boardsvc.games.chessrobot.wire import detail

REASON_HEADER = "X-Boardsvc-Reason"
CODE_HEADER = "X-Boardsvc-Code"
#: A review's score for any forced mate.
MATE_SCORE = 10_000

NO_GAME: JSONObject = {}
RESIGNED: JSONObject = {"result": "RESIGN", "move": None}
NOT_AVAILABLE: JSONObject = {"error": "Robot not available"}
WAITING: JSONObject = {"result": "WAITING", "move": None}

_FORBIDDEN = ("wrong-token", "wrong-robot", "missing-key", "wrong-key", "unknown-key")
_CONFLICTS = (
    "engine-thinking",
    "not-your-turn",
    "wrong-ply",
    "ply-needed",
    "taken-back",
    "nothing-to-take-back",
    "no-offer",
    "opponent-cannot-answer",
    "no-hints",
    "tournament-game",
    "too-late-to-abort",
    "cannot-reopen",
    "cannot-pause",
    "paused",
    "needs-one-server",
    "lichess-refused",
    "game-over",
    "game-not-over",
)

#: By a Refusal's code. Any other is 400, or 503 where the server is at fault.
STATUSES = {
    **dict.fromkeys(_FORBIDDEN, HTTPStatus.FORBIDDEN),
    **dict.fromkeys(_CONFLICTS, HTTPStatus.CONFLICT),
    "unknown-game": HTTPStatus.NOT_FOUND,
}


def result_of(ending: Ending | StopReason | None, winner: Colour | None = None) -> str:
    """Robots know one word for a draw, and one for a game that ended away from the board."""
    match ending:
        case None:
            return "AI_MOVE"
        case Ending.CHECKMATE:
            return "CHECKMATE"
        case Ending.RESIGNATION | Ending.ABORT | StopReason():
            return "RESIGN"
    return "RESIGN" if winner else "STALEMATE"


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


def answered(game: Game, play: Play, played: HistoryEntry, answer: Answer | None) -> JSONObject:
    """With no `answer` yet, that the move was taken."""
    fields = dict(WAITING)
    if answer is not None:
        fields = {"result": result_of(answer.ending, game.winner), "move": _uci(answer.reply)}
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


def paused(game: Game, outcome: Outcome) -> JSONObject:
    done = "PAUSED" if game.paused else "RESUMED"
    return {"result": done if outcome is Outcome.DONE else outcome.name, "move": None}


def sensed(verdict: Verdict) -> JSONObject:
    return {"state": verdict.state, "differs": square_names(verdict.differs)}


def sensors(side: Colour, recogniser: Recogniser, verdict: Verdict) -> JSONObject:
    occupancy = recogniser.occupancy
    kind = "pieces" if occupancy.kinds else "switches" if occupancy.white is None else "colours"
    return {
        "player": side.name,
        "occupancy": occupancy.marks(),
        "kind": kind,
        "ignore": square_names(~recogniser.live),
        **sensed(verdict),
        "reason": verdict.reason,
    }


def illegal(refusal: IllegalMove) -> JSONObject:
    match refusal:
        case SeveralFit(candidates=candidates):
            return {"illegal": True, "candidates": candidates}
        case NoneFits(differs=differs):
            return {"illegal": True, "differs": differs}
    return {"illegal": True}


def out_of_step(game: Game, refusal: OutOfStep) -> JSONObject:
    """What stands beside the error. This is how a robot learns of a resignation."""
    is_over = isinstance(refusal, GameOver)
    return {"result": result_of(game.ending, game.winner)} if is_over else {}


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
