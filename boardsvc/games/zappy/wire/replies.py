"""Following the AI wire as a client does: a server's lines, in any vocabulary, as replies."""

import re
from functools import cache, lru_cache
from typing import TypeAlias

from attrs import frozen

from boardsvc.games.zappy.rules.elevation import TOP_LEVEL
from boardsvc.games.zappy.rules.listeners import Sight
from boardsvc.games.zappy.rules.resources import Pile
from boardsvc.games.zappy.rules.settings import MEAL_TICKS
from boardsvc.games.zappy.wire.vocabulary import Vocabulary

_COUNT = re.compile(rb"([a-z]+) +(\d{1,9})")
_NUMBERS = re.compile(rb"(\d{1,9})(?: +(\d{1,4}))?")
_SHORT_TILE = 200  # bytes


@frozen
class Ok:
    pass


@frozen
class Ko:
    pass


@frozen
class FreeSlots:
    count: int


@frozen
class MapSize:
    width: int
    height: int


@frozen
class Saw:
    #: The looker is among the players of the first.
    tiles: tuple[Sight, ...]


@frozen
class Carries:
    #: Its food is the meals that are left, however the server counts it.
    inventory: Pile


@frozen
class Heard:
    direction: int
    text: bytes


@frozen
class Pushed:
    direction: int


@frozen
class RitualBegan:
    pass


@frozen
class Rose:
    level: int


@frozen
class Died:
    pass


Reply: TypeAlias = (
    Ok | Ko | FreeSlots | MapSize | Saw | Carries | Heard | Pushed | RitualBegan | Rose | Died
)


class Follower:
    """Servers differ in their spaces, so any may be missing."""

    def __init__(self, words: Vocabulary) -> None:
        self._words = words
        self._resources = tuple(words.resources)
        self._plain: dict[bytes, Reply] = {
            b"ok": Ok(),
            b"ko": Ko(),
            words.ritual_began.strip(): RitualBegan(),
            words.dead.strip(): Died(),
        }
        self._message = _pattern(words.message, b"[0-8]")
        self._ejected = _pattern(words.ejected, b"[0-8]")
        self._level = _pattern(words.level, b"[1-%d]" % TOP_LEVEL)
        self._usual_tile = lru_cache(maxsize=4096)(self._tile)

    def read(self, line: bytes) -> Reply | None:
        """None for a line that is none of the wire's, such as an operator's."""
        line = line.strip()
        if reply := self._plain.get(line):
            return reply
        if message := self._message.fullmatch(line):
            return Heard(int(message[1]), message[2])
        if line.startswith((b"[", b"{")):
            return self._list(line.strip(b"[]{} "))
        if ejected := self._ejected.fullmatch(line):
            return Pushed(int(ejected[1]))
        if risen := self._level.fullmatch(line):
            return Rose(int(risen[1]))
        if numbers := _NUMBERS.fullmatch(line):
            return MapSize(*map(int, numbers.groups())) if numbers[2] else FreeSlots(int(line))
        return None

    def _list(self, items: bytes) -> Saw | Carries:
        words = self._words
        if items.rstrip(b", ")[-1:].isdigit():
            counts = dict(_COUNT.findall(items))
            food, *stones = [int(counts.get(word, 0)) for word in self._resources]
            meals = food // MEAL_TICKS if words.food_in_ticks else food - words.counts_meal
            return Carries((max(0, meals), *stones))
        (players, eggs, pile), *others = [
            self._usual_tile(tile) if len(tile) <= _SHORT_TILE else self._tile(tile)
            for tile in items.split(b",")
        ]
        players += not (words.shows_looker and players)
        return Saw(((players, eggs, pile), *others))

    def _tile(self, text: bytes) -> Sight:
        count = text.split().count
        return count(self._words.player), count(self._words.egg), tuple(map(count, self._resources))


#: The one Follower of a vocabulary.
follower_of = cache(Follower)


def _pattern(template: bytes, number: bytes) -> re.Pattern[bytes]:
    pattern = template.strip().replace(b" ", b" ?").replace(b"%d", b"(%s)" % number)
    return re.compile(pattern.replace(b"%s", b" ?(.*)"), re.DOTALL)
