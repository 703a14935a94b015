"""Feeds of a value that changes. It is worked out once, however many are looking, and a slow
reader skips to the latest instead of queueing."""

from collections.abc import Awaitable, Callable, Hashable

from attrs import frozen
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from boardsvc.core.http import Exchange
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.signal import Signal
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.core.text.json import JSONObject
from boardsvc.web.stream import event_bytes, feeding

# Not every change is announced: a Zappy world's is not, nor one made on another node.
LOOK_AGAIN_AFTER = 1.0


@frozen
class Source:
    read: Callable[[], Awaitable[JSONObject]]
    #: The least time between two readings.
    pause: float
    #: Has its argument called at each change, until its result is called.
    subscribe: Callable[[Callable[..., None]], Callable[[], None]] | None = None


class _Topic:
    def __init__(self, source: Source, clock: IReactorTime) -> None:
        self.latest = b""
        self.followers: set[Signal] = set()
        self._source = source
        self._clock = clock
        self._changed = Signal()

    async def run(self) -> None:
        subscribe = self._source.subscribe
        unsubscribe = subscribe(self._changed.set) if subscribe else lambda: None
        try:
            while self.followers:
                await self._read()
                await deferLater(self._clock, self._source.pause)
                await self._changed.wait_at_most(LOOK_AGAIN_AFTER, self._clock)
        finally:
            unsubscribe()

    async def _read(self) -> None:
        try:
            latest = event_bytes("state", await self._source.read())
        except Refusal as refusal:
            latest = event_bytes("refusal", {"error": refusal.reason, "code": refusal.code})
        if latest != self.latest:
            self.latest = latest
            for follower in list(self.followers):
                follower.set()


class Topics:
    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._topics: dict[Hashable, _Topic] = {}
        self._stops: dict[Hashable, Callable[[], None]] = {}

    async def feed(self, request: Exchange, key: Hashable, source: Source) -> None:
        """Send `state` events until the client leaves. The first follower's `source` is used."""
        topic = self._topics.setdefault(key, _Topic(source, self._clock))
        fresh = Signal()
        topic.followers.add(fresh)
        if key not in self._stops:
            self._stops[key] = spawn(topic.run()).cancel
        try:
            with feeding(request, self._clock) as feed:
                if topic.latest:
                    fresh.set()
                while True:
                    await fresh.wait()
                    await feed.write(topic.latest)
        finally:
            topic.followers.remove(fresh)
            if not topic.followers:
                del self._topics[key]
                self._stops.pop(key)()
