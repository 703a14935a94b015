"""One game: starting its clients, keeping its tallies, and knowing when it is over."""

from collections import deque
from random import Random
from typing import Any

from twisted.internet.defer import Deferred

from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.games.zappy import record
from boardsvc.games.zappy.match.clocks import ClockKind
from boardsvc.games.zappy.match.live import LiveWorld
from boardsvc.games.zappy.rules.entities import NO_PARENT, Player
from boardsvc.games.zappy.rules.refusals import STARVED
from boardsvc.lab.arena.client_log import ClientLog
from boardsvc.lab.arena.hindsight import BestEffort, time_spent
from boardsvc.lab.arena.plan import Ending, Plan, Tally
from boardsvc.lab.common.command import MissingProgram
from boardsvc.lab.common.errors import LabError
from boardsvc.lab.common.process import Exit, Process
from boardsvc.lab.common.teams import Entrant
from boardsvc.lab.common.waiting import together

HOST = "127.0.0.1"
JOIN_WITHIN = 20.0
SETTLE = 1.0  # for the further connections of a client that opens several
NAMED_AS_IDLE = 3  # players of each team
MAX_RUNNING = 100  # clients of one team; past it, `--per-egg` starts no more


class Game:
    """A world's Observer. Time is paused while a client starts, which so costs it nothing."""

    _live: LiveWorld
    _port: int

    def __init__(self, reactor: Any, plan: Plan) -> None:
        self.teams = {entrant.team: Tally() for entrant in plan.entrants}
        self.log = ClientLog()
        #: Under turbo, how many times as fast as the real clock the game ran.
        self.speedup: float | None = None
        self._reactor = reactor
        self._plan = plan
        self._rng = Random(f"{plan.seed} arena")
        self._commands = {each.team: each for each in plan.entrants if each.command}
        self._team_of: dict[int, str] = {}  # by player
        self._efforts = {team: BestEffort() for team in self.teams}
        self._running: dict[str, set[Process]] = {team: set() for team in self.teams}
        self._to_hatch: deque[Entrant] = deque()
        self._awaited: tuple[str, Deferred[bool]] | None = None
        self._over: Deferred[Ending] = Deferred()
        self._ending: Ending | None = None

    async def play(self, live: LiveWorld, port: int) -> Ending:
        self._live, self._port = live, port
        live.world.after(self._plan.max_ticks, lambda world: self._end(Ending.CAPPED))
        for entrant in self._plan.entrants:
            await self._seat(entrant)
        absences = {team: tally.absence for team, tally in self.teams.items() if tally.absence}
        if absences and self._plan.forfeits:
            self._end(Ending.FORFEIT)
        elif len(absences) == len(self.teams):
            first, why = next(iter(absences.items()))
            raise LabError(f"the client of team {first} did not join; {why}")
        self._resume()
        ending = await self._over
        self._look_back()
        if ending is Ending.FORFEIT:
            await live.end(record.Ending.FORFEIT)
        else:  # a game that was won stays so
            await live.end(
                record.Ending.CAPPED if ending is Ending.CAPPED else record.Ending.DIED_OUT
            )
        if live.setup.clock is ClockKind.TURBO and (idle_time := live.idle_time):
            if seconds := idle_time.elapsed:
                self.speedup = round(live.world.tick / live.pace.freq / seconds, 2)
            for name, team in live.world.teams.items():
                worst = idle_time.longest(NAMED_AS_IDLE, team)
                self.teams[name].held_back = idle_time.share(team)
                self.teams[name].held_back_by = {player.number: share for player, share in worst}
        return ending

    async def stop_clients(self) -> None:
        await together(*[client.stop() for clients in self._running.values() for client in clients])

    def saw(self, tick: int, lines: bytes) -> None:
        for line in lines.split(b"\n") if self._ending is None else ():
            match line.split(b" "):
                case b"pnw", number, _, _, _, level, team:
                    self._joined(int(number[1:]), team.decode())
                    self._rose(int(number[1:]), int(level), tick)
                case b"plv", number, level:
                    self._rose(int(number), int(level), tick)
                case b"pgt", number, resource if resource != b"0":
                    self._note_effort(self._team_of[int(number)])
                case b"pdi", number:
                    self._team_of.pop(int(number), None)
                case b"eht", number if self._plan.per_egg:
                    self._matured(int(number))
                case b"seg", _:
                    self._end(Ending.WON)
        if not self._live.clock.paused:
            self._end_if_deserted()

    def refused(self, tick: int, player: Player, refusal: Refusal) -> None:
        tally = self.teams[player.team.name]
        tally.refusals[refusal.code] += 1
        tally.reasons.setdefault(refusal.code, refusal.reason)

    def left(self, tick: int, player: Player, fate: str, post_mortem: str) -> None:
        if self._ending in (None, Ending.DIED_OUT):
            tally = self.teams[player.team.name]
            tally.gone += 1
            tally.starved += fate == STARVED.code

    async def _seat(self, entrant: Entrant) -> None:
        team, tally = self._live.world.teams[entrant.team], self.teams[entrant.team]
        if entrant.command is None:
            self._live.seat_bots(entrant.team, entrant.level or self._live.setup.bot_level)
            return
        for _ in range(entrant.clients or self._plan.clients or team.free_slots):
            # An AI may fill its team's slots by itself.
            if team.free_slots and self._ending is None:
                await self._start_client(entrant)
                if not tally.players:
                    late = f"it had {JOIN_WITHIN:g} s to connect and name its team"
                    crashed = tally.last_crash and f"it {tally.last_crash}"
                    tally.absence = tally.absence or crashed or late
                    return
        while team.free_slots and await self._await_join(entrant.team, SETTLE):
            pass

    def _look_back(self) -> None:
        world = self._live.world
        for name, tally in self.teams.items():
            team = world.teams[name]
            tally.ticks, tally.lack = time_spent(team, world), self._efforts[name].lack(world)
            tally.food_taken, tally.food_eaten = team.tally.food_taken, team.tally.food_eaten

    async def _start_client(self, entrant: Entrant) -> None:
        """Returns once its team has one more player, or the client has failed or is late."""
        assert entrant.command is not None
        team, tally, seed = entrant.team, self.teams[entrant.team], self._rng.getrandbits(31)
        values = {"host": HOST, "port": self._port, "team": team, "seed": seed}
        client = Process(self._reactor, self.log.open(team).add)
        try:
            arguments = entrant.command.filled_in(values)[1:]
            client.start([entrant.command.program(), *arguments], entrant.command.folder)
        except (MissingProgram, OSError) as error:
            tally.absence = None if tally.players else str(error)
            return
        joined = self._await_join(team, JOIN_WITHIN)
        self._running[team].add(client)
        client.on_exit = lambda exit: self._exited(client, exit, team, joined)
        await joined

    def _await_join(self, team: str, seconds: float) -> Deferred[bool]:
        joined: Deferred[bool] = Deferred()
        self._awaited = team, joined
        return joined.addTimeout(seconds, self._reactor, lambda late, _: False)

    def _exited(self, client: Process, exit: Exit, team: str, joined: Deferred[bool]) -> None:
        self._running[team].remove(client)
        if exit.status != 0 and self._ending is None:  # with 0, it may have left a daemon to play
            self.teams[team].crashes += 1
            self.teams[team].last_crash = exit
            _fire(joined, False)

    def _joined(self, number: int, team: str) -> None:
        self._team_of[number] = team
        self.teams[team].players += 1
        if self._awaited and self._awaited[0] == team:
            self._reactor.callLater(0, _fire, self._awaited[1], True)  # not from inside the world

    def _rose(self, number: int, level: int, tick: int) -> None:
        for each in range(2, level + 1):
            self.teams[self._team_of[number]].reached.setdefault(each, tick)
        self._note_effort(self._team_of[number])

    def _note_effort(self, team: str) -> None:
        self._efforts[team].note(self._live.world.teams[team])

    def _matured(self, number: int) -> None:
        egg = self._live.world.eggs.get(number)
        if egg and egg.parent != NO_PARENT and egg.team.name in self._commands:
            self._to_hatch.append(self._commands[egg.team.name])
            if len(self._to_hatch) == 1:
                self._live.clock.paused = True
                self._reactor.callLater(0, lambda: spawn(self._hatch_all()))

    async def _hatch_all(self) -> None:
        while self._to_hatch and self._ending is None:
            team = self._live.world.teams[self._to_hatch[0].team]
            if team.free_slots and len(self._running[team.name]) < MAX_RUNNING:
                await self._start_client(self._to_hatch[0])
            self._to_hatch.popleft()
        self._resume()

    def _resume(self) -> None:
        self._live.flush()
        self._end_if_deserted()
        if self._ending is None:
            with self._live.editing():
                self._live.clock.set_paused(False)

    def _end_if_deserted(self) -> None:
        if not self._live.world.players:
            self._end(Ending.DIED_OUT)

    def _end(self, ending: Ending) -> None:
        if self._ending is None:
            self._ending = ending
            self._live.world.stop()
            self._reactor.callLater(0, self._over.callback, ending)


def _fire(deferred: Deferred[bool], result: bool) -> None:
    if not deferred.called:
        deferred.callback(result)
