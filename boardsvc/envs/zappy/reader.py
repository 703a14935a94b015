"""A Zappy server's lines, in any variant's words, read into a player's senses."""

import re

from boardsvc.core.refusal import quote
from boardsvc.envs.connection import ServerError
from boardsvc.envs.zappy.senses import Senses
from boardsvc.games.zappy.rules import commands
from boardsvc.games.zappy.rules.elevation import TOP_LEVEL
from boardsvc.games.zappy.rules.listeners import Sight
from boardsvc.games.zappy.rules.settings import MEAL_TICKS
from boardsvc.games.zappy.wire.vocabulary import Vocabulary

_COUNT = re.compile(rb"([a-z]+) +(\d{1,9})")
_NUMBER = re.compile(rb"\d{1,9}")
_SIGHT_LENGTHS = {(level + 1) ** 2 for level in range(1, TOP_LEVEL + 1)}


class Reader:
    """A line that is none of the wire's, such as an operator's, is skipped."""

    def __init__(self, senses: Senses, words: Vocabulary) -> None:
        self.dead = False
        self._senses = senses
        self._words = words
        self._resources = list(words.resources)
        self._message = _pattern(words.message, b"[0-8]")
        self._ejected = _pattern(words.ejected, b"[0-8]")
        self._level = _pattern(words.level, b"[1-%d]" % TOP_LEVEL)

    def read(self, line: bytes) -> None:
        senses, line = self._senses, line.strip()
        awaited = type(senses.awaited)
        if line == b"ok":
            senses.succeeded()
        elif line == b"ko":
            senses.failed()
        elif line.startswith((b"[", b"{")) and awaited is commands.Look:
            senses.saw(self._sights(line))
        elif line.startswith((b"[", b"{")) and awaited is commands.Inventory:
            senses.counted_inventory(self._inventory(line))
        elif _NUMBER.fullmatch(line) and awaited is commands.ConnectNbr:
            senses.counted_slots(int(line))
        else:
            self._read_news(line)

    def _read_news(self, line: bytes) -> None:
        if message := self._message.fullmatch(line):
            self._senses.heard(message[2], int(message[1]))
        elif ejected := self._ejected.fullmatch(line):
            self._senses.was_pushed(int(ejected[1]))
        elif risen := self._level.fullmatch(line):
            self._senses.rose(int(risen[1]))
        elif line == self._words.ritual_began.strip():
            self._senses.began_rising()
        elif line == self._words.dead.strip():
            self.dead = True

    def _sights(self, line: bytes) -> list[Sight]:
        words = self._words
        tiles = [tile.split() for tile in line.strip(b"[]{}").split(b",")]
        if len(tiles) not in _SIGHT_LENGTHS:
            raise ServerError(f"no level sees {len(tiles)} tiles, as in {quote(line)}")
        if not (words.shows_looker and words.player in tiles[0]):
            tiles[0].append(words.player)
        return [
            (
                tile.count(words.player),
                tile.count(words.egg),
                tuple(map(tile.count, self._resources)),
            )
            for tile in tiles
        ]

    def _inventory(self, line: bytes) -> list[int]:
        counts = dict(_COUNT.findall(line))
        food, *stones = [int(counts.get(word, 0)) for word in self._resources]
        return [food // MEAL_TICKS if self._words.food_in_ticks else food, *stones]


def _pattern(template: bytes, number: bytes) -> re.Pattern[bytes]:
    """Servers differ in their spaces, so any may be missing."""
    pattern = template.strip().replace(b" ", b" ?").replace(b"%d", b"(%s)" % number)
    return re.compile(pattern.replace(b"%s", b" ?(.*)"), re.DOTALL)
