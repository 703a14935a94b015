"""The routes by which anyone follows tournaments and players."""

from importlib.resources import files

from twisted.web import http

from boardsvc.core import flags
from boardsvc.core.http import Exchange, Routes, json_app
from boardsvc.core.interfaces.rows import MAX_MATCH_ID
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.fair_queue import FairQueue
from boardsvc.core.text.json import JSONObject
from boardsvc.tournaments import views
from boardsvc.tournaments.ratings import Ratings
from boardsvc.tournaments.service import Tournaments
from boardsvc.tournaments.state import State
from boardsvc.tournaments.tournament import Tournament

TOURNAMENTS = "/api/v1/tournaments"
ONE = f"{TOURNAMENTS}/<int:tournament_id>"
PLAYERS = "/api/v1/players"
MAX_LISTED = 200
NOT_FOUND = dict.fromkeys(("no-tournament", "no-player", "no-game"), http.NOT_FOUND)
FORBIDDEN = dict.fromkeys(("unknown-key", "too-many-guesses"), http.FORBIDDEN)


def find(state: State, tournament_id: int) -> Tournament:
    if tournament_id not in state.tournaments:
        raise Refusal("no-tournament", "there is no tournament with that id")
    return state.tournaments[tournament_id]


class PublicRoutes:
    app = json_app(NOT_FOUND | FORBIDDEN)

    def __init__(self, service: Tournaments, fair_queue: FairQueue) -> None:
        self._service = service
        self._state = service.state
        self._fair_queue = fair_queue
        self._ratings = Ratings(service.state)
        self._last_shown: tuple[tuple[int, int], JSONObject] | None = None
        openapi = files(__package__) / "openapi.json"
        self.routes = Routes((TOURNAMENTS, PLAYERS), self.app, cors=True, openapi=openapi)

    @app.route(TOURNAMENTS, methods=["GET"])
    async def tournaments(self, request: Exchange) -> bytes:
        await self._service.log.catch_up()
        newest = list(self._state.tournaments.values())[: -MAX_LISTED - 1 : -1]
        listed = [views.summary(each) for each in newest]
        return request.reply({"tournaments": listed, "kinds": [*self._service.pairing.offered]})

    @app.route(ONE, methods=["GET"])
    async def tournament(self, request: Exchange, tournament_id: int) -> bytes:
        since = request.parameter("since", flags.whole_number(0, MAX_MATCH_ID))
        tournament, version = await self._find(tournament_id), self._service.log.count
        shown = (
            views.summary(tournament) if since == version else self._in_full(tournament, version)
        )
        awaited = [self._state.players[each].name for each in self._service.awaited(tournament)]
        return request.reply({**shown, "version": version, "awaited": awaited})

    @app.route(f"{ONE}/standings.csv", methods=["GET"], defaults={"part": "standings"})
    @app.route(f"{ONE}/games.csv", methods=["GET"], defaults={"part": "games"})
    async def export(self, request: Exchange, tournament_id: int, part: str) -> bytes:
        write = views.standings_csv if part == "standings" else views.games_csv
        body = write(self._state, await self._find(tournament_id))
        name = f"tournament-{tournament_id}-{part}.csv"
        request.setHeader(b"Content-Disposition", f'attachment; filename="{name}"')
        return request.reply_bytes(body, "text/csv; charset=utf-8")

    @app.route(PLAYERS, methods=["GET"])
    async def players(self, request: Exchange) -> bytes:
        state, ratings = self._state, await self._rate()
        listed = [views.player_summary(state, ratings, each) for each in state.players]
        return request.reply({"players": listed, "bots": views.bot_levels(ratings)})

    @app.route(f"{PLAYERS}/identify", methods=["POST"])
    async def identify(self, request: Exchange) -> bytes:
        key = str(request.fields(keyed=True).get("player_key") or "")
        await self._service.log.catch_up()
        if (player := self._service.identify(request.address, key)) is None:
            raise Refusal("unknown-key", "no player is known by your address; give your key")
        tournaments = [
            {"id": each.id, "kind": each.kind, "match": self._service.game_of(each.kind, player)}
            for each in self._state.unfinished.values()
            if each.may_pair(player.id)
        ]
        return request.reply({"id": player.id, "name": player.name, "tournaments": tournaments})

    @app.route(f"{PLAYERS}/<int:player_id>", methods=["GET"])
    async def player(self, request: Exchange, player_id: int) -> bytes:
        before = request.parameter("before", flags.whole_number(0, MAX_MATCH_ID))
        state, ratings = self._state, await self._rate()
        if player_id not in state.players:
            raise Refusal("no-player", "there is no player with that id")
        games = views.games_of(state, player_id, before)
        return request.reply({**views.player_summary(state, ratings, player_id), "games": games})

    def _in_full(self, tournament: Tournament, version: int) -> JSONObject:
        """The last answer is kept, as a whole class asks for the same."""
        if self._last_shown is None or self._last_shown[0] != (tournament.id, version):
            self._last_shown = (tournament.id, version), views.in_full(self._state, tournament)
        return self._last_shown[1]

    async def _find(self, tournament_id: int) -> Tournament:
        await self._service.log.catch_up()
        return find(self._state, tournament_id)

    async def _rate(self) -> Ratings:
        await self._service.log.catch_up()
        while self._ratings.step():
            await self._fair_queue.give_way()
        return self._ratings
