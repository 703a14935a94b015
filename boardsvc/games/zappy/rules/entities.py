"""Teams, their players and eggs, and the rituals that players hold."""

from __future__ import annotations

from collections import defaultdict, deque

from attrs import Factory, define, field

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.rules.commands import Command
from boardsvc.games.zappy.rules.grid import Orientation, Tile
from boardsvc.games.zappy.rules.resources import Resource
from boardsvc.games.zappy.rules.settings import Start

NO_PARENT = -1
RECENT_COMMANDS = 5


@define
class Tally:
    """What a team's players, living and gone, have done with their time and their food."""

    #: By the class of each finished command. `Incantation` has the time spent frozen in rituals.
    ticks: defaultdict[type, int] = Factory(lambda: defaultdict(int))
    lived: int = 0  # ticks, of those who have gone
    food_taken: int = 0
    food_eaten: int = 0  # without the meal at birth


@define(eq=False)
class Team:
    name: str
    players: dict[int, Player] = field(factory=dict, repr=False)
    mature_eggs: dict[int, Egg] = field(factory=dict, repr=False)
    egg_count: int = 0  # mature or not
    tally: Tally = Factory(Tally)

    @property
    def free_slots(self) -> int:
        return len(self.mature_eggs)


@define(eq=False)
class Egg:
    number: int
    team: Team
    tile: Tile
    parent: int
    start: Start | None = None
    hidden: bool = False  # a free slot and no more: it lies on no tile, and no GUI hears of it

    @property
    def is_mature(self) -> bool:
        return self.number in self.team.mature_eggs


@define(eq=False)
class Player:
    number: int
    team: Team
    tile: Tile
    facing: Orientation
    inventory: list[int]
    level: int = 1
    alive: bool = True
    queue: deque[Command] = Factory(deque)  # unanswered; the first is the one under way
    due: int | None = None  # the tick on which the running command ends
    ticks_left: int | None = None  # of a command that a ritual has paused
    ritual: Ritual | None = field(default=None, repr=False)
    mealtime: int | None = None
    cause_of_death: Refusal | None = None  # None too for one whose client left
    excess: int = 0  # the commands that have met its full queue since it last had room
    dropped: bool = False  # the operator has cut its client off
    # For its post-mortem.
    born: int = 0
    last_meal: int = 0
    last_food_taken: int | None = None
    recent: deque[tuple[int, Command]] = Factory(lambda: deque(maxlen=RECENT_COMMANDS))

    def __str__(self) -> str:
        return f"player {self.number} of {self.team.name}"

    @property
    def fate(self) -> str:
        """How it went, once it has gone."""
        if self.cause_of_death:
            return self.cause_of_death.code
        return "dropped" if self.dropped else "disconnected"

    @property
    def is_busy(self) -> bool:
        return bool(self.queue) or self.ritual is not None


@define(eq=False)
class Ritual:
    tile: Tile
    level: int  # that of its participants as it began
    caster: Player | None  # None if the operator began it
    participants: list[Player]  # the living ones, the caster first
    began: int
    #: The last thing that took a participant or a stone away, and when.
    incidents: dict[Player | Resource, str] = Factory(dict)
