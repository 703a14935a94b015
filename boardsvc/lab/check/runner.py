"""Running any subject's checks, several at once, and reporting each cause once."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

from attrs import evolve
from twisted.internet.defer import DeferredSemaphore
from twisted.internet.defer import TimeoutError as DeferredTimeout
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from boardsvc.lab.check.attempt import Attempt
from boardsvc.lab.check.catalogue import Check
from boardsvc.lab.check.verdicts import CRASH, Disturbed, Failure, Result, Skipped, Verdict
from boardsvc.lab.common.waiting import together

MAX_JOBS = 64
MAX_DISTURBANCES = 4
MAX_RETRIED_SECONDS = 50  # for one check among others, so that the run ends within a minute


class Subject(Protocol):
    """A program under test, and how to put it through a check."""

    clock: IReactorTime
    #: The checks that nearly all else needs. They go first, in this order, and all need the first.
    foundations: Sequence[str]
    #: Whether each attempt has a program to itself, so that several can run at once.
    fresh: bool

    async def survey(self) -> None:
        """Find out how to speak to it. What is wrong with it is left for the checks to report."""

    def reason_to_skip(self, check: Check) -> str | None: ...

    def seconds(self, check: Check, disturbances: int) -> float:
        """About how long an attempt takes."""

    def prepare(self, check: Check, failures: int, disturbances: int) -> Attempt:
        """After a failure it is more patient, and after a disturbance slower."""

    async def run(self, attempt: Any, check: Check) -> None:
        """Raises Failure, Disturbed, Skipped or Twisted's TimeoutError."""


class Runner:
    """With `recheck`, a check that fails is run again with nothing beside it."""

    def __init__(
        self,
        subject: Subject,
        checks: Sequence[Check],
        jobs: int = 1,
        on_result: Callable[[Result], object] = str,
        *,
        recheck: bool = False,
    ) -> None:
        self._subject = subject
        self._checks = {check.name: check for check in checks}
        self._jobs = DeferredSemaphore(jobs if subject.fresh else 1)
        self._on_result = on_result
        self._unchecked = set(self._checks if recheck and subject.fresh else ())
        self._results: dict[str, Result] = {}

    async def run(self) -> list[Result]:
        subject = self._subject
        await subject.survey()
        for name in subject.foundations:
            if name in self._checks:
                await self._run(self._checks[name])
                await self._recheck()
        rest = [check for check in self._checks.values() if check.name not in self._results]
        if subject.fresh:
            rest.sort(key=lambda check: -subject.seconds(check, 0))
        await together(*map(self._run, rest))
        await self._recheck()
        blamed = self._blamed()
        return [
            Result(name, Verdict.SKIP, check.rule, got=blamed[name], blocked=True)
            if name in blamed
            else self._as_told(check)
            for name, check in self._checks.items()
        ]

    async def _run(self, check: Check) -> None:
        async with self._jobs:
            # Or a long row of skipped checks would each begin on the stack of the one before.
            await deferLater(self._subject.clock, 0)
            if failed := self._failed_foundation(check):
                why = f"it needs {failed}, which failed"
                result = Result(check.name, Verdict.SKIP, check.rule, got=why, blocked=True)
            elif reason := self._subject.reason_to_skip(check):
                result = Result(check.name, Verdict.SKIP, check.rule, got=reason)
            else:
                began = self._subject.clock.seconds()
                result = await self._judge(check)
                result = evolve(result, seconds=self._subject.clock.seconds() - began)
        self._results[check.name] = result
        self._on_result(self._as_told(check))

    def _as_told(self, check: Check) -> Result:
        """Until now an advisory check's failure is one, which another may explain."""
        result = self._results[check.name]
        is_advice = check.advisory and self._failed(check.name)
        return evolve(result, verdict=Verdict.WARN) if is_advice else result

    async def _recheck(self) -> None:
        """Only the failures that would be reported. If one now passes, others take its place."""
        while True:
            blamed = self._blamed()
            doubted = (
                result
                for name, result in self._results.items()
                if self._failed(name) and name in self._unchecked and name not in blamed
            )
            if (first := next((each for each in doubted if not each.certain), None)) is None:
                return
            self._unchecked.remove(first.name)
            again = await self._judge(self._checks[first.name], alone=True)
            if again.verdict in (Verdict.PASS, Verdict.WARN):
                got = f"{first.got}; but it passed when it was run again alone"
                self._results[first.name] = evolve(first, verdict=Verdict.WARN, got=got)

    def _failed_foundation(self, check: Check) -> str | None:
        foundations = self._subject.foundations
        needed = (name for name in foundations if name in (foundations[0], *self._needs(check)))
        return next(filter(self._failed, needed), None)

    async def _judge(self, check: Check, *, alone: bool = False) -> Result:
        """Attempt it until it passes, or has failed often enough to rule out chance and load."""
        subject, failures, disturbances = self._subject, int(alone), 0
        retry_until = subject.clock.seconds() + MAX_RETRIED_SECONDS
        while True:
            attempt = subject.prepare(check, failures, disturbances)
            result = partial(_result, check, attempt)
            try:
                await subject.run(attempt, check)
            except DeferredTimeout:
                return result(Verdict.SKIP, got="it could not be set up in time")
            except Skipped as why:
                return result(Verdict.SKIP, got=str(why))
            except Disturbed as why:
                disturbances += 1
                if disturbances == MAX_DISTURBANCES:
                    return result(Verdict.SKIP, got=str(why))
                ends_at = subject.clock.seconds() + subject.seconds(check, disturbances)
                if ends_at > retry_until and len(self._checks) > 1:
                    return result(Verdict.SKIP, got=f"{why}; for a slower try, run it with --only")
            except Failure as failure:
                failures += 1
                if failures >= failure.attempts or self._failed_need(check):
                    failed = result(Verdict.FAIL, failure.expected, failure.got)
                    return evolve(failed, cause=failure.cause, certain=failure.certain)
            else:
                return result(Verdict.WARN, *attempt.warnings[0]) if attempt.warnings else result()

    def _blamed(self) -> dict[str, str]:
        """The failures that another one explains, and how."""
        failures = [check for name, check in self._checks.items() if self._failed(name)]
        reported: dict[str, str] = {}
        blamed = {}
        for check in sorted(failures, key=lambda check: bool(self._failed_need(check))):
            cause, need = self._results[check.name].cause, self._failed_need(check)
            if cause in reported:
                blamed[check.name] = f"it fails for the same reason as {reported[cause]}"
            # A crash is news, unless what the check builds on crashes too.
            elif need and (self._crashed(need) or not self._crashed(check.name)):
                blamed[check.name] = f"it needs {need}, which failed"
            elif cause and not check.advisory:  # a warning must not stand for a failure
                reported[cause] = check.name
        return blamed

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


def _result(
    check: Check,
    attempt: Attempt,
    verdict: Verdict = Verdict.PASS,
    expected: str = "",
    got: str = "",
) -> Result:
    transcript = str(attempt.transcript) if verdict in (Verdict.FAIL, Verdict.WARN) else ""
    return Result(check.name, verdict, check.rule, expected, got, transcript)
