"""The AI wire: a line to a command, and what happens to a player to lines."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from boardsvc.core.refusal import Refusal, quote
from boardsvc.games.zappy.rules import commands
from boardsvc.games.zappy.rules.commands import Command, Invalid
from boardsvc.games.zappy.rules.entities import Player
from boardsvc.games.zappy.rules.grid import Grid
from boardsvc.games.zappy.rules.listeners import Sight
from boardsvc.games.zappy.rules.resources import Resource
from boardsvc.games.zappy.wire.hints import unknown

OK = b"ok\n"
KO = b"ko\n"
DEAD = b"dead\n"
SHORT_READ = 160  # ten commands

_RESOURCES = {resource.word.encode(): resource for resource in Resource}
_WITHOUT_ARGUMENT: dict[bytes, Command] = {
    b"Forward": commands.Forward(),
    b"Right": commands.Right(),
    b"Left": commands.Left(),
    b"Look": commands.Look(),
    b"Inventory": commands.Inventory(),
    b"Connect_nbr": commands.ConnectNbr(),
    b"Fork": commands.Fork(),
    b"Eject": commands.Eject(),
    b"Incantation": commands.Incantation(),
}
_WITH_OBJECT: dict[bytes, type[commands.Take | commands.Set]] = {
    b"Take": commands.Take,
    b"Set": commands.Set,
}
_NAMES = (*_WITHOUT_ARGUMENT, *_WITH_OBJECT, b"Broadcast")
_OBJECTS = tuple(_RESOURCES)
# Every well-formed line but a broadcast, so that most lines are parsed by one look-up.
_LINES = _WITHOUT_ARGUMENT | {
    b"%s %s" % (name, word): command(resource)
    for name, command in _WITH_OBJECT.items()
    for word, resource in _RESOURCES.items()
}
_INVENTORY = b"[ %s ]\n" % b", ".join(word + b" %d" for word in _RESOURCES)


def parse_command(line: bytes) -> Command:
    return _LINES.get(line) or _parse_unusual(line)


def parse_usual(data: bytes) -> tuple[Command, ...]:
    """The commands of a short read of whole, well-formed lines with no broadcast; else none."""
    return _parse_short_read(data) if len(data) <= SHORT_READ else ()


@lru_cache(maxsize=4096)
def _parse_short_read(data: bytes) -> tuple[Command, ...]:
    *lines, rest = data.split(b"\n")
    usual = not rest and all(line in _LINES for line in lines)
    return tuple(_LINES[line] for line in lines) if usual else ()


def _parse_unusual(line: bytes) -> Command:
    words = line.split(maxsplit=2)
    if not words:
        return Invalid(Refusal("empty-line", "the line is empty; send one line feed, not two"))
    name, *arguments = words
    if name == b"Broadcast" and arguments:
        return commands.Broadcast(line.lstrip()[len(b"Broadcast ") :])
    if command := _LINES.get(b" ".join(words).rstrip()):
        return command
    if name in _WITH_OBJECT and len(arguments) == 1:
        return Invalid(unknown("object", arguments[0], _OBJECTS), _WITH_OBJECT[name].ticks)
    if name not in _NAMES:
        return Invalid(unknown("command", name, _NAMES))
    if name in _WITHOUT_ARGUMENT:
        wanted = "no argument"
    elif name in _WITH_OBJECT:
        wanted = f"one object, as in `{name.decode()} food`"
    else:
        wanted = "a text, as in `Broadcast hello`"
    return Invalid(Refusal("wrong-arguments", f"{quote(name)} takes {wanted}"))


def encode_admission(player: Player, grid: Grid) -> bytes:
    return b"%d\n%d %d\n" % (player.team.free_slots, grid.width, grid.height)


class AIWriter:
    """The players' `PlayerListener`: it gathers each one's lines until they are drained."""

    def __init__(self, on_refusal: Callable[[Player, Refusal], None]) -> None:
        """The wire says only `ko`, or nothing; `on_refusal` is told why."""
        self.pending: defaultdict[Player, list[bytes]] = defaultdict(list)
        self._on_refusal = on_refusal

    def drain(self) -> list[tuple[Player, bytes]]:
        return [(player, self.take(player)) for player in list(self.pending)]

    def take(self, player: Player) -> bytes:
        return b"".join(self.pending.pop(player, ()))

    def tell(self, player: Player, text: bytes) -> None:
        """A line of the operator's own."""
        self.pending[player].append(text + b"\n")

    def succeeded(self, player: Player) -> None:
        self.pending[player].append(OK)

    def failed(self, player: Player, refusal: Refusal) -> None:
        self.pending[player].append(KO)
        self._on_refusal(player, refusal)

    def ignored(self, player: Player, refusal: Refusal) -> None:
        self._on_refusal(player, refusal)

    def saw(self, player: Player, sights: Sequence[Sight]) -> None:
        self.pending[player].append(b"[%s ]\n" % b",".join(map(_describe, sights)))

    def counted_inventory(self, player: Player) -> None:
        self.pending[player].append(_INVENTORY % tuple(player.inventory))

    def counted_slots(self, player: Player) -> None:
        self.pending[player].append(b"%d\n" % player.team.free_slots)

    def heard(self, text: bytes, directions: Iterable[tuple[Player, int]]) -> None:
        lines = [b"message %d, %s\n" % (direction, text) for direction in range(9)]
        for player, direction in directions:
            self.pending[player].append(lines[direction])

    def was_pushed(self, player: Player, direction: int) -> None:
        self.pending[player].append(b"eject: %d\n" % direction)

    def began_rising(self, player: Player) -> None:
        self.pending[player].append(b"Elevation underway\n")

    def rose(self, player: Player) -> None:
        self.pending[player].append(b"Current level: %d\n" % player.level)

    def died(self, player: Player) -> None:
        self.pending[player].append(DEAD)


@lru_cache(maxsize=4096)
def _describe(sight: Sight) -> bytes:
    players, eggs, pile = sight
    items = b"".join((b" " + word) * count for word, count in zip(_OBJECTS, pile, strict=True))
    return b" player" * players + b" egg" * eggs + items
