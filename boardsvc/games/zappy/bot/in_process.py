"""A team of bots inside the server, for `--zappy-bots` and `--demo`.

Each is seated as a connection would be, so it knows only the lines of the AI wire. A brain answers
in microseconds, less than a trip to a worker would cost the reactor.
"""

from collections.abc import Callable
from random import Random

from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.games.zappy.bot.brain import Brain
from boardsvc.games.zappy.match.live import LiveWorld
from boardsvc.games.zappy.rules.elevation import PLAYERS_TO_WIN
from boardsvc.games.zappy.wire.ai import parse_command

KEY_BYTES = 32


class InProcessTeam:
    """Plays one team of one world. Given the same `rng` and the same lines, it does the same."""

    def __init__(self, live: LiveWorld, team: str, rng: Random) -> None:
        self._live = live
        self._team = team
        self._rng = rng
        self._key = rng.randbytes(KEY_BYTES)
        self._bots: list[_Bot] = []
        self._recruits = 0
        self._dismissed = False
        # A world is halfway through telling its players when it calls a seat.
        self._turn = Timer(live.recording.clock, self._answer)

    def start(self) -> None:
        self._hatch(PLAYERS_TO_WIN)

    def dismiss(self) -> None:
        """Send nothing more. The players stay where they are."""
        self._dismissed = True
        self._turn.cancel()

    def _wake(self) -> None:
        if not (self._turn.running or self._dismissed):
            self._turn.start(0)

    def _answer(self) -> None:
        self._bots = [each for each in self._bots if each.player.alive]
        for bot in self._bots:
            if command := bot.brain.next_command():
                self._live.submit(bot.player, parse_command(command))
        recruits, self._recruits = self._recruits, 0
        self._hatch(recruits if self._bots else PLAYERS_TO_WIN)

    def _recruit(self) -> None:
        self._recruits += 1

    def _hatch(self, count: int) -> None:
        for _ in range(count):
            brain = Brain(self._key, Random(self._rng.getrandbits(256)), self._recruit)
            try:
                self._bots.append(_Bot(self._live, self._team, brain, self._wake))
            except Refusal:  # no slot; those who have one lay eggs for the rest
                return


class _Bot:
    """The `Seat` of one bot."""

    def __init__(self, live: LiveWorld, team: str, brain: Brain, wake: Callable[[], None]) -> None:
        self.brain = brain
        self._wake = wake
        self.player = live.join(self, team, bot=True)

    def send(self, message: bytes) -> None:
        # Not `splitlines`: a stranger's broadcast may hold a carriage return.
        for line in message.split(b"\n")[:-1]:
            self.brain.hear(line)
        self._wake()

    def note(self, refusal: Refusal) -> None:
        """The brain has had its `ko`."""

    def died(self, cause: Refusal) -> None:
        """The team sees that it is gone at its next turn."""

    def close(self) -> None:
        """There is no connection."""
