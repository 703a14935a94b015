"""The inspector's words for what a message was read as."""

from enum import Enum, auto
from typing import NamedTuple

from attrs import field, frozen
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.web.read_as import in_words


class Side(Enum):
    DARK_RED = auto()


class Tile(NamedTuple):
    side: Side
    number: int = 0


@frozen
class StandBy:
    pass


@frozen
class ThrowTile:
    tiles: tuple[Tile, ...]
    text: bytes = b""
    token: str = field(default="", repr=False)
    last_one: bool = False
    notes: dict = field(factory=dict)


@frozen
class Play:
    move: object


class Worded(StandBy):
    def __str__(self):
        return "its own words"


class ReadAsTests(SynchronousTestCase):
    def test_commands_are_worded_without_secrets_or_defaults(self):
        throw = ThrowTile((Tile(Side.DARK_RED, 3),), b"hi", "hunter2", True)
        for command, words in (
            (throw, 'throw tile: tiles [(side dark red, number 3)], text "hi", last one yes'),
            ((StandBy(), Side.DARK_RED, Worded()), "stand by; dark red; its own words"),
            (ThrowTile, "throw tile (too long to show)"),
            (object(), "object"),
            (Play(ThrowTile(())), "play: move throw tile (tiles [])"),
            (7, "7"),
        ):
            self.assertEqual(in_words(command), words)
