"""A reply that is written bit by bit, no faster than its client reads."""

from collections.abc import Iterator
from contextlib import contextmanager

from twisted.internet.interfaces import IPushProducer, IReactorTime
from twisted.internet.task import LoopingCall
from zope.interface import implementer

from boardsvc.core.http import Exchange, HeadersOnly
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.signal import Signal
from boardsvc.core.text.json import encode_json

EVENT_STREAM = "text/event-stream"
# Keeps proxies from closing a quiet feed.
HEARTBEAT = 15.0


@implementer(IPushProducer)
class Stream:
    """Nothing is queued for a slow client: whoever writes to it waits."""

    def __init__(self, request: Exchange) -> None:
        #: Paused and resumed with this stream, if it writes to the request by itself.
        self.producer: IPushProducer | None = None
        self._request = request
        self._paused = False
        self._resumed = Signal()

    async def write(self, data: bytes) -> None:
        if data:
            self._request.write(data)
        while self._paused:
            await self._resumed.wait()

    async def send_event(self, name: str, value: object, event_id: int | None = None) -> None:
        await self.write(event_bytes(name, value, event_id))

    def ping(self) -> None:
        if not self._paused:
            self._request.write(b":\n\n")

    def pauseProducing(self) -> None:
        self._paused = True
        if self.producer is not None:
            self.producer.pauseProducing()

    def resumeProducing(self) -> None:
        self._paused = False
        self._resumed.set()
        if self.producer is not None:
            self.producer.resumeProducing()

    def stopProducing(self) -> None:
        self._paused = True  # Klein cancels the route next


def event_bytes(name: str, value: object, event_id: int | None = None) -> bytes:
    """One server-sent event."""
    head = b"" if event_id is None else b"id: %d\n" % event_id
    return b"%sevent: %s\ndata: %s\n\n" % (head, name.encode(), encode_json(value))


def require_feed(request: Exchange) -> None:
    if not wants_feed(request):
        raise Refusal("not-a-feed", f"this route only streams; send `Accept: {EVENT_STREAM}`")


def wants_feed(request: Exchange) -> bool:
    return EVENT_STREAM.encode() in (request.getHeader(b"Accept") or b"")


@contextmanager
def streaming(request: Exchange, content_type: str) -> Iterator[Stream]:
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


@contextmanager
def feeding(request: Exchange, clock: IReactorTime) -> Iterator[Stream]:
    """A stream of server-sent events, which lasts until the client leaves."""
    request.endless = True
    request.setHeader(b"X-Accel-Buffering", b"no")
    with streaming(request, EVENT_STREAM) as stream:
        heartbeat = LoopingCall(stream.ping)
        heartbeat.clock = clock
        heartbeat.start(HEARTBEAT)
        try:
            yield stream
        finally:
            heartbeat.stop()
