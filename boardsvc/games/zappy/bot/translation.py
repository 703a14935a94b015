"""A brain speaks the default wire. This lets it play on a server with another vocabulary."""

import re

from boardsvc.games.zappy.rules.settings import MEAL_TICKS
from boardsvc.games.zappy.wire.commands import CommandParser, parse_command
from boardsvc.games.zappy.wire.vocabulary import ENGLISH, Vocabulary

_FOOD_COUNT = re.compile(rb"(?<=food )\d{1,9}")


class Translator:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._words = vocabulary
        self._parser = CommandParser(vocabulary)
        self._beginnings = [
            (_beginning(getattr(vocabulary, name)), _beginning(getattr(ENGLISH, name)))
            for name in ("ritual_began", "level", "ejected")
        ]

    def to_server(self, command: bytes) -> bytes:
        return self._parser.spell(parse_command(command))

    def from_server(self, line: bytes) -> bytes:
        """A broadcast is left as it is: a brain reads it with or without its space."""
        if line.startswith(b"{"):
            return self._translate_list(line.strip(b"{}"))
        for theirs, ours in self._beginnings:
            if line.startswith(theirs):
                return ours + line[len(theirs) :]
        return line

    def _translate_list(self, items: bytes) -> bytes:
        words = self._words
        items = items.replace(words.food, ENGLISH.food).replace(words.player, ENGLISH.player)
        if not _FOOD_COUNT.search(items):  # a `Look`
            items = items if words.shows_looker else b"player " + items
        elif words.food_in_ticks:
            items = _FOOD_COUNT.sub(lambda ticks: b"%d" % (int(ticks[0]) // MEAL_TICKS), items)
        return b"[ %s ]" % items


def _beginning(line: bytes) -> bytes:
    return line.removesuffix(b"\n").partition(b"%")[0]
