"""Feeds of a value that changes. It is worked out once, however many are looking, and a slow
reader skips to the latest instead of queueing."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Hashable

from attrs import frozen
from twisted.internet.defer import CancelledError
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater
from twisted.logger import Logger

from boardsvc.core.http.feeds import Event, Feed, forget_traceback
from boardsvc.core.http.routes import internal_error
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.signal import Signal
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.core.text.json import encode_json

LOOK_AGAIN_AFTER = 1.0
STATE_EVENTS = "a `state` event whenever this changes, or a `refusal` while it cannot be given"

log = Logger()


@frozen
class Source:
    read: Callable[[], Awaitable[object]]
    #: The least time between two readings.
    pause: float
    #: Has its argument called at each change, until its result is called.
    subscribe: Callable[[Callable[..., None]], Callable[[], None]] | None = None
    #: Whether the next change may go unannounced, so that it has to be looked for.
    must_poll: Callable[[], bool] = lambda: True


class _Topic:
    def __init__(self, source: Source, clock: IReactorTime) -> None:
        self.latest: Event | None = None
        self.followers: set[Signal] = set()
        self._source = source
        self._clock = clock
        self._changed = Signal()

    async def run(self) -> None:
        subscribe = self._source.subscribe
        unsubscribe = subscribe(self._changed.set) if subscribe else lambda: None
        try:
            while self.followers:
                was_read = await self._read()
                await deferLater(self._clock, self._source.pause)
                if was_read and not self._source.must_poll():
                    await self._changed.wait()
                else:
                    await self._changed.wait_at_most(LOOK_AGAIN_AFTER, self._clock)
        except CancelledError as error:
            forget_traceback(error)
        finally:
            unsubscribe()

    async def _read(self) -> bool:
        try:
            latest = Event("state", encode_json(await self._source.read()))
        except Refusal as refusal:
            latest = _refusal(refusal)
        except CancelledError:
            raise
        except Exception:
            latest = _refusal(internal_error())
            if latest != self.latest:
                log.failure("A feed could not be read")
        if latest != self.latest:
            self.latest = latest
            for follower in list(self.followers):
                follower.set()
        return latest.name == "state"


def _refusal(refusal: Refusal) -> Event:
    return Event("refusal", encode_json({"error": refusal.reason, "code": refusal.code}))


class Topics:
    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._topics: dict[Hashable, _Topic] = {}
        self._stops: dict[Hashable, Callable[[], None]] = {}

    def feed(self, key: Hashable, source: Source) -> Feed:
        """A `state` event at each change, or a `refusal`. The first follower's `source` is used."""
        return Feed(self._follow(key, source))

    async def _follow(self, key: Hashable, source: Source) -> AsyncGenerator[Event, None]:
        topic = self._topics.setdefault(key, _Topic(source, self._clock))
        fresh = Signal()
        topic.followers.add(fresh)
        if key not in self._stops:
            self._stops[key] = spawn(topic.run()).cancel
        if topic.latest:
            fresh.set()
        try:
            while True:
                await fresh.wait()
                assert topic.latest is not None
                yield topic.latest
        finally:
            topic.followers.remove(fresh)
            if not topic.followers:
                del self._topics[key]
                self._stops.pop(key)()
