"""Running a subcommand on the reactor."""

import sys
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from twisted.internet import task
from twisted.internet.defer import CancelledError, Deferred
from twisted.logger import (
    FilteringLogObserver,
    ILogObserver,
    LogLevel,
    LogLevelFilterPredicate,
    globalLogBeginner,
    textFileLogObserver,
)

from boardsvc.cli.common.arguments import CommandError
from boardsvc.core.system.children import leaving_no_process
from boardsvc.lab.common.errors import LabError

T = TypeVar("T")

INTERRUPTED = 130


def run_reactor(
    main: Callable[[Any], Coroutine[Deferred[Any], Any, None]],
    level: LogLevel = LogLevel.warn,
    writer: ILogObserver | None = None,
) -> None:
    """Run `main(reactor)`, with the log on standard error by default.

    It may raise CommandError or LabError. Ctrl-C and SIGTERM cancel it, and wait for its `finally`
    blocks.
    """
    writer = writer or textFileLogObserver(sys.stderr)
    log = FilteringLogObserver(writer, [LogLevelFilterPredicate(level)])
    globalLogBeginner.beginLoggingTo([log], redirectStandardIO=False)
    failures: list[BaseException] = []

    async def guarded(reactor: Any) -> None:
        try:
            await main(reactor)
        except CancelledError:
            failures.append(SystemExit(INTERRUPTED))
        except (CommandError, LabError) as error:
            failures.append(error)

    def start(reactor: Any) -> Deferred[None]:
        over: Deferred[None] = Deferred()
        # Only once the reactor runs does it reap child processes.
        work = task.deferLater(reactor, 0, lambda: Deferred.fromCoroutine(guarded(reactor)))

        def finish(result: Any) -> Any:
            over.callback(None)
            return result

        def interrupt() -> Deferred[None]:
            work.cancel()
            return over

        reactor.addSystemEventTrigger("before", "shutdown", interrupt)
        return work.addBoth(finish)

    try:
        task.react(start)
    except SystemExit:
        if failures:
            raise failures[0] from None
        raise


def run_to_the_end(main: Callable[[Any], Coroutine[Deferred[Any], Any, T]]) -> T:
    """The same for a `main` that has a result. No process that it started outlives it."""
    results: list[T] = []

    async def keep(reactor: Any) -> None:
        results.append(await main(reactor))

    with leaving_no_process():
        try:
            run_reactor(keep)
        except SystemExit as end:
            if end.code or not results:
                raise
    return results[0]
