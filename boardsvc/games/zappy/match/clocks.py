"""The three ways in which a world's time can pass."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from enum import StrEnum
from operator import attrgetter
from typing import TypeAlias

from boardsvc.games.zappy.match.pace import SLACK_SECONDS, Pace
from boardsvc.games.zappy.rules.commands import Command
from boardsvc.games.zappy.rules.entities import Player
from boardsvc.games.zappy.rules.world import World

AT_ONCE = -math.inf
NEVER = math.inf
# A world with more work than this lets the reactor serve others, and goes on in its next turn.
TURN_SECONDS = 0.003
# Of one tick's commands, so many are carried out between two looks at the time.
COMMANDS_AT_ONCE = 16

#: Takes the world to a tick that is never beyond its next event, as `Schedule.advance_to` does.
Step: TypeAlias = Callable[[int, int | None], None]


class ClockKind(StrEnum):
    REAL = "real"
    TURBO = "turbo"
    LOCKSTEP = "lockstep"


class RealClock:
    """f ticks pass in a second. It sets no timer: its owner calls `run` when that is `due`."""

    kind = ClockKind.REAL
    _at_once: int | None = COMMANDS_AT_ONCE

    def __init__(self, world: World, pace: Pace, now: Callable[[], float], step: Step) -> None:
        self.paused = False
        #: Why the same seed, joining order and AIs may not make the same game, if they may not.
        self.disturbance: str | None = (
            f"the {self.kind} clock runs on while a player thinks; use lockstep"
        )
        #: The seconds that it may still work for. Its owner sets this in each turn.
        self.allowance = TURN_SECONDS
        self._world = world
        self._schedule = world.schedule
        self._pace = pace
        self._now = now
        self._step = step
        self._early: dict[Player, deque[Command]] = {}

    @property
    def repeatable(self) -> bool:
        return self.disturbance is None

    def due(self) -> float:
        tick = self._schedule.next_tick
        return NEVER if tick is None or self._stands_still() else self._pace.time_of(tick)

    def run(self) -> None:
        self.catch_up()

    def catch_up(self) -> int:
        """Bring the world up to the present, as must be done before anything is changed in it.

        Returns how many ticks it is still behind, which is none unless its allowance ran out.
        """
        schedule, now = self._schedule, self._now()
        present = self._pace.tick_at(now)
        while not self._stands_still():
            tick = schedule.next_tick
            if tick is None or tick > present:
                if present > schedule.tick:
                    self._advance(present)
                return 0
            if self.allowance <= 0:
                return present - schedule.tick
            self._advance(tick)
            began, now = now, self._now()
            self.allowance -= now - began
        if present > schedule.tick:
            self._pace.skip_to(schedule.tick, now)
        return 0

    def set_paused(self, paused: bool) -> None:
        self.catch_up()
        self.paused = paused

    def joined(self, *, bot: bool) -> None:
        """A player has hatched."""

    def submit(self, player: Player, commands: Sequence[Command]) -> None:
        is_current = self._now() < self._pace.time_of(self._schedule.tick + 1) - SLACK_SECONDS
        if (behind := 0 if is_current else self.catch_up()) > 0 or player in self._early:
            self._hold(player, commands, max(behind, 0))
        else:
            self._world.submit_all(player, commands)

    def leave(self, player: Player) -> None:
        self._world.leave(player)

    def _stands_still(self) -> bool:
        return self.paused or self._schedule.stopped

    def _advance(self, tick: int) -> None:
        self._step(tick, self._at_once)

    def _hold(self, player: Player, commands: Sequence[Command], ticks: int) -> None:
        """The world is behind. Commands wait for the tick on which they came, or they would end
        too soon."""
        held = self._early.setdefault(player, deque())
        held += commands
        if len(held) > self._world.settings.queue:  # a flood is owed no timing, and no memory
            self._release((player, len(held)))
        else:
            self._schedule.after(ticks, self._release, (player, len(commands)))

    def _release(self, whose: tuple[Player, int]) -> None:
        player, count = whose
        if held := self._early.get(player):
            commands = [held.popleft() for _ in range(min(count, len(held)))]
            if not held:
                del self._early[player]
            self._world.submit_all(player, commands)


class TurboClock(RealClock):
    """While every player is busy, nobody can tell that time jumps to the next event."""

    kind = ClockKind.TURBO
    _at_once = None  # who is busy can be told only between ticks

    def due(self) -> float:
        return AT_ONCE if self._may_jump() else super().due()

    def run(self) -> None:
        self.catch_up()
        give_way_at = self._now() + self.allowance
        while self._may_jump() and (tick := self._world.next_tick) and self._now() < give_way_at:
            self._advance(tick)
            self._pace.skip_to(tick, self._now())

    def _may_jump(self) -> bool:
        players = self._world.players.values()
        return bool(players) and not self._stands_still() and all(map(_is_busy, players))


class LockstepClock(TurboClock):
    """It also stands still until every idle player has answered, and then takes them by number.

    At first it waits for the players themselves: until every slot is taken, or for `limit` seconds
    after the latest client has joined.
    """

    kind = ClockKind.LOCKSTEP

    def __init__(
        self,
        world: World,
        pace: Pace,
        now: Callable[[], float],
        step: Step,
        limit: float,
        on_disturbed: Callable[[str], None],
    ) -> None:
        super().__init__(world, pace, now, step)
        self.disturbance = None
        self._limit = limit
        self._on_disturbed = on_disturbed
        self._gathering = True
        self._deadline: float | None = NEVER  # while it waits
        self._thinking: set[Player] = set()
        self._answered: set[Player] = set()
        self._leaving: set[Player] = set()
        self._overdue: set[Player] = set()  # not waited for, until they are seen at work again

    def due(self) -> float:
        if self._deadline is None or self.paused or self._world.stopped:
            return super().due()
        return self._deadline if self._thinking or self._gathering else AT_ONCE

    def run(self) -> None:
        self.catch_up()
        if self._deadline is not None and not (self.paused or self._world.stopped):
            self._thinking = {player for player in self._thinking if _is_idle(player)}
            if self._now() >= self._deadline:
                self._stop_waiting()
            if not (self._thinking or self._gathering):
                self._take_answers()
        super().run()

    def set_paused(self, paused: bool) -> None:
        super().set_paused(paused)
        if not paused:
            self._gathering = False
            self._wait()

    def joined(self, *, bot: bool) -> None:
        if not (self._gathering or self.paused or bot):
            self._disturb("a player joined after time had begun")
        if not any(team.free_slots for team in self._world.teams.values()):
            self._gathering = False
        waits_for_a_client = self._gathering and bot and self._deadline == NEVER
        self._wait()
        if waits_for_a_client:
            self._deadline = NEVER

    def submit(self, player: Player, commands: Sequence[Command]) -> None:
        self.catch_up()
        self._world.enqueue(player, commands)
        if player.due is None and player.ritual is None:
            self._answer(player)

    def leave(self, player: Player) -> None:
        if self.paused or self._world.stopped or not player.alive:
            self._world.leave(player)
            return
        if player not in self._thinking and player not in self._answered:
            self._disturb(f"player {player.number} left while time was passing")
        self._leaving.add(player)
        self._answer(player)

    def _stands_still(self) -> bool:
        return self._deadline is not None or super()._stands_still()

    def _advance(self, tick: int) -> None:
        super()._advance(tick)
        self._overdue = set(filter(_is_idle, self._overdue))
        self._wait()

    def _answer(self, player: Player) -> None:
        self._thinking.discard(player)
        self._answered.add(player)
        if self._deadline is None:
            self._deadline = self._now() + self._limit

    def _wait(self, deadline: float | None = None) -> None:
        idle = set(filter(_is_idle, self._world.players.values()))
        self._thinking = idle - self._overdue - self._leaving
        if self._thinking or self._answered or self._gathering:
            self._deadline = deadline or self._now() + self._limit
        else:
            self._deadline = None

    def _stop_waiting(self) -> None:
        if self._thinking:
            late = min(player.number for player in self._thinking)
            self._disturb(f"player {late} thought for more than {self._limit:g} s")
        self._overdue |= self._thinking
        self._thinking, self._gathering = set(), False

    def _take_answers(self) -> None:
        for player in sorted(self._answered, key=attrgetter("number")):
            if player in self._leaving:
                self._world.leave(player)
            else:
                self._world.proceed(player)
        self._answered.clear()
        self._leaving.clear()
        self._overdue = set(filter(_is_idle, self._overdue))
        # Commands that take no time share one limit, or they could hold the tick for ever.
        self._wait(self._deadline)

    def _disturb(self, cause: str) -> None:
        if self.disturbance is None:
            self.disturbance = cause
            self._on_disturbed(cause)


_is_busy = attrgetter("is_busy")


def _is_idle(player: Player) -> bool:
    return player.alive and not player.is_busy
