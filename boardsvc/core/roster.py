"""One game's live matches: opened, loaded on demand, and let go when idle or over."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any, Generic, TypeVar

from attrs import evolve

from boardsvc.core.clock import IClock
from boardsvc.core.interfaces.cluster import ICluster
from boardsvc.core.interfaces.journal import IJournal, JournalFailure
from boardsvc.core.interfaces.live_game import LiveGame
from boardsvc.core.interfaces.rows import MatchRow, Query
from boardsvc.core.lifecycle import Phase, StopReason
from boardsvc.core.match import Match, MatchContext
from boardsvc.core.ports.quota import LOCAL, Quota
from boardsvc.core.record import RecordFormat, UnreadableMatch
from boardsvc.core.record.reader import RecordReader
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import spawn

M = TypeVar("M", bound=Match[Any, Any])

EVICT_AFTER = 600.0


class Roster(Generic[M]):
    """Made by `GameRegistry.enrol`. Keep a match only while it says that it is `in_use`;
    otherwise keep its id, and `get` it each time."""

    def __init__(
        self,
        record: RecordFormat[Any, Any],
        build: Callable[[MatchContext[Any, Any]], M],
        journal: IJournal,
        cluster: ICluster,
        clock: IClock,
        random: Random,
        quota: Quota,
        publish: Callable[[MatchRow, Sequence[Any]], None],
    ) -> None:
        self.record = record
        self._build = build
        self._journal = journal
        self._cluster = cluster
        #: Whether a match in memory is only a copy, which other nodes may have got ahead of.
        self.holds_copies = cluster.shared and not record.leased
        self._clock = clock
        self._random = random
        self._quota = quota
        self._publish = publish
        self.live: dict[int, M] = {}
        self._worlds: dict[int, LiveGame] = {}
        self._addresses: dict[int, str] = {}
        self._ids_by_key: dict[str, int] = {}
        self._keys_by_id: dict[int, str] = {}

    def __iter__(self) -> Iterator[M]:
        return iter(list(self.live.values()))

    def open(self, address: str = LOCAL, *, recorded: bool = True) -> M:
        """A new match, counted against `address`; raises Unavailable past a limit.

        If its first command is refused, `discard` it. One that is not `recorded` is the server's
        own, and counts toward no limit.
        """
        if recorded:
            self._quota.take(address)
        state, now = self.record.initial(), self._clock.date()
        row = MatchRow(
            id=self._journal.next_id(),
            kind=self.record.kind,
            phase=self.record.phase(state),
            started=now,
            updated=now,
            event_count=0,
            headline=self.record.summary(state).headline,
            participants=self.record.participants(state),
        )
        match = self._admit(self._make(row, state, recorded), address)
        self._publish(row, ())
        return match

    def attach(self, world: LiveGame) -> None:
        """From now on `world` is what is watched and stopped under its id. The match of that id
        only writes its record."""
        self._worlds[world.id] = world

    def game(self, match_id: int) -> LiveGame:
        """What is being played under the id of a live match."""
        return self._worlds.get(match_id) or self.live[match_id]

    async def begin(self, address: str, *events: object) -> M:
        """A new match with its first events committed, or a Refusal and no trace of it."""
        match = self.open(address)
        try:
            await match.submit(lambda: events)
        except Refusal:
            self.discard(match)
            raise
        return match

    async def get(self, match_id: int) -> M | None:
        """That match, loaded if need be. A finished one is read afresh and not kept.

        Like `find`, it raises OwnedByAnotherNode if another node holds the match's lease.
        """
        self._cluster.require_awake()
        match = self.live.get(match_id)
        if match is not None and not (self.holds_copies and match.recorded):
            return match
        row = await self._journal.row(match_id)
        if row is None or row.kind != self.record.kind or not self.record.can_resume(row):
            return None
        return await self._load(row)

    async def find(self, key: str) -> M | None:
        """The unfinished match whose `RecordFormat.key` this is, loaded if need be."""
        self._cluster.require_awake()
        if key in self._ids_by_key and not self.holds_copies:
            return self.live[self._ids_by_key[key]]
        rows = await self._journal.rows(Query(kind=self.record.kind, key=key, limit=1))
        return await self._load(rows[0]) if rows else None

    async def has(self, key: str) -> bool:
        """Whether `find` would find something, here or on another node."""
        query = Query(kind=self.record.kind, key=key, limit=1)
        return key in self._ids_by_key or bool(await self._journal.rows(query))

    async def stored(self, phase: Phase) -> list[MatchRow]:
        """The rows of this game's matches in an unfinished phase, without loading them. Those
        that a running node holds the lease on are left out."""
        return await self._journal.rows(Query(self.record.kind, phase, unleased=True))

    def discard(self, match: M) -> None:
        """Forget a match that never began, leaving no trace in the history."""

        async def delete() -> None:
            # If this fails, the match ends as abandoned or interrupted instead.
            with suppress(JournalFailure):
                await self._journal.delete(match.id)

        if self._let_go(match):
            if match.recorded and (match.row.event_count or match.busy):
                spawn(delete())
            match.recorded = False
            self._publish(match.row, ())

    def forget_if_behind(self, row: MatchRow) -> None:
        """Let go of a copy that another node has got ahead of."""
        match = self.live.get(row.id)
        if match is not None and not match.busy and match.row.event_count < row.event_count:
            self._let_go(match)

    def sweep(self) -> None:
        """Stop what has been abandoned, and let go of what is merely idle."""
        if not self.record.resumable:
            return
        now = self._clock.seconds()
        for match in self:
            if match.in_use or match.busy:
                match.touch()
                continue
            idle, limit = now - match.last_used, self.record.idle_limit(match.state)
            if limit is not None and idle >= limit:
                spawn(self._abandon(match))
            elif idle >= EVICT_AFTER and match.recorded:
                self._evict(match)

    def close(self) -> None:
        for match in self:
            self._evict(match)

    async def _load(self, row: MatchRow) -> M | None:
        match = self.live.get(row.id)
        if match is None:
            match = await self._read(row)
        if match is not None and match.row.event_count < row.event_count:
            await match.catch_up()
        self._cluster.require_awake()
        return match

    async def _read(self, row: MatchRow) -> M | None:
        if self.record.leased and row.phase is not Phase.FINISHED:
            await self._cluster.claim(row.id)
        reader = RecordReader(self.record, row.id)
        state = await reader.read_to_end(self._journal)
        if row.id in self.live:  # another request loaded it meanwhile
            return self.live[row.id]
        if reader.count != row.event_count:
            if await self._journal.row(row.id) == row:
                raise UnreadableMatch(row.id, "some of its events are missing")
            return await self.get(row.id)
        if row.participants is None:
            row = evolve(row, participants=self.record.participants(state))
        if row.phase is Phase.FINISHED:
            return self._make(row, state)
        if self._quota.full:
            self._make_room()
        self._quota.take(LOCAL)
        return self._admit(self._make(row, state), LOCAL)

    def _make(self, row: MatchRow, state: object, recorded: bool = True) -> M:
        random = Random(self._random.getrandbits(256))
        return self._build(
            MatchContext(
                self.record, self._journal, self._clock, random, row, state, recorded, self._changed
            )
        )

    def _admit(self, match: M, address: str) -> M:
        self.live[match.id] = match
        if match.recorded:
            self._addresses[match.id] = address
        self._index(match.id, match.row.key)
        return match

    def _changed(self, match: Match[Any, Any], events: Sequence[Any]) -> None:
        if self.live.get(match.id) is not match:
            match.release()  # what it announced may have set timers
        elif match.row.phase is Phase.FINISHED or match.lease_lost:
            self._let_go(match)
        elif match.row.key != self._keys_by_id.get(match.id):
            self._index(match.id, match.row.key)
        self._publish(match.row, events)

    def _index(self, match_id: int, key: str | None) -> None:
        old_key = self._keys_by_id.pop(match_id, None)
        if old_key is not None and self._ids_by_key.get(old_key) == match_id:
            del self._ids_by_key[old_key]
        if key is not None:
            self._keys_by_id[match_id] = key
            self._ids_by_key[key] = match_id

    def _let_go(self, match: Match[Any, Any]) -> bool:
        if self.live.get(match.id) is not match:
            return False
        del self.live[match.id]
        self._worlds.pop(match.id, None)
        self._index(match.id, None)
        if match.id in self._addresses:
            self._quota.give_back(self._addresses.pop(match.id))
        match.leave_memory()
        return True

    def _make_room(self) -> None:
        idle = [m for m in self if m.recorded and not m.in_use and not m.busy]
        if idle:
            self._evict(min(idle, key=lambda match: match.last_used))

    def _evict(self, match: M) -> None:
        async def postpone(expires: float) -> None:
            with suppress(JournalFailure):
                await self._journal.postpone(match.id, expires)

        self._let_go(match)
        limit = self.record.idle_limit(match.state)
        stored = match.row.expires if match.recorded else None
        if limit is not None and stored is not None:
            expires = self._clock.date() + limit - (self._clock.seconds() - match.last_used)
            if expires > stored + 1:
                spawn(postpone(expires))

    async def _abandon(self, match: M) -> None:
        last_used = match.last_used
        try:
            await match.stop(StopReason.ABANDONED)
        except JournalFailure:
            match.last_used = last_used  # so that the next sweep tries again
