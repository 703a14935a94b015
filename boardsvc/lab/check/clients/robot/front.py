"""The HTTP side that a robot calls: whole requests in, as values that a check can change."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from attrs import evolve, field, frozen
from twisted.internet.protocol import Factory
from twisted.web import http

from boardsvc.core.text.json import JSONObject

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
        fields = _object_in(self.body)
        return (fields.get("move"), fields.get("occupancy")) if fields else self.body

    def with_fields(self, *dropped: str, **changes: object) -> "Call":
        """Unchanged if its body is not JSON."""
        if not (fields := _object_in(self.body)):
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
        return _object_in(self.body)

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


def _object_in(body: bytes) -> JSONObject:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(body), dict):
            return value
    return {}
