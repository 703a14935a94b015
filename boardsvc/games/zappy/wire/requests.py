"""What a GUI may ask, and the two ways in which it is refused."""

import re
from typing import ClassVar, TypeAlias

from attrs import fields, frozen

from boardsvc.core.refusal import Refusal, quote
from boardsvc.games.zappy.wire.hints import hidden_byte, unknown


@frozen
class MapSize:
    pass


@frozen
class TileContent:
    x: int
    y: int


@frozen
class MapContent:
    pass


@frozen
class TeamNames:
    pass


@frozen
class PlayerPosition:
    name: ClassVar[str] = "ppo"
    number: int


@frozen
class PlayerLevel:
    name: ClassVar[str] = "plv"
    number: int


@frozen
class PlayerInventory:
    name: ClassVar[str] = "pin"
    number: int


@frozen
class GetFreq:
    pass


@frozen
class SetFreq:
    freq: int


Request: TypeAlias = (
    MapSize
    | TileContent
    | MapContent
    | TeamNames
    | PlayerPosition
    | PlayerLevel
    | PlayerInventory
    | GetFreq
    | SetFreq
)

# Each request, and how it is written.
_REQUESTS: dict[bytes, tuple[type[Request], str]] = {
    b"msz": (MapSize, "msz"),
    b"bct": (TileContent, "bct X Y"),
    b"mct": (MapContent, "mct"),
    b"tna": (TeamNames, "tna"),
    b"ppo": (PlayerPosition, "ppo #n"),
    b"plv": (PlayerLevel, "plv #n"),
    b"pin": (PlayerInventory, "pin #n"),
    b"sgt": (GetFreq, "sgt"),
    b"sst": (SetFreq, "sst T"),
}
_NUMBER = re.compile(rb"\d{1,18}")


def parse_request(line: bytes) -> Request | Refusal:
    name, *arguments = line.split() or [b""]
    if name not in _REQUESTS:
        return unknown("request", name, tuple(_REQUESTS))
    request, usage = _REQUESTS[name]
    if "#" in usage:
        arguments = [argument.removeprefix(b"#") for argument in arguments]
    if len(arguments) != len(fields(request)) or not all(map(_NUMBER.fullmatch, arguments)):
        numbers = ", in whole numbers" if fields(request) else ""
        hidden = hidden_byte(line.strip())
        reason = f"{quote(line.strip())} should read `{usage}`{numbers}"
        return Refusal("wrong-arguments", reason + (f"; it {hidden}" if hidden else ""))
    return request(*map(int, arguments))


def encode_refusal(refusal: Refusal) -> bytes:
    return b"suc\n" if refusal.code in ("unknown-request", "line-too-long") else b"sbp\n"
