"""The routes by which anyone follows tournaments and players."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, cast

from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.task import deferLater
from twisted.web import http

from boardsvc.core.host import Host
from boardsvc.core.host.players import Player
from boardsvc.core.http import Exchange, Routes, json_app, typed
from boardsvc.core.refusal import Refusal
from boardsvc.tournaments import arbiter, player_views, shapes, views
from boardsvc.tournaments.decisions import MAX_UNFINISHED, find
from boardsvc.tournaments.ratings import Ratings
from boardsvc.tournaments.service import Tournaments
from boardsvc.tournaments.tournament import Tournament

TOURNAMENTS = "/api/v1/tournaments"
ONE = f"{TOURNAMENTS}/<int:tournament_id>"
PLAYERS = "/api/v1/players"
MAX_LISTED = 200
# All the games of the largest tournament are a megabyte. A move takes several turns of the
# reactor, so it would wait for several such answers if they followed each other at once.
MANY_GAMES = 2_000
BETWEEN_LARGE_ANSWERS = 0.015
CSV = "text/csv; charset=utf-8"
NOT_FOUND = dict.fromkeys(("no-tournament", "no-player", "no-game", "no-class"), http.NOT_FOUND)
FORBIDDEN = dict.fromkeys(("unknown-key", "too-many-guesses"), http.FORBIDDEN)


class PublicRoutes:
    app = json_app(NOT_FOUND | FORBIDDEN)

    def __init__(self, service: Tournaments, host: Host) -> None:
        self._service = service
        self._state = service.state
        self._inspector = host.inspector
        self._fair_queue = host.connections.fair_queue
        self._clock = host.clock
        self._large_answers = DeferredLock()
        self._ratings = Ratings(service.state)
        self._tables = lru_cache(MAX_UNFINISHED)(partial(views.EncodedTables, service.state))
        self.routes = Routes((TOURNAMENTS, PLAYERS), self.app, cors=True)

    @app.route(TOURNAMENTS, methods=["GET"])
    @typed()
    async def tournaments(self, request: Exchange) -> shapes.TournamentList:
        """The newest 200 tournaments"""
        await self._service.log.catch_up()
        newest = list(self._state.tournaments.values())[: -MAX_LISTED - 1 : -1]
        listed = [views.summary(each) for each in newest]
        return {"tournaments": listed, "kinds": [*self._service.pairing.offered]}

    @app.route(ONE, methods=["GET"])
    @typed(refuses=[404])
    async def tournament(
        self, request: Exchange, tournament_id: int, query: shapes.TournamentQuery
    ) -> shapes.TournamentInFull:
        """A tournament's standings and pairings"""
        state, tournament = self._state, await self._find(tournament_id)
        version, since = max(tournament.version, state.names_version), query.since
        shown: dict[str, Any] = {**views.summary(tournament), "version": version}

        def changes_will_do() -> bool:
            return query.changes and since is not None and state.names_version <= since < version

        if since != version:
            # One ranking wakes every spectator, and no game should wait for them all.
            ranking = Deferred.fromCoroutine(self._service.desk.standings(tournament))
            ranked = await self._fair_queue.relay(ranking)
            if len(tournament.games) > MANY_GAMES and not changes_will_do():
                await self._large_answers.run(deferLater, self._clock, BETWEEN_LARGE_ANSWERS)
            tables = self._tables(tournament)
            await self._finish(tables.step)
            shown["standings"] = tables.standings(ranked)
            if changes_will_do():
                shown |= {"pairings": tables.pairings(since or 0), "kept": len(tournament.games)}
            else:
                shown["pairings"] = tables.pairings()
            shown |= {"byes": views.byes(state, tournament), "relaxed": tournament.relaxed}
        awaited = [state.players[each].name for each in self._service.awaited(tournament)]
        return cast(shapes.TournamentInFull, {**shown, "awaited": awaited})

    @app.route(f"{ONE}/standings.csv", methods=["GET"])
    @typed(refuses=[404], media="text/csv")
    async def standings_csv(self, request: Exchange, tournament_id: int) -> bytes:
        """The standings, for a spreadsheet"""
        tournament = await self._find(tournament_id)
        ranked = await self._service.desk.standings(tournament)
        body = views.standings_csv(views.standing_rows(self._state, tournament, ranked))
        return _download(request, f"tournament-{tournament_id}-standings.csv", body, CSV)

    @app.route(f"{ONE}/games.csv", methods=["GET"])
    @typed(refuses=[404], media="text/csv")
    async def games_csv(self, request: Exchange, tournament_id: int) -> bytes:
        """The games, with how each ended, for a spreadsheet"""
        tournament, rows = await self._find(tournament_id), []
        for game in list(tournament.games):
            rows.append(views.game_cells(self._state, tournament, game))
            if game.number % views.GAMES_A_STEP == 0:
                await self._fair_queue.give_way()
        body = await self._service.desk.run(views.games_csv, rows, tournament.terms.seats)
        return _download(request, f"tournament-{tournament_id}-games.csv", body, CSV)

    @app.route(f"{ONE}/report.trf", methods=["GET"])
    @typed(refuses=[404, 400], media="text/plain")
    async def report(self, request: Exchange, tournament_id: int) -> bytes:
        """A tournament of games for two, as FIDE's Tournament Report File"""
        tournament = await self._find(tournament_id)
        if len(tournament.terms.seats) != 2:
            raise Refusal("no-trf", "a TRF file holds only games for two; ask for `games.csv`")
        names = {each: self._state.players[each].name for each in tournament.entrants}
        sheet, title = tournament.score_sheet(), tournament.terms.title
        body = await self._service.desk.run(arbiter.report, sheet, title, names)
        name = f"tournament-{tournament_id}.trf"
        return _download(request, name, body, "text/plain; charset=utf-8")

    @app.route(PLAYERS, methods=["GET"])
    @typed()
    async def players(self, request: Exchange, query: shapes.PlayersQuery) -> shapes.PlayerList:
        """The registered players, and their ratings"""
        return player_views.player_list(self._state, await self._rate(), query)

    @app.route(f"{PLAYERS}/identify", methods=["POST"])
    @typed(internet=True, secret=True, refuses=[403])
    async def identify(self, request: Exchange, body: shapes.Proof) -> shapes.Identity:
        """Who has this key or, with none, this address. It takes no seat"""
        player = await self._identify(request, body)
        tournaments = player_views.next_games(self._service, player.id)
        return {"id": player.id, "name": player.name, "tournaments": tournaments}

    @app.route(f"{PLAYERS}/me", methods=["POST"])
    @typed(internet=True, secret=True, refuses=[403])
    async def own_page(
        self, request: Exchange, body: shapes.Proof, query: shapes.ResultsQuery
    ) -> shapes.OwnPage:
        """A player's next games, its results, and its own clients' refusals"""
        if not str(body.player_key or "").strip():
            raise Refusal("unknown-key", "give your key as `player_key`")
        state, player = self._state, (await self._identify(request, body)).id
        return {
            **player_views.player_in_full(state, await self._rate(), player, query.offset),
            "tournaments": player_views.next_games(self._service, player),
            "refusals": player_views.refusals(self._inspector, state.players[player]),
        }

    @app.route(f"{PLAYERS}/<int:player_id>", methods=["GET"])
    @typed(refuses=[404])
    async def player(
        self, request: Exchange, player_id: int, query: shapes.ResultsQuery
    ) -> shapes.PlayerInFull:
        """A player's ratings, and 200 of its results"""
        ratings = await self._rate()
        if player_id not in self._state.players:
            raise Refusal("no-player", "there is no player with that id")
        return player_views.player_in_full(self._state, ratings, player_id, query.offset)

    async def _identify(self, request: Exchange, proof: shapes.Proof) -> Player:
        await self._service.log.catch_up()
        if (player := self._service.identify(request.address, str(proof.player_key or ""))) is None:
            raise Refusal("unknown-key", "no player is known by your address; give your key")
        return player

    async def _find(self, tournament_id: int) -> Tournament:
        await self._service.log.catch_up()
        return find(self._state, tournament_id)

    async def _rate(self) -> Ratings:
        await self._service.log.catch_up()
        await self._finish(self._ratings.step)
        return self._ratings

    async def _finish(self, step: Callable[[], bool]) -> None:
        """Nothing else runs between the last step and the return."""
        while step():
            if not self._fair_queue.has_time:
                await self._fair_queue.give_way()


def _download(request: Exchange, name: str, body: bytes, media: str) -> bytes:
    request.setHeader(b"Content-Disposition", f'attachment; filename="{name}"')
    return request.reply_bytes(body, media)
