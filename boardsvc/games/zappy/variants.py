"""The servers that a team's clients may have been tested on, each as it differs from ours."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from attrs import evolve, field, frozen

from boardsvc.games.zappy.wire.commands import CommandParser
from boardsvc.games.zappy.wire.dialect import Dialect
from boardsvc.games.zappy.wire.gui import Order
from boardsvc.games.zappy.wire.vocabulary import (
    ENGLISH,
    ENGLISH_42,
    EPITECH_FRENCH,
    FRENCH,
    Vocabulary,
)


@frozen(kw_only=True, eq=False, slots=False)
class Variant:
    #: The fields of the world's Settings that it changes.
    rules: Mapping[str, Any] = field(factory=dict)
    vocabulary: Vocabulary = ENGLISH
    #: See CommandParser.
    strict: bool = False
    dialect: Dialect = Dialect.BARE
    order: Order = Order.DEFAULT
    #: Whether a GUI's `sst` is answered by `sst` before the `sgt` that all get.
    echoes_sst: bool = True
    #: See TimedAI.
    times_its_writes: bool = False
    #: Whether the `ko` for an unknown or full team ends the connection.
    hangs_up_on_ko: bool = False
    #: With which `boardsvc zappy` exits when it cannot start, if not as our other commands do.
    failure_status: int | None = None

    @cached_property
    def parser(self) -> CommandParser:
        return CommandParser(self.vocabulary, strict=self.strict)


DEFAULT = Variant()

_NEWER = Variant(
    rules={
        "queue": 15,
        "leaky_queue": True,
        "sibur_for_level_3": False,
        "eject_spares_hidden_eggs": True,
    },
    vocabulary=evolve(ENGLISH, eggs_last=True),
    strict=True,
    dialect=Dialect.HASH,
    order=Order.REFERENCE,
    echoes_sst=False,
    failure_status=84,
)
_OLDER_RULES = {
    "hatch": 600,
    "y_grows_north": True,
    "returns_slots": True,
    "empty_eject_succeeds": True,
}
_42 = Variant(
    rules={"hatch": 600, "eggs_starve": True},
    vocabulary=FRENCH,
    dialect=Dialect.FRENCH,
    order=Order.FRENCH,
    echoes_sst=False,
)

VARIANTS: Mapping[str, Variant] = {
    "older": evolve(_NEWER, rules={**_NEWER.rules, **_OLDER_RULES}, dialect=Dialect.BARE),
    "newer": _NEWER,
    "42": _42,
    "42-ticks": evolve(_42, vocabulary=evolve(FRENCH, food_in_ticks=True)),
    "42-english": evolve(_42, vocabulary=ENGLISH_42),
    "epitech-french": evolve(
        _42,
        rules={**_42.rules, "returns_slots": True, "hidden_slots": True},
        vocabulary=EPITECH_FRENCH,
        dialect=Dialect.EPITECH_FRENCH,
        times_its_writes=True,
        hangs_up_on_ko=True,
    ),
}


def variant_named(name: str | None) -> Variant:
    return DEFAULT if name is None else VARIANTS[name]


def variant_greeting_with(line: bytes, name: str | None) -> Variant | None:
    """The named variant, or the usual one of a language, if `line` is its greeting."""
    candidates = (DEFAULT, _42) if name is None else (VARIANTS[name],)
    return next((each for each in candidates if each.vocabulary.greeting.strip() == line), None)
