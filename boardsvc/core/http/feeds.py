"""Feeds, and other replies that are written bit by bit, no faster than their client reads."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager
from typing import NamedTuple

from attrs import frozen
from twisted.internet.interfaces import IPushProducer, IReactorTime
from twisted.internet.task import LoopingCall
from twisted.web.server import Request
from zope.interface import implementer

from boardsvc.core.scheduling.signal import Signal

EVENT_STREAM = "text/event-stream"
# Keeps proxies from closing a quiet feed.
HEARTBEAT = 15.0


class HeadersOnly(Exception):
    """Ends a route that was asked with HEAD, once it has set its headers."""


def forget_traceback(error: BaseException | None) -> None:
    """Twisted's frames hold the error that they throw, and so a cycle holds all that they do."""
    if error is not None:
        error.__traceback__ = None


class Event(NamedTuple):
    name: str
    json: bytes
    id: int | None = None


@frozen
class Feed:
    """What a route returns to a caller that wants a feed.

    The next event is asked for only when the client has room for it, so nothing is ever queued.
    """

    events: AsyncGenerator[Event, None]


@implementer(IPushProducer)
class Stream:
    """Whoever writes to it waits while its client is behind."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._paused = False
        self._resumed = Signal()

    async def write(self, data: bytes) -> None:
        if data:
            self._request.write(data)
        while self._paused:
            await self._resumed.wait()

    def ping(self) -> None:
        if not self._paused:
            self._request.write(b":\n\n")

    def pauseProducing(self) -> None:
        self._paused = True

    def resumeProducing(self) -> None:
        self._paused = False
        self._resumed.set()

    def stopProducing(self) -> None:
        self._paused = True  # Klein cancels the route next


@contextmanager
def streaming(request: Request, content_type: str) -> Iterator[Stream]:
    stream = Stream(request)
    request.setHeader(b"Content-Type", content_type)
    request.setHeader(b"Cache-Control", b"no-store")
    if request.method == b"HEAD":
        raise HeadersOnly
    request.registerProducer(stream, True)
    try:
        yield stream
    finally:
        if request.channel is not None:
            request.unregisterProducer()
        request.producer = None


async def send_events(request: Request, feed: Feed, clock: IReactorTime) -> None:
    """As server-sent events, until the feed ends or the client leaves."""
    request.setHeader(b"X-Accel-Buffering", b"no")
    with streaming(request, EVENT_STREAM) as stream:
        heartbeat = LoopingCall(stream.ping)
        heartbeat.clock = clock
        heartbeat.start(HEARTBEAT)
        try:
            async with aclosing(feed.events) as events:
                async for event in events:
                    await stream.write(event_bytes(event))
        finally:
            heartbeat.stop()


def event_bytes(event: Event) -> bytes:
    head = b"" if event.id is None else b"id: %d\n" % event.id
    return b"%sevent: %s\ndata: %s\n\n" % (head, event.name.encode(), event.json)
