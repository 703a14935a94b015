"""One game: starting its clients, keeping its tallies, and knowing when it is over."""

from collections import Counter, deque
from random import Random
from typing import Any

from twisted.internet.defer import Deferred

from boardsvc.core.lifecycle import StopReason
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.games.zappy.match.clocks import ClockKind
from boardsvc.games.zappy.match.live import LiveWorld
from boardsvc.games.zappy.rules.entities import NO_PARENT, Player
from boardsvc.games.zappy.rules.refusals import STARVED
from boardsvc.lab.arena.children import Client
from boardsvc.lab.arena.client_log import ClientLog
from boardsvc.lab.arena.entrants import Entrant
from boardsvc.lab.arena.plan import Ending, Plan, Tally
from boardsvc.lab.common.errors import LabError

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
        self._tallies: dict[int, Tally] = {}  # by player
        self._running: Counter[str] = Counter()
        self._to_hatch: deque[Entrant] = deque()
        self._awaited: tuple[str, Deferred[bool]] | None = None
        self._over: Deferred[Ending] = Deferred()
        self._ending: Ending | None = None

    async def play(self, live: LiveWorld, port: int) -> Ending:
        self._live, self._port = live, port
        live.world.after(self._plan.max_ticks, lambda world: self._end(Ending.CAPPED))
        for entrant in self._plan.entrants:
            await self._seat(entrant)
        if any(tally.absence for tally in self.teams.values()):
            self._end(Ending.FORFEIT)
        self._resume()
        ending = await self._over
        await live.stop(StopReason.OPERATOR)
        if live.setup.clock is ClockKind.TURBO and (idle_time := live.idle_time):
            if seconds := idle_time.elapsed:
                self.speedup = round(live.world.tick / live.pace.freq / seconds, 2)
            for name, team in live.world.teams.items():
                worst = idle_time.longest(NAMED_AS_IDLE, team)
                self.teams[name].held_back = idle_time.share(team)
                self.teams[name].held_back_by = {player.number: share for player, share in worst}
        return ending

    def saw(self, tick: int, lines: bytes) -> None:
        for line in lines.split(b"\n") if self._ending is None else ():
            match line.split(b" "):
                case b"pnw", number, _, _, _, level, team:
                    self._joined(int(number[1:]), team.decode())
                    self._rose(int(number[1:]), int(level), tick)
                case b"plv", number, level:
                    self._rose(int(number), int(level), tick)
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
                    self._note_absence(entrant.team)
                    return
        while team.free_slots and await self._await_join(entrant.team, SETTLE):
            pass

    def _note_absence(self, team: str) -> None:
        tally = self.teams[team]
        late = f"it had {JOIN_WITHIN:g} s to connect and name its team"
        tally.absence = f"it ended with {tally.last_crash}" if tally.last_crash else late
        if not self._plan.forfeits:
            raise LabError(f"the client of team {team} did not join; {tally.absence}")

    async def _start_client(self, entrant: Entrant) -> None:
        """Returns once its team has one more player, or the client has failed or is late."""
        seed = self._rng.getrandbits(31)
        command = entrant.filled_in(host=HOST, port=self._port, team=entrant.team, seed=seed)
        joined = self._await_join(entrant.team, JOIN_WITHIN)
        self._running[entrant.team] += 1
        client = Client(self._reactor, self.log.open(entrant.team).add)
        try:
            client.start(self._reactor, command, entrant.folder)
        except OSError as error:
            client.exited.callback(f"the error: {error.strerror}")
        client.exited.addCallback(self._exited, entrant.team, joined)
        await joined

    def _await_join(self, team: str, seconds: float) -> Deferred[bool]:
        joined: Deferred[bool] = Deferred()
        self._awaited = team, joined
        return joined.addTimeout(seconds, self._reactor, lambda late, _: False)

    def _exited(self, fault: str | None, team: str, joined: Deferred[bool]) -> None:
        self._running[team] -= 1
        if fault and self._ending is None:  # without a fault, it may have left a daemon to play
            self.teams[team].crashes += 1
            self.teams[team].last_crash = fault
            _fire(joined, False)

    def _joined(self, number: int, team: str) -> None:
        self._tallies[number] = self.teams[team]
        self.teams[team].players += 1
        if self._awaited and self._awaited[0] == team:
            self._reactor.callLater(0, _fire, self._awaited[1], True)  # not from inside the world

    def _rose(self, number: int, level: int, tick: int) -> None:
        for each in range(2, level + 1):
            self._tallies[number].reached.setdefault(each, tick)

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
            if team.free_slots and self._running[team.name] < MAX_RUNNING:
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
