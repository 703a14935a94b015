"""`boardsvc bot zappy`: the brain as an ordinary client of any Zappy server."""

import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from random import Random

from attrs import evolve
from twisted.internet import error as network
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import ITransport
from twisted.internet.protocol import connectionDone
from twisted.protocols.basic import LineOnlyReceiver
from twisted.python.failure import Failure

from boardsvc.core import flags
from boardsvc.core.bots import BotClient, BotFailure, BotRun
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.core.text import is_readable
from boardsvc.games.zappy.bot.brain import Brain
from boardsvc.games.zappy.bot.reports import team_key
from boardsvc.games.zappy.options import DEFAULT_PORT
from boardsvc.games.zappy.options import LIKE as SERVER_LIKE
from boardsvc.games.zappy.rules.elevation import TOP_LEVEL
from boardsvc.games.zappy.variants import variant_greeting_with
from boardsvc.games.zappy.wire.parser import GRAPHIC
from boardsvc.games.zappy.wire.replies import Died, FreeSlots, Ko, MapSize, Rose, follower_of

# In seconds.
GREETING_TIMEOUT = 10.0
RETRY_EVERY = 0.5
GIVE_UP_AFTER = 15.0  # outlasts the pause between two worlds
LINGER = 1.0  # at the top level, so that the server counts the player before it leaves


def _team(text: str) -> str:
    if not text.strip() or not is_readable(text) or text.strip() == GRAPHIC:
        raise ValueError(f"must be a team's name, which {GRAPHIC} is not")
    return text.strip()


TEAM = flags.Flag("team", _team, "red", "the team to play for", "NAME")
SECRET = flags.Flag[bytes | None](
    "secret", os.fsencode, None, "bots of other processes with the same one are teammates", "TEXT"
)
LIKE = evolve(SERVER_LIKE, name="like", help="the server's variant (default: told by its greeting)")


class Outcome(Enum):
    NOT_GREETED = auto()
    REFUSED = auto()
    DIED = auto()
    ALIVE = auto()  # at the end: it was disconnected
    ROSE_TO_THE_TOP = auto()


class BotGroup:
    """The bots of one process. They share a secret, and a waiting line for their team's slots."""

    def __init__(self) -> None:
        self._secret = secrets.token_bytes()
        self._playing = 0
        self._admissions = 0
        self._waiting: list[Deferred[None]] = []

    async def play(self, run: BotRun) -> str:
        """Play one player, and any more that it sends for, to their ends."""
        recruits: list[Deferred[_Player]] = []

        def recruit() -> None:
            if self._waiting:
                self._waiting.pop(0).callback(None)
            else:
                name = f"its recruit {len(recruits) + 1}"
                life = self._live(run, recruit, lambda news: run.say(f"{name}: {news}"))
                recruits.append(Deferred.fromCoroutine(life))

        player = await self._find_slot(run, recruit)
        for each in recruits:  # which may grow meanwhile
            with suppress(network.ConnectError):  # the brain asks again if it has to
                await each
        match player.outcome:
            case Outcome.ROSE_TO_THE_TOP:
                return f"reached level {TOP_LEVEL}"
            case Outcome.DIED:
                return f"died at level {player.brain.level}"
            case Outcome.ALIVE:
                return f"was disconnected at level {player.brain.level}"
            case Outcome.REFUSED:
                return "was not needed: the team had no slot for it"
            case Outcome.NOT_GREETED:
                raise BotFailure(f"{run.host}:{run.port} does not answer as a Zappy server does")

    async def _find_slot(self, run: BotRun, recruit: Callable[[], None]) -> "_Player":
        """A full team may lay an egg, so try for as long as any of the group is playing."""
        deadline = run.reactor.seconds() + GIVE_UP_AFTER
        admitted_before = self._admissions - self._playing
        while (player := await self._live(run, recruit)).outcome is Outcome.REFUSED:
            if not self._playing:
                if self._admissions > admitted_before:
                    break
                if run.reactor.seconds() >= deadline:
                    raise BotFailure(f"team {run.settings[TEAM]} is full or unknown; see {TEAM}")
            doubt = "" if self._admissions else ", which is full or unknown"
            run.waiting_for(f"a free slot in team {run.settings[TEAM]}{doubt}")
            await self._wait_for_an_egg(run)
        return player

    async def _wait_for_an_egg(self, run: BotRun) -> None:
        woken: Deferred[None] = Deferred()
        timer = Timer(run.reactor, lambda: woken.callback(None))
        timer.start(RETRY_EVERY)
        self._waiting.append(woken)
        try:
            await woken
        finally:
            timer.cancel()
            with suppress(ValueError):
                self._waiting.remove(woken)

    async def _live(
        self, run: BotRun, recruit: Callable[[], None], say: Callable[[str], None] | None = None
    ) -> "_Player":
        team, secret = run.settings[TEAM], run.settings[SECRET]
        # Under a key that outlives us, a name that came again would make old reports credible.
        rng = Random() if secret else Random(run.random.getrandbits(256))
        brain = Brain(team_key(secret or self._secret, team), rng, recruit)
        player = _Player(run, brain, say or run.say)
        await run.connect(player)
        try:
            if await player.admitted:
                self._admissions += 1
                self._playing += 1
                try:
                    await player.gone
                finally:
                    self._playing -= 1
        finally:
            player.transport.loseConnection()
        return player


BOT = BotClient("zappy", DEFAULT_PORT, BotGroup().play, (TEAM, SECRET, LIKE))


class _Player(LineOnlyReceiver):
    delimiter = b"\n"
    MAX_LENGTH = 1 << 22  # a `Look` has a word for every stone in sight
    transport: ITransport

    def __init__(self, run: BotRun, brain: Brain, say: Callable[[str], None]) -> None:
        self.brain = brain
        self.outcome = Outcome.NOT_GREETED
        self.admitted: Deferred[bool] = Deferred()
        self.gone: Deferred[None] = Deferred()
        self._team = run.settings[TEAM]
        self._like = run.settings[LIKE]
        self._say = say
        self._reported: set[str] = set()
        self._hang_up = Timer(run.reactor, lambda: self.transport.loseConnection())
        self._on_line: Callable[[bytes], None] = self._on_greeting

    def connectionMade(self) -> None:
        self._hang_up.start(GREETING_TIMEOUT)

    def dataReceived(self, data: bytes) -> None:
        super().dataReceived(data)
        if self.outcome is not Outcome.ALIVE:
            return
        if self.brain.level == TOP_LEVEL:
            self.outcome = Outcome.ROSE_TO_THE_TOP
            self._hang_up.start(LINGER)
        elif command := self.brain.next_command():
            self.sendLine(self._spell(command))
            self._report()

    def lineReceived(self, line: bytes) -> None:
        self._on_line(line.strip())

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._hang_up.close()
        if not self.admitted.called:
            self.admitted.callback(False)
        if not self.gone.called:
            self.gone.callback(None)

    def _on_greeting(self, line: bytes) -> None:
        if variant := variant_greeting_with(line, self._like):
            self._read, self._spell = follower_of(variant.vocabulary).read, variant.parser.spell
            self._on_line = self._on_slots
            self.sendLine(self._team.encode())
        else:
            self.transport.loseConnection()

    def _on_slots(self, line: bytes) -> None:
        match self._read(line):
            case FreeSlots():
                self._hang_up.cancel()
                self._on_line, self.outcome = self._on_play, Outcome.ALIVE
                self.admitted.callback(True)
                return
            case Ko():
                self.outcome = Outcome.REFUSED
        self.transport.loseConnection()

    def _on_play(self, line: bytes) -> None:
        match reply := self._read(line):
            case Died() if self.outcome is Outcome.ALIVE:
                self.outcome = Outcome.DIED
                self.transport.loseConnection()
            case MapSize(width, height):
                self._say(f"joined team {self._team}, on a map of {width} by {height}")
            case Rose(level):
                self._say(f"rose to level {level}")
        if reply:
            self.brain.hear(reply)

    def _report(self) -> None:
        """Each thing once, or it would be a line for every few steps."""
        if (doing := self.brain.doing) and doing not in self._reported:
            self._reported.add(doing)
            self._say(doing)
