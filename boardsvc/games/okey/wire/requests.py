"""What a client can ask, read from the objects that it sends."""

from collections.abc import Callable
from typing import TypeAlias, cast

from attrs import field, frozen

from boardsvc.core.jsontext import JSONObject, decode_json, encode_json
from boardsvc.core.refusal import Refusal, quote
from boardsvc.games.okey.rules.seating import MOST_BOTS, no_such_room
from boardsvc.games.okey.rules.tiles import FALSE_JOKER
from boardsvc.games.okey.rules.turns import Draw, Move, Take, Throw
from boardsvc.games.okey.wire.framing import Frame, Framer
from boardsvc.games.okey.wire.tiles import read_integer, read_rack, write_tile

_COMMANDS = {"room": ("create", "join", "random"), "game": ("draw", "take", "throw")}


@frozen
class Create:
    bots: int = 0


@frozen
class JoinRandom:
    pass


@frozen
class Join:
    number: int = field(repr=False)
    token: str | None = field(default=None, repr=False)


@frozen
class Play:
    number: int = field(repr=False)
    move: Move


Request: TypeAlias = Create | JoinRandom | Join | Play


class RequestParser:
    def __init__(self, on_lines: Callable[[], None] = lambda: None) -> None:
        self._framer = Framer(on_lines)

    @property
    def unparsed(self) -> bytes:
        return self._framer.unparsed

    def feed(self, data: bytes) -> list[Request | Refusal]:
        return [_understand(frame) for frame in self._framer.feed(data)]

    def flush(self) -> list[Request | Refusal]:
        return [_understand(frame) for frame in self._framer.flush()]


def write_request(request: Join | Play) -> bytes:
    """As one node passes it to another."""
    message: JSONObject = {"action": "game", "game_id": request.number}
    match request:
        case Join(token=token):
            message |= {"action": "room", "command": "join", "token": token}
        case Play(move=Throw(kept)):
            slots = [write_tile(tile, FALSE_JOKER) for tile in kept]
            message |= {"command": "throw", "hand": slots}
        case Play(move=move):
            message["command"] = "draw" if move == Draw() else "take"
    return encode_json(message)


def read_request(data: bytes) -> Request:
    """What `write_request` wrote."""
    return _read_request(cast(JSONObject, decode_json(data)))


def _understand(frame: Frame) -> Request | Refusal:
    try:
        return frame if isinstance(frame, Refusal) else _read_request(frame)
    except Refusal as refusal:
        return refusal


def _read_request(message: JSONObject) -> Request:
    match _command(message):
        case "create":
            return Create(_bots(message))
        case "random":
            return JoinRandom()
        case "join":
            return Join(_room_number(message), _token(message))
        case "draw":
            return Play(_room_number(message), Draw())
        case "take":
            return Play(_room_number(message), Take())
        case _:
            return Play(_room_number(message), _throw(message))


def _given(message: JSONObject, key: str) -> object:
    """Unity's serialiser cannot leave a field out, so it sends an empty string for none."""
    value = message.get(key)
    return None if value == "" else value


def _command(message: JSONObject) -> object:
    action, command = _given(message, "action"), _given(message, "command")
    if action is None or command is None:
        raise Refusal("no-command", "every message needs both an action and a command")
    if not isinstance(action, str) or action not in _COMMANDS:
        raise Refusal("unknown-action", f"{quote(str(action))} is not an action; use room or game")
    if command not in _COMMANDS[action]:
        raise Refusal(
            "unknown-command",
            f"{quote(str(command))} is not a {action} command; "
            f"use one of {', '.join(_COMMANDS[action])}",
        )
    return command


def _room_number(message: JSONObject) -> int:
    value = _given(message, "game_id")
    if value is None:
        raise Refusal("no-game-id", "add game_id, the number in the room reply")
    number = read_integer(value)
    if number is None:
        raise no_such_room()
    return number


def _token(message: JSONObject) -> str | None:
    token = _given(message, "token")
    if token is None or isinstance(token, str):
        return token
    raise Refusal("bad-token", "token is not a string; send the one in the room reply, or none")


def _bots(message: JSONObject) -> int:
    value = _given(message, "bots")
    count = 0 if value is None else read_integer(value)
    if count is None or not 0 <= count <= MOST_BOTS:
        raise Refusal("bad-bots", f"bots is {quote(str(value))}; use 0 to {MOST_BOTS}")
    return count


def _throw(message: JSONObject) -> Throw:
    hand = _given(message, "hand")
    if hand is None:
        raise Refusal("no-hand", "add hand: the 14 tiles that you keep, without the one you throw")
    return Throw(read_rack(hand))
