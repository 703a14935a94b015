"""A world that is known only by its GUI stream, as a GUI of ours is shown it."""

from collections.abc import Iterable, Iterator
from itertools import islice

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.rules import refusals
from boardsvc.games.zappy.rules.grid import Grid, Tile
from boardsvc.games.zappy.wire.dialect import Dialect
from boardsvc.lab.gui_lines import Line
from boardsvc.lab.gui_world import NOTHING, Pile, SeenWorld

LINES_PER_CHUNK = 2500


class SeenScene:
    """The facts of a Scene. A subclass adds how its world moves on."""

    def __init__(self, seen: SeenWorld) -> None:
        """`seen` must know the map's size."""
        assert seen.size is not None
        self.seen = seen
        self.grid = Grid(*seen.size)

    @property
    def teams(self) -> tuple[str, ...]:
        return tuple(map(as_text, self.seen.teams))

    def catch_up(self) -> None:
        """Each line is handed to GUIs as it is taken in."""

    def pile(self, tile: Tile) -> Pile:
        return self.seen.tiles.get(self.grid.position(tile), NOTHING)

    def whole_map(self, dialect: Dialect) -> Iterator[bytes]:
        return in_chunks(self.seen.tile_lines())

    def player_line(self, name: str, number: int) -> bytes:
        if number not in self.seen.players:
            raise refusals.no_such_player(number)
        if name == "pin" and not self.seen.players[number].inventory_is_told:
            raise Refusal("never-told", f"the server never told what player {number} carries")
        return encode([self.seen.player_line(name, number)])


def encode(lines: Iterable[Line]) -> bytes:
    """In the `table` dialect."""
    return "".join(f"{line}\n" for line in lines).encode("latin-1")


def in_chunks(lines: Iterator[Line]) -> Iterator[bytes]:
    return iter(lambda: encode(islice(lines, LINES_PER_CHUNK)), b"")


def as_text(name: str) -> str:
    """A line's text has a character for each byte."""
    return name.encode("latin-1").decode(errors="replace")
