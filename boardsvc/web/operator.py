"""What only the operator may do: read the inspector, and step into matches and connections."""

from heapq import nlargest

from twisted.internet.task import deferLater
from twisted.web import http

from boardsvc.core import flags
from boardsvc.core.connection import Connection
from boardsvc.core.connection.inspector import Trace
from boardsvc.core.host import Host
from boardsvc.core.http import Exchange, Routes, json_app
from boardsvc.core.interfaces.rows import MAX_MATCH_ID
from boardsvc.core.lifecycle import Phase, StopReason
from boardsvc.core.record import timestamp
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text import fold
from boardsvc.core.text.json import JSONObject
from boardsvc.web.matches import no_match
from boardsvc.web.stream import feeding, require_feed, wants_feed
from boardsvc.web.topics import Source, Topics
from boardsvc.web.traces import Tail, client_json, is_found_by, notes_since

PREFIX = "/api/v1/operator"
CLIENTS_LISTED = 200
CLIENTS_PAUSE = 0.1
TAIL_EVERY = 0.2
# A robot has no connection that lasts, and a board connects anew for each game.
PRESENT_FOR = 120.0


class OperatorRoutes:
    app = json_app(
        dict.fromkeys(["no-match", "no-client"], http.NOT_FOUND)
        | dict.fromkeys(["no-bots", "match-over", "not-connected"], http.CONFLICT)
    )

    def __init__(self, host: Host) -> None:
        self._host = host
        self._traces = host.inspector.traces
        self._since = timestamp(host.clock.seconds())
        self._topics = Topics(host.clock)
        self.routes = Routes((PREFIX,), self.app, operator=True)

    @app.route(f"{PREFIX}/clients", methods=["GET"])
    async def clients(self, request: Exchange) -> bytes | None:
        kind = request.parameter("kind", str)
        words = tuple(fold(request.argument("search") or "").split())
        present = request.parameter("present", flags.on_or_off)

        async def read() -> JSONObject:
            traces = [trace for trace in self._choose(kind) if is_found_by(trace, words)]
            traces = [*filter(self._is_present, traces)] if present else traces
            latest = nlargest(CLIENTS_LISTED, traces, key=lambda trace: trace.last_active)
            latest.sort(key=lambda trace: -trace.id)
            clients = [client_json(trace) for trace in latest]
            return {"clients": clients, "total": len(traces), "since": self._since}

        if not wants_feed(request):
            return request.reply(await read())
        await self._topics.feed(request, (kind, words, present), Source(read, CLIENTS_PAUSE))
        return None

    @app.route(f"{PREFIX}/clients/<int:client_id>", methods=["GET"])
    def client(self, request: Exchange, client_id: int) -> bytes:
        trace = self._trace(client_id)
        return request.reply({**client_json(trace), "notes": notes_since(trace, 0)})

    @app.route(f"{PREFIX}/tail", methods=["GET"])
    async def tail(self, request: Exchange) -> None:
        request.traced = False  # or a page that asks for a forgotten client would list itself
        kind = request.parameter("kind", str)
        client_id = request.parameter("client", flags.whole_number(0, MAX_MATCH_ID))
        only = None if client_id is None else [self._trace(client_id)]
        require_feed(request)
        tail = Tail(already_read=() if only else self._choose(kind))
        with feeding(request, self._host.clock) as feed:
            while True:
                news = tail.look(only or self._choose(kind))
                if any(news.values()):
                    await feed.send_event("news", news)
                await deferLater(self._host.clock, TAIL_EVERY)

    @app.route(f"{PREFIX}/clients/<int:client_id>/drop", methods=["POST"])
    def drop(self, request: Exchange, client_id: int) -> bytes:
        trace = self._trace(client_id)
        for connection in self._host.connections.open:
            if isinstance(connection, Connection) and connection.trace is trace:
                connection.expel(Refusal("dropped", "the operator closed this connection"))
                return request.reply({})
        raise Refusal("not-connected", f"client {client_id} has no connection to drop")

    @app.route(f"{PREFIX}/matches/<int:match_id>/bots", methods=["POST"])
    async def seat_bots(self, request: Exchange, match_id: int) -> bytes:
        await self._check_unfinished(match_id)
        if (match := self._host.registry.live(match_id)) is None:
            raise Refusal("no-bots", f"nobody is waiting here in match {match_id}")
        match.fill_with_bots()
        return request.reply({})

    @app.route(f"{PREFIX}/matches/<int:match_id>/stop", methods=["POST"])
    async def stop(self, request: Exchange, match_id: int) -> bytes:
        await self._check_unfinished(match_id)
        await self._host.registry.stop(match_id, StopReason.OPERATOR)
        return request.reply({})

    async def _check_unfinished(self, match_id: int) -> None:
        if (row := await self._host.registry.row(match_id)) is None:
            raise no_match(match_id)
        if row.phase is Phase.FINISHED:
            raise Refusal("match-over", f"match {match_id} is over")

    def _choose(self, kinds: str | None) -> list[Trace]:
        wanted = kinds and kinds.split(",")
        return [trace for trace in self._traces.values() if not wanted or trace.kind in wanted]

    def _is_present(self, trace: Trace) -> bool:
        return trace.connected or self._host.clock.seconds() - trace.last_active < PRESENT_FOR

    def _trace(self, client_id: int) -> Trace:
        if client_id not in self._traces:
            raise Refusal("no-client", f"the inspector has no client {quote(str(client_id))}")
        return self._traces[client_id]
