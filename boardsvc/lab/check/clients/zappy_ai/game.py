"""A real Zappy world in which a check decides when each of one player's commands is answered."""

from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial
from random import Random
from typing import Any, TypeAlias

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.rules.commands import Command, Incantation, Invalid
from boardsvc.games.zappy.rules.entities import Player
from boardsvc.games.zappy.rules.settings import Settings
from boardsvc.games.zappy.rules.world import World
from boardsvc.games.zappy.variants import variant_named
from boardsvc.games.zappy.wire.ai import AIWriter
from boardsvc.games.zappy.wire.gui import GUIWriter
from boardsvc.lab.check.attempt import POLL_SECONDS
from boardsvc.lab.check.clients.stage import GAP, Stage
from boardsvc.lab.check.clients.targets import TEAM
from boardsvc.lab.check.connection import Connection
from boardsvc.lab.check.verdicts import Failure, HungUp, Silence, quoted, shown

Interruption: TypeAlias = Callable[[], Awaitable[object]]

QUEUE = 10
SIDE = 10
STEP_SECONDS = 0.005
STEP_TICKS = 7
RITUAL_STEP_TICKS = 30
MAX_LINE = 8192  # bytes of a command that are read


class Game:
    """The hero is the player of the client's first connection. Its others play unwatched.

    Time passes only while a check waits, and hardly at all while the hero thinks.
    """

    connection: Connection
    hero: Player

    def __init__(self, stage: Stage, **changes: Any) -> None:
        self.variant = variant = variant_named(stage.like)
        self.words = variant.vocabulary
        usual = {"width": SIDE, "height": SIDE, "teams": (TEAM,), "slots": 2, "hunger": False}
        settings = Settings(**{**variant.rules, **usual, **changes})
        self.writer = AIWriter(lambda player, refusal: None, self.words)
        self._guis = GUIWriter(settings.grid)
        self.world = World(settings, Random(1), self.writer, self._guis)
        #: The hero's commands that the world has not been given yet.
        self.waiting: deque[Command] = deque()
        #: The first of the hero's lines that is no command, and why.
        self.invalid: tuple[str, Refusal] | None = None
        self.say: Callable[..., Awaitable[None]] = self._say_at_once
        self._stage = stage
        self._arrivals = 0
        self._is_admitted = False
        self._others: dict[Player, Connection] = {}
        self._under_way = 0
        self._excess: Failure | None = None
        self._event = ""  # that was told since the last reply

    @classmethod
    async def joined(cls, stage: Stage, **changes: Any) -> "Game":
        game = cls(stage, **changes)
        await game.greet()
        await game.admit()
        return game

    async def greet(self) -> None:
        """Start the client, and wait for its team's name."""
        self.connection = await self._stage.meet(Connection, self._arrived)
        await self.say(self.connection, _text(self.words.greeting))
        name = await self.connection.line("the name of its team, and a line feed")
        # A device was not told which team to ask for.
        if self._stage.fresh and name.strip() != TEAM:
            raise Failure(f"`{TEAM}`, the team that it was given", quoted(name))

    async def admit(self, *, apart: bool = False) -> None:
        self.hero, self._is_admitted = self.world.join(TEAM), True
        while early := self.connection.take():
            self._heard(early)
        self.connection.on_line = self._heard_now
        lines = (str(self.hero.team.free_slots), f"{SIDE} {SIDE}")
        is_apart = apart or self.variant.times_its_writes
        await (self._stage.say if is_apart else self.say)(self.connection, *lines)

    async def play(self, commands: int, interruption: Interruption | None = None) -> None:
        """`interruption` comes before each reply, and in the middle of the hero's own rituals."""
        for _ in range(commands):
            await self.next_command()
            if interruption is not None:
                await interruption()
            await self.answer(interruption)
        await self.next_command()

    async def next_command(self) -> Command:
        """Wait until the hero has a command that is not answered, and is in no ritual."""
        clock, connection = self._stage.clock, self.connection
        deadline = clock.seconds() + self._stage.patience
        while not self.waiting or self.hero.is_busy or connection.closed:
            if connection.closed or not self.hero.alive:
                raise HungUp(
                    "its next command", connection.ending if self.hero.alive else "it starved"
                )
            if self.hero.is_busy:
                deadline = clock.seconds() + self._stage.patience
            elif clock.seconds() >= deadline:
                silent = f"nothing in {self._stage.patience:.1f} s, with all its commands answered"
                raise Silence("its next command", connection.leftover or silent)
            elif await connection.within(POLL_SECONDS, lambda: self.waiting or None):
                break
            await self._step()
        self.require_room()
        return self.waiting[0]

    async def answer(self, interruption: Interruption | None = None) -> None:
        self.require_room()
        self._under_way = 1
        self.world.submit(self.hero, self.waiting.popleft())
        await self._deliver()
        if self.hero.ritual is not None:
            # No command shows that it has read the ritual's first line.
            await self._stage.let_it_read(self.connection, GAP)
            if interruption is not None:
                await interruption()
        while self.hero.is_busy and self.hero.alive:
            await self._step()

    async def tell(self, *lines: bytes) -> None:
        await self._stage.say(self.connection, *map(_text, lines))
        self._event = self._stage.transcript.last_input

    def message(self, direction: int, text: bytes) -> bytes:
        return self.words.message % (direction, text)

    def require_room(self) -> None:
        if self._excess is not None:
            raise self._excess

    @property
    def may_be_drawn_into_a_ritual(self) -> bool:
        """Not while its own is asked for, as the wire could not tell the two apart."""
        return self.hero.ritual is None and Incantation() not in self.waiting

    @property
    def has_company(self) -> bool:
        """Whether the client has opened other connections, for which it may live on."""
        return self._arrivals > 1

    async def _step(self) -> None:
        await self._stage.pause(STEP_SECONDS)
        ticks = STEP_TICKS if self.hero.ritual is None else RITUAL_STEP_TICKS
        self.world.advance_to(self.world.tick + ticks)
        await self._deliver()

    async def _deliver(self) -> None:
        self._guis.drain()
        self._under_way &= self.hero.is_busy
        for player, data in self.writer.drain():
            if player is self.hero:
                await self.say(self.connection, *data.decode("latin-1").split("\n")[:-1])
                if self._event:
                    self._stage.transcript.last_input += f", after {self._event}"
                    self._event = ""
            elif connection := self._others.get(player):
                connection.write(data.decode("latin-1"))
        for player, connection in list(self._others.items()):
            if connection.closed or not player.alive:
                self.world.leave(player)
                self._others.pop(player).transport.loseConnection()

    async def _say_at_once(self, connection: Connection, *lines: str) -> None:
        connection.send(*lines)

    def _heard_now(self, line: str) -> None:
        self.connection.note_heard(line)
        self._heard(line)

    def _heard(self, line: str) -> None:
        if len(self.waiting) + self._under_way >= QUEUE:
            last = self._stage.transcript.last_input
            got = f"an eleventh, {quoted(line)}; the last that it was sent was {last}"
            expected = f"at most {QUEUE} commands without a reply"
            self._excess = self._excess or Failure(expected, got)
            return
        command = self._parse(line)
        if isinstance(command, Invalid):
            self.invalid = self.invalid or (shown(line), command.refusal)
        self.waiting.append(command)

    def _parse(self, line: str) -> Command:
        return self.variant.parser.parse(line[:MAX_LINE].encode("latin-1"))

    def _arrived(self, connection: Connection) -> None:
        self._arrivals += 1
        if self._arrivals == 1:
            return
        connection.on_line = partial(self._named, connection)
        connection.transport.write(self.words.greeting)

    def _named(self, connection: Connection, name: str) -> None:
        team = self.world.teams[TEAM]
        # One slot is the hero's.
        if name.strip() != TEAM or team.free_slots <= (not self._is_admitted):
            connection.write("ko\n")
            return
        player = self.world.join(TEAM)
        self._others[player] = connection
        connection.on_line = lambda line: self.world.submit(player, self._parse(line))
        connection.write(f"{team.free_slots}\n{SIDE} {SIDE}\n")


def _text(line: bytes) -> str:
    return line.decode("latin-1").removesuffix("\n")
