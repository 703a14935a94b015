"""What a check is, how a section declares its own, and how a user chooses among them."""

from collections.abc import Callable, Coroutine, Sequence
from fnmatch import fnmatchcase
from typing import Any, TypeAlias

from attrs import frozen
from twisted.internet.defer import Deferred

from boardsvc.core.refusal import quote

#: It is given its subject's kind of Attempt.
Script: TypeAlias = Callable[[Any], Coroutine[Deferred[Any], Any, None]]


@frozen(kw_only=True)
class Check:
    name: str
    script: Script
    rule: str
    #: The checks that it builds on. If one fails, a failure of this one is put down to that.
    needs: Sequence[str] = ()
    #: Whether it needs a program that the checker has started, and not one that runs already.
    fresh: bool = False
    #: Whether it asks for more than the protocol does, so that failing it is only a warning.
    advisory: bool = False
    #: About how long it takes a Zappy server. The longest begin first.
    ticks: int = 100
    #: Whether it measures a Zappy server's time, for which that is run slowly.
    timed: bool = False


class Section:
    def __init__(self, name: str, needs: Sequence[str] = ()) -> None:
        self.checks: list[Check] = []
        self._name = name
        self._needs = needs

    def check(
        self, rule: str, *, name: str = "", needs: Sequence[str] = (), **traits: Any
    ) -> Callable[[Script], Script]:
        """The check is named after its section and, by default, its function."""

        def add(script: Script) -> Script:
            full = f"{self._name}.{name or script.__name__.strip('_').replace('_', '-')}"
            others = [need for need in (*self._needs, *needs) if need != full]
            self.checks.append(Check(name=full, script=script, rule=rule, needs=others, **traits))
            return script

        return add


def checks_of(*sections: Section) -> list[Check]:
    return [check for section in sections for check in section.checks]


def matches(name: str, glob: str) -> bool:
    """A section's name stands for all its checks."""
    glob = glob.strip().lower().replace("_", "-")
    return fnmatchcase(name, glob) or name.startswith(f"{glob}.")


def chosen(checks: Sequence[Check], globs: Sequence[str]) -> list[Check]:
    """Raises ValueError."""
    for glob in globs:
        if not any(matches(check.name, glob) for check in checks):
            raise ValueError(f"{quote(glob)} matches no check; --list prints their names")
    return [check for check in checks if any(matches(check.name, glob) for glob in globs)]
