"""What every attempt at a check has, whether its subject is a server or a client."""

from collections.abc import Callable, Sequence

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from boardsvc.lab.check.transcript import Transcript
from boardsvc.lab.check.verdicts import Unconfirmed
from boardsvc.lab.common.process import Usage

SETTLE_SECONDS = 0.3
POLL_SECONDS = 0.05
WORK_SECONDS = 1.0  # a starting program that uses no CPU for so long has started
EXIT_SECONDS = 1.0  # between a crash closing the sockets and the news of it
CPU_SAMPLES = 20
SAMPLE_SECONDS = 0.075


class Attempt:
    def __init__(self, clock: IReactorTime, patience: float, like: str | None) -> None:
        self.clock = clock
        #: How many seconds late a message may be.
        self.patience = patience
        self.like = like
        self.transcript = Transcript()
        #: What was expected and what came, where the protocol allows both.
        self.warnings: list[tuple[str, str]] = []

    def warn(self, expected: str, got: str, usual_for: Sequence[str] = ()) -> None:
        """Note what is allowed but unusual, unless it is usual for the variant being checked."""
        if self.like not in usual_for:
            self.warnings.append((expected, got))

    async def pause(self, seconds: float) -> None:
        await deferLater(self.clock, seconds)

    async def require_sleep(self, usage: Callable[[], Usage], when: str) -> None:
        """On a busy machine a spinning process gets little CPU, but it is never asleep."""
        await self.pause(SETTLE_SECONDS)
        began, samples = self.clock.seconds(), [usage()]
        for _ in range(CPU_SAMPLES):
            await self.pause(SAMPLE_SECONDS)
            samples.append(usage())
        share = (samples[-1].cpu_seconds - samples[0].cpu_seconds) / (self.clock.seconds() - began)
        expected, got = f"next to no CPU {when}", f"it used {share:.0%} of a core"
        if share > 0.5 or (share > 0.03 and all(sample.runnable for sample in samples)):
            raise Unconfirmed(expected, got, attempts=2)
        if share > 0.1:
            self.warn(expected, got)
