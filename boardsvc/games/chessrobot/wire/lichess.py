"""What Lichess's Board API is sent, and what its streams say."""

import re

import chess
from attrs import frozen

from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.core.text.json import JSONObject
from boardsvc.games.chessrobot.rules.commands import LichessTerms
from boardsvc.games.chessrobot.rules.events import (
    Colour,
    Configured,
    Ended,
    Ending,
    Offered,
    Proposal,
    TimeControl,
)
from boardsvc.games.chessrobot.rules.lichess import RemoteState

DEFAULT_CLOCK = TimeControl(15 * 60, 10)
#: Lichess lets a board play no faster: the base and 40 increments, in seconds.
SHORTEST_SEEK, SHORTEST_CHALLENGE = 480, 180

_GAME_ID = re.compile(r"[A-Za-z0-9]{1,16}")
_UNDER_WAY = ("created", "started")
_ENDINGS = {
    "mate": Ending.CHECKMATE,
    "resign": Ending.RESIGNATION,
    "stalemate": Ending.STALEMATE,
    "draw": Ending.AGREEMENT,
    "outoftime": Ending.TIME,
    "timeout": Ending.FORFEIT,
    "insufficientMaterialClaim": Ending.INSUFFICIENT_MATERIAL,
}


@frozen
class Request:
    path: str
    form: dict[str, str]


@frozen
class RemoteGame:
    id: str
    side: Colour


def asking_for(terms: LichessTerms, setup: Configured, side: Colour | None) -> Request:
    control = setup.control or DEFAULT_CLOCK
    is_seek = terms.user is None and terms.level is None
    shortest = SHORTEST_SEEK if is_seek else SHORTEST_CHALLENGE
    if control.base + 40 * control.increment < shortest or control.increment % 1:
        raise Refusal(
            "bad-field",
            f"Lichess lets a board {'seek' if is_seek else 'play'} only a `clock` whose base and "
            f"40 increments, in whole seconds, make {shortest // 60} minutes, such as 10+5",
        )
    if setup.fen != chess.STARTING_FEN or control.arm:
        raise Refusal("bad-field", "a game on Lichess takes neither `fen` nor `arm_seconds`")
    form = {"color": side or "random"}
    rated, increment = str(terms.rated).lower(), f"{control.increment:g}"
    if is_seek:
        clock = {"time": f"{control.base / 60:g}", "increment": increment}
        return Request("/api/board/seek", {**form, **clock, "rated": rated})
    form |= {"clock.limit": f"{control.base:.0f}", "clock.increment": increment}
    if terms.level is not None:
        return Request("/api/challenge/ai", {**form, "level": str(terms.level)})
    form |= {"rated": rated, "keepAliveStream": "true"}
    return Request(f"/api/challenge/{terms.user}", form)


def read_game_start(line: JSONObject) -> RemoteGame | None:
    """Only a live game of standard chess, which a board may play."""
    match line:
        case {"type": "gameStart", "game": {"gameId": str(game_id), "color": colour} as game}:
            if _is_playable(game) and _GAME_ID.fullmatch(game_id) and colour in tuple(Colour):
                return RemoteGame(game_id, Colour(colour))
    return None


def _is_playable(game: JSONObject) -> bool:
    match game.get("variant", {}), game.get("compat", {}):
        case dict(variant), dict(compat) if game.get("speed") != "correspondence":
            return variant.get("key", "standard") == "standard" and bool(compat.get("board", True))
    return False


def read_control(full: JSONObject) -> TimeControl | None:
    match full.get("clock"):
        case {"initial": int(base), "increment": int(increment)} if min(base, increment) >= 0:
            return TimeControl(base / 1000, increment / 1000)
    return None


def read_player(full: JSONObject, side: Colour) -> str:
    """The AI has a level, and no name."""
    match full.get(side):
        case {"aiLevel": int(level)}:
            return f"Lichess AI level {level}"
        case {"name": str(name)}:
            return name
    return ""


def read_state(line: JSONObject) -> RemoteState | None:
    """None for a line that has no state, such as chat."""
    match line:
        case {"type": "gameFull", "state": dict(state)}:
            return read_state({**state, "type": "gameState"})
        case {"type": "gameState", "moves": str(moves), "wtime": int(white), "btime": int(black)}:
            offers = frozenset(
                Offered(side, what)
                for side in Colour
                for what in (Proposal.DRAW, Proposal.TAKEBACK)
                if line.get(f"{side[0]}{what}")
            )
            return RemoteState(moves.split(), white / 1000, black / 1000, offers, _end(line))
        case {"type": "gameFull" | "gameState"}:
            raise Unavailable("lichess-unreadable", "Lichess sent a state that cannot be read")
    return None


def _end(state: JSONObject) -> Ended | None:
    status = str(state.get("status", "started"))
    if status in _UNDER_WAY:
        return None
    winner = Colour(state["winner"]) if state.get("winner") in tuple(Colour) else None
    return Ended(_ENDINGS.get(status, Ending.FORFEIT if winner else Ending.ABORT), winner)
