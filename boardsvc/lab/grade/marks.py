"""Running a course's checks on one team after another, and what they are worth."""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import evolve, frozen

from boardsvc.lab.check import subjects
from boardsvc.lab.check.known import KnownFailures
from boardsvc.lab.check.runner import Runner
from boardsvc.lab.check.verdicts import NO_START, Result, Verdict, shown
from boardsvc.lab.common.command import MissingProgram
from boardsvc.lab.common.errors import LabError
from boardsvc.lab.common.teams import Entrant
from boardsvc.lab.grade.course import Course, Part

FULL_MARKS = 100
BUILD = "build"
BUILD_RULE = "The team's program has been built, and starts."


@frozen
class Mark:
    part: Part
    results: Sequence[Result]

    @property
    def passed(self) -> int:
        return sum(result.verdict in (Verdict.PASS, Verdict.WARN) for result in self.results)

    @property
    def counted(self) -> int:
        """A check that another's failure kept from passing counts. Any other skip does not."""
        if [result.name for result in self.results] == [BUILD]:
            return len(self.part.checks)
        return sum(result.verdict is not Verdict.SKIP or result.blocked for result in self.results)

    @property
    def share(self) -> float:
        return self.passed / self.counted if self.counted else 0

    def having(self, verdict: Verdict) -> list[Result]:
        return [result for result in self.results if result.verdict is verdict]


@frozen
class Grade:
    team: str
    marks: Sequence[Mark]

    @property
    def score(self) -> float:
        earned = sum(mark.share * mark.part.weight for mark in self.marks)
        return round(FULL_MARKS * earned / sum(mark.part.weight for mark in self.marks), 1)


async def grade_all(
    course: Course,
    known: KnownFailures,
    jobs: int | None,
    finished: Callable[[Grade], object],
    reactor: Any,
) -> None:
    """One team at a time, so that a failure can be run again with nothing beside it."""
    for team in course.teams:
        marks = []
        for part in course.parts:
            results = await _check(team, part, jobs, reactor)
            marks.append(Mark(part, known.mark(part.subject, results)))
        finished(Grade(team.team, marks))


async def _check(team: Entrant, part: Part, jobs: int | None, reactor: Any) -> list[Result]:
    try:
        subject = subjects.started(part.subject, part.command_of(team), reactor, part.like)
        jobs = jobs or subjects.usual_jobs(part.subject)
        results = await Runner(subject, part.checks, jobs, recheck=True).run()
    except (MissingProgram, LabError) as error:
        return [Result(BUILD, Verdict.FAIL, BUILD_RULE, "a program to run", shown(str(error)))]
    judged = [result for result in results if result.verdict is not Verdict.SKIP]
    if judged and all(each.verdict is Verdict.FAIL and each.cause == NO_START for each in judged):
        return [evolve(judged[0], name=BUILD, rule=BUILD_RULE)]
    return results
