"""The HTTP side that a robot calls: whole requests in, as values that a check can change."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from attrs import evolve, field, frozen
from twisted.internet.protocol import Factory
from twisted.web import http

from boardsvc.core.http.body import read_fields
from boardsvc.core.refusal import Refusal
from boardsvc.core.text.json import JSONObject
from boardsvc.games.chessrobot.wire.fields import KEYS

MAX_BODY = 64 * 1024


@frozen
class Call:
    method: str
    target: str
    body: bytes
    headers: dict[Any, Any] = field(factory=dict)

    @property
    def path(self) -> str:
        return self.target.partition("?")[0].rstrip("/")

    @property
    def move(self) -> object:
        """What a request to play is about."""
        fields = _fields_in(self.body)
        return (fields.get("move"), fields.get("occupancy")) if fields else self.body

    @property
    def shown(self) -> str:
        """Its body for a transcript, with no key."""
        fields = _fields_in(self.body)
        if not fields and "key" in self.body.decode("latin-1").replace("\0", "").lower():
            return f"({len(self.body)} bytes, not shown)"
        return (self.with_fields(*KEYS) if KEYS & fields.keys() else self).body.decode("latin-1")

    def with_fields(self, *dropped: str, **changes: object) -> "Call":
        """As JSON. Unchanged if the server could not read its body."""
        if not (fields := _fields_in(self.body)):
            return self
        kept = {key: value for key, value in fields.items() if key not in dropped}
        return evolve(self, body=json.dumps(kept | changes).encode())


@frozen
class Reply:
    status: int
    body: bytes
    headers: dict[bytes, bytes] = field(factory=lambda: {b"content-type": b"application/json"})

    @property
    def fields(self) -> JSONObject:
        return _fields_in(self.body)

    def with_fields(self, **changes: object) -> "Reply":
        return evolve(self, body=json.dumps(self.fields | changes).encode())


class Front(Factory):
    noisy = False

    def __init__(self, receive: Callable[["Request"], None], channels: set[Any]) -> None:
        self.receive = receive
        self.channels = channels

    def buildProtocol(self, addr: Any) -> Any:
        return _Channel(self)

    def log(self, request: Any) -> None:
        """Twisted calls it. The transcript is the log."""


class Request(http.Request):
    channel: Any
    transport: Any

    def handleContentChunk(self, data: bytes) -> None:
        assert self.content is not None
        if self.content.tell() + len(data) > MAX_BODY:
            self.drop()
        else:
            super().handleContentChunk(data)

    def drop(self) -> None:
        if self.channel is not None:
            self.transport.abortConnection()

    def process(self) -> None:
        self.channel.factory.receive(self)


class _Channel(http.HTTPChannel):
    requestFactory: Any = Request
    factory: Any

    def __init__(self, front: Front) -> None:
        super().__init__()
        self.factory = front

    def connectionMade(self) -> None:
        super().connectionMade()
        self.factory.channels.add(self)

    def connectionLost(self, reason: Any = None) -> None:
        self.factory.channels.discard(self)
        super().connectionLost(reason)


def _fields_in(body: bytes) -> JSONObject:
    with suppress(Refusal):
        return read_fields(body)
    return {}
