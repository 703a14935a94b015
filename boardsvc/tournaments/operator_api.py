"""The routes by which the operator registers players, and runs a tournament."""

from collections.abc import Callable, Sequence
from typing import Any

from twisted.web import http

from boardsvc.core.http import Exchange, Routes, json_app
from boardsvc.core.refusal import Refusal, Unavailable, quote
from boardsvc.core.text import fold
from boardsvc.core.text.json import JSONObject
from boardsvc.core.text.names import read_name
from boardsvc.core.workers import WorkerFailure, WorkerPool
from boardsvc.tournaments import decisions
from boardsvc.tournaments.api import NOT_FOUND, find
from boardsvc.tournaments.class_list import read_class_list
from boardsvc.tournaments.entries import Entry, read_entry, register
from boardsvc.tournaments.events import Closed, Created, Event, Paused, Registered
from boardsvc.tournaments.schedule import Table, round_robin
from boardsvc.tournaments.service import MAX_EVENTS, Tournaments
from boardsvc.tournaments.standings import Format
from boardsvc.tournaments.state import State
from boardsvc.tournaments.tournament import Tournament

TOURNAMENTS = "/api/v1/operator/tournaments"
PLAYERS = "/api/v1/operator/players"
ONE = f"{TOURNAMENTS}/<int:tournament_id>"
GAME = f"{ONE}/games/<int:number>"
SCHEDULE_WITHIN = 30.0
CONFLICTS = dict.fromkeys(("player-busy", "game-decided", "tournament-over"), http.CONFLICT)


class OperatorRoutes:
    app = json_app(NOT_FOUND | CONFLICTS)

    def __init__(self, service: Tournaments, workers: WorkerPool) -> None:
        self._service = service
        self._state = service.state
        self._workers = workers
        self.routes = Routes((TOURNAMENTS, PLAYERS), self.app, operator=True)

    @app.route(PLAYERS, methods=["GET"])
    async def players(self, request: Exchange) -> bytes:
        await self._service.log.catch_up()
        return request.reply({"players": [*map(_player_json, self._state.players.values())]})

    @app.route(PLAYERS, methods=["POST"])
    async def add_players(self, request: Exchange) -> bytes:
        fields = request.fields(keyed=True)
        entries = _entries(fields) if "players" in fields else [read_entry(fields)]
        return await self._register(request, entries)

    @app.route(f"{PLAYERS}/csv", methods=["POST"])
    async def add_class_list(self, request: Exchange) -> bytes:
        return await self._register(request, read_class_list(request.body))

    @app.route(f"{PLAYERS}/<int:player_id>/forget", methods=["POST"])
    async def forget(self, request: Exchange, player_id: int) -> bytes:
        def decide(state: State) -> list[Event]:
            if (player := state.players.get(player_id)) is None:
                raise Refusal("no-player", "there is no player with that id")
            return [Registered(player_id, player.name, player.level)]

        await self._service.command(decide)
        return request.reply({})

    @app.route(TOURNAMENTS, methods=["POST"])
    async def create(self, request: Exchange) -> bytes:
        plan = _plan(request.fields(keyed=True))
        if (game := self._service.pairing.offered.get(plan.kind)) is None:
            kinds = ", ".join(self._service.pairing.offered)
            raise _bad(f"`kind` must be one of {kinds}; for Zappy, see `boardsvc arena`")
        if self._service.log.count >= MAX_EVENTS:
            raise _bad("this journal holds all the results that it can; begin a new one")
        decisions.check_size(plan, len(game.seats))
        schedule = await self._schedule(plan, len(game.seats))
        events = await self._service.command(
            lambda state: decisions.create(state, plan, game.seats, game.bots_alone, schedule)
        )
        [created] = [event for event in events if isinstance(event, Created)]
        return request.reply({"id": created.tournament})

    @app.route(f"{ONE}/pause", methods=["POST"], defaults={"action": "pause"})
    @app.route(f"{ONE}/resume", methods=["POST"], defaults={"action": "resume"})
    @app.route(f"{ONE}/finish", methods=["POST"], defaults={"action": "finish"})
    async def control(self, request: Exchange, tournament_id: int, action: str) -> bytes:
        event = (
            Closed(tournament_id)
            if action == "finish"
            else Paused(tournament_id, action == "pause")
        )
        return await self._change(request, tournament_id, lambda it: [] if it.finished else [event])

    @app.route(f"{ONE}/withdraw", methods=["POST"])
    async def withdraw(self, request: Exchange, tournament_id: int) -> bytes:
        name = _player_name(request)
        return await self._change(
            request, tournament_id, lambda it: decisions.withdraw(self._state, it, name)
        )

    @app.route(f"{GAME}/forfeit", methods=["POST"])
    async def forfeit(self, request: Exchange, tournament_id: int, number: int) -> bytes:
        name = _player_name(request)
        return await self._change(
            request, tournament_id, lambda it: decisions.forfeit(self._state, it, number, name)
        )

    @app.route(f"{GAME}/result", methods=["POST"])
    async def correct(self, request: Exchange, tournament_id: int, number: int) -> bytes:
        scores = request.fields().get("scores")
        return await self._change(
            request, tournament_id, lambda it: decisions.correct(it, number, scores)
        )

    @app.route(f"{GAME}/replay", methods=["POST"])
    async def replay(self, request: Exchange, tournament_id: int, number: int) -> bytes:
        return await self._change(
            request, tournament_id, lambda it: decisions.replay(self._state, it, number)
        )

    async def _change(
        self, request: Exchange, tournament_id: int, decide: Callable[[Tournament], Sequence[Event]]
    ) -> bytes:
        await self._service.command(lambda state: decide(find(state, tournament_id)))
        return request.reply({})

    async def _register(self, request: Exchange, entries: Sequence[Entry]) -> bytes:
        await self._service.command(lambda state: register(state, entries)[0])
        players = filter(None, (self._state.named(entry.name) for entry in entries))
        return request.reply({"players": [*map(_player_json, players)]})

    async def _schedule(self, plan: decisions.Plan, seats: int) -> list[list[Table[int]]]:
        if plan.format is Format.SWISS:
            return []
        question = (range(len(plan.entries)), seats, plan.games)
        try:
            return await self._workers.run(round_robin, *question, timeout=SCHEDULE_WITHIN)
        except WorkerFailure:
            raise Unavailable("busy", "no worker could draw up the rounds; try again") from None


def _plan(fields: JSONObject) -> decisions.Plan:
    format_name = fold(str(fields.get("format") or Format.ROUND_ROBIN))
    if format_name not in list(Format):
        raise _bad(f"`format` must be round-robin or swiss, not {quote(format_name)}")
    return decisions.Plan(
        title=read_name(str(fields.get("title") or "")),
        kind=fold(str(fields.get("kind") or "")),
        format=Format(format_name),
        rounds=_count(fields, "rounds", decisions.MAX_ENTRANTS),
        games=_count(fields, "games", decisions.MAX_GAMES_EACH) or 1,
        entries=_entries(fields),
    )


def _count(fields: JSONObject, name: str, most: int) -> int:
    text = str(fields.get(name) or 0)
    if text not in map(str, range(most + 1)):
        raise _bad(f"`{name}` must be a whole number from 1 to {most}, not {quote(text)}")
    return int(text)


def _entries(fields: JSONObject) -> list[Entry]:
    players: Any = fields.get("players")
    if not isinstance(players, list):
        raise _bad('`players` must be a list, such as [{"name":"Team 1","address":"10.0.0.7"}]')
    return [read_entry(each) for each in players]


def _player_name(request: Exchange) -> str:
    return read_name(str(request.fields().get("player") or ""))


def _player_json(player: Registered) -> JSONObject:
    return {
        "id": player.player,
        "name": player.name,
        "bot": player.level,
        "address": player.address,
        "has_key": player.key_hash is not None,
    }


def _bad(reason: str) -> Refusal:
    return Refusal("bad-tournament", reason)
