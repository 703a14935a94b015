"""What a check is, and how a section declares its own."""

from collections.abc import Callable, Coroutine, Sequence
from typing import Any, TypeAlias

from attrs import frozen
from twisted.internet.defer import Deferred

from boardsvc.lab.check.stage import Stage

Script: TypeAlias = Callable[[Stage], Coroutine[Deferred[Any], Any, None]]


@frozen(kw_only=True)
class Check:
    name: str
    script: Script
    rule: str
    #: The checks that it builds on. If one fails, a failure of this one is put down to that.
    needs: Sequence[str]
    #: About how long it takes. The longest begin first.
    ticks: int
    #: Whether it needs a server of its own, and so cannot be run with `--connect`.
    fresh: bool
    #: Whether it measures time, for which the server is run slowly.
    timed: bool


class Section:
    def __init__(self, name: str, needs: Sequence[str] = ()) -> None:
        self.checks: list[Check] = []
        self._name = name
        self._needs = needs

    def check(
        self,
        rule: str,
        *,
        needs: Sequence[str] = (),
        ticks: int = 100,
        fresh: bool = False,
        timed: bool = False,
    ) -> Callable[[Script], Script]:
        """The check is named after its section and its function."""

        def add(script: Script) -> Script:
            name = f"{self._name}.{script.__name__.strip('_').replace('_', '-')}"
            self.checks.append(
                Check(
                    name=name,
                    script=script,
                    rule=rule,
                    needs=[need for need in (*self._needs, *needs) if need != name],
                    ticks=ticks,
                    fresh=fresh,
                    timed=timed,
                )
            )
            return script

        return add
