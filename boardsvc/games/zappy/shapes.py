"""What Zappy's routes take and give."""

from typing import Annotated, Literal, NotRequired, TypeAlias, TypedDict

from msgspec.structs import asdict

from boardsvc.core.http import Fields, about, between
from boardsvc.core.interfaces.rows import MAX_MATCH_ID
from boardsvc.games.zappy.match.clocks import ClockKind
from boardsvc.games.zappy.match.pace import MAX_FREQ
from boardsvc.games.zappy.rules.elevation import TOP_LEVEL
from boardsvc.games.zappy.rules.resources import WORDS, Resource
from boardsvc.games.zappy.rules.settings import MAX_EGGS

Level: TypeAlias = Annotated[int, between(1, TOP_LEVEL)]
Text: TypeAlias = Annotated[str, about("One line, of at most 8,192 bytes.")]


class WorldQuery(Fields):
    match: Annotated[
        Annotated[int, between(1, MAX_MATCH_ID)] | None,
        about("The world that is meant. If another is being played, nothing is done."),
    ] = None


class StoryQuery(WorldQuery):
    after: Annotated[int, between(0, MAX_MATCH_ID), about("Only the lines after this one.")] = 0


class WorldChange(Fields, forbid_unknown_fields=True):
    paused: bool | None = None
    freq: Annotated[int, between(1, MAX_FREQ)] | None = None
    hunger: bool | None = None
    refill: bool | None = None
    slots: Annotated[
        Annotated[int, between(0, MAX_EGGS)] | None,
        about("Lay eggs until each team has so many players and eggs."),
    ] = None


class Counts(Fields, forbid_unknown_fields=True):
    """Those that are left out stay as they are."""

    food: int | None = None
    linemate: int | None = None
    deraumere: int | None = None
    sibur: int | None = None
    mendiane: int | None = None
    phiras: int | None = None
    thystame: int | None = None

    def by_resource(self) -> dict[Resource, int]:
        return {WORDS[word]: count for word, count in asdict(self).items() if count is not None}


class PlayerChange(Fields, forbid_unknown_fields=True):
    x: int | None = None
    y: int | None = None
    level: Level | None = None
    inventory: Counts | None = None


class Place(Fields, forbid_unknown_fields=True):
    x: int
    y: int


class NewEgg(Place):
    team: str


class NewRitual(Place):
    level: Annotated[
        Level | None, about("That of the participants. By default, the tile's oldest player's.")
    ] = None


class NewBroadcast(Place):
    text: Text


class NewMessage(Fields, forbid_unknown_fields=True):
    to: Literal["ais", "guis"]
    text: Text


class OnTile(TypedDict):
    x: int
    y: int


class ZappyTile(OnTile):
    food: int
    linemate: int
    deraumere: int
    sibur: int
    mendiane: int
    phiras: int
    thystame: int


class ZappyPlayer(OnTile):
    number: int
    team: str
    orientation: Annotated[int, between(1, 4)]
    level: Level
    inventory: list[int]


class ZappyTeam(TypedDict):
    name: str
    players: int
    free_slots: int


class ZappyEgg(OnTile):
    number: int
    team: str
    mature: bool


class ZappyRitual(OnTile):
    players: list[int]


class IdlePlayer(TypedDict):
    player: int
    team: str
    share: float


class ZappyWorld(TypedDict):
    match: int
    recording_cut: bool
    tick: int
    freq: int
    clock: ClockKind
    paused: bool
    repeatable: bool
    not_repeatable_because: str | None
    hunger: bool
    refill: bool
    width: int
    height: int
    teams: list[ZappyTeam]
    players: list[ZappyPlayer]
    rituals: list[ZappyRitual]
    eggs: Annotated[list[ZappyEgg] | None, about("Null past 10,000.")]
    tiles: Annotated[
        list[list[int]] | None, about("Row by row, seven counts each. Null past 10,000.")
    ]
    progress: Annotated[
        list[tuple[int, list[int]]],
        about("Ticks, each with every team's sum of its six highest levels."),
    ]
    like: NotRequired[Annotated[str, about("The variant, if there is one.")]]
    held_back: NotRequired[
        Annotated[list[IdlePlayer], about("Those who were idle longest. Not under the real clock.")]
    ]


class ZappyStory(TypedDict):
    lines: Annotated[list[tuple[int, int, str]], about("Each line's number, tick and text.")]
