"""Which robots are available, and which have a game waiting for them."""

from collections import OrderedDict
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from twisted.internet.interfaces import IReactorTime

from boardsvc.core.refusal import Refusal, Unavailable

MAX_ROBOTS = 20_000


class NotAvailable(Refusal):
    def __init__(self, reason: str) -> None:
        super().__init__("robot-not-available", reason)


class Robots:
    """A robot that is offline or playing is not known here at all.

    A `simulated` robot has no board to set up, so it can take any number of games.
    """

    def __init__(
        self,
        clock: IReactorTime,
        standby_seconds: float,
        simulated: Collection[str] = (),
        limit: int = MAX_ROBOTS,
    ) -> None:
        self._clock = clock
        self._standby_seconds = standby_seconds
        self._simulated = simulated
        self._limit = limit
        self._available_until: OrderedDict[str, float] = OrderedDict()  # soonest first
        self._reserved: set[str] = set()
        self._games_by_robot: dict[str, int] = {}
        self._robots_by_game: dict[int, str] = {}

    def stand_by(self, sn: str) -> None:
        self._forget_the_silent()
        known = len(self._available_until) + len(self._robots_by_game)
        if known >= self._limit and sn not in self._available_until:
            raise Unavailable(
                "too-many-robots", f"the server is at its limit of {self._limit} robots"
            )
        self._available_until[sn] = self._clock.seconds() + self._standby_seconds
        self._available_until.move_to_end(sn)

    @contextmanager
    def reserve(self, sn: str) -> Iterator[None]:
        """Keep a robot for one request while its game is made. If that fails, it is as it was."""
        self._forget_the_silent()
        if sn in self._reserved or sn in self._games_by_robot:
            raise NotAvailable("that robot already has a game waiting; play or resign that one")
        if sn not in self._simulated:
            if sn not in self._available_until:
                raise NotAvailable(
                    f"that robot has not stood by in the last {self._standby_seconds:g} s, or has "
                    "had a game since; it must POST its sn to /api/robots/"
                )
            self._reserved.add(sn)
        try:
            yield
        finally:
            self._reserved.discard(sn)

    def stage(self, sn: str, game_id: int) -> None:
        if sn not in self._simulated and sn not in self._games_by_robot:
            self._available_until.pop(sn, None)
            self._games_by_robot[sn] = game_id
            self._robots_by_game[game_id] = sn

    def unstage(self, game_id: int) -> None:
        if game_id in self._robots_by_game:
            del self._games_by_robot[self._robots_by_game.pop(game_id)]

    def staged_game(self, sn: str) -> int | None:
        return self._games_by_robot.get(sn)

    def _forget_the_silent(self) -> None:
        now, deadlines = self._clock.seconds(), self._available_until
        while deadlines and next(iter(deadlines.values())) < now:
            deadlines.popitem(last=False)
