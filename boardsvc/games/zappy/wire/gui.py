"""What GUIs are told, in the `table` dialect."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from boardsvc.games.zappy.rules.entities import Egg, Player, Ritual, Team
from boardsvc.games.zappy.rules.grid import Grid, Tile
from boardsvc.games.zappy.rules.resources import Pile, Resource
from boardsvc.games.zappy.rules.world import World

TILES_PER_CHUNK = 2500  # about 60 KB, and a millisecond or two
EGGS_PER_CHUNK = 1000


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
    return b"bct %d %d %s\n" % (tile % grid.width, tile // grid.width, _counts(pile))


def pnw(grid: Grid, player: Player) -> bytes:
    x, y = grid.position(player.tile)
    team = player.team.name.encode()
    return b"pnw #%d %d %d %d %d %s\n" % (player.number, x, y, player.facing, player.level, team)


def ppo(grid: Grid, player: Player) -> bytes:
    y, x = divmod(player.tile, grid.width)
    return b"ppo %d %d %d %d\n" % (player.number, x, y, player.facing)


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


def whole_map(world: World) -> Iterator[bytes]:
    """Every tile as it is now, however much later the chunks are asked for."""
    return _map_chunks(world.grid, world.floor.piles.copy())


def snapshot(world: World, freq: int) -> Iterator[bytes]:
    """All that a new GUI is told, true of this moment, in chunks of whole lines."""
    grid = world.grid
    lines = [tna(world.teams)]
    for player in world.players.values():
        lines += pnw(grid, player), pin(grid, player), plv(player)
    mature = set[int]().union(*(team.mature_eggs for team in world.teams.values()))
    eggs = _egg_chunks(grid, list(world.eggs.values()), mature)
    rest = b"".join(pic(grid, ritual) for ritual in world.rituals)
    rest += seg(world.winner.name) if world.winner else b""
    head = msz(grid) + sgt(freq)
    return chain([head], whole_map(world), [b"".join(lines)], eggs, [rest] if rest else [])


def _egg_chunks(grid: Grid, eggs: Sequence[Egg], mature: Container[int]) -> Iterator[bytes]:
    for start in range(0, len(eggs), EGGS_PER_CHUNK):
        yield b"".join(
            enw(grid, egg) + eht(egg) if egg.number in mature else enw(grid, egg)
            for egg in eggs[start : start + EGGS_PER_CHUNK]
        )


def _map_chunks(grid: Grid, piles: Sequence[Pile]) -> Iterator[bytes]:
    """Column by column, as the reference sends it."""
    width, columns = grid.width, TILES_PER_CHUNK // grid.height
    for first in range(0, width, columns):
        lines = [
            b"bct %d %d %s\n" % (x, y, _counts(pile))
            for x in range(first, min(first + columns, width))
            for y, pile in enumerate(piles[x::width])
        ]
        yield b"".join(lines)


@lru_cache(maxsize=4096)
def _counts(pile: Pile) -> bytes:
    return b"%d %d %d %d %d %d %d" % pile


class GUIWriter:
    """The world's `WorldListener`: it gathers one stream, for all GUIs, until that is drained."""

    def __init__(self, grid: Grid) -> None:
        self.pending: list[bytes] = []
        self.has_refilled = False
        self._grid = grid

    def drain(self) -> bytes:
        lines = b"".join(self.pending)
        self.pending.clear()
        self.has_refilled = False
        return lines

    def joined(self, player: Player, egg: Egg) -> None:
        self.pending += pnw(self._grid, player), pin(self._grid, player), b"ebo %d\n" % egg.number

    def moved(self, player: Player) -> None:
        self.pending.append(ppo(self._grid, player))

    def took(self, player: Player, resource: Resource) -> None:
        self.pending.append(b"pgt %d %d\n" % (player.number, resource))

    def set_down(self, player: Player, resource: Resource) -> None:
        self.pending.append(b"pdr %d %d\n" % (player.number, resource))

    def inventory_changed(self, player: Player) -> None:
        self.pending.append(pin(self._grid, player))

    def level_changed(self, player: Player) -> None:
        self.pending.append(plv(player))

    def tile_changed(self, tile: Tile, pile: Pile) -> None:
        self.pending.append(bct(self._grid, tile, pile))

    def refilled(self) -> None:
        self.has_refilled = True

    def broadcast(self, player: Player, text: bytes) -> None:
        self.pending.append(b"pbc %d %s\n" % (player.number, text))

    def ejected(self, pusher: Player) -> None:
        self.pending.append(b"pex %d\n" % pusher.number)

    def began_fork(self, player: Player) -> None:
        self.pending.append(b"pfk %d\n" % player.number)

    def egg_laid(self, egg: Egg) -> None:
        self.pending.append(enw(self._grid, egg))

    def egg_matured(self, egg: Egg) -> None:
        self.pending.append(eht(egg))

    def egg_broken(self, egg: Egg) -> None:
        self.pending.append(b"edi %d\n" % egg.number)

    def ritual_began(self, ritual: Ritual) -> None:
        self.pending.append(pic(self._grid, ritual))

    def ritual_ended(self, ritual: Ritual, succeeded: bool) -> None:
        self.pending.append(b"pie %d %d %d\n" % (*self._grid.position(ritual.tile), succeeded))

    def left(self, player: Player) -> None:
        self.pending.append(b"pdi %d\n" % player.number)

    def won(self, team: Team) -> None:
        self.pending.append(seg(team.name))
