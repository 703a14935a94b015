"""The GameRegistry: every match of every game, live or stored, and who is listening."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from heapq import nlargest
from itertools import chain
from random import Random, SystemRandom
from typing import Any, TypeAlias

from attrs import evolve
from twisted.application.service import MultiService, Service
from twisted.internet.defer import Deferred, gatherResults
from twisted.logger import Logger

from boardsvc.core import flags
from boardsvc.core.clock import IClock
from boardsvc.core.flags.server import MAX_MATCHES, MAX_MATCHES_EACH, SEED
from boardsvc.core.interfaces.cluster import ICluster, OwnedByAnotherNode, SingleNode
from boardsvc.core.interfaces.journal import Conflict, IJournal, JournalFailure, LeaseLost
from boardsvc.core.interfaces.live_game import LiveGame
from boardsvc.core.interfaces.rows import MatchRow, Query
from boardsvc.core.lifecycle import NO_WINNER, Phase, Stopped, StopReason
from boardsvc.core.match import COMMIT_ATTEMPTS, Match, MatchContext
from boardsvc.core.ports.quota import Quota
from boardsvc.core.record import Event, RecordFormat, State
from boardsvc.core.record.reader import complete_row
from boardsvc.core.refusal import Refusal
from boardsvc.core.roster import M, Roster
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.core.text import fold
from boardsvc.core.turnclock import Uptime

#: Told of a match's row and its new events; of no events when it is opened or discarded, or when
#: another node has stored it or changed its phase.
Subscriber: TypeAlias = Callable[[MatchRow, Sequence[Any]], None]

SWEEP_EVERY = 10.0
EXPIRED_PER_SWEEP = 1_000

log = Logger()


class GameRegistry(Service):
    def __init__(
        self,
        journal: IJournal,
        clock: IClock,
        settings: flags.Settings,
        cluster: ICluster | None = None,
        installed: Callable[[], Iterable[RecordFormat[Any, Any]]] = tuple,
    ) -> None:
        """`installed` gives the records of all games, whether or not they are served."""
        self.journal = journal
        self.cluster = cluster or SingleNode()
        #: What runs for as long as there can be matches, such as a demo.
        self.services = MultiService()
        #: What `recover` also waits for, such as loading the matches whose clocks must run.
        self.recoveries: list[Callable[[], Awaitable[object]]] = []
        self._clock = clock
        self._settings = settings
        self._rosters: dict[str, Roster[Any]] = {}
        self._subscribers: dict[int | str | None, set[Subscriber]] = {}
        self._sweep_timer = Timer(clock, self._sweep)
        self._installed = installed
        self._uptime = Uptime(clock, journal)

    def enrol(
        self, record: RecordFormat[State, Event], build: Callable[[MatchContext[State, Event]], M]
    ) -> Roster[M]:
        """Register a game. `build` makes its matches, both new and loaded."""
        seed = self._settings[SEED]
        random = SystemRandom() if seed is None else Random(f"{seed} {record.kind}")
        quota = Quota("matches", self._settings[MAX_MATCHES], self._settings[MAX_MATCHES_EACH])
        roster = Roster(
            record, build, self.journal, self.cluster, self._clock, random, quota, self._publish
        )
        self._rosters[record.kind] = roster
        return roster

    def __iter__(self) -> Iterator[Match[Any, Any]]:
        """Every match in memory."""
        return chain.from_iterable(self._rosters.values())

    def live(self, match_id: int) -> LiveGame | None:
        """That game, if this node has it in memory and no other can have got ahead."""
        game = self._in_memory(match_id)
        if game and game.recorded and self._rosters[game.row.kind].holds_copies:
            return None
        return game

    def leased(self) -> list[Match[Any, Any]]:
        """The matches in memory that this node has to hold a lease on."""
        return [match for match in self if match.recorded and match.record.leased]

    async def row(self, match_id: int) -> MatchRow | None:
        match = self.live(match_id)
        row = match.row if match else await self.journal.row(match_id)
        return row and await self._complete(row)

    async def page(
        self,
        kind: str | None,
        phase: Phase | None,
        before: int | None,
        limit: int,
        name: str | None = None,
    ) -> list[MatchRow]:
        """Stored matches, and the live ones that are not stored, newest first."""
        stored = await self.journal.rows(Query(kind, phase, before=before, limit=limit, name=name))
        rows = {row.id: row for row in stored} | {
            match.id: match.row
            for roster in self._rosters.values()
            if kind in (None, roster.record.kind)
            for match in roster.live.values()
            if not (match.recorded and match.row.event_count)
            and (
                name is None
                or any(fold(name) in fold(p.name) for p in match.row.participants or ())
            )
            and phase in (None, match.row.phase)
            and (before is None or match.id < before)
        }
        return [await self._complete(rows[match_id]) for match_id in nlargest(limit, rows)]

    def subscribe(
        self, subscriber: Subscriber, match_id: int | None = None, *, kind: str | None = None
    ) -> Callable[[], None]:
        """Follow one match, one game's, or all. Returns the call that ends the subscription."""
        topic = kind or match_id
        subscribers = self._subscribers.setdefault(topic, set())
        subscribers.add(subscriber)

        def unsubscribe() -> None:
            subscribers.remove(subscriber)
            if not subscribers:
                del self._subscribers[topic]

        return unsubscribe

    def hear_of(self, row: MatchRow) -> None:
        """Another node has stored a match, or changed its phase."""
        if self.live(row.id):
            return
        self._publish(row)
        if row.kind in self._rosters:
            self._rosters[row.kind].forget_if_behind(row)

    async def stop(self, match_id: int, reason: StopReason) -> None:
        """End a match, wherever it is, or raise a Refusal. One that is over stays as it is."""
        for _ in range(COMMIT_ATTEMPTS):
            if match := self._in_memory(match_id):
                await match.stop(reason)
                return
            row = await self.journal.row(match_id)
            if row is None:
                raise Refusal("no-match", f"there is no match {match_id}")
            if row.phase is Phase.FINISHED:
                return
            if row.kind not in self._rosters:
                raise Refusal("not-served", f"match {row.id} is of {row.kind}, which is not served")
            try:
                await self._append_stop(row, reason)
            except OwnedByAnotherNode as elsewhere:
                await elsewhere.owner.stop(match_id, reason)
            except Conflict:
                continue
            return
        raise JournalFailure()

    async def recover(self) -> None:
        await self._interrupt()
        await self._expire()
        for recover in self.recoveries:
            await recover()

    def startService(self) -> None:
        super().startService()
        self.services.startService()
        self._sweep_timer.start(SWEEP_EVERY)

    def stopService(self) -> None:
        super().stopService()
        self.services.stopService()
        self._sweep_timer.cancel()
        for roster in self._rosters.values():
            roster.close()

    async def _complete(self, row: MatchRow) -> MatchRow:
        if row.participants is not None:
            return row
        if row.kind in self._rosters:
            return await complete_row(self.journal, self._rosters[row.kind].record, row)
        installed = {record.kind: record for record in self._installed()}
        return await complete_row(self.journal, installed.get(row.kind), row)

    def _publish(self, row: MatchRow, events: Sequence[Any] = ()) -> None:
        for topic in (None, row.kind, row.id):
            if topic in self._subscribers:
                for subscriber in tuple(self._subscribers[topic]):
                    try:
                        subscriber(row, events)
                    except Exception:
                        log.failure("A subscriber to match {id} failed", id=row.id)

    def _in_memory(self, match_id: int) -> LiveGame | None:
        rosters = self._rosters.values()
        return next((r.game(match_id) for r in rosters if match_id in r.live), None)

    def _sweep(self) -> None:
        self._sweep_timer.start(SWEEP_EVERY)
        for roster in self._rosters.values():
            roster.sweep()
        if self.journal.writable:
            spawn(self._expire())
            if self.cluster.shared:
                spawn(self._interrupt())

    async def _interrupt(self) -> None:
        """Close what a server that has gone left open, and no client can come back to."""
        with suppress(JournalFailure):
            rows = [
                row
                for roster in self._rosters.values()
                if not roster.record.resumable
                for phase in (Phase.WAITING, Phase.PLAYING)
                for row in await roster.stored(phase)
                if not roster.record.can_resume(row)
            ]
            await self._stop_stored(rows, StopReason.INTERRUPTED)

    async def _expire(self) -> None:
        """Stop the abandoned matches that are not in memory."""
        now, steady_for = self._clock.date(), self._uptime.since_step()
        with suppress(JournalFailure):
            for kind in self._rosters:
                rows = await self.journal.rows(Query(kind, expired_by=now, limit=EXPIRED_PER_SWEEP))
                # After a step of the date, or a sleep, each gets its whole time again.
                due = [row for row in rows if (row.expires or 0) - row.updated <= steady_for]
                await self._stop_stored(due, StopReason.ABANDONED)

    def _stop_stored(self, rows: Sequence[MatchRow], reason: StopReason) -> Deferred[list[None]]:
        return gatherResults(
            [spawn(self._try_to_stop(row, reason)) for row in rows if not self._in_memory(row.id)]
        )

    async def _try_to_stop(self, row: MatchRow, reason: StopReason) -> None:
        try:
            await self._append_stop(row, reason)
        except (Conflict, LeaseLost, OwnedByAnotherNode):
            pass  # it came back to life just now, or is another node's to stop
        except JournalFailure:
            if reason is StopReason.INTERRUPTED:  # a single node looks for these only once
                retry = self.journal.when_writable()
                retry.addCallback(lambda _: spawn(self._try_to_stop(row, reason)))

    async def _append_stop(self, row: MatchRow, reason: StopReason) -> None:
        record = self._rosters[row.kind].record
        if record.leased:
            await self.cluster.claim(row.id)
        if self.cluster.shared and not record.can_resume(row):
            # Its last owner could write until just now, and no other node will come back to it.
            if (latest := await self.journal.row(row.id)) is None or latest.phase is Phase.FINISHED:
                return
            row = latest
        # The record is not read: it may be long, or damaged.
        now, event = self._clock.date(), Stopped(reason)
        stored = record.store(row.event_count, now, event)
        stopped = evolve(
            row,
            phase=Phase.FINISHED,
            updated=now,
            event_count=row.event_count + 1,
            headline=NO_WINNER,
            stopped=reason,
            key=None,
            second_key=None,
            expires=None,
        )
        await self.journal.append(stopped, [stored])
        self._publish(stopped, [event])
