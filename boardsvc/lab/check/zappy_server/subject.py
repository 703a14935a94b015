"""A Zappy server under test: at which speed each check runs, and what a crash is blamed on."""

from collections.abc import Sequence
from contextlib import suppress

from twisted.internet.defer import Deferred

from boardsvc.lab.check.attempt import EXIT_SECONDS
from boardsvc.lab.check.catalogue import Check
from boardsvc.lab.check.verdicts import STARVED, Crash, Disturbed, Failure, HungUp
from boardsvc.lab.check.zappy_server.stage import PATIENCE, NotListening, Setup, Stage
from boardsvc.lab.check.zappy_server.survey import survey

TIMED_FREQ = 100
SLOWEST_FREQ = 50
MAX_SHARED_SECONDS = 20  # for one check of a running server, whose speed is not ours to choose
GIVE_UP_SECONDS = 120

FOUNDATIONS = ("arguments.start", "handshake.welcome", "handshake.join", "gui.connect")


class ZappyServer:
    def __init__(self, setup: Setup) -> None:
        self.clock = setup.clock
        self.fresh = setup.target.fresh
        self.foundations: Sequence[str] = FOUNDATIONS
        self._setup = setup
        #: The check after which a running server took no more connections.
        self._gone_after: str | None = None

    async def survey(self) -> None:
        self._setup = await survey(self._setup)

    def reason_to_skip(self, check: Check) -> str | None:
        if self.fresh:
            return None
        if self._gone_after:
            return f"the server is gone since {self._gone_after}"
        if check.fresh:
            return "it needs a server of its own; give the server's command in place of --connect"
        if self.seconds(check, 0) > MAX_SHARED_SECONDS:
            return f"it would take too long at {self._setup.world.freq} ticks a second"
        return None

    def seconds(self, check: Check, disturbances: int) -> float:
        return check.ticks / self._freq(check, disturbances)

    def prepare(self, check: Check, failures: int, disturbances: int) -> Stage:
        stage = Stage(self._setup, PATIENCE * (2 if failures else 1))
        stage.start(freq=self._freq(check, disturbances))
        return stage

    async def run(self, stage: Stage, check: Check) -> None:
        try:
            seconds = GIVE_UP_SECONDS + 4 * check.ticks / stage.world.freq
            await Deferred.fromCoroutine(check.script(stage)).addTimeout(seconds, stage.clock)
        except NotListening:
            raise
        except Failure as failure:
            starved = stage.may_have_starved(failure)
            if crash := await self._as_crash(stage, check, failure):
                raise crash from None
            if starved:
                raise Disturbed(STARVED) from None
            raise
        finally:
            await stage.close()

    def _freq(self, check: Check, disturbances: int) -> int:
        freq = self._setup.world.freq
        if not self.fresh:
            return freq
        freq = min(freq, TIMED_FREQ) if check.timed else freq
        return max(freq >> disturbances, SLOWEST_FREQ)

    async def _as_crash(self, stage: Stage, check: Check, failure: Failure) -> Failure | None:
        last_input, exit = stage.transcript.last_input, None
        if not stage.fresh:
            if not isinstance(failure, HungUp) or check.name == FOUNDATIONS[0]:
                return None
            await stage.sleep(EXIT_SECONDS)
            with suppress(HungUp):
                await stage.connect()
                return None
            self._gone_after, ended = check.name, "stopped listening"
        elif not last_input:  # then the check itself is about how the server ends
            return None
        elif exit := await stage.exit_within(EXIT_SECONDS if isinstance(failure, HungUp) else 0):
            ended = exit.how
            if exit.last_words:
                stage.transcript.add_printable(f"(its last words: {exit.last_words})")
        else:
            return None
        culprit = last_input.split()[0].strip("`") if last_input.startswith("`") else last_input
        got = f"the server {ended}; its last input was {last_input}"
        return Crash(failure.expected, got, culprit, exit)
