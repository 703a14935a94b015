"""What anyone may ask: the server's health, and its matches as a spectator sees them."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar

from twisted.internet.interfaces import IReactorTime
from twisted.web import http

from boardsvc.core import flags
from boardsvc.core.game import IGame
from boardsvc.core.http import Exchange, Routes, json_app
from boardsvc.core.journal import MAX_MATCH_ID, JournalFailure, MatchRow
from boardsvc.core.jsontext import JSONObject, encode_json
from boardsvc.core.lifecycle import Phase
from boardsvc.core.record import RecordFormat, RecordReader, row_json
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.registry import GameRegistry
from boardsvc.web.stream import Signal, feeding, streaming, wants_feed

T = TypeVar("T")

DEFAULT_PAGE = 50
MAX_PAGE = 500

_phase = flags.choice("state", Phase.WAITING, "").parse
_count = flags.whole_number(0, MAX_MATCH_ID)


class MatchRoutes:
    app = json_app({"no-match": http.NOT_FOUND})

    def __init__(self, registry: GameRegistry, games: Sequence[IGame], clock: IReactorTime) -> None:
        self._registry = registry
        self._journal = registry.journal
        self._records = {game.record.kind: game.record for game in games}
        self._clock = clock
        self.routes = Routes(("/",), self.app)

    @app.route("/healthz", methods=["GET"])
    def health(self, request: Exchange) -> bytes:
        if self._journal.writable:
            return request.reply({"status": "ok"})
        return request.refuse(JournalFailure(), http.SERVICE_UNAVAILABLE)

    @app.route("/api/v1/matches", methods=["GET"])
    async def matches(self, request: Exchange) -> bytes:
        rows = await self._registry.page(
            kind=parameter(request, "kind", self._kind),
            phase=parameter(request, "state", _phase),
            before=parameter(request, "before", _count),
            limit=parameter(request, "limit", flags.whole_number(1, MAX_PAGE)) or DEFAULT_PAGE,
        )
        return request.reply({"matches": [row_json(row) for row in rows]})

    @app.route("/api/v1/matches/<int:match_id>", methods=["GET"])
    async def match(self, request: Exchange, match_id: int) -> bytes:
        return request.reply(await self._describe(match_id))

    @app.route("/api/v1/matches/<int:match_id>/events", methods=["GET"])
    async def events(self, request: Exchange, match_id: int) -> bytes | None:
        row, record = await self._find(match_id)
        after = parameter(request, "after", _count)
        if wants_feed(request):
            resume = (request.getHeader(b"Last-Event-ID") or b"")[:16]
            await self._feed_events(
                request, row, record, int(resume) if resume.isdigit() else after
            )
            return None
        opening, separator = b'{"events":[', b""
        with streaming(request, "application/json") as stream:
            async for entry in RecordReader(record, match_id).read(self._journal):
                if after is None or entry.number > after:
                    event = encode_json(record.entry_json(row, entry))
                    await stream.write(opening + separator + event)
                    opening, separator = b"", b","
        return opening + b"]}"

    @app.route("/api/v1/matches/<int:match_id>/export", methods=["GET"])
    async def export(self, request: Exchange, match_id: int) -> bytes:
        row, record = await self._find(match_id)
        reader = RecordReader(record, match_id)
        name = f"{row.kind}-{row.id}.{record.export_suffix}"
        request.setHeader(b"Content-Disposition", f'attachment; filename="{name}"')
        with streaming(request, record.export_type) as stream:
            async for entry in reader.read(self._journal):
                await stream.write(record.export_entry(row, entry))
        return record.export_end(row, reader.state)

    async def _feed_events(
        self, request: Exchange, row: MatchRow, record: RecordFormat[Any, Any], after: int | None
    ) -> None:
        # Each change is only a nudge to read the journal on, so a slow client queues nothing.
        reader, changed = RecordReader(record, row.id), Signal()
        with ExitStack() as stack:
            stack.callback(self._registry.subscribe(changed.set, row.id))
            feed = stack.enter_context(feeding(request, self._clock))
            while latest := await self._registry.row(row.id):
                async for entry in reader.read(self._journal):
                    if after is None or entry.number > after:
                        await feed.send_event(
                            "event", record.entry_json(latest, entry), entry.number
                        )
                if latest.phase is Phase.FINISHED:
                    break
                await changed.wait()
            await feed.send_event("end", row_json(latest) if latest else None)

    async def _describe(self, match_id: int) -> JSONObject:
        if match := self._registry.live(match_id):
            return {**row_json(match.row), "view": match.view()}
        row, record = await self._find(match_id)
        if record.bulky:
            return {**row_json(row), "view": None}
        state = await RecordReader(record, match_id).read_to_end(self._journal)
        return {**row_json(row), "view": record.view(state)}

    async def _find(self, match_id: int) -> tuple[MatchRow, RecordFormat[Any, Any]]:
        row = await self._registry.row(match_id)
        if row is None:
            raise Refusal("no-match", f"there is no match {quote(str(match_id))}")
        if row.kind not in self._records:
            raise Refusal("no-match", f"match {row.id} is of {row.kind}, which is not installed")
        return row, self._records[row.kind]

    def _kind(self, text: str) -> str:
        if text not in self._records:
            raise ValueError(f"must be one of {', '.join(self._records)}")
        return text


def parameter(request: Exchange, name: str, parse: Callable[[str], T]) -> T | None:
    text = request.argument(name)
    try:
        return parse(text) if text else None
    except ValueError as error:
        raise Refusal("bad-parameter", f"`{name}` {error}, not {quote(text or '')}") from None
