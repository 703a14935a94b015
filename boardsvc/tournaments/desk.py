"""Hands to the workers what would hold the reactor up: rankings, pairings and class lists."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.core.workers import WorkerFailure, WorkerPool
from boardsvc.tournaments import arbiter
from boardsvc.tournaments.one_at_a_time import OneAtATime
from boardsvc.tournaments.standings import Standing
from boardsvc.tournaments.tournament import Tournament

T = TypeVar("T")

#: A Raspberry Pi takes minutes over the largest Swiss.
TIMEOUT = 600.0


class Desk:
    def __init__(self, workers: WorkerPool) -> None:
        self._workers = workers
        #: By tournament: the last standings, with the `results_version` that they are of.
        self._ranked: dict[int, tuple[int, list[Standing[int]]]] = {}
        self._rankers: dict[int, OneAtATime[None]] = {}

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        """Call it in a worker. A Refusal that it raises is raised here."""
        try:
            outcome = await self._workers.run(_refusing, function, *arguments, timeout=TIMEOUT)
        except WorkerFailure:
            raise Unavailable("busy", "no worker could work that out; try again") from None
        if isinstance(outcome, Refusal):
            raise outcome
        result: T = outcome
        return result

    async def standings(self, tournament: Tournament) -> Sequence[Standing[int]]:
        """They count every result there is at the call. Callers share the work, and the list."""
        if not self._is_ranked(tournament):
            ranker = OneAtATime(partial(self._rank, tournament))
            await self._rankers.setdefault(tournament.id, ranker)()
        return self._ranked[tournament.id][1]

    def _is_ranked(self, tournament: Tournament) -> bool:
        return self._ranked.get(tournament.id, (None,))[0] == tournament.results_version

    async def _rank(self, tournament: Tournament) -> None:
        if not self._is_ranked(tournament):
            version = tournament.results_version
            rows = await self.run(arbiter.rank, tournament.score_sheet())
            self._ranked[tournament.id] = version, rows


def _refusing(function: Callable[..., T], *arguments: object) -> T | Refusal:
    try:
        return function(*arguments)
    except Refusal as refusal:
        return refusal
