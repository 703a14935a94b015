"""Zappy as a game whose worlds are on another server: one match for each connection to it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from attrs import frozen
from twisted.internet.endpoints import connectProtocol
from twisted.internet.error import ConnectError, DNSLookupError
from twisted.internet.interfaces import IStreamClientEndpoint
from twisted.internet.task import deferLater

from boardsvc.core.host import GameService, Host
from boardsvc.core.match import Match
from boardsvc.core.refusal import Refusal, Unavailable, quote
from boardsvc.games.zappy.protocol.gui import GUIFactory
from boardsvc.games.zappy.record import RECORD, Ended, Ending, Event, Won, WorldSummary
from boardsvc.games.zappy.variants import DEFAULT
from boardsvc.lab.watch.match import WatchedMatch
from boardsvc.lab.watch.stream import FilteredStream
from boardsvc.lab.watch.upstream import NotZappy, Upstream

RETRY_SECONDS = 1.0


@frozen
class Target:
    name: str  # `HOST:PORT`
    endpoint: IStreamClientEndpoint
    poll: bool


class WatchService(GameService):
    def __init__(self, host: Host, tell: Callable[[str], None]) -> None:
        super().__init__(GUIFactory(host.connections, self._scene, DEFAULT.dialect))
        self._clock = host.clock
        self._roster = host.registry.enrol(RECORD, Match[WorldSummary, Event])
        self._tell = tell
        self._match: WatchedMatch | None = None
        self._is_wanted = True

    async def watch(self, target: Target, began: Callable[[int], None]) -> None:
        """Until the operator stops it. Only the first connection may fail; others are retried."""
        await self._watch_one(target, began)
        while self._is_wanted:
            await deferLater(self._clock, RETRY_SECONDS)
            with suppress(ConnectError, DNSLookupError, NotZappy, Unavailable):
                await self._watch_one(target, began)

    def _scene(self) -> WatchedMatch:
        if self._match is None or self._match.ended.called:
            raise Refusal("world-over", "no world is being watched just now")
        return self._match

    async def _watch_one(self, target: Target, began: Callable[[int], None]) -> None:
        stream = FilteredStream(self._tell)
        upstream = Upstream(self._clock, stream)
        await connectProtocol(target.endpoint, upstream)
        try:
            await upstream.learn_the_world()
            if stream.world.winner is None:
                match = self._match = WatchedMatch(self._roster, stream, target.name)
                match.ended.addCallback(partial(self._ended, match, stream, upstream))
                began(match.id)
            else:
                self._tell(f"That world was won already, by {quote(stream.world.winner)}.")
            await upstream.follow(target.poll)
        finally:
            ending = Ending.HUNG_UP if upstream.closed else Ending.UNWATCHED
            upstream.transport.abortConnection()
            if self._match is not None:
                await self._match.end(ending)
        if self._is_wanted:
            self._tell("The server has hung up. It will be joined again when it is back.")

    def _ended(
        self, match: WatchedMatch, stream: FilteredStream, upstream: Upstream, end: Won | Ended
    ) -> None:
        how = f"was won by {quote(end.team)}" if isinstance(end, Won) else "has ended"
        if isinstance(end, Ended) and end.ending is Ending.UNWATCHED:
            how, self._is_wanted = "is no longer watched; its world goes on", False
            upstream.transport.abortConnection()
        self._tell(f"Match {match.id} {how}. Lines flagged: {stream.flagged:,}.")
