"""Playing each game in a process of its own, a few at a time, and storing their records."""

import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from attrs import evolve
from twisted.internet.defer import Deferred, FirstError, gatherResults

from boardsvc.core.system.children import spawn_child
from boardsvc.lab.arena.children import Child
from boardsvc.lab.arena.plan import Outcome, Plan
from boardsvc.lab.common.errors import LabError
from boardsvc.lab.common.zappy_server import explaining
from boardsvc.storage.folder import DataFolder
from boardsvc.storage.store import Append, StoreError

LOGS = "arena-logs"
REFEREE = (sys.executable, "-P", "-m", "boardsvc.lab.arena.referee")


async def play_all(
    plans: Sequence[Plan], jobs: int, finished: Callable[[Outcome], None], reactor: Any
) -> None:
    waiting = iter(plans)

    async def work() -> None:
        for plan in waiting:
            finished(await _play(reactor, plan))

    try:
        await gatherResults([Deferred.fromCoroutine(work()) for _ in range(jobs)], True)
    except FirstError as error:
        error.subFailure.raiseException()


async def _play(reactor: Any, plan: Plan) -> Outcome:
    output = bytearray()
    referee = Child(reactor, output.extend)
    spawn_child(reactor, referee, REFEREE, cleans_up=True)
    referee.transport.write(pickle.dumps(plan))
    if fault := await referee.exited:
        raise LabError(f"the game of seed {plan.seed} ended with {fault}")
    await referee.ended
    if not output:
        raise LabError(f"the game of seed {plan.seed} was stopped")
    result: Outcome | LabError = pickle.loads(output)
    if isinstance(result, LabError):
        raise result
    return result


@contextmanager
def archive(data: Path) -> Iterator[Callable[[Outcome], Outcome]]:
    """Gives a call that stores a game. Ids follow the order of the seeds, not of the endings."""
    folder = DataFolder(data)
    with explaining():
        store, reader = folder.open_stores()
    reader.close()

    def keep(outcome: Outcome) -> Outcome:
        row = evolve(outcome.row, id=first_id + outcome.number)
        try:
            store.commit([Append(row, outcome.events)])
        except StoreError as error:
            raise LabError(f"{folder.journal_path} {error}") from None
        log = _write_log(data / LOGS / f"{row.id}.log", outcome.client_output)
        return evolve(outcome, row=row, events=(), client_output="", log=log)

    try:
        with closing(store):
            first_id = store.last_id() + 1
            yield keep
    finally:
        folder.release()


def _write_log(path: Path, text: str) -> Path | None:
    if not text:
        return None
    try:
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise LabError(f"cannot write {path}: {error.strerror}") from None
    return path
