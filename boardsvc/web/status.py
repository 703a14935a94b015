"""The server's health, figures and lobby."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from prometheus_client import CONTENT_TYPE_LATEST

from boardsvc.core.connection import Connection
from boardsvc.core.flags.server import DEMO, bots_after
from boardsvc.core.game import IGame
from boardsvc.core.host import Host
from boardsvc.core.http import Caller, Exchange, Feed, Routes, json_app, typed
from boardsvc.core.http.caller import Forbidden
from boardsvc.core.http.topics import STATE_EVENTS, Source, Topics
from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.lifecycle import Phase
from boardsvc.web.gate import CLOSED
from boardsvc.web.matches import summary_of
from boardsvc.web.served_game import ServedGame
from boardsvc.web.shapes import Health, InstalledGame, Lobby, MatchSummary

PATHS = ("/healthz", "/metrics", "/api/v1/lobby")
LOBBY_ROWS = 20
LOBBY_PAUSE = 0.5


class StatusRoutes:
    app = json_app()

    def __init__(
        self, host: Host, served: Sequence[ServedGame], installed: Sequence[IGame]
    ) -> None:
        self._host = host
        self._served = {each.kind: each for each in served}
        self._installed = installed
        self._topics = Topics(host.clock)
        self.routes = Routes(PATHS, self.app, cors=True)
        _measure(host, [*self._served, "http"])

    @app.route("/healthz", methods=["GET"])
    @typed(internet=True, refuses=[503])
    def health(self, request: Exchange) -> Health:
        """Whether moves can be saved"""
        if not self._host.registry.journal.writable:
            raise JournalFailure()
        return {"status": "ok"}

    @app.route("/metrics", methods=["GET"])
    @typed(media="text/plain")
    def metrics(self, request: Exchange) -> bytes:
        """Figures for Prometheus"""
        return request.reply_bytes(self._host.metrics.text(), CONTENT_TYPE_LATEST)

    @app.route("/api/v1/lobby", methods=["GET"])
    @typed(internet=True, feed=STATE_EVENTS)
    async def lobby(self, caller: Caller) -> Lobby | Feed:
        """The games, and the 20 newest matches in each state

        A stranger on the internet gets the games alone.
        """
        try:
            caller.require_access()
            closed = None
        except Forbidden:
            closed = CLOSED
        read = partial(self._lobby, closed)
        if not caller.wants_feed:
            return await read()
        return self._topics.feed(closed, Source(read, LOBBY_PAUSE, self._host.registry.subscribe))

    async def _lobby(self, closed: str | None) -> Lobby:
        settings = self._host.settings
        return {
            "games": [self._game_json(game) for game in self._installed],
            "demo": settings[DEMO],
            "bots_after": bots_after(settings),
            "saving": self._host.registry.journal.writable,
            "closed": closed,
            "waiting": [] if closed else await self._newest(Phase.WAITING),
            "playing": [] if closed else await self._newest(Phase.PLAYING),
            "finished": [] if closed else await self._newest(Phase.FINISHED),
        }

    async def _newest(self, phase: Phase) -> list[MatchSummary]:
        try:
            return [*map(summary_of, await self._host.registry.page(None, phase, None, LOBBY_ROWS))]
        except JournalFailure:
            return []

    def _game_json(self, game: IGame) -> InstalledGame:
        served = self._served.get(game.record.kind)
        return {
            "kind": game.record.kind,
            "title": game.title,
            "served": served is not None,
            "transport": "tcp" if game.port else "http",
            "port": served.listener.port_number if served and served.listener else None,
            "note": served.service.note if served else "",
            "bot": game.bot.name if game.bot else None,
            "viewer": game.static is not None,
            "plain": game.record.kind in self._host.plain_wires,
        }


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
