"""What only the operator may do: read the inspector, and step into matches and connections."""

from collections.abc import AsyncGenerator
from heapq import nlargest

from twisted.internet.task import deferLater
from twisted.web import http

from boardsvc.core.connection import Connection
from boardsvc.core.connection.inspector import Trace
from boardsvc.core.host import Host
from boardsvc.core.http import Caller, Done, Exchange, Feed, Routes, json_app, typed
from boardsvc.core.http.feeds import EVENT_STREAM, Event
from boardsvc.core.http.topics import STATE_EVENTS, Source, Topics
from boardsvc.core.lifecycle import Phase, StopReason
from boardsvc.core.match import Match
from boardsvc.core.ports.addresses import read_address
from boardsvc.core.ports.quota import is_loopback
from boardsvc.core.record import timestamp
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text import fold
from boardsvc.core.text.json import encode_json
from boardsvc.web.matches import no_match
from boardsvc.web.shapes import (
    BanList,
    Bots,
    ClientChoice,
    ClientInFull,
    ClientList,
    ClientsQuery,
    NewBan,
    TailQuery,
)
from boardsvc.web.traces import Tail, client_json, is_found_by, notes_since

PREFIX = "/api/v1/operator"
CLIENTS_LISTED = 200
CLIENTS_PAUSE = 0.1
TAIL_EVERY = 0.2
# A robot has no connection that lasts, and a board connects anew for each game.
PRESENT_FOR = 120.0


class OperatorRoutes:
    app = json_app(
        dict.fromkeys(["no-match", "no-client", "no-ban"], http.NOT_FOUND)
        | dict.fromkeys(["no-bots", "match-over", "not-connected"], http.CONFLICT)
        | dict.fromkeys(["own-address", "too-many-bans"], http.CONFLICT)
    )

    def __init__(self, host: Host) -> None:
        self._host = host
        self._traces = host.inspector.traces
        self._since = timestamp(host.clock.date())
        self._topics = Topics(host.clock)
        self.routes = Routes((PREFIX,), self.app, operator=True)

    @app.route(f"{PREFIX}/clients", methods=["GET"])
    @typed(feed=STATE_EVENTS)
    async def clients(self, caller: Caller, query: ClientsQuery) -> ClientList | Feed:
        """The 200 most active clients

        A search also finds the console's own connections.
        """
        words = fold(query.search).split()

        async def read() -> ClientList:
            traces = [t for t in self._choose(query, bool(words)) if is_found_by(t, words)]
            traces = [*filter(self._is_present, traces)] if query.present else traces
            latest = nlargest(CLIENTS_LISTED, traces, key=lambda trace: trace.last_active)
            latest.sort(key=lambda trace: -trace.id)
            clients = [client_json(trace) for trace in latest]
            return {"clients": clients, "total": len(traces), "since": self._since}

        if not caller.wants_feed:
            return await read()
        return self._topics.feed(repr(query), Source(read, CLIENTS_PAUSE))

    @app.route(f"{PREFIX}/clients/<int:client_id>", methods=["GET"])
    @typed(refuses=[404])
    def client(self, request: Exchange, client_id: int) -> ClientInFull:
        """A client, and its last messages"""
        trace = self._trace(client_id)
        return {**client_json(trace), "notes": notes_since(trace, 0)}

    @app.route(f"{PREFIX}/tail", methods=["GET"])
    @typed(
        refuses=[404],
        feed="each `news` event has the `clients` that changed, their new `notes`, and how many "
        "notes were `skipped`",
    )
    def tail(self, caller: Caller, query: TailQuery) -> Feed:
        """Follow clients' messages"""
        only = None if query.client is None else [self._trace(query.client)]
        if not caller.wants_feed:
            raise Refusal("not-a-feed", f"this route only streams; send `Accept: {EVENT_STREAM}`")
        return Feed(self._news(query, only))

    @app.route(f"{PREFIX}/bans", methods=["GET"])
    @typed()
    def bans(self, request: Exchange) -> BanList:
        """The addresses that are banned"""
        bans = self._host.connections.bans.current().items()
        return {"bans": [{"address": at, "until": timestamp(ban.until)} for at, ban in bans]}

    @app.route(f"{PREFIX}/bans", methods=["POST"])
    @typed(refuses=[409])
    def ban(self, request: Exchange, body: NewBan) -> Done:
        """Close an address's connections, and refuse it on every port for a time"""
        address = _read_address(body.address)
        if address == request.address or is_loopback(address):
            raise Refusal("own-address", f"a ban of {address} would shut the operator out too")
        self._host.connections.ban(address, body.seconds)
        return {}

    @app.route(f"{PREFIX}/bans/<address>", methods=["DELETE"])
    @typed(refuses=[400, 404])
    def lift_ban(self, request: Exchange, address: str) -> Done:
        """Lift a ban"""
        self._host.connections.bans.lift(_read_address(address))
        return {}

    @app.route(f"{PREFIX}/clients/<int:client_id>/drop", methods=["POST"])
    @typed(refuses=[404, 409])
    def drop(self, request: Exchange, client_id: int) -> Done:
        """Close a client's connection"""
        trace = self._trace(client_id)
        for connection in self._host.connections.open:
            if isinstance(connection, Connection) and connection.trace is trace:
                connection.expel(Refusal("dropped", "the operator closed this connection"))
                return {}
        raise Refusal("not-connected", f"client {client_id} has no connection to drop")

    @app.route(f"{PREFIX}/matches/<int:match_id>/bots", methods=["POST"])
    @typed(refuses=[404, 409, 503])
    async def seat_bots(self, request: Exchange, match_id: int, body: Bots) -> Done:
        """Give a match's empty seats to bots"""
        await self._check_unfinished(match_id)
        if (match := self._host.registry.live(match_id)) is None:
            raise Refusal("no-bots", f"nobody is waiting here in match {match_id}")
        if body.count and isinstance(match, Match):
            match.seat_bot()
        else:
            match.fill_with_bots()
        return {}

    @app.route(f"{PREFIX}/matches/<int:match_id>/stop", methods=["POST"])
    @typed(refuses=[404, 409, 410, 503])
    async def stop(self, request: Exchange, match_id: int) -> Done:
        """End a match"""
        await self._check_unfinished(match_id)
        await self._host.registry.stop(match_id, StopReason.OPERATOR)
        return {}

    async def _check_unfinished(self, match_id: int) -> None:
        if (row := await self._host.registry.row(match_id)) is None:
            raise no_match(match_id)
        if row.phase is Phase.FINISHED:
            raise Refusal("match-over", f"match {match_id} is over")

    async def _news(
        self, query: TailQuery, only: list[Trace] | None
    ) -> AsyncGenerator[Event, None]:
        tail = Tail(already_read=() if only else self._choose(query))
        while True:
            news = tail.look(only or self._choose(query))
            if any(news.values()):
                yield Event("news", encode_json(news))
            await deferLater(self._host.clock, TAIL_EVERY)

    def _choose(self, choice: ClientChoice, searching: bool = False) -> list[Trace]:
        kinds, console = choice.kind and choice.kind.split(","), choice.console or searching
        return [
            trace
            for trace in self._traces.values()
            if (not kinds or trace.kind in kinds) and (console or not trace.from_console)
        ]

    def _is_present(self, trace: Trace) -> bool:
        return trace.connected or self._host.clock.seconds() - trace.last_active < PRESENT_FOR

    def _trace(self, client_id: int) -> Trace:
        if client_id not in self._traces:
            raise Refusal("no-client", f"the inspector has no client {quote(str(client_id))}")
        return self._traces[client_id]


def _read_address(text: str) -> str:
    try:
        return read_address(text)
    except ValueError:
        reason = f"`address` must be an IP address, with no port, not {quote(text)}"
        raise Refusal("wrong-field", reason) from None
