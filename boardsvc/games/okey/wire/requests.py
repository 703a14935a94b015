"""What a client can ask, read from the objects that it sends."""

from collections.abc import Callable, Iterator
from typing import TypeAlias, cast

from attrs import asdict, field, frozen

from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text import fold
from boardsvc.core.text.json import JSONObject, decode_json, encode_json
from boardsvc.games.okey.rules.events import NO_CHOICES, Choices
from boardsvc.games.okey.rules.seating import MOST_BOTS, NO_WISHES, Wishes, no_such_room
from boardsvc.games.okey.rules.seats import SEATS
from boardsvc.games.okey.rules.tiles import FALSE_JOKER
from boardsvc.games.okey.rules.turns import Draw, Move, Show, Take, Throw
from boardsvc.games.okey.wire.fields import given, read_number, read_secret, read_switch, read_text
from boardsvc.games.okey.wire.framing import Frame, Framer
from boardsvc.games.okey.wire.tiles import read_integer, read_rack, write_tile

MOST_POINTS = 100
LONGEST_TURN = 3600
LONGEST_NAME = 32
LONGEST_CHAT = 200


@frozen
class Create:
    bots: int = 0
    choices: Choices = NO_CHOICES
    wishes: Wishes = NO_WISHES


@frozen
class JoinRandom:
    choices: Choices = NO_CHOICES
    wishes: Wishes = NO_WISHES


@frozen
class Join:
    number: int = field(repr=False)
    token: str | None = field(default=None, repr=False)
    wishes: Wishes = NO_WISHES


@frozen
class ListRooms:
    pass


@frozen
class Look:
    number: int = field(repr=False)


@frozen
class Play:
    number: int | None = field(repr=False)  # a `show` need not name its room
    move: Move


@frozen
class AskState:
    pass


@frozen
class Chat:
    text: str = field(repr=False)


@frozen
class Leave:
    pass


@frozen
class Rematch:
    pass


@frozen
class Start:
    pass


@frozen
class Remove:
    seat: int


Entry: TypeAlias = Create | JoinRandom | Join
AtTable: TypeAlias = Play | AskState | Chat | Leave | Rematch | Start | Remove
Request: TypeAlias = Entry | ListRooms | Look | AtTable

_READERS: dict[str, dict[str, Callable[[JSONObject], Request]]] = {
    "room": {
        "create": lambda m: Create(read_number(m, "bots", MOST_BOTS), *_choices_and_wishes(m)),
        "join": lambda m: Join(_room(m), _token(m), _wishes(m, read_number(m, "seat", len(SEATS)))),
        "random": lambda m: JoinRandom(*_choices_and_wishes(m)),
        "list": lambda m: ListRooms(),
        "leave": lambda m: Leave(),
        "rematch": lambda m: Rematch(),
        "chat": lambda m: _chat(m),
        "look": lambda m: Look(_room(m)),
        "start": lambda m: Start(),
        "remove": lambda m: Remove(read_number(m, "seat", len(SEATS))),
    },
    "game": {
        "draw": lambda m: Play(_room(m), Draw()),
        "take": lambda m: Play(_room(m), Take()),
        "throw": lambda m: Play(_room(m), _throw(m)),
        "show": lambda m: Play(_room(m) if given(m, "game_id") else None, Show()),
        "state": lambda m: AskState(),
    },
}


class RequestParser:
    def __init__(self, on_lines: Callable[[], None] = lambda: None) -> None:
        self._framer = Framer(on_lines)
        self.peek = self._framer.peek

    @property
    def unparsed(self) -> bytes:
        return self._framer.unparsed

    def feed(self, data: bytes) -> Iterator[Request | Refusal]:
        return map(_understand, self._framer.feed(data))

    def flush(self) -> list[Request | Refusal]:
        return [_understand(frame) for frame in self._framer.flush()]


def write_request(request: Join | JoinRandom | AtTable) -> bytes:
    """As one node passes it to another."""
    fields: JSONObject = {}
    match request:
        case Join(number, token, wishes):
            command, fields = "join", {"game_id": number, "token": token, **asdict(wishes)}
        case JoinRandom(choices, wishes):
            command, fields = "random", asdict(choices) | asdict(wishes)
        case Play(number, move):
            command, fields = type(move).__name__.lower(), {"game_id": number}
            if isinstance(move, Throw):
                slots = [write_tile(tile, FALSE_JOKER) for tile in move.kept]
                fields |= {"hand": slots, "finish": move.finish}
        case Chat(text):
            command, fields = "chat", {"text": text}
        case AskState():
            command = "state"
        case Remove(seat):
            command, fields = "remove", {"seat": seat}
        case Leave() | Rematch() | Start():
            command = type(request).__name__.lower()
    action = "room" if command in _READERS["room"] else "game"
    return encode_json({"action": action, "command": command, **fields})


def read_request(data: bytes) -> Request:
    """What `write_request` wrote."""
    return _read_request(cast(JSONObject, decode_json(data)))


def _understand(frame: Frame) -> Request | Refusal:
    try:
        return frame if isinstance(frame, Refusal) else _read_request(frame)
    except Refusal as refusal:
        return refusal.with_traceback(None)  # which would refer back to the connection


def _read_request(message: JSONObject) -> Request:
    action, command = given(message, "action"), given(message, "command")
    if action is None or command is None:
        raise Refusal("no-command", "every message needs both an action and a command")
    action, command = str(action), str(command)
    readers = _READERS.get(action) or _READERS.get(fold(action))
    if readers is None:
        raise Refusal("unknown-action", f"{quote(action)} is not an action; use room or game")
    read = readers.get(command) or readers.get(fold(command))
    if read is None:
        raise Refusal(
            "unknown-command",
            f"{quote(command)} is not a {fold(action)} command; use one of {', '.join(readers)}",
        )
    return read(message)


def _room(message: JSONObject) -> int:
    number = read_integer(given(message, "game_id") or 0)
    if number == 0:
        raise Refusal("no-game-id", "add game_id, the number in the room reply")
    if number is None:
        raise no_such_room()
    return number if number.bit_length() < 64 else -1  # no room's either, and it can be passed on


def _token(message: JSONObject) -> str | None:
    token = given(message, "token")
    if token is None or isinstance(token, str):
        return token
    raise Refusal("bad-token", "token is not a string; send the one in the room reply, or none")


def _choices_and_wishes(message: JSONObject) -> tuple[Choices, Wishes]:
    choices = Choices(
        read_number(message, "points", MOST_POINTS),
        read_switch(message, "partners"),
        read_number(message, "turn_seconds", LONGEST_TURN),
    )
    return choices, _wishes(message, chose=choices != NO_CHOICES)


def _wishes(message: JSONObject, seat: int = 0, *, chose: bool = False) -> Wishes:
    name, declare = read_text(message, "name", LONGEST_NAME), read_switch(message, "declare")
    extended = bool(chose or name or declare or seat or read_switch(message, "extended"))
    hold, key = read_switch(message, "hold"), read_secret(message, "player_key")
    return Wishes(name, declare, extended, hold, seat or None, key)


def _chat(message: JSONObject) -> Chat:
    if text := read_text(message, "text", LONGEST_CHAT):
        return Chat(text)
    raise Refusal("no-text", "add text, the line that you want to say")


def _throw(message: JSONObject) -> Throw:
    hand = given(message, "hand")
    if hand is None and message.get("hand") != {}:
        raise Refusal("no-hand", "add hand: the 14 tiles that you keep, without the one you throw")
    return Throw(read_rack(hand), read_switch(message, "finish"))
