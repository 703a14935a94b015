"""Zappy as a game whose worlds are on another server: one match for each connection to it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from twisted.internet.endpoints import connectProtocol
from twisted.internet.error import ConnectError, DNSLookupError
from twisted.internet.interfaces import IStreamClientEndpoint
from twisted.internet.task import deferLater

from boardsvc.core.host import GameService, Host
from boardsvc.core.lifecycle import StopReason
from boardsvc.core.match import Match
from boardsvc.core.refusal import Unavailable, quote
from boardsvc.games.zappy.record import RECORD, Event, WorldSummary
from boardsvc.lab.watch.match import WatchedMatch
from boardsvc.lab.watch.relay import RelayFactory
from boardsvc.lab.watch.stream import FilteredStream
from boardsvc.lab.watch.upstream import NotZappy, Upstream

RETRY_SECONDS = 1.0


class WatchService(GameService):
    def __init__(self, host: Host, tell: Callable[[str], None]) -> None:
        super().__init__(RelayFactory(host.connections, lambda: self._match))
        self._clock = host.clock
        self._roster = host.registry.enrol(RECORD, Match[WorldSummary, Event])
        self._tell = tell
        self._match: WatchedMatch | None = None

    async def watch(
        self, endpoint: IStreamClientEndpoint, poll: bool, began: Callable[[int], None]
    ) -> None:
        """Until it is cancelled. Only the first connection may fail: later ones are retried."""
        await self._watch_one(endpoint, poll, began)
        while True:
            await deferLater(self._clock, RETRY_SECONDS)
            with suppress(ConnectError, DNSLookupError, NotZappy, Unavailable):
                await self._watch_one(endpoint, poll, began)

    async def _watch_one(
        self, endpoint: IStreamClientEndpoint, poll: bool, began: Callable[[int], None]
    ) -> None:
        stream = FilteredStream(self._tell)
        upstream = Upstream(self._clock, stream)
        await connectProtocol(endpoint, upstream)
        try:
            await upstream.learn_the_world()
            if stream.world.winner is None:
                self._match = WatchedMatch(self._roster.open(), stream)
                self._roster.attach(self._match)
                self._match.ended.addCallback(partial(self._ended, self._match.id, stream))
                began(self._match.id)
            else:
                self._tell(f"That world was won already, by {quote(stream.world.winner)}.")
            await upstream.follow(poll)
        finally:
            upstream.transport.abortConnection()
            if self._match is not None:
                await self._match.stop(StopReason.INTERRUPTED)
        self._tell("The server has hung up. It will be joined again when it is back.")

    def _ended(self, match_id: int, stream: FilteredStream, winner: str | None) -> None:
        how = "has ended" if winner is None else f"was won by {quote(winner)}"
        self._tell(f"Match {match_id} {how}. Lines flagged: {stream.flagged:,}.")
