"""The routes by which the operator runs a tournament."""

from collections.abc import Callable, Sequence
from math import ceil

from boardsvc.core.host.players import TournamentGame
from boardsvc.core.http import Done, Exchange, Routes, json_app, typed
from boardsvc.core.refusal import Unavailable
from boardsvc.core.text import fold
from boardsvc.core.text.names import read_name
from boardsvc.tournaments import decisions, plans, shapes
from boardsvc.tournaments.decisions import find
from boardsvc.tournaments.events import Created, Event, Paused
from boardsvc.tournaments.plans import Plan, bad_plan
from boardsvc.tournaments.register import Consent
from boardsvc.tournaments.register_api import STATUSES, entry_of
from boardsvc.tournaments.schedule import round_robin
from boardsvc.tournaments.service import MAX_EVENTS, Tournaments
from boardsvc.tournaments.standings import Format
from boardsvc.tournaments.state import State
from boardsvc.tournaments.tournament import Tournament

TOURNAMENTS = "/api/v1/operator/tournaments"
ONE = f"{TOURNAMENTS}/<int:tournament_id>"
GAME = f"{ONE}/games/<int:game>"


class OperatorRoutes:
    app = json_app(STATUSES)

    def __init__(self, service: Tournaments) -> None:
        self._service = service
        self._state = service.state
        self._desk = service.desk
        self.routes = Routes((TOURNAMENTS,), self.app, operator=True)

    @app.route(TOURNAMENTS, methods=["POST"])
    @typed(secret=True, refuses=[404, 409])
    async def create(self, request: Exchange, body: shapes.NewTournament) -> shapes.Begun:
        """Begin a tournament, and register any of its players who are new"""
        title, entries = read_name(str(body.title or "")), [*map(entry_of, body.players)]
        game, plan = self._plan(body, len(entries))
        if self._state.version >= MAX_EVENTS:
            raise bad_plan("this journal holds all the results that it can; begin a new one")
        plan.check()
        rounds = await self._desk.run(plans.first_rounds, plan)
        consent = Consent(update=body.update, reassign=body.reassign)
        events = await self._service.command(
            lambda state: decisions.create(state, title, plan, game, entries, consent, rounds)
        )
        [created] = [event for event in events if isinstance(event, Created)]
        return {"id": created.tournament}

    @app.route(f"{TOURNAMENTS}/size", methods=["GET"])
    @typed()
    async def size(self, request: Exchange, query: shapes.SizeQuery) -> shapes.SizeAndAdvice:
        """How many games a tournament would have"""
        _, plan = self._plan(query, query.entrants)
        plan.check()
        size, swiss = await self._size(plan), plan.as_swiss()
        if plan.format is Format.SWISS or size["games_each"] <= plans.MANY_GAMES:
            return {**size, "swiss": None}
        return {**size, "swiss": await self._size(swiss)}

    @app.route(f"{ONE}/pause", methods=["POST"])
    @typed(refuses=[404])
    async def pause(self, request: Exchange, tournament_id: int) -> Done:
        """Begin no more games, and pair no more rounds"""
        paused = Paused(tournament_id, paused=True)
        return await self._change(tournament_id, lambda it: [] if it.finished else [paused])

    @app.route(f"{ONE}/resume", methods=["POST"])
    @typed(refuses=[404])
    async def resume(self, request: Exchange, tournament_id: int) -> Done:
        """Go on after a pause"""
        resumed = Paused(tournament_id, paused=False)
        return await self._change(tournament_id, lambda it: [] if it.finished else [resumed])

    @app.route(f"{ONE}/finish", methods=["POST"])
    @typed(refuses=[404])
    async def finish(self, request: Exchange, tournament_id: int) -> Done:
        """End it with the results so far"""
        return await self._change(tournament_id, decisions.finish)

    @app.route(f"{ONE}/enter", methods=["POST"])
    @typed(secret=True, refuses=[404, 409])
    async def enter(self, request: Exchange, tournament_id: int, body: shapes.NewPlayer) -> Done:
        """Add a latecomer, and register it if it is new"""
        await self._service.log.catch_up()
        tournament, entry = find(self._state, tournament_id), entry_of(body)
        game, terms = self._game(tournament.kind), tournament.terms
        consent = Consent(update=body.update, reassign=body.reassign)

        def situation(player: int) -> tuple[list[int], list[tuple[int, ...]]]:
            earlier = [each.players for each in decisions.games_that_stay(tournament)]
            return [*tournament.active, player], earlier

        redrawn = drawn_for = None
        if len(terms.seats) > 2 and not tournament.is_swiss:
            drawn_for = situation(decisions.admit(self._state, tournament, game, entry, consent)[1])
            players, earlier = drawn_for
            if len(players) < len(terms.seats):
                raise bad_plan("too few are left to fill a table; `reinstate` one first")
            question = players, len(terms.seats), terms.games, earlier[:: terms.games]
            redrawn = await self._desk.run(round_robin, *question)

        def decide(state: State) -> list[Event]:
            events, player = decisions.admit(state, tournament, game, entry, consent)
            if drawn_for and drawn_for != situation(player):
                raise Unavailable("busy", "a round began while the tables were drawn; try again")
            return [*events, decisions.enter(tournament, player, redrawn)]

        await self._service.command(decide)
        return {}

    @app.route(f"{ONE}/withdraw", methods=["POST"])
    @typed(refuses=[404, 409])
    async def withdraw(self, request: Exchange, tournament_id: int, body: shapes.Who) -> Done:
        """A player forfeits all its games that have no result"""
        name, present = read_name(str(body.player)), self._service.present
        return await self._change(
            tournament_id, lambda it: decisions.withdraw(self._state, it, name, present(it))
        )

    @app.route(f"{ONE}/reinstate", methods=["POST"])
    @typed(refuses=[404, 409])
    async def reinstate(self, request: Exchange, tournament_id: int, body: shapes.Who) -> Done:
        """Undo a withdrawal"""
        name = read_name(str(body.player))
        return await self._change(
            tournament_id, lambda it: decisions.reinstate(self._state, it, name)
        )

    @app.route(f"{GAME}/forfeit", methods=["POST"])
    @typed(refuses=[404, 409])
    async def forfeit(
        self, request: Exchange, tournament_id: int, game: int, body: shapes.Who
    ) -> Done:
        """A player loses one game"""
        name, present = read_name(str(body.player)), self._service.present
        return await self._change(
            tournament_id, lambda it: decisions.forfeit(self._state, it, game, name, present(it))
        )

    @app.route(f"{GAME}/result", methods=["POST"])
    @typed(refuses=[404])
    async def correct(
        self, request: Exchange, tournament_id: int, game: int, body: shapes.Scores
    ) -> Done:
        """Set or correct a game's result"""
        return await self._change(
            tournament_id, lambda it: decisions.correct(it, game, body.scores)
        )

    @app.route(f"{GAME}/replay", methods=["POST"])
    @typed(refuses=[404, 409])
    async def replay(self, request: Exchange, tournament_id: int, game: int) -> Done:
        """Have a game played again"""
        return await self._change(tournament_id, lambda it: decisions.replay(self._state, it, game))

    async def _change(
        self, tournament_id: int, decide: Callable[[Tournament], Sequence[Event]]
    ) -> Done:
        await self._service.command(lambda state: decide(find(state, tournament_id)))
        return {}

    async def _size(self, plan: Plan) -> shapes.Size:
        if plan.format is Format.SWISS:
            each = plan.rounds * plan.games
            games = each * (plan.entrants // plan.seats)
            return {"games": games, "games_each": each, "rounds": plan.rounds}
        games = await self._desk.run(plans.count_games, plan)
        return {"games": games, "games_each": ceil(games * plan.seats / plan.entrants)}

    def _plan(self, terms: shapes.Terms, entrants: int) -> tuple[TournamentGame, Plan]:
        game = self._game(kind := fold(terms.kind))
        return game, Plan(
            kind=kind,
            seats=len(game.seats),
            entrants=entrants,
            format=terms.format or Format.ROUND_ROBIN,
            rounds=terms.rounds or 0,
            games=terms.games or 1,
        )

    def _game(self, kind: str) -> TournamentGame:
        if (game := self._service.pairing.offered.get(kind)) is None:
            kinds = ", ".join(self._service.pairing.offered)
            raise bad_plan(f"`kind` must be one of {kinds}; for Zappy, see `boardsvc arena`")
        return game
