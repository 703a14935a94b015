"""Running a subcommand on the reactor."""

import sys
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar, cast

from twisted.internet import task
from twisted.internet.defer import CancelledError, Deferred
from twisted.logger import (
    FilteringLogObserver,
    ILogObserver,
    LogEvent,
    LogLevel,
    LogLevelFilterPredicate,
    globalLogBeginner,
    textFileLogObserver,
)
from zope.interface import provider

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
    blocks. So does the end of whoever reads its output, unless it has a `writer` of its own.
    """
    failures: list[BaseException] = []
    reader_gone: Deferred[BaseException] = Deferred()
    reader_gone.addCallback(failures.append)
    writer = writer or _to_stderr(reader_gone)
    log = FilteringLogObserver(writer, [LogLevelFilterPredicate(level)])
    globalLogBeginner.beginLoggingTo([log], redirectStandardIO=False)

    async def guarded(reactor: Any) -> None:
        try:
            await main(reactor)
        except CancelledError:
            failures.append(SystemExit(INTERRUPTED))
        except (CommandError, LabError, BrokenPipeError) as error:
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

        reader_gone.addCallback(lambda _: reactor.callLater(0, work.cancel))
        reactor.addSystemEventTrigger("before", "shutdown", interrupt)
        return work.addBoth(finish)

    try:
        task.react(start)
    except SystemExit:
        if failures:
            raise failures[0] from None
        raise


def _to_stderr(reader_gone: Deferred[BaseException]) -> ILogObserver:
    """What a `print` raises in a protocol's callback reaches only the log."""
    to_file = textFileLogObserver(sys.stderr)

    @provider(ILogObserver)
    def write(event: LogEvent) -> None:
        failure = event.get("log_failure")
        if failure is None or not failure.check(BrokenPipeError):
            to_file(event)
        elif not reader_gone.called:
            reader_gone.callback(failure.value)

    return cast(ILogObserver, write)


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
