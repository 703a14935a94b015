"""Robots' presence: who is available, who has a game, and whose standby is waiting for one."""

from collections import OrderedDict
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from enum import StrEnum
from heapq import nsmallest

from attrs import frozen

from boardsvc.core.clock import IClock
from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Phase
from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.games.chessrobot.lobby.long_polls import LongPolls

MAX_ROBOTS = 20_000


class RobotState(StrEnum):
    OFFLINE = "offline"
    AVAILABLE = "available"
    STAGED = "staged"
    PLAYING = "playing"


@frozen
class RobotPresence:
    sn: str
    state: RobotState
    seen: float
    game: int | None
    simulated: bool


class NotAvailable(Refusal):
    def __init__(self, reason: str) -> None:
        super().__init__("robot-not-available", reason)


def too_many_robots(limit: int) -> Unavailable:
    return Unavailable("too-many-robots", f"the server is at its limit of {limit} robots")


def robots_of(row: MatchRow) -> list[str]:
    """Those of an unfinished game."""
    return [sn for sn in (row.key, row.second_key) if sn is not None]


class _Games:
    """At most one game a robot, found from either side."""

    def __init__(self) -> None:
        self.by_robot: dict[str, MatchRow] = {}
        self._robots: dict[int, set[str]] = {}

    def add(self, sn: str, row: MatchRow) -> None:
        self.remove_robot(sn)
        self.by_robot[sn] = row
        self._robots.setdefault(row.id, set()).add(sn)

    def remove_robot(self, sn: str) -> None:
        if row := self.by_robot.pop(sn, None):
            self._robots[row.id].remove(sn)
            if not self._robots[row.id]:
                del self._robots[row.id]

    def remove_game(self, game_id: int) -> None:
        for sn in self._robots.pop(game_id, ()):
            del self.by_robot[sn]


class Robots:
    """All that is known of robots outside the journal, kept in this process.

    A `simulated` robot has no board to set up, so it can take any number of games.
    """

    def __init__(
        self,
        clock: IClock,
        standby_seconds: float,
        simulated: Collection[str] = (),
        limit: int = MAX_ROBOTS,
    ) -> None:
        self.standbys = LongPolls[str]()
        self._clock = clock
        self._standby_seconds = standby_seconds
        self.simulated = simulated
        self._limit = limit
        self._seen: OrderedDict[str, float] = OrderedDict()  # longest silent first
        self._available_until: OrderedDict[str, float] = OrderedDict()  # soonest first
        self._reserved: set[str] = set()
        self._bound: OrderedDict[str, tuple[str, float]] = OrderedDict()  # address, and until when
        self._staged, self._playing = _Games(), _Games()
        self._unfinished = _Games()  # also those that a robot has left behind

    async def bind(self, sn: str, address: str, wait: float, force: bool) -> bool:
        """Keep `sn` for the address of a standby. False if another has it, unless by `force`."""
        now = self._clock.seconds()
        while self._bound and next(iter(self._bound.values()))[1] < now:
            self._bound.popitem(last=False)
        if sn not in self._bound and len(self._bound) >= self._limit:
            raise too_many_robots(self._limit)
        if not force and self._address_of(sn) not in (None, address):
            return False
        self._bound[sn] = address, now + wait + self._standby_seconds
        self._bound.move_to_end(sn)
        return True

    async def address_of(self, sn: str) -> str | None:
        return self._address_of(sn)

    async def game_of(self, sn: str) -> MatchRow | None:
        """Its staged game, or else the unfinished one in which something last happened."""
        return self._staged.by_robot.get(sn) or self._unfinished.by_robot.get(sn)

    async def stand_by(self, sn: str, available: bool = True) -> int | None:
        """The id of the robot's staged game. If it has none, it is now `available`, or not."""
        if staged := self._staged.by_robot.get(sn):
            self._see(sn)
            return staged.id
        if not self._is_available(sn) and (
            len(self._available_until) + len(self._staged.by_robot) >= self._limit
        ):
            raise too_many_robots(self._limit)
        self._see(sn)
        self._playing.remove_robot(sn)
        self._available_until.pop(sn, None)
        if available:
            self._available_until[sn] = self._clock.seconds() + self._standby_seconds
        return None

    async def wait_for_game(self, sn: str, seconds: float, available: bool) -> None:
        """Return once the robot has a staged game, or after `seconds`."""
        if sn not in self._staged.by_robot:
            with self.standbys.hold(sn) as staged:
                await staged.wait_at_most(seconds, self._clock)

    async def resume(self, sn: str, row: MatchRow) -> None:
        """The robot has gone back to a game in play."""
        self._see(sn)
        self._available_until.pop(sn, None)
        self._playing.add(sn, row)

    @asynccontextmanager
    async def reserve(self, sn: str) -> AsyncIterator[None]:
        """Keep a robot for one request while its game is made. If that fails, it is as it was."""
        if sn in self._reserved or sn in self._staged.by_robot:
            raise NotAvailable("that robot already has a game waiting; play or resign that one")
        if sn not in self.simulated:
            if not self._is_available(sn):
                raise NotAvailable(
                    f"that robot has not stood by in the last {self._standby_seconds:g} s, or has "
                    "had a game since; it must POST its sn to /api/robots/"
                )
            self._reserved.add(sn)
        try:
            yield
        finally:
            self._reserved.discard(sn)

    async def page(self, after: str, limit: int) -> list[RobotPresence]:
        """In order of `sn`."""
        known = {*self._seen, *self._staged.by_robot, *self.simulated}
        return [self._presence(sn) for sn in nsmallest(limit, (sn for sn in known if sn > after))]

    def game_changed(self, row: MatchRow) -> None:
        self._forget_game(row.id)
        for sn in robots_of(row):
            if sn in self.simulated:
                continue
            self._unfinished.add(sn, row)
            if sn in self._staged.by_robot:
                continue
            if row.phase is Phase.WAITING:
                self._available_until.pop(sn, None)
                self._staged.add(sn, row)
                self.standbys.wake(sn)
            elif not self._is_available(sn):  # else it has restarted, and left this game behind
                self._see(sn, row.updated)
                self._playing.add(sn, row)

    async def withdraw(self, game_id: int) -> None:
        """Stop offering a game that turned out not to be staged."""
        self._forget_game(game_id)

    def _forget_game(self, game_id: int) -> None:
        self._staged.remove_game(game_id)
        self._playing.remove_game(game_id)
        self._unfinished.remove_game(game_id)

    def _address_of(self, sn: str) -> str | None:
        address, until = self._bound.get(sn, (None, 0))
        return address if until >= self._clock.seconds() else None

    def _is_available(self, sn: str) -> bool:
        now, deadlines = self._clock.seconds(), self._available_until
        while deadlines and next(iter(deadlines.values())) < now:
            deadlines.popitem(last=False)
        return sn in deadlines or sn in self.standbys

    def _see(self, sn: str, date: float | None = None) -> None:
        self._seen[sn] = date or self._clock.date()
        self._seen.move_to_end(sn)
        if len(self._seen) > self._limit:
            self._playing.remove_robot(self._seen.popitem(last=False)[0])

    def _presence(self, sn: str) -> RobotPresence:
        if sn in self.simulated:
            return RobotPresence(sn, RobotState.AVAILABLE, self._clock.date(), None, True)
        if row := self._staged.by_robot.get(sn):
            return RobotPresence(
                sn, RobotState.STAGED, self._seen.get(sn, row.started), row.id, False
            )
        if row := self._playing.by_robot.get(sn):
            return RobotPresence(sn, RobotState.PLAYING, self._seen[sn], row.id, False)
        state = RobotState.AVAILABLE if self._is_available(sn) else RobotState.OFFLINE
        return RobotPresence(sn, state, self._seen[sn], None, False)
