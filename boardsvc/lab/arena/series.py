"""Playing each game in a process of its own, a few at a time."""

import pickle
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.protocol import ProcessProtocol
from twisted.python.failure import Failure

from boardsvc.core.system.children import spawn_child
from boardsvc.lab.arena.archive import Archive
from boardsvc.lab.arena.plan import Outcome, Plan
from boardsvc.lab.common.errors import LabError
from boardsvc.lab.common.process import KEPT_BYTES, Exit, exit_of
from boardsvc.lab.common.waiting import together

REFEREE = (sys.executable, "-P", "-m", "boardsvc.lab.arena.referee")


async def play_all(
    plans: Sequence[Plan],
    jobs: int,
    archive: Archive,
    finished: Callable[[Outcome], None],
    reactor: Any,
) -> None:
    waiting = iter(plans)

    async def work() -> None:
        for plan in waiting:
            finished(archive.keep(await _play(reactor, plan, archive.scratch(plan.number))))

    await together(*(work() for _ in range(jobs)))


async def _play(reactor: Any, plan: Plan, data: Path) -> Outcome:
    referee = _Referee()
    spawn_child(reactor, referee, REFEREE, cleans_up=True)
    referee.transport.write(pickle.dumps((plan, data)))
    exit = await referee.ended
    if exit.status != 0 or not referee.output:
        raise LabError(f"the game of seed {plan.seed} {exit}")
    result: Outcome | LabError = pickle.loads(referee.output)
    if isinstance(result, LabError):
        raise result
    return result


class _Referee(ProcessProtocol):
    transport: Any

    def __init__(self) -> None:
        self.output = bytearray()
        self.ended: Deferred[Exit] = Deferred()
        self._errors = b""

    def outReceived(self, data: bytes) -> None:
        self.output += data

    def errReceived(self, data: bytes) -> None:
        self._errors = (self._errors + data)[-KEPT_BYTES:]

    def processEnded(self, reason: Failure) -> None:
        if not self.ended.called:  # else waiting for it was cancelled
            self.ended.callback(exit_of(reason.value, self._errors))
