"""Running the checks, several at once, and reporting each cause once."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from attrs import evolve
from twisted.internet.defer import Deferred, DeferredSemaphore
from twisted.internet.defer import TimeoutError as DeferredTimeout

from boardsvc.lab.check.catalogue import Check
from boardsvc.lab.check.stage import PATIENCE, NotListening, Setup, Stage, together
from boardsvc.lab.check.survey import survey
from boardsvc.lab.check.verdicts import (
    STARVED,
    Disturbed,
    Failure,
    HungUp,
    Result,
    Skipped,
    Verdict,
)

# Nearly all else needs these, so they go first, in this order.
FOUNDATIONS = ("arguments.start", "handshake.welcome", "handshake.join", "gui.connect")
CRASH = "a crash after"
TIMED_FREQ = 100
SLOWEST_FREQ = 50
MAX_DISTURBANCES = 4
MAX_SHARED_SECONDS = 20  # for one check of a running server, whose speed is not ours to choose
GIVE_UP_SECONDS = 120
MAX_RETRIED_SECONDS = 50  # for one check among others, so that the run ends within a minute
EXIT_SECONDS = 1.0  # between a crash closing the sockets and the news of it


class Runner:
    def __init__(
        self, checks: Sequence[Check], jobs: int, on_result: Callable[[Result], object]
    ) -> None:
        self._checks = {check.name: check for check in checks}
        self._jobs = DeferredSemaphore(jobs)
        self._on_result = on_result
        self._results: dict[str, Result] = {}
        #: The check after which a running server took no more connections.
        self._gone_after: str | None = None

    async def run(self, setup: Setup) -> list[Result]:
        setup = await survey(setup)
        for name in FOUNDATIONS:
            if name in self._checks:
                await self._run(setup, self._checks[name])
        rest = [check for check in self._checks.values() if check.name not in FOUNDATIONS]
        if setup.target.fresh:
            rest.sort(key=lambda check: -check.ticks / _freq_for(setup, check))
        await together(*map(partial(self._run, setup), rest))
        return list(self._each_cause_once())

    async def _run(self, setup: Setup, check: Check) -> None:
        async with self._jobs:
            if why := self._reason_to_skip(setup, check):
                result = Result(check.name, Verdict.SKIP, check.rule, got=why)
            else:
                began = setup.clock.seconds()
                result = await self._judge(setup, check)
                result = evolve(result, seconds=setup.clock.seconds() - began)
        self._results[check.name] = result
        self._on_result(result)

    def _reason_to_skip(self, setup: Setup, check: Check) -> str | None:
        for name in FOUNDATIONS:
            needed = name == FOUNDATIONS[0] or name in self._needs(check)
            if needed and self._failed(name):
                return f"it needs {name}, which failed"
        if setup.target.fresh:
            return None
        if self._gone_after:
            return f"the server is gone since {self._gone_after}"
        if check.fresh:
            return "it needs a server of its own; give the server's command in place of --connect"
        if check.ticks / setup.world.freq > MAX_SHARED_SECONDS:
            return f"it would take too long at {setup.world.freq} ticks a second"
        return None

    async def _judge(self, setup: Setup, check: Check) -> Result:
        """Attempt it until it passes, or has failed often enough to rule out chance and load."""
        freq, failures, disturbances = _freq_for(setup, check), 0, 0
        retry_until = setup.clock.seconds() + MAX_RETRIED_SECONDS
        while True:
            stage = Stage(setup, PATIENCE * (2 if failures else 1))
            result = partial(_result, check, stage)
            try:
                await self._attempt(stage, check, freq)
            except Skipped as why:
                return result(Verdict.SKIP, got=str(why))
            except Disturbed as why:
                disturbances += 1
                if disturbances == MAX_DISTURBANCES:
                    return result(Verdict.SKIP, got=str(why))
                freq = max(freq // 2, SLOWEST_FREQ) if setup.target.fresh else freq
                too_long = setup.clock.seconds() + check.ticks / freq > retry_until
                if too_long and len(self._checks) > 1:
                    return result(Verdict.SKIP, got=f"{why}; for a slower try, run it with --only")
            except Failure as failure:
                failures += 1
                if failures >= failure.attempts or self._failed_need(check):
                    return result(Verdict.FAIL, failure.expected, failure.got, failure.cause)
            else:
                return result(Verdict.WARN, *stage.warnings[0]) if stage.warnings else result()

    async def _attempt(self, stage: Stage, check: Check, freq: int) -> None:
        try:
            stage.start(freq=freq)
            seconds = GIVE_UP_SECONDS + 4 * check.ticks / freq
            await Deferred.fromCoroutine(check.script(stage)).addTimeout(seconds, stage.clock)
        except NotListening:
            raise
        except DeferredTimeout:
            raise Skipped("it could not be set up in time") from None
        except Failure as failure:
            starved = stage.may_have_starved(failure)
            if crash := await self._as_crash(stage, check, failure):
                raise crash from None
            if starved:
                raise Disturbed(STARVED) from None
            raise
        finally:
            await stage.close()

    async def _as_crash(self, stage: Stage, check: Check, failure: Failure) -> Failure | None:
        last_input = stage.transcript.last_input
        if not stage.fresh:
            if not isinstance(failure, HungUp) or check.name == FOUNDATIONS[0]:
                return None
            await stage.sleep(EXIT_SECONDS)
            with suppress(HungUp):
                await stage.connect()
                return None
            self._gone_after, ended = check.name, "the server stopped listening"
        elif not last_input:  # then the check itself is about how the server ends
            return None
        elif exit := await stage.exit_within(EXIT_SECONDS if isinstance(failure, HungUp) else 0):
            ended = str(evolve(exit, last_words=""))
            if exit.last_words:
                stage.transcript.add(f"(its last line on standard error: {exit.last_words})")
        else:
            return None
        culprit = last_input.split()[0].strip("`") if last_input.startswith("`") else last_input
        got = f"{ended}; its last input was {last_input}"
        return Failure(failure.expected, got, cause=f"{CRASH} {culprit}")

    def _each_cause_once(self) -> Iterator[Result]:
        failures = [self._checks[name] for name in self._checks if self._failed(name)]
        reported: dict[str, str] = {}
        blamed = {}
        for check in sorted(failures, key=lambda check: bool(self._failed_need(check))):
            cause, need = self._results[check.name].cause, self._failed_need(check)
            if cause in reported:
                blamed[check.name] = f"it fails for the same reason as {reported[cause]}"
            # A crash is news, unless what the check builds on crashes too.
            elif need and (self._crashed(need) or not self._crashed(check.name)):
                blamed[check.name] = f"it needs {need}, which failed"
            elif cause:
                reported[cause] = check.name
        for name, check in self._checks.items():
            if name in blamed:
                yield Result(name, Verdict.SKIP, check.rule, got=blamed[name])
            else:
                yield self._results[name]

    def _crashed(self, name: str) -> bool:
        return self._results[name].cause.startswith(CRASH)

    def _failed(self, name: str) -> bool:
        return name in self._results and self._results[name].verdict is Verdict.FAIL

    def _failed_need(self, check: Check) -> str | None:
        """Of the failed checks that it builds on, the most basic."""
        failed = [self._checks[name] for name in self._needs(check) if self._failed(name)]
        return min(failed, key=lambda need: len(self._needs(need))).name if failed else None

    def _needs(self, check: Check) -> list[str]:
        """Those that it builds on, directly or not, and that are being run."""
        needs = list(check.needs)
        for name in needs:  # which grows meanwhile
            if name in self._checks:
                needs += [each for each in self._checks[name].needs if each not in needs]
        return [name for name in needs if name in self._checks]


def _freq_for(setup: Setup, check: Check) -> int:
    slowed = check.timed and setup.target.fresh
    return min(setup.world.freq, TIMED_FREQ) if slowed else setup.world.freq


def _result(
    check: Check,
    stage: Stage,
    verdict: Verdict = Verdict.PASS,
    expected: str = "",
    got: str = "",
    cause: str = "",
) -> Result:
    transcript = str(stage.transcript) if verdict in (Verdict.FAIL, Verdict.WARN) else ""
    return Result(check.name, verdict, check.rule, expected, got, transcript, cause)
