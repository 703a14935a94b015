"""How near each team has been to winning, for a plot."""

from heapq import nlargest

from boardsvc.games.zappy.rules.elevation import PLAYERS_TO_WIN
from boardsvc.games.zappy.rules.world import World

MAX_POINTS = 200
FIRST_SPACING = 20  # ticks


class Progress:
    """A team's score is the sum of the levels of its six highest players."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._points = [self._present()]
        self._spacing = FIRST_SPACING

    def sample(self) -> None:
        if self._world.tick >= self._points[-1][0] + self._spacing:
            self._points.append(self._present())
            if len(self._points) >= MAX_POINTS:
                del self._points[1::2]
                self._spacing *= 2

    def points(self) -> list[tuple[int, list[int]]]:
        """Ticks, each with a score for each team; the last is the present."""
        past = [point for point in self._points if point[0] < self._world.tick]
        return [*past, self._present()]

    def _present(self) -> tuple[int, list[int]]:
        return self._world.tick, [
            sum(nlargest(PLAYERS_TO_WIN, [player.level for player in team.players.values()]))
            for team in self._world.teams.values()
        ]
