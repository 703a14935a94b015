"""Which players hold back a clock that would otherwise jump ahead."""

from collections import Counter
from collections.abc import Callable
from heapq import nlargest

from boardsvc.games.zappy.rules.entities import Player, Team

MAX_GONE = 100  # players kept after they have left: those who were idle the longest


class IdleTime:
    """For how much of the time in which a world was played each player had nothing under way."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._read_at = now()
        self._running = False
        self._elapsed = 0.0
        self._since: dict[Player | Team, float] = {}
        self._totals: dict[Player | Team, float] = {}
        self._idle_players: Counter[Team] = Counter()
        self._gone: list[Player] = []

    @property
    def elapsed(self) -> float:
        """The seconds for which the world has been played."""
        self._read_stopwatch()
        return self._elapsed

    def set_running(self, running: bool) -> None:
        self._read_stopwatch()
        self._running = running

    def update(self, player: Player) -> None:
        """Call it whenever a player may have become idle, or ceased to be."""
        idle = player.alive and not player.is_busy
        if idle == (player in self._since):
            return
        self._read_stopwatch()
        self._idle_players[player.team] += 1 if idle else -1
        self._set(player, idle)
        self._set(player.team, self._idle_players[player.team] > 0)

    def left(self, player: Player) -> None:
        self.update(player)
        self._gone.append(player)
        if len(self._gone) > MAX_GONE:
            least = min(self._gone, key=self._seconds)
            self._gone.remove(least)
            self._totals.pop(least, None)

    def share(self, who: Player | Team) -> float:
        """A team's is that in which any of its players was idle."""
        self._read_stopwatch()
        return round(self._seconds(who) / self._elapsed, 3) if self._elapsed else 0

    def longest(self, count: int, team: Team | None = None) -> list[tuple[Player, float]]:
        players = [who for who in self._totals if isinstance(who, Player)]
        chosen = [each for each in players if team in (None, each.team)]
        shares = [(each, self.share(each)) for each in nlargest(count, chosen, key=self._seconds)]
        return [(player, share) for player, share in shares if share]

    def _seconds(self, who: Player | Team) -> float:
        return self._totals.get(who, 0) + self._elapsed - self._since.get(who, self._elapsed)

    def _set(self, who: Player | Team, idle: bool) -> None:
        self._totals[who] = self._seconds(who)
        if idle:
            self._since[who] = self._elapsed
        else:
            self._since.pop(who, None)

    def _read_stopwatch(self) -> None:
        now = self._now()
        if self._running:
            self._elapsed += now - self._read_at
        self._read_at = now
