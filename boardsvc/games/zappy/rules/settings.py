"""What is fixed about a world before it begins."""

from collections.abc import Mapping

from attrs import field, frozen

from boardsvc.games.zappy.rules.grid import Grid, Orientation, Tile
from boardsvc.games.zappy.rules.resources import Pile

MEAL_TICKS = 126

MAX_SIDE = 500
MAX_EGGS = 10_000  # of one team
# The most of one resource that an operator or a scenario may put in one place.
MAX_ON_TILE = 10_000
MAX_CARRIED = 1_000_000

# A player is born with ten food, and eats one at once.
FIRST_INVENTORY: Pile = (9, 0, 0, 0, 0, 0, 0)


@frozen(eq=False)
class Start:
    """How one of a team's first players begins. What is None is left to chance."""

    team: str
    tile: Tile | None = None
    facing: Orientation | None = None
    level: int = 1
    inventory: Pile = FIRST_INVENTORY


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
    refill: bool = True
    bare: bool = False  # the floor begins with nothing but `piles`
    piles: Mapping[Tile, Pile] = field(factory=dict)
    starts: tuple[Start, ...] = ()  # each team's are taken in this order
    by_number: bool = False  # on one tick, players act by number, not in the order that they asked
    # The ways of other servers.
    leaky_queue: bool = False  # some of a long burst of commands get into a full queue
    sibur_for_level_3: bool = True
    y_grows_north: bool = False
    returns_slots: bool = False  # a death leaves an egg, up to `slots` players and eggs
    eject_spares_hidden_eggs: bool = False  # they are hidden unless `look_eggs`
    empty_eject_succeeds: bool = False  # while eggs are hidden
    eggs_starve: bool = False  # a player's egg, if no client takes it
    hidden_slots: bool = False  # only a player's egg lies on the map

    @property
    def grid(self) -> Grid:
        return Grid(self.width, self.height, -1 if self.y_grows_north else 1)
