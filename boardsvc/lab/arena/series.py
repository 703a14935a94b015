"""Playing a few games at a time, each in a process that goes on to the next."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from twisted.internet.defer import DeferredQueue
from twisted.internet.protocol import ProcessProtocol
from twisted.python.failure import Failure

from boardsvc.core.system.children import spawn_child
from boardsvc.lab.arena.archive import Archive
from boardsvc.lab.arena.plan import Outcome, Plan, from_line, to_line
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
        referee = _Referee()  # its start costs as much as a whole game of bots
        spawn_child(reactor, referee, REFEREE, cleans_up=True)
        for plan in waiting:
            finished(archive.keep(await referee.play(plan, archive.scratch(plan.number))))
        referee.transport.closeStdin()

    await together(*(work() for _ in range(min(jobs, len(plans)))))


class _Referee(ProcessProtocol):
    transport: Any

    def __init__(self) -> None:
        self._output = bytearray()
        self._errors = b""
        self._answers: DeferredQueue[Outcome | LabError | Exit] = DeferredQueue()

    async def play(self, plan: Plan, data: Path) -> Outcome:
        self.transport.write(to_line((plan, data)))
        answer = await self._answers.get()
        if isinstance(answer, Exit):
            raise LabError(f"the game of seed {plan.seed} {answer}")
        if isinstance(answer, LabError):
            raise answer
        return answer

    def outReceived(self, data: bytes) -> None:
        self._output += data
        if data.endswith(b"\n"):
            line, self._output = self._output, bytearray()
            self._answers.put(from_line(line))

    def errReceived(self, data: bytes) -> None:
        self._errors = (self._errors + data)[-KEPT_BYTES:]

    def processEnded(self, reason: Failure) -> None:
        self._answers.put(exit_of(reason.value, self._errors))
