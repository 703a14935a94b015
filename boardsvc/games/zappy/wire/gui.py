"""What GUIs are told, in the `table` dialect."""

from collections.abc import Container, Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache, partial
from itertools import chain

from boardsvc.games.zappy.rules.entities import Egg, Player, Ritual, Team
from boardsvc.games.zappy.rules.floor import FloorCopy
from boardsvc.games.zappy.rules.grid import Grid, Orientation, Tile
from boardsvc.games.zappy.rules.resources import Pile, Resource
from boardsvc.games.zappy.rules.world import World
from boardsvc.games.zappy.wire.dialect import Dialect

TILES_PER_CHUNK = 2500  # about 60 KB, and a millisecond or two
EGGS_PER_CHUNK = 1000

_BCT = b"bct %d %d %d %d %d %d %d %d %d\n"


class Order(Enum):
    """In which order the lines of one event come."""

    DEFAULT = auto()
    REFERENCE = auto()
    FRENCH = auto()


def msz(grid: Grid) -> bytes:
    return b"msz %d %d\n" % (grid.width, grid.height)


def sgt(freq: int) -> bytes:
    return b"sgt %d\n" % freq


def sst(freq: int) -> bytes:
    return b"sst %d\n" % freq


def smg(text: str) -> bytes:
    return b"smg %s\n" % b" ".join(text.encode("utf-8", "replace").splitlines())


def tna(teams: Iterable[str]) -> bytes:
    return b"".join(b"tna %s\n" % name.encode() for name in teams)


def seg(team: str) -> bytes:
    return b"seg %s\n" % team.encode()


def bct(grid: Grid, tile: Tile, pile: Pile) -> bytes:
    return _BCT % (tile % grid.width, tile // grid.width, *pile)


def pnw(grid: Grid, player: Player) -> bytes:
    x, y = grid.position(player.tile)
    team = player.team.name.encode()
    return b"pnw #%d %d %d %d %d %s\n" % (player.number, x, y, player.facing, player.level, team)


def ppo(grid: Grid, player: Player) -> bytes:
    return b"ppo %d %b\n" % (player.number, _place(grid, player.tile, player.facing))


def plv(player: Player) -> bytes:
    return b"plv %d %d\n" % (player.number, player.level)


def pin(grid: Grid, player: Player) -> bytes:
    y, x = divmod(player.tile, grid.width)
    return b"pin %d %d %d %d %d %d %d %d %d %d\n" % (player.number, x, y, *player.inventory)


def enw(grid: Grid, egg: Egg) -> bytes:
    return b"enw %d %d %d %d\n" % (egg.number, egg.parent, *grid.position(egg.tile))


def eht(egg: Egg) -> bytes:
    return b"eht %d\n" % egg.number


def pic(grid: Grid, ritual: Ritual) -> bytes:
    numbers = b" ".join(b"%d" % player.number for player in ritual.participants)
    return b"pic %d %d %d %s\n" % (*grid.position(ritual.tile), ritual.level, numbers)


def whole_map(world: World, dialect: Dialect = Dialect.TABLE) -> Iterator[bytes]:
    """Every tile as it is now, however much later the chunks are asked for."""
    chunks = _rows if dialect is Dialect.FRENCH else _columns
    return chunks(world.grid, world.floor.copy())


def snapshot(world: World, freq: int, dialect: Dialect = Dialect.TABLE) -> Iterator[bytes]:
    """All that a new GUI is told, true of this moment, in chunks of whole lines."""
    grid = world.grid
    players = [(pnw(grid, each), pin(grid, each), plv(each)) for each in world.players.values()]
    if dialect is Dialect.FRENCH:
        # Its manual has only `pnw` and `enw` here, and no egg without a parent. A GUI that reads
        # just that much stops at the second `sgt`.
        lines = [*chain.from_iterable(zip(*players, strict=True)), sgt(freq)]
    else:
        lines = [*chain.from_iterable(players)]
    mature = set[int]().union(*(team.mature_eggs for team in world.teams.values()))
    shown = [egg for egg in world.eggs.values() if not egg.hidden]
    eggs = _egg_chunks(grid, shown, world.eggs.keys() - mature)
    rest = b"".join(pic(grid, ritual) for ritual in world.rituals)
    rest += seg(world.winner.name) if world.winner else b""
    head, teams = msz(grid) + sgt(freq), tna(world.teams) + b"".join(lines)
    chunks = chain([head], whole_map(world, dialect), [teams], eggs, [rest] if rest else [])
    return map(dialect.spell, chunks)


def _egg_chunks(grid: Grid, eggs: Sequence[Egg], immature: Container[int]) -> Iterator[bytes]:
    for start in range(0, len(eggs), EGGS_PER_CHUNK):
        yield b"".join(
            enw(grid, egg) if egg.number in immature else enw(grid, egg) + eht(egg)
            for egg in eggs[start : start + EGGS_PER_CHUNK]
        )


def _rows(grid: Grid, floor: FloorCopy) -> Iterator[bytes]:
    for first in range(0, grid.size, TILES_PER_CHUNK):
        tiles = enumerate(floor.piles(range(grid.size)[first : first + TILES_PER_CHUNK]), first)
        yield b"".join(bct(grid, tile, pile) for tile, pile in tiles)


def _columns(grid: Grid, floor: FloorCopy) -> Iterator[bytes]:
    width, columns = grid.width, TILES_PER_CHUNK // grid.height
    for first in range(0, width, columns):
        lines = [
            _BCT % (x, y, *pile)
            for x in range(first, min(first + columns, width))
            for y, pile in enumerate(floor.piles(range(x, grid.size, width)))
        ]
        yield b"".join(lines)


def _place(grid: Grid, tile: Tile, facing: Orientation) -> bytes:
    return b"%d %d %d" % (tile % grid.width, tile // grid.width, facing)


class GUIWriter:
    """The world's `WorldListener`: it gathers one stream, for all GUIs, until that is drained."""

    def __init__(self, grid: Grid, order: Order = Order.DEFAULT) -> None:
        self.pending: list[bytes] = []
        #: Those of the pending lines that belong in a player's story.
        self.notable: list[bytes] = []
        self.departed: list[Player] = []
        self.has_refilled = False
        self._grid = grid
        self._order = order
        # This saves 5% of a step or a turn.
        self._place = lru_cache(maxsize=8192)(partial(_place, grid))

    def drain(self) -> bytes:
        lines = b"".join(self.pending)
        self.pending.clear()
        if self.notable:
            self.notable, self.departed = [], []
        self.has_refilled = False
        return lines

    def tell(self, line: bytes) -> None:
        """Add a notable line."""
        self.pending.append(line)
        self.notable.append(line)

    def joined(self, player: Player, egg: Egg) -> None:
        born = [pnw(self._grid, player), pin(self._grid, player)]
        hatched = [] if egg.hidden else [b"ebo %d\n" % egg.number]
        self.pending += hatched + born if self._order is Order.FRENCH else born + hatched
        self.notable.append(born[0])

    def moved(self, player: Player) -> None:
        place = self._place(player.tile, player.facing)
        self.pending.append(b"ppo %d %b\n" % (player.number, place))

    def took(self, player: Player, resource: Resource) -> None:
        self.pending.append(b"pgt %d %d\n" % (player.number, resource))

    def set_down(self, player: Player, resource: Resource) -> None:
        self.pending.append(b"pdr %d %d\n" % (player.number, resource))

    def inventory_changed(self, player: Player) -> None:
        self.pending.append(pin(self._grid, player))

    def level_changed(self, player: Player) -> None:
        self.tell(plv(player))

    def tile_changed(self, tile: Tile, pile: Pile) -> None:
        self.pending.append(bct(self._grid, tile, pile))

    def refilled(self) -> None:
        self.has_refilled = True

    def broadcast(self, player: Player, text: bytes) -> None:
        self.tell(b"pbc %d %s\n" % (player.number, text))

    def ejected(self, pusher: Player, victims: Sequence[Player], eggs: Sequence[Egg]) -> None:
        pushed = [b"pex %d\n" % pusher.number]
        moved = [ppo(self._grid, victim) for victim in victims]
        broken = [b"edi %d\n" % egg.number for egg in eggs]
        self.pending += {
            Order.DEFAULT: moved + pushed + broken,
            Order.REFERENCE: moved + broken + pushed,
            Order.FRENCH: pushed + moved + broken,
        }[self._order]
        self.notable += pushed

    def began_fork(self, player: Player) -> None:
        self.tell(b"pfk %d\n" % player.number)

    def egg_laid(self, egg: Egg) -> None:
        self.pending.append(enw(self._grid, egg))

    def egg_matured(self, egg: Egg) -> None:
        self.pending.append(eht(egg))

    def egg_starved(self, egg: Egg) -> None:
        self.pending.append(b"edi %d\n" % egg.number)

    def ritual_began(self, ritual: Ritual) -> None:
        self.tell(pic(self._grid, ritual))

    def ritual_ended(self, ritual: Ritual, risen: Sequence[Player], pile: Pile) -> None:
        levels = [plv(player) for player in risen]
        ended = [b"pie %d %d %d\n" % (*self._grid.position(ritual.tile), bool(risen))]
        for line in ended + levels if self._order is Order.FRENCH else levels + ended:
            self.tell(line)
        if risen or self._order is not Order.REFERENCE:
            self.tile_changed(ritual.tile, pile)

    def left(self, player: Player) -> None:
        self.tell(b"pdi %d\n" % player.number)
        self.departed.append(player)

    def won(self, team: Team) -> None:
        self.pending.append(seg(team.name))
