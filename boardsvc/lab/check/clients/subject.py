"""A client under test: which dialect it is spoken to in, and what its end is blamed on."""

from collections.abc import Sequence

from attrs import evolve, frozen
from twisted.internet.defer import Deferred
from twisted.internet.defer import TimeoutError as DeferredTimeout

from boardsvc.lab.check.catalogue import Check, Script
from boardsvc.lab.check.clients.stage import NeverCame, Setup, Stage
from boardsvc.lab.check.verdicts import Failure, Skipped

PATIENCE = 5.0  # seconds that a program may take over an answer, on a first attempt
PATIENCE_WITH_A_DEVICE = 60.0  # at which a person may have to act
GIVE_UP_AFTER = 40  # times that


@frozen(kw_only=True)
class Suite:
    """All the checks of one kind of client."""

    checks: Sequence[Check]
    foundations: Sequence[str]
    #: What is added to a command that has no placeholder.
    arguments: Sequence[str] = ()
    #: Flags of our server. The checks run under the first with which the client passes `probe`.
    dialects: Sequence[str] = ("",)
    probe: Script | None = None


class ClientUnderTest:
    def __init__(self, suite: Suite, setup: Setup) -> None:
        self.clock = setup.reactor
        self.fresh = setup.target.fresh
        self.foundations = suite.foundations
        self._suite = suite
        self._setup = evolve(setup, dialect=suite.dialects[0])

    async def survey(self) -> None:
        if self._suite.probe is None or self._setup.like:
            return
        probe = Check(name="probe", script=self._suite.probe, rule="")
        for dialect in self._suite.dialects:
            setup = evolve(self._setup, dialect=dialect)
            try:
                await self.run(Stage(setup, setup.patience), probe)
            except NeverCame:
                return
            except (Failure, Skipped, DeferredTimeout):
                continue
            self._setup = setup
            return

    def reason_to_skip(self, check: Check) -> str | None:
        if check.fresh and not self.fresh:
            return "it watches the client's process; give the client's command"
        return None

    def seconds(self, check: Check, disturbances: int) -> float:
        return 0

    def prepare(self, check: Check, failures: int, disturbances: int) -> Stage:
        return Stage(self._setup, self._setup.patience * (2 if failures and self.fresh else 1))

    async def run(self, stage: Stage, check: Check) -> None:
        try:
            script = Deferred.fromCoroutine(check.script(stage))
            await script.addTimeout(GIVE_UP_AFTER * max(stage.patience, PATIENCE), self.clock)
        except Failure as failure:
            raise await stage.explain(failure) from None
        finally:
            await stage.close()
