"""What anyone may ask about the server itself: its health, figures, lobby and routes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from importlib.resources import files
from importlib.resources.abc import Traversable

import orjson
from prometheus_client import CONTENT_TYPE_LATEST
from twisted.web import http

from boardsvc.core.connection import Connection
from boardsvc.core.flags.server import DEMO, bots_after
from boardsvc.core.game import IGame
from boardsvc.core.host import Host
from boardsvc.core.http import Exchange, Routes, json_app
from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.lifecycle import Phase
from boardsvc.core.record import row_json
from boardsvc.core.text.json import JSONObject, encode_json
from boardsvc.web.served_game import ServedGame
from boardsvc.web.stream import wants_feed
from boardsvc.web.topics import Source, Topics

PATHS = ("/healthz", "/metrics", "/api/v1/lobby", "/api/v1/openapi.json")
LOBBY_ROWS = 20
LOBBY_PAUSE = 0.5


class StatusRoutes:
    app = json_app()

    def __init__(
        self,
        host: Host,
        served: Sequence[ServedGame],
        installed: Sequence[IGame],
        described: Iterable[Routes],
    ) -> None:
        self._host = host
        self._served = {each.kind: each for each in served}
        self._installed = installed
        self._topics = Topics(host.clock)
        self._openapi = describe_routes(routes.openapi for routes in described if routes.openapi)
        self.routes = Routes(PATHS, self.app, cors=True)
        _measure(host, [*self._served, "http"])

    @app.route("/healthz", methods=["GET"])
    def health(self, request: Exchange) -> bytes:
        if self._host.registry.journal.writable:
            return request.reply({"status": "ok"})
        return request.refuse(JournalFailure(), http.SERVICE_UNAVAILABLE)

    @app.route("/metrics", methods=["GET"])
    def metrics(self, request: Exchange) -> bytes:
        return request.reply_bytes(self._host.metrics.text(), CONTENT_TYPE_LATEST)

    @app.route("/api/v1/openapi.json", methods=["GET"])
    def openapi(self, request: Exchange) -> bytes:
        return request.reply_bytes(self._openapi, "application/json")

    @app.route("/api/v1/lobby", methods=["GET"])
    async def lobby(self, request: Exchange) -> bytes | None:
        if not wants_feed(request):
            return request.reply(await self._lobby())
        source = Source(self._lobby, LOBBY_PAUSE, self._host.registry.subscribe)
        await self._topics.feed(request, "lobby", source)
        return None

    async def _lobby(self) -> JSONObject:
        registry, settings = self._host.registry, self._host.settings
        lobby: JSONObject = {
            "games": [self._game_json(game) for game in self._installed],
            "demo": settings[DEMO],
            "bots_after": bots_after(settings),
            "saving": registry.journal.writable,
        }
        for phase in Phase:
            try:
                rows = await registry.page(None, phase, None, LOBBY_ROWS)
            except JournalFailure:
                rows = []
            lobby[phase.value] = [row_json(row) for row in rows]
        return lobby

    def _game_json(self, game: IGame) -> JSONObject:
        served = self._served.get(game.record.kind)
        return {
            "kind": game.record.kind,
            "title": game.title,
            "served": served is not None,
            "transport": "tcp" if game.port else "http",
            "port": served.listener.port_number if served and served.listener else None,
            "note": served.service.note if served else "",
            "bot": game.bot and game.bot.name,
            "viewer": game.static is not None,
        }


def describe_routes(fragments: Iterable[Traversable]) -> bytes:
    """The OpenAPI document: the server's own routes, and those of `fragments`."""
    whole: JSONObject = orjson.loads((files(__package__) / "openapi.json").read_bytes())
    whole["info"]["version"] = version("boardsvc")
    for fragment in (orjson.loads(each.read_bytes()) for each in fragments):
        whole["paths"] |= fragment["paths"]
        for section, components in fragment.get("components", {}).items():
            whole["components"].setdefault(section, {}).update(components)
    # A limit or malformed HTTP can refuse any request before its route sees it.
    for path in whole["paths"].values():
        for operation in (each for each in path.values() if "responses" in each):
            operation["responses"].setdefault("default", {"$ref": "#/components/responses/Refused"})
    return encode_json(whole)


def _measure(host: Host, kinds: Sequence[str]) -> None:
    def connections() -> Counter[tuple[str, ...]]:
        counts = Counter[tuple[str, ...]]({(kind,): 0 for kind in kinds})
        open_now = host.connections.open
        counts.update((each.kind if isinstance(each, Connection) else "http",) for each in open_now)
        return counts

    def matches() -> Counter[tuple[str, ...]]:
        phases = (Phase.WAITING, Phase.PLAYING)
        games = (kind for kind in kinds if kind != "http")
        counts = Counter[tuple[str, ...]]({(kind, phase): 0 for kind in games for phase in phases})
        counts.update((match.row.kind, match.row.phase) for match in host.registry)
        return counts

    def commands() -> dict[tuple[str, ...], int]:
        return {(kind,): count for kind, count in host.inspector.commands.items()}

    def refusals() -> dict[tuple[str, ...], int]:
        return dict(host.inspector.refusals.items())

    metrics, journal = host.metrics, host.registry.journal
    metrics.gauges("connections", "Open connections.", ["kind"], connections)
    metrics.gauges("matches", "Matches in memory.", ["kind", "state"], matches)
    metrics.counters("commands", "Commands understood.", ["kind"], commands)
    metrics.counters("refusals", "Messages refused.", ["kind", "code"], refusals)
    metrics.gauge("worker_queue", "Jobs that wait for a worker.", lambda: host.workers.queued)
    metrics.gauge("journal_writable", "1 while moves can be saved.", lambda: journal.writable)
