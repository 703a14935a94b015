"""A wire that every game in rooms has, for a page or a bot that knows nothing of the game.

Each line is a JSON object. The server lists the legal moves, and the client picks one.
"""

from collections.abc import Sequence
from math import ceil
from typing import Any

from attrs import astuple, field, frozen, has
from twisted.internet.protocol import Factory

from boardsvc.core.connection import Connections
from boardsvc.core.lifecycle import Phase
from boardsvc.core.lines import LineParser
from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms.connection import Lobby, RoomConnection
from boardsvc.core.rooms.match import TurnMatch
from boardsvc.core.text.json import decode_json, encode_json
from boardsvc.core.turnrecord.seating import AnySeat

#: The code of the refusal of a move that was chosen in an earlier position.
STALE = "stale-position"

_FIELDS = {"command": str, "room": str, "token": str, "key": str, "position": int, "index": int}


@frozen
class Request:
    command: str = ""
    room: str = field(default="", repr=False)
    token: str | None = field(default=None, repr=False)
    key: str | None = field(default=None, repr=False)
    position: int | None = None
    index: int | None = None


def read_request(line: bytes) -> Request:
    fields = decode_json(line)
    if not isinstance(fields, dict):
        raise Refusal("bad-command", 'send an object, such as {"command":"open"}')
    given = {name: fields[name] for name in _FIELDS if fields.get(name) is not None}
    for name, value in given.items():
        if type(value) is not _FIELDS[name]:
            wanted = "a string" if _FIELDS[name] is str else "a whole number"
            raise Refusal("bad-command", f"`{name}` must be {wanted}")
    return Request(**given)


def label_of(move: object) -> str:
    """Its `str`, or for an attrs class that has none its name and values."""
    if not has(type(move)) or type(move).__str__ is not object.__str__:
        return str(move)
    values = astuple(move, recurse=False)  # type: ignore[arg-type]
    return " ".join([type(move).__name__, *map(label_of, values)])


class PlainConnection(RoomConnection[Request]):
    secret_after = b'"key"'

    def __init__(self, connections: Connections, rooms: Lobby, kind: str) -> None:
        super().__init__(connections, LineParser(read_request), rooms)
        self.kind = kind  # type: ignore[misc]
        self._match: TurnMatch[Any] | None = None
        self._seat: AnySeat = None
        self._position = 0
        self._moves: Sequence[Any] = ()

    async def handle(self, command: Request) -> None:
        match command.command:
            case "open":
                await self.open_room(key=command.key)
            case "random":
                await self.join_any_room(key=command.key)
            case "join":
                await self.join_room(command.room, command.token, key=command.key)
            case "bots":
                self.call_bots()
            case "move":
                await self.move(self._chosen(command))
            case _:
                raise Refusal("bad-command", "`command` must be open, random, join, bots or move")

    def keep_waiting(self) -> None:
        super().keep_waiting()
        self._say(type="waiting")

    def seated(self, match: TurnMatch[Any], seat: AnySeat) -> None:
        self._match, self._seat = match, seat
        super().seated(match, seat)

    def welcome(self, room: str, seat: AnySeat, token: str) -> None:
        assert self._match is not None
        self._say(type="seat", match=self._match.id, room=room, seat=seat, token=token)

    def show(self, view: Any, headline: str) -> None:
        match = self._match
        assert match is not None
        to_move = match.phase is Phase.PLAYING and match.rules.to_move(match.state) == self._seat
        self._moves = match.rules.legal_moves(match.state, self._seat) if to_move else ()
        self._position += 1
        as_json, seconds = match.record.converter.unstructure, match.seconds_left
        self._say(
            type="position",
            position=self._position,
            state=match.phase,
            headline=headline,
            view=as_json(view),
            seconds=None if seconds is None else ceil(round(seconds, 3)),
            moves=[{"label": label_of(move), "move": as_json(move)} for move in self._moves],
        )

    def explain(self, refusal: Refusal) -> None:
        self._say(type="error", code=refusal.code, error=refusal.reason)

    def _chosen(self, request: Request) -> Any:
        if request.position != self._position:
            raise Refusal(STALE, f"the game is at position {self._position}; choose from its moves")
        if not self._moves:
            raise Refusal("out-of-turn", "you have no move now; wait for a position with some")
        if request.index is None or not 0 <= request.index < len(self._moves):
            raise Refusal("bad-index", f"`index` must be from 0 to {len(self._moves) - 1}")
        return self._moves[request.index]

    def _say(self, **message: Any) -> None:
        self.send(encode_json(message) + b"\n")


def plain_factory(connections: Connections, rooms: Lobby, kind: str) -> Factory[PlainConnection]:
    return Factory.forProtocol(lambda: PlainConnection(connections, rooms, kind))
