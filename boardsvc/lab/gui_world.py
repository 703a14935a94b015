"""A world as a server's GUI stream describes it. It knows the wire, and none of our rules."""

from collections.abc import Iterator
from itertools import chain
from typing import TypeAlias

from attrs import define

from boardsvc.lab.gui_lines import Line

Position: TypeAlias = tuple[int, int]
Pile: TypeAlias = tuple[int, ...]

NOTHING: Pile = (0,) * 7
MAX_SIDE = 500
MAX_TEAMS = 1000
MAX_TEAM_NAME = 256
MAX_PLAYERS = 20_000
MAX_LISTED = 100_000  # eggs, and places in rituals
MAX_RITUALS_ON_TILE = 500


class Contradiction(Exception):
    """A line that cannot be true after the lines before it. It has changed nothing."""


@define
class SeenPlayer:
    team: str
    position: Position
    facing: int
    level: int
    inventory: Pile = NOTHING
    inventory_is_told: bool = False


@define(eq=False)
class SeenRitual:
    level: int
    players: list[int]  # of whom some may have gone
    places: int


class SeenWorld:
    def __init__(self) -> None:
        self.size: Position | None = None
        self.freq: int | None = None
        self.teams: list[str] = []
        self.tiles: dict[Position, Pile] = {}
        self.players: dict[int, SeenPlayer] = {}
        #: Each egg's parent and position.
        self.eggs: dict[int, tuple[int, Position]] = {}
        #: The running rituals of each tile, the oldest first.
        self.rituals: dict[Position, list[SeenRitual]] = {}
        self._places_in_rituals = 0
        self.winner: str | None = None

    def apply(self, line: Line) -> None:
        """Raises Contradiction."""
        if line.name.startswith("p"):
            self._apply_to_players(line)
        elif line.name.startswith("e"):
            self._apply_to_eggs(line)
        else:
            self._apply_to_world(line)

    def contents(self) -> Iterator[Line]:
        """What a new GUI is told after `msz` and `sgt`, true of now however late it is read."""
        lines = [Line("tna", text=team) for team in self.teams]
        for number, player in self.players.items():
            born = (number, *player.position, player.facing, player.level)
            lines.append(Line("pnw", born, player.team))
            if player.inventory_is_told:
                lines.append(self.player_line("pin", number))
        eggs = (Line("enw", (egg, parent, *at)) for egg, (parent, at) in self.eggs.copy().items())
        rituals = [
            (*at, ritual.level, *living)
            for at, here in self.rituals.items()
            for ritual in here
            if (living := self._living(ritual))
        ]
        return chain(self.tile_lines(), lines, eggs, (Line("pic", each) for each in rituals))

    def tile_lines(self) -> Iterator[Line]:
        return (Line("bct", (*tile, *pile)) for tile, pile in self.tiles.copy().items())

    def player_line(self, name: str, number: int) -> Line:
        """A player's `ppo`, `plv` or `pin`."""
        player = self.players[number]
        fields = {
            "ppo": (*player.position, player.facing),
            "plv": (player.level,),
            "pin": (*player.position, *player.inventory),
        }
        return Line(name, (number, *fields[name]))

    def _apply_to_world(self, line: Line) -> None:
        match line.name, *line.numbers:
            case "bct", int(x), int(y), *_:
                self.tiles[self._on_map(x, y)] = line.numbers[2:]
            case "msz", int(width), int(height):
                self._set_size(width, height)
            case "sgt" | "sst", int(freq):
                self.freq = freq
            case ["tna"] if line.text not in self.teams:
                _make_room(len(self.teams), MAX_TEAMS, "teams")
                self.teams.append(_team_name(line.text))
            case ["seg"]:
                self.winner = self._team(line.text)

    def _apply_to_players(self, line: Line) -> None:
        match line.name, *line.numbers:
            case "pnw", int(number), int(x), int(y), int(facing), int(level):
                born = SeenPlayer(self._team(line.text), self._on_map(x, y), facing, level)
                self._add_player(number, born)
            case "ppo", int(number), int(x), int(y), int(facing):
                player = self._player(number)
                player.position, player.facing = self._on_map(x, y), facing
            case "pin", int(number), int(x), int(y), *_:
                player = self._player(number)
                player.position, player.inventory = self._on_map(x, y), line.numbers[3:]
                player.inventory_is_told = True
            case "plv", int(number), int(level):
                self._player(number).level = level
            case "pic", *_:
                self._begin_ritual(line)
            case "pie", int(x), int(y), int(result):
                self._end_ritual(x, y, succeeded=bool(result))
            case "pdi", int(number):
                self._player(number)
                del self.players[number]
            case _:
                self._player(line.numbers[0])

    def _apply_to_eggs(self, line: Line) -> None:
        number = line.numbers[0]
        if line.name == "enw":
            _, parent, x, y = line.numbers
            if number in self.eggs:
                raise Contradiction(f"egg {number} was laid already")
            _make_room(len(self.eggs), MAX_LISTED, "eggs")
            self.eggs[number] = parent, self._on_map(x, y)
        elif number not in self.eggs:
            raise Contradiction(f"egg {number} was never announced with `enw`, or is gone")
        elif line.name != "eht":
            del self.eggs[number]

    def _set_size(self, width: int, height: int) -> None:
        if self.size not in (None, (width, height)):
            raise Contradiction("the map was {} by {}".format(*self.size or ()))
        if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
            raise Contradiction(f"a side of the map must be from 1 to {MAX_SIDE}")
        self.size = width, height

    def _add_player(self, number: int, player: SeenPlayer) -> None:
        if number in self.players:
            raise Contradiction(f"player {number} was announced already")
        _make_room(len(self.players), MAX_PLAYERS, "players")
        self.players[number] = player

    def _begin_ritual(self, line: Line) -> None:
        x, y, level, *numbers = line.numbers
        tile = self._on_map(x, y)
        for number in numbers:
            self._player(number)
        _make_room(self._places_in_rituals, MAX_LISTED, "places in rituals")
        _make_room(len(self.rituals.get(tile, ())), MAX_RITUALS_ON_TILE, "rituals on that tile")
        self.rituals.setdefault(tile, []).append(SeenRitual(level, numbers, len(numbers)))
        self._places_in_rituals += len(numbers)

    def _end_ritual(self, x: int, y: int, *, succeeded: bool) -> None:
        """`pie` names no ritual. The oldest ends first, but a deserted one fails early."""
        if not (here := self.rituals.get((x, y))):
            raise Contradiction(f"no ritual was begun on ({x}, {y}) with `pic`")
        deserted = () if succeeded else (each for each in here if self._is_deserted(each))
        ended = next(iter(deserted), here[0])
        here.remove(ended)
        self._places_in_rituals -= ended.places
        if not here:
            del self.rituals[x, y]

    def _living(self, ritual: SeenRitual) -> list[int]:
        return [number for number in ritual.players if number in self.players]

    def _is_deserted(self, ritual: SeenRitual) -> bool:
        while ritual.players and ritual.players[-1] not in self.players:
            ritual.players.pop()  # so that nobody is looked for twice
        return not ritual.players

    def _on_map(self, x: int, y: int) -> Position:
        """Some servers tell of tiles and eggs before they tell the map's size."""
        width, height = self.size or (MAX_SIDE, MAX_SIDE)
        if not (0 <= x < width and 0 <= y < height):
            raise Contradiction(f"({x}, {y}) is off the map of {width} by {height}")
        return x, y

    def _player(self, number: int) -> SeenPlayer:
        if number not in self.players:
            raise Contradiction(f"player {number} was never announced with `pnw`, or is gone")
        return self.players[number]

    def _team(self, name: str) -> str:
        if self.teams and name not in self.teams:
            raise Contradiction("that team was never announced with `tna`")
        return _team_name(name)


def _team_name(name: str) -> str:
    if len(name) > MAX_TEAM_NAME:
        raise Contradiction(f"a team's name is followed only up to {MAX_TEAM_NAME} bytes")
    return name


def _make_room(count: int, limit: int, what: str) -> None:
    if count >= limit:
        raise Contradiction(f"there are {limit:,} {what} already, and no more are followed")
