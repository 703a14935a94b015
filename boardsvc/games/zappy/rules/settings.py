"""What is fixed about a world before it begins."""

from attrs import frozen

from boardsvc.games.zappy.rules.grid import Grid

MAX_SIDE = 500
MAX_EGGS = 10_000  # of one team


@frozen(kw_only=True)
class Settings:
    width: int = 20
    height: int = 20
    teams: tuple[str, ...] = ("red", "blue")
    slots: int = 6  # each team's first eggs
    strict_slots: bool = False  # a team that has died out gets no new eggs
    hunger: bool = True
    queue: int = 10  # unanswered commands of one player
    hatch: int = 0  # ticks until a laid egg is mature
    look_eggs: bool = False

    @property
    def grid(self) -> Grid:
        return Grid(self.width, self.height)
