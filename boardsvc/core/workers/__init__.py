"""A pool of processes for thinking, so that the reactor never does."""

import os
import pickle
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from attrs import define
from twisted.application.service import Service
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.interfaces import IProcessTransport, IReactorProcess, IReactorTime
from twisted.internet.protocol import ProcessProtocol
from twisted.logger import Logger
from twisted.python.failure import Failure

from boardsvc.core.refusal import Unavailable
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.core.system.children import Priority, ProcessTree, spawn_child
from boardsvc.core.system.limits import usable_cores
from boardsvc.core.workers import child

T = TypeVar("T")

MAX_WORKERS = 8
MAX_QUEUED = 1_000
# How far past its deadline a call may run, imports included, before its worker counts as hung.
HUNG_AFTER = 10.0

log = Logger()


class WorkerFailure(Unavailable):
    """A call has no result: it was late, raised, lost its worker, or found the queue full."""

    def __init__(self, cause: str) -> None:
        super().__init__("worker-failure", f"the server could not think of a move: {cause}")


@define(eq=False)
class _Call:
    payload: bytes
    timeout: float
    outcome: Deferred[Any]

    def fail(self, cause: str) -> None:
        if not self.outcome.called:
            self.outcome.errback(WorkerFailure(cause))


class WorkerPool(Service):
    """Workers start when they are first needed, and one that dies is replaced the same way."""

    def __init__(
        self, reactor: IReactorProcess, size: int | None = None, *, low_priority: bool = False
    ) -> None:
        self._priority = (
            Priority.IDLE if low_priority else Priority.LOWER
        )  # the reactor comes first
        self._reactor = reactor
        self._clock = cast(IReactorTime, reactor)
        self.size = size or min(usable_cores(), MAX_WORKERS)
        self._workers: list[_Worker] = []
        self._queue: deque[_Call] = deque()

    @property
    def queued(self) -> int:
        return len(self._queue)

    def run(self, function: Callable[..., T], *arguments: object, timeout: float) -> Deferred[T]:
        """Call a module-level function in a worker, or fail with WorkerFailure.

        `timeout` includes the wait for a free worker, and a new one's imports.
        """
        call = _Call(pickle.dumps((function, arguments)), timeout, Deferred())
        if not self.running:
            call.fail("it is shutting down")
        elif len(self._queue) >= MAX_QUEUED:
            call.fail("too many games are waiting for one")
        else:
            deadline = Timer(self._clock, lambda: call.fail("it ran out of time"))
            deadline.start(timeout)

            def settled(result: object) -> object:
                deadline.cancel()
                with suppress(ValueError):
                    self._queue.remove(call)
                return result

            call.outcome.addBoth(settled)
            self._queue.append(call)
            self._dispatch()
        return call.outcome

    def stopService(self) -> Deferred[Any]:
        super().stopService()
        while self._queue:
            self._queue.popleft().fail("it is shutting down")
        return gatherResults([worker.kill() for worker in list(self._workers)])

    def _dispatch(self) -> None:
        self._workers = [worker for worker in self._workers if not worker.ended.called]
        while self._queue and self.running:
            worker = next((worker for worker in self._workers if worker.call is None), None)
            if worker is None and len(self._workers) >= self.size:
                return
            call = self._queue.popleft()
            try:
                (worker or self._spawn()).begin(call)
            except OSError as error:
                call.fail(f"no worker could start ({error.strerror})")

    def _spawn(self) -> "_Worker":
        # Spawned, not forked: a fork would keep the server's ports open after a kill -9.
        worker = _Worker(self._clock, self._dispatch)
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        command = [sys.executable, "-P", child.__file__]  # `-m` would import Twisted
        worker.tree = spawn_child(
            self._reactor, worker, command, environment, priority=self._priority
        )
        self._workers.append(worker)
        return worker


class _Worker(ProcessProtocol):
    transport: IProcessTransport
    tree: ProcessTree

    def __init__(self, clock: IReactorTime, on_free: Callable[[], None]) -> None:
        self.call: _Call | None = None
        self.ended: Deferred[None] = Deferred()
        self._on_free = on_free
        self._watchdog = Timer(clock, self.kill)
        self._buffer = b""

    def begin(self, call: _Call) -> None:
        self.call = call
        self._watchdog.start(call.timeout + HUNG_AFTER)
        self.transport.write(child.LENGTH.pack(len(call.payload)) + call.payload)

    def kill(self) -> Deferred[None]:
        self.tree.kill()
        return self.ended

    def outReceived(self, data: bytes) -> None:
        self._buffer += data
        reply = self._buffer[child.LENGTH.size :]
        if self.call is None or not reply or len(reply) < child.LENGTH.unpack_from(self._buffer)[0]:
            return
        call, self.call, self._buffer = self.call, None, b""
        self._watchdog.cancel()
        succeeded, result = pickle.loads(reply)
        self._on_free()
        if not succeeded:
            log.error("A call in a worker failed:\n{traceback}", traceback=result)
            call.fail("its log says why")
        elif not call.outcome.called:
            call.outcome.callback(result)

    def errReceived(self, data: bytes) -> None:
        log.warn("A worker said: {text}", text=data.decode(errors="replace").rstrip())

    def processExited(self, reason: Failure) -> None:
        self.tree.kill()

    def processEnded(self, reason: Failure) -> None:
        self._watchdog.cancel()
        self.ended.callback(None)
        self._on_free()
        if self.call is not None:
            self.call.fail("its worker died")
