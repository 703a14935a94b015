"""Matches, live or stored, as a spectator sees them."""

from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

from twisted.web import http

from boardsvc.core import flags
from boardsvc.core.connection import Connections
from boardsvc.core.game import IGame
from boardsvc.core.http import Exchange, Routes, json_app
from boardsvc.core.interfaces.live_game import LiveGame
from boardsvc.core.interfaces.rows import MAX_MATCH_ID, MatchRow
from boardsvc.core.lifecycle import Phase
from boardsvc.core.match import Match
from boardsvc.core.record import Entry, RecordFormat, row_json
from boardsvc.core.record.reader import RecordReader
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.registry import GameRegistry
from boardsvc.core.scheduling.fair_queue import FairQueue
from boardsvc.core.scheduling.signal import Signal
from boardsvc.core.text.json import JSONObject, encode_json
from boardsvc.web.stream import feeding, streaming, wants_feed
from boardsvc.web.topics import LOOK_AGAIN_AFTER, Source, Topics

PREFIX = "/api/v1/matches"
DEFAULT_PAGE = 50
MAX_PAGE = 500
VIEW_PAUSE = 0.05
BULKY_VIEW_PAUSE = 0.5

_phase = flags.choice("state", Phase.WAITING, "").parse
_count = flags.whole_number(0, MAX_MATCH_ID)


def no_match(match_id: int) -> Refusal:
    return Refusal("no-match", f"there is no match {quote(str(match_id))}")


def _takes_bots(match: LiveGame, view: JSONObject) -> bool:
    """Whether the operator's `bots` would be accepted. The base class refuses it."""
    if not isinstance(match, Match) or match.phase is Phase.FINISHED or view.get("tournament"):
        return False
    return type(match).fill_with_bots is not Match.fill_with_bots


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

    async def describe(self) -> JSONObject:
        live = self._registry.live(self._id)
        match = self._last_seen = live or self._last_seen
        # An unrecorded match leaves no trace when it ends, so its last view is taken from it.
        if match is not None and (live or match.phase is Phase.FINISHED):
            shown = match.view()
            details = {"recorded": match.recorded, "takes_bots": _takes_bots(match, shown or {})}
            return {**row_json(match.row), **details, "view": shown}
        if (row := await self._registry.row(self._id)) is None:
            raise no_match(self._id)
        view = None
        if not self._record.bulky:
            async for _ in self._share.paced(self._reader.read(self._registry.journal)):
                pass
            view = self._record.view(self._reader.state)
        return {**row_json(row), "recorded": True, "takes_bots": False, "view": view}


class MatchRoutes:
    app = json_app({"no-match": http.NOT_FOUND})

    def __init__(
        self, registry: GameRegistry, games: Sequence[IGame], connections: Connections
    ) -> None:
        self._registry = registry
        self._journal = registry.journal
        self._records = {game.record.kind: game.record for game in games}
        self._clock = connections.clock
        self._share = connections.output_queue
        self._topics = Topics(self._clock)
        self.routes = Routes((PREFIX,), self.app, cors=True)

    @app.route(PREFIX, methods=["GET"])
    async def matches(self, request: Exchange) -> bytes:
        rows = await self._registry.page(
            kind=request.parameter("kind", self._kind),
            phase=request.parameter("state", _phase),
            before=request.parameter("before", _count),
            limit=request.parameter("limit", flags.whole_number(1, MAX_PAGE)) or DEFAULT_PAGE,
            name=request.argument("name") or None,
        )
        return request.reply({"matches": [row_json(row) for row in rows]})

    @app.route(f"{PREFIX}/<int:match_id>", methods=["GET"])
    async def match(self, request: Exchange, match_id: int) -> bytes | None:
        _, record = await self._find(match_id)
        spectator = Spectator(self._registry, record, match_id, self._share)
        if not wants_feed(request):
            return request.reply(await spectator.describe())
        pause = BULKY_VIEW_PAUSE if record.bulky else VIEW_PAUSE
        subscribe = partial(self._registry.subscribe, match_id=match_id)
        await self._topics.feed(request, match_id, Source(spectator.describe, pause, subscribe))
        return None

    @app.route(f"{PREFIX}/<int:match_id>/events", methods=["GET"])
    async def events(self, request: Exchange, match_id: int) -> bytes | None:
        row, record = await self._find(match_id)
        after = request.parameter("after", _count)
        views = bool(request.parameter("views", flags.on_or_off))
        limit = request.parameter("limit", flags.whole_number(1, MAX_MATCH_ID))
        if wants_feed(request):
            resume = (request.getHeader(b"Last-Event-ID") or b"")[:16]
            await self._feed_events(request, row, int(resume) if resume.isdigit() else after, views)
            return None
        opening, separator, more = b'{"events":[', b"", False
        first = 0 if after is None else after + 1
        with streaming(request, "application/json") as stream:
            async for entry in self._read(RecordReader(record, match_id)):
                if more := limit is not None and entry.number >= first + limit:
                    break
                if entry.number >= first:
                    event = encode_json(self._entry_json(row, entry, views))
                    await stream.write(opening + separator + event)
                    opening, separator = b"", b","
        return opening + (b"]}" if limit is None else b'],"more":%s}' % encode_json(more))

    @app.route(f"{PREFIX}/<int:match_id>/export", methods=["GET"])
    async def export(self, request: Exchange, match_id: int) -> bytes:
        row, record = await self._find(match_id)
        reader = RecordReader(record, match_id)
        name = f"{row.kind}-{row.id}.{record.export_suffix}"
        request.setHeader(b"Content-Disposition", f'attachment; filename="{name}"')
        with streaming(request, record.export_type) as stream:
            async for entry in self._read(reader):
                await stream.write(record.export_entry(row, entry))
        return record.export_end(row, reader.state)

    async def _feed_events(
        self, request: Exchange, row: MatchRow, after: int | None, views: bool
    ) -> None:
        # Each change is only a nudge to read the journal on, so a slow client queues nothing.
        reader, changed = RecordReader(self._records[row.kind], row.id), Signal()
        with ExitStack() as stack:
            stack.callback(self._registry.subscribe(changed.set, row.id))
            feed = stack.enter_context(feeding(request, self._clock))
            while latest := await self._registry.row(row.id):
                async for entry in self._read(reader):
                    if after is None or entry.number > after:
                        event = self._entry_json(latest, entry, views)
                        await feed.send_event("event", event, entry.number)
                if latest.phase is Phase.FINISHED:
                    break
                await changed.wait_at_most(LOOK_AGAIN_AFTER, self._clock)
                await self._share.give_way()  # a move wakes every follower at once
            await feed.send_event("end", row_json(latest) if latest else None)

    def _read(self, reader: RecordReader[Any, Any]) -> AsyncIterator[Entry[Any, Any]]:
        return self._share.paced(reader.read(self._journal))

    def _entry_json(self, row: MatchRow, entry: Entry[Any, Any], views: bool) -> JSONObject:
        record = self._records[row.kind]
        event = record.entry_json(row, entry)
        return {**event, "view": record.view(entry.state)} if views else event

    async def _find(self, match_id: int) -> tuple[MatchRow, RecordFormat[Any, Any]]:
        row = await self._registry.row(match_id)
        if row is None:
            raise no_match(match_id)
        if row.kind not in self._records:
            raise Refusal("no-match", f"match {row.id} is of {row.kind}, which is not installed")
        return row, self._records[row.kind]

    def _kind(self, text: str) -> str:
        if text not in self._records:
            raise ValueError(f"must be one of {', '.join(self._records)}")
        return text
