"""A team of bots inside the server, for `--zappy-bots` and `--demo`.

Each is seated as a connection would be, so it knows only the lines of the AI wire. A brain answers
in microseconds, less than a trip to a worker would cost the reactor.
"""

from collections.abc import Callable
from random import Random
from typing import Protocol

from boardsvc.core.refusal import Refusal
from boardsvc.core.strategy import BotLevel
from boardsvc.games.zappy.bot.brain import Brain
from boardsvc.games.zappy.rules.commands import Command
from boardsvc.games.zappy.rules.elevation import PLAYERS_TO_WIN
from boardsvc.games.zappy.rules.entities import Player
from boardsvc.games.zappy.wire.replies import follower_of
from boardsvc.games.zappy.wire.vocabulary import Vocabulary

KEY_BYTES = 32


class BotWorld(Protocol):
    def join(self, seat: "Bot", team: str, *, bot: bool) -> Player: ...
    def submit(self, player: Player, *commands: Command) -> None: ...


class InProcessTeam:
    """Plays one team of one world. Given the same `rng` and the same lines, it does the same.

    A world is halfway through telling its players when it calls a seat. So bots only listen then,
    and the world calls `answer` later, if the team `has_news`.
    """

    def __init__(
        self, world: BotWorld, team: str, level: BotLevel, vocabulary: Vocabulary, rng: Random
    ) -> None:
        self.has_news = False
        self._world = world
        self._team = team
        self._level = level
        self._follower = follower_of(vocabulary)
        self._rng = rng
        self._key = rng.randbytes(KEY_BYTES)
        self._bots: dict[Player, Bot] = {}
        self._recruits = 0

    def start(self) -> None:
        self._hatch(PLAYERS_TO_WIN)

    def answer(self) -> None:
        self.has_news = False
        self._bots = {player: bot for player, bot in self._bots.items() if player.alive}
        for player, bot in self._bots.items():
            if command := bot.brain.next_command():
                self._world.submit(player, command)
        recruits, self._recruits = self._recruits, 0
        self._hatch(recruits if self._bots else PLAYERS_TO_WIN)

    def _hear(self, brain: Brain, line: bytes) -> None:
        self.has_news = True
        if reply := self._follower.read(line):
            brain.hear(reply)

    def _recruit(self) -> None:
        self._recruits += 1

    def _hatch(self, count: int) -> None:
        for _ in range(count):
            rng = Random(self._rng.getrandbits(256))
            bot = Bot(Brain(self._key, rng, self._recruit, self._level), self._hear)
            try:
                self._bots[self._world.join(bot, self._team, bot=True)] = bot
            except Refusal:  # no slot; those who have one lay eggs for the rest
                return


class Bot:
    """The `Seat` of one bot."""

    address: str | None = None

    def __init__(self, brain: Brain, hear: Callable[[Brain, bytes], None]) -> None:
        self.brain = brain
        self._hear = hear

    def admit(self, lines: bytes) -> None:
        self.send(lines)

    def send(self, message: bytes) -> None:
        # Not `splitlines`: a stranger's broadcast may hold a carriage return.
        for line in message.split(b"\n")[:-1]:
            self._hear(self.brain, line)

    def note(self, refusal: Refusal) -> None:
        """The brain has had its `ko`."""

    def died(self, cause: Refusal) -> None:
        """The team sees that it is gone at its next turn."""

    def close(self) -> None:
        """There is no connection."""
