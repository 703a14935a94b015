"""What the server says in every dialect: errors, and the news of a room."""

from collections.abc import Iterable, Sequence

from boardsvc.core.interfaces.rows import Participant
from boardsvc.core.refusal import Refusal
from boardsvc.core.text.json import JSONObject, encode_json
from boardsvc.games.okey.rules.seat_view import SeatView
from boardsvc.games.okey.rules.seats import SEATS

#: What existing clients read at a time. Every message is shorter.
READ_SIZE = 2048

GREETING = {
    "reply": 1,
    "msg": "Welcome, please use commands create, join(with game id), or random.",
}
NO_TABLE_YET = {"reply": 0, "msg": "Waiting for the tournament to give you a table"}

# Existing clients compare these texts, so our own sentence goes beside them as a hint.
_KNOWN_ERRORS = {
    "no-command": "No action or command specified",
    "unknown-action": "Unknown action",
    "unknown-command": "Unknown command",
    "no-game-id": "No game id specified",
    "no-such-room": "Game id not exist",
    "not-seated": "Game id not exist",
    "no-hand": "No card to throw",
    "nothing-to-take": "Last player have not discard yet",
}


def encode(message: JSONObject) -> bytes:
    # Some clients split at }{, which compact JSON has only where a string quotes the client.
    return encode_json(message).replace(b"}{", rb"}\u007b")


def fits(message: JSONObject) -> bool:
    return len(encode(message) + b"\n") < READ_SIZE


def error(refusal: Refusal) -> JSONObject:
    if known := _KNOWN_ERRORS.get(refusal.code):
        return {"reply": 1, "error": known, "code": refusal.code, "hint": refusal.reason}
    return {"reply": 1, "error": refusal.reason, "code": refusal.code}


def room_reply(view: SeatView, token: str, usual_seconds: int) -> JSONObject:
    reply = {"reply": 0, "game_id": view.number, "player_id": view.seat, "token": token}
    if view.extended:
        return reply | write_room(view, usual_seconds)
    return reply


def joined(seat: int, view: SeatView) -> JSONObject:
    news = {"reply": 0, "msg": f"Player {seat} join the game"}
    return news | {"players": write_players(view.players)} if view.extended else news


def disconnected(seat: int) -> JSONObject:
    return {"reply": 0, "msg": f"Player {seat} disconnected."}


def left(seat: int) -> JSONObject:
    return {"reply": 0, "action": "leave", "player": seat}


def wants_rematch(seat: int) -> JSONObject:
    return {"reply": 0, "action": "rematch", "player": seat}


def chat(seat: int, text: str) -> JSONObject:
    return {"reply": 0, "action": "chat", "player": seat, "text": text}


def room_list(views: Iterable[SeatView], usual_seconds: int) -> JSONObject:
    """As many of these rooms as fit."""
    rooms: list[JSONObject] = []
    message = {"reply": 0, "action": "list", "rooms": rooms}
    for view in views:
        rooms.append(write_room(view, usual_seconds))
        if not fits(message):
            rooms.pop()
            break
    return message


def look(view: SeatView, usual_seconds: int) -> JSONObject:
    room = write_room(view, usual_seconds)
    return {"reply": 0, "action": "look", **room, "started": view.deal is not None}


def write_room(view: SeatView, usual_seconds: int) -> JSONObject:
    return {
        "points": view.choices.points,
        "partners": view.choices.partners,
        "turn_seconds": view.choices.turn_seconds or usual_seconds,
        "players": write_players(view.players),
    }


def write_players(players: Sequence[Participant]) -> list[JSONObject]:
    """A free seat has no name, as Unity cannot read a null."""
    taken = {player.seat: {"name": player.name, "bot": player.bot} for player in players}
    return [taken.get(str(seat), {"name": "", "bot": False}) for seat in SEATS]
