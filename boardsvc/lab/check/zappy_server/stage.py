"""One attempt at one check: a server, and the clients that the check connects to it."""

import re
from collections.abc import Sequence
from itertools import count
from string import ascii_uppercase
from typing import Any

from attrs import Factory, evolve, frozen
from twisted.internet.endpoints import connectProtocol
from twisted.internet.error import ConnectError, DNSLookupError
from twisted.internet.interfaces import IReactorTime

from boardsvc.lab.check.attempt import POLL_SECONDS, SETTLE_SECONDS, WORK_SECONDS, Attempt
from boardsvc.lab.check.connection import Connection
from boardsvc.lab.check.transcript import Transcript
from boardsvc.lab.check.verdicts import NO_START, Failure, HungUp, Silence, Skipped, quoted
from boardsvc.lab.check.zappy_server.figures import COSTS, MEAL_TICKS
from boardsvc.lab.check.zappy_server.gui import Gui
from boardsvc.lab.check.zappy_server.player import Player
from boardsvc.lab.check.zappy_server.target import Server, Target, World
from boardsvc.lab.check.zappy_server.vocabulary import EPITECH, Vocabulary, same_words
from boardsvc.lab.common.process import Exit

PATIENCE = 3.0  # seconds that a line may be late, on a first attempt
START_SECONDS = 25.0
MAX_GUI_BYTES = 16 << 20
MAX_GUI_BYTES_OF_ANY_MAP = 128 << 20  # for a running server, which has one check at a time


@frozen
class Setup:
    """How this server is started and spoken to."""

    target: Target
    clock: IReactorTime
    like: str | None = None
    words: Vocabulary = EPITECH
    speed_flag: str = "-f"
    world: World = Factory(World)


class NotListening(Failure):
    """The server ended, or did not open its port, before any client had reached it."""

    def __init__(self, exit: Exit | None) -> None:
        late = f"nothing listened there after {START_SECONDS:.0f} s"
        got = f"the server {exit}" if exit else late
        super().__init__("a server on the port given by `-p`", got, cause=NO_START)
        self.attempts = 3 if exit else 1  # another program may have taken the port


class Stage(Attempt):
    server: Server

    def __init__(self, setup: Setup, patience: float = PATIENCE) -> None:
        super().__init__(setup.clock, patience, setup.like)
        self.setup = setup
        self.world = setup.world
        self.words = setup.words
        self.fresh = setup.target.fresh
        self.players: list[Player] = []
        #: Set by a check that lets a player starve on purpose.
        self.starves = False
        self._servers: list[Server] = []
        self._connections: list[Connection] = []
        self._labels = (f"{letter}{lap or ''}" for lap in count() for letter in ascii_uppercase)
        self._reached = False

    def start(self, arguments: Sequence[str] = (), **changes: Any) -> None:
        """Start a server on this world with those changes, or with exactly those arguments."""
        self.world = evolve(self.setup.world, **changes)
        self.server = self.setup.target.start(
            arguments or self.world.arguments(self.setup.speed_flag)
        )
        self._servers.append(self.server)
        self._reached = False
        self.transcript = Transcript()
        self.transcript.add(f"$ {self.server.command}")

    async def close(self) -> None:
        """Servers go first, so that none crashes on being left."""
        try:
            for server in self._servers:
                await server.stop()
        finally:
            for connection in self._connections:
                connection.transport.abortConnection()

    def may_have_starved(self, failure: Failure) -> bool:
        """Whether hunger could explain a failure. A silence is dated from when it began."""
        waited = self.patience * self.world.freq if isinstance(failure, Silence) else 0
        return not self.starves and any(
            player.ticks_to_live + waited < MEAL_TICKS / 2 for player in self.players
        )

    async def sleep(self, seconds: float = 0, ticks: float = 0) -> None:
        await self.pause(seconds + ticks / self.world.freq)

    async def exit_within(self, seconds: float) -> Exit | None:
        deadline = self.clock.seconds() + seconds
        while self.fresh and not self.server.exit and self.clock.seconds() < deadline:
            await self.sleep(POLL_SECONDS)
        return self.server.exit

    async def connect(self) -> Connection:
        """The first connection waits for the port to open. None is made just to try the port."""
        connection = Connection(next(self._labels), self.clock, self.transcript, self.patience)
        deadline = self.clock.seconds() + START_SECONDS
        while True:
            try:
                await connectProtocol(self.server.endpoint, connection)
                break
            except (ConnectError, DNSLookupError) as error:
                if self._reached or not self.fresh:
                    raise HungUp("a new connection to be accepted", str(error)) from None
            if self.server.exit or self.clock.seconds() > deadline:
                raise NotListening(self.server.exit)
            await self.sleep(POLL_SECONDS)
        self._connections.append(connection)
        self.transcript.last_input = "a new connection"
        if self.fresh and not self._reached:
            await self._let_it_start(connection, deadline)
        self._reached = True
        return connection

    async def _let_it_start(self, connection: Connection, deadline: float) -> None:
        """A server may listen long before it serves. It is starting for as long as it works."""
        before = None
        while self.clock.seconds() < deadline:
            greeting = await connection.within(WORK_SECONDS, lambda: connection.unread or None)
            if greeting or connection.closed:
                return
            usage = self.server.usage()
            if usage == before and not usage.runnable:
                return
            before = usage

    async def greeted(self) -> Connection:
        connection = await self.connect()
        welcome = self.words["WELCOME"]
        line = await connection.line(f"`{welcome}`")
        if not same_words(line, welcome):
            raise Failure(f"`{welcome}`", quoted(line), cause="WELCOME")
        return connection

    async def join(self, team: int = 0) -> Player:
        """A new player. On a running server it is of any team that has room."""
        teams = self.world.teams
        for name in teams[team : team + 1] if self.fresh else teams:
            player = Player(await self.greeted(), self.words, self.world.freq, name)
            player.connection.send(name)
            if await self._admitted(player):
                if not self.fresh:  # a death frees no slot, so replace the one that was taken
                    player.send("Fork")
                    await player.reply(f"a reply to `{self.words['Fork']}`", COSTS["Fork"])
                return player
        if not self.fresh:
            raise Skipped("no team has a free slot, or none is known")
        raise Failure(f"a place in team {teams[team]}, which has free slots", "`ko`", cause="join")

    async def _admitted(self, player: Player) -> bool:
        """Read the answer to a team's name."""
        expected = "a line with the number of free slots, then a line `X Y`"
        try:
            slots = await player.connection.line(expected)
        except HungUp:
            if self.fresh:
                raise
            return False  # some servers say no more than this of a full team
        if same_words(slots, "ko"):
            return False
        if not re.fullmatch(r"\s*[0-9]{1,9}\s*", slots):
            raise Failure(expected, quoted(slots), cause="join")
        size = await player.connection.line(expected)
        if not (match := re.fullmatch(r"\s*([0-9]{1,9}) +([0-9]{1,9})\s*", size)):
            raise Failure(expected, f"{quoted(slots)}, then {quoted(size)}", cause="join")
        player.slots_left, player.map_size = int(slots), (int(match[1]), int(match[2]))
        self.players.append(player)
        return True

    async def gui(self) -> Gui:
        """A GUI that has had whatever the server sends a new one."""
        gui = Gui(await self.greeted(), MAX_GUI_BYTES if self.fresh else MAX_GUI_BYTES_OF_ANY_MAP)
        await gui.introduce()
        if gui.world.size is None:
            raise Failure("the map's size", quoted(str(gui.since(0, "msz")[0])), cause="msz")
        return gui

    async def still_serves(self, bystander: Player | None = None) -> None:
        """After ill treatment, the server must answer a player who was there, and a newcomer."""
        await self.sleep(SETTLE_SECONDS)
        culprit = self.transcript.last_input
        try:
            if bystander:
                await bystander.do("Right")
            await self.greeted()
        except Silence as silence:
            got = f"{silence.got}: the server is stuck after {culprit}"
            raise Silence(silence.expected, got) from None
        finally:
            self.transcript.last_input = culprit
