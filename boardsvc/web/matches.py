"""Matches, live or stored, as a spectator sees them."""

from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from functools import partial
from typing import Any, cast

from twisted.web import http

from boardsvc.core.game import IGame
from boardsvc.core.host import Host
from boardsvc.core.http import Caller, Exchange, Feed, Routes, json_app, typed
from boardsvc.core.http.feeds import Event, streaming
from boardsvc.core.http.topics import LOOK_AGAIN_AFTER, STATE_EVENTS, Source, Topics
from boardsvc.core.interfaces.live_game import LiveGame
from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Phase
from boardsvc.core.match import Match
from boardsvc.core.record import Entry, RecordFormat, row_json
from boardsvc.core.record.reader import RecordReader
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.registry import GameRegistry
from boardsvc.core.scheduling.fair_queue import FairQueue
from boardsvc.core.scheduling.signal import Signal
from boardsvc.core.text.json import JSONObject, encode_json
from boardsvc.web.shapes import (
    EventPage,
    EventsQuery,
    MatchesQuery,
    MatchInFull,
    MatchPage,
    MatchSummary,
)

PREFIX = "/api/v1/matches"
ONE = f"{PREFIX}/<int:match_id>"
ONE_REFUSES = (403, 404, 410, 503)
VIEW_PAUSE = 0.05
BULKY_VIEW_PAUSE = 0.5


def summary_of(row: MatchRow) -> MatchSummary:
    return cast(MatchSummary, row_json(row))


def no_match(match_id: int) -> Refusal:
    return Refusal("no-match", f"there is no match {quote(str(match_id))}")


class Spectator:
    """Describes one match, as often as it is asked, wherever that match is by then."""

    def __init__(
        self,
        registry: GameRegistry,
        record: RecordFormat[Any, Any],
        match_id: int,
        share: FairQueue,
    ) -> None:
        self._registry = registry
        self._share = share
        self._record = record
        self._id = match_id
        self._reader = RecordReader(record, match_id)
        self._last_seen: LiveGame | None = None

    async def describe(self) -> MatchInFull:
        live = self._registry.live(self._id)
        match = self._last_seen = live or self._last_seen
        # An unrecorded match leaves no trace when it ends, so its last view is taken from it.
        if match is not None and (live or match.phase is Phase.FINISHED):
            return {
                **summary_of(match.row),
                "recorded": match.recorded,
                "takes_bots": isinstance(match, Match) and match.takes_bots,
                "view": match.view(),
            }
        if (row := await self._registry.row(self._id)) is None:
            raise no_match(self._id)
        view = None if self._record.bulky else self._record.view(await self._stored_state())
        return {**summary_of(row), "recorded": True, "takes_bots": False, "view": view}

    async def _stored_state(self) -> object:
        async for _ in self._share.paced(self._reader.read(self._registry.journal)):
            pass
        return self._reader.state


class MatchRoutes:
    app = json_app({"no-match": http.NOT_FOUND})

    def __init__(self, host: Host, games: Sequence[IGame]) -> None:
        self._registry = host.registry
        self._journal = host.registry.journal
        self._records = {game.record.kind: game.record for game in games}
        self._clock = host.clock
        self._share = host.connections.output_queue
        self._topics = Topics(host.clock)
        self.routes = Routes((PREFIX,), self.app, cors=True)

    @app.route(PREFIX, methods=["GET"])
    @typed(refuses=[503])
    async def matches(self, request: Exchange, query: MatchesQuery) -> MatchPage:
        """Matches, newest first"""
        if query.kind is not None and query.kind not in self._records:
            reason = f"`kind` must be one of {', '.join(self._records)}, not {quote(query.kind)}"
            raise Refusal("bad-parameter", reason)
        rows = await self._registry.page(
            query.kind, query.state, query.before, query.limit, query.name
        )
        return {"matches": [summary_of(row) for row in rows]}

    @app.route(ONE, methods=["GET"])
    @typed(internet=True, refuses=ONE_REFUSES, feed=STATE_EVENTS)
    async def match(self, caller: Caller, match_id: int) -> MatchInFull | Feed:
        """What a spectator may see of a match

        From the internet, send one of its secrets as `Authorization: Bearer`.
        """
        _, record = await self._find(caller, match_id)
        spectator = Spectator(self._registry, record, match_id, self._share)
        if not caller.wants_feed:
            return await spectator.describe()
        source = Source(
            spectator.describe,
            BULKY_VIEW_PAUSE if record.bulky else VIEW_PAUSE,
            partial(self._registry.subscribe, match_id=match_id),
            partial(self._changes_unannounced, match_id, record),
        )
        return self._topics.feed(match_id, source)

    @app.route(f"{ONE}/events", methods=["GET"])
    @typed(
        internet=True,
        refuses=ONE_REFUSES,
        reply=EventPage,
        feed="an `event` for each, past and future, and then `end`. It takes `Last-Event-ID`",
    )
    async def events(self, caller: Caller, match_id: int, query: EventsQuery) -> bytes | Feed:
        """A match's record, without its secrets"""
        row, record = await self._find(caller, match_id)
        after = query.after if caller.last_event_id is None else caller.last_event_id
        first, limit = 0 if after is None else after + 1, query.limit
        if caller.wants_feed:
            return Feed(self._follow_events(row, first, query.views))
        opening, separator, more = b'{"events":[', b"", False
        with streaming(cast(Exchange, caller), "application/json") as stream:
            async for entry in self._read(RecordReader(record, match_id)):
                if more := limit is not None and entry.number >= first + limit:
                    break
                if entry.number >= first:
                    event = encode_json(self._entry_json(row, entry, query.views))
                    await stream.write(opening + separator + event)
                    opening, separator = b"", b","
        return opening + (b"]}" if limit is None else b'],"more":%s}' % encode_json(more))

    @app.route(f"{ONE}/export", methods=["GET"])
    @typed(internet=True, refuses=ONE_REFUSES, media="*/*")
    async def export(self, request: Exchange, match_id: int) -> bytes:
        """A match as a file: PGN for chess, the GUI stream for Zappy, else JSON Lines"""
        row, record = await self._find(request, match_id)
        reader = RecordReader(record, match_id)
        name = f"{row.kind}-{row.id}.{record.export_suffix}"
        request.setHeader(b"Content-Disposition", f'attachment; filename="{name}"')
        with streaming(request, record.export_type) as stream:
            async for entry in self._read(reader):
                await stream.write(record.export_entry(row, entry))
        return record.export_end(row, reader.state)

    async def _follow_events(
        self, row: MatchRow, first: int, views: bool
    ) -> AsyncGenerator[Event, None]:
        # Each change is only a nudge to read the journal on, so a slow client queues nothing.
        record = self._records[row.kind]
        reader, changed = RecordReader(record, row.id), Signal()
        unsubscribe = self._registry.subscribe(changed.set, row.id)
        try:
            while latest := await self._registry.row(row.id):
                async for entry in self._read(reader):
                    if entry.number >= first:
                        event = encode_json(self._entry_json(latest, entry, views))
                        yield Event("event", event, entry.number)
                if latest.phase is Phase.FINISHED:
                    break
                if self._changes_unannounced(row.id, record):
                    await changed.wait_at_most(LOOK_AGAIN_AFTER, self._clock)
                else:
                    await changed.wait()
                await self._share.give_way()  # a move wakes every follower at once
            yield Event("end", encode_json(row_json(latest) if latest else None))
        finally:
            unsubscribe()

    def _changes_unannounced(self, match_id: int, record: RecordFormat[Any, Any]) -> bool:
        """A world's changes are too many to announce, and another node's do not reach us."""
        if self._registry.live(match_id) is None:
            return self._registry.cluster.shared
        return record.bulky

    def _read(self, reader: RecordReader[Any, Any]) -> AsyncIterator[Entry[Any, Any]]:
        return self._share.paced(reader.read(self._journal))

    def _entry_json(self, row: MatchRow, entry: Entry[Any, Any], views: bool) -> JSONObject:
        record = self._records[row.kind]
        event = record.entry_json(row, entry)
        return {**event, "view": record.view(entry.state)} if views else event

    async def _find(self, caller: Caller, match_id: int) -> tuple[MatchRow, RecordFormat[Any, Any]]:
        await caller.require_match(match_id)  # a stranger is not even told whether there is one
        row = await self._registry.row(match_id)
        if row is None:
            raise no_match(match_id)
        if row.kind not in self._records:
            raise Refusal("no-match", f"match {row.id} is of {row.kind}, which is not installed")
        return row, self._records[row.kind]
