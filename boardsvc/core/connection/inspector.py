"""What each client sent, was understood to mean, was told and was refused.

Recording is on every hot path, so it keeps references and formats nothing.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection
from enum import StrEnum
from itertools import count, islice
from operator import attrgetter, itemgetter
from typing import TypeAlias

from twisted.logger import Logger

from boardsvc.core.clock import IClock
from boardsvc.core.ports.token_bucket import TokenBucket
from boardsvc.core.refusal import Refusal

BUDGET = 32 * 1024 * 1024
MAX_NOTES = 400  # 200 messages, and what each was parsed as
MAX_NOTE_BYTES = 2048
MAX_EXCERPTS = 16  # for each code, so that a frequent refusal cannot push a rare one out
NOTES_PER_EXCERPT = 12
SHORT = 100  # bytes
NOTE_COST = 150 + SHORT  # a note's tuple, time and object headers, and room for a short text
TRACE_COST = 1200
# A trace is charged in advance for this much, and an eighth of what its notes take, so that
# most notes leave the budget alone.
LEAST_CREDIT = 1024
KEEP_IDLE = 1800.0
# From one address, so that a client which keeps reconnecting pushes out only its own.
MAX_GONE = 250
LOG_BURST = 100
LOG_EVERY = 1.0

log = Logger()


class NoteKind(StrEnum):
    RECEIVED = "received"
    UNDERSTOOD = "understood"
    SENT = "sent"
    REFUSED = "refused"
    WARNING = "warning"


_UNDERSTOOD, _REFUSED = NoteKind.UNDERSTOOD, NoteKind.REFUSED  # looking one up on its class is slow
# Plain strings, as the garbage collector then stops walking these notes, which are most of them.
_RECEIVED, _SENT = NoteKind.RECEIVED.value, NoteKind.SENT.value

#: The date, what kind, the bytes or command or (code, reason), and its full size in bytes.
Note: TypeAlias = tuple[float, str, object, int]
#: A refusal or a warning, after the notes that led to it, and the number of the first of those.
Excerpt: TypeAlias = tuple[int, tuple[Note, ...]]

_size = itemgetter(3)


class Trace:
    """The recent past of one connection, or of one client of an HTTP API."""

    def __init__(self, inspector: "Inspector", trace_id: int, kind: str, client: str) -> None:
        self._inspector = inspector
        self._now = inspector.clock.seconds
        self._date = inspector.clock.date
        self.id = trace_id
        self.kind = kind
        self.client = client
        #: Of a game's connection: the IP address, with no port.
        self.address = ""
        #: What its game calls it, such as "player 3 of red", which then stands in for its id.
        self.name = ""
        #: Who the client turned out to be, such as "red in match 4".
        self.role = ""
        #: The id of the registered player that it has proved to be.
        self.player: int | None = None
        #: Whether it says that it is one of the console's pages.
        self.from_console = False
        #: While it is connected, gives the bytes that still wait for a terminator.
        self.unparsed: Callable[[], bytes] | None = None
        self.notes: deque[Note] = deque(maxlen=MAX_NOTES)
        #: By code. They stay when ordinary traffic has pushed them out of `notes`.
        self.excerpts: dict[str, deque[Excerpt]] = {}
        self.note_count = 0
        self.refusal_count = 0
        self.warning_count = 0
        self.cost = TRACE_COST
        self._charged_for_notes = 0
        self._credit = 0
        self._beyond_size = NOTE_COST  # what the next note can add to the cost, beyond its size
        self.started: float = self._date()
        #: On the steady clock, unlike the dates that are shown.
        self.last_active: float = self._now()

    @property
    def connected(self) -> bool:
        return self.unparsed is not None

    def received(self, data: bytes) -> None:
        self.touch()
        self._note(_RECEIVED, data[:MAX_NOTE_BYTES], len(data))

    def left(self) -> None:
        """Its connection has ended."""
        self.unparsed = None
        self.touch()
        self._inspector.note_gone(self)

    def touch(self) -> None:
        """The client has spoken, or left. At every note, this would cost 5% of a Zappy command."""
        self.last_active = self._now()

    def sent(self, data: bytes) -> None:
        self._note(_SENT, data[:MAX_NOTE_BYTES], len(data))

    def understood(self, command: object, size: int = 0) -> None:
        """`command` is immutable, and shown by its fields. `size` is that of any text it holds."""
        self._inspector.commands[self.kind] += 1
        self._note(_UNDERSTOOD, command if size <= MAX_NOTE_BYTES else type(command), size)

    def received_commands(self, data: bytes, commands: tuple[object, ...]) -> None:
        """A short read, and its commands, which are shared objects that hold no text."""
        self._inspector.commands[self.kind] += len(commands)
        self.touch()
        self._note(_RECEIVED, data, len(data))
        self._note(_UNDERSTOOD, commands if len(commands) > 1 else commands[0], 0)

    def refused(self, refusal: Refusal, *, logged: bool = True) -> None:
        """`logged=False` is for a refusal that is part of ordinary play, and is not kept apart."""
        self.refusal_count += 1
        self.touch()
        self._inspector.refusals[self.kind, refusal.code] += 1
        # Not the exception itself, whose traceback would keep whole frames alive.
        self._note(_REFUSED, (refusal.code, refusal.reason), len(refusal.reason))
        if logged:
            self._keep_excerpt(refusal.code)
            self._inspector.log("Refused", self, refusal.code, refusal.reason)

    def warn(self, code: str, reason: str) -> None:
        """Note something that was accepted, but that the client's author should know of.

        A client is warned once for each code.
        """
        if code not in self.excerpts:
            self.warning_count += 1
            self._note(NoteKind.WARNING, (code, reason), len(reason))
            self._keep_excerpt(code)
            self._inspector.log("Warned", self, code, reason)

    def left_unterminated(self, unparsed: bytes, cure: str) -> None:
        """The client has gone. The bytes are not quoted, as reasons are logged."""
        if unparsed.strip():
            reason = f"the client left with {len(unparsed)} bytes that were never read as a message"
            self.refused(Refusal("unterminated", f"{reason}; {cure}"))

    def forget(self, keep: int) -> int:
        """Keep only the last `keep` notes, and excerpts of each code. Returns what that frees."""
        cost = self.cost
        for _ in range(len(self.notes) - keep):
            self.notes.popleft()
        self._settle(_cost(self.notes), 0)
        for excerpts in self.excerpts.values():
            while len(excerpts) > keep:
                self.cost -= _cost(excerpts.popleft()[1])
        return cost - self.cost

    def _keep_excerpt(self, code: str) -> None:
        notes = tuple(islice(reversed(self.notes), NOTES_PER_EXCERPT))[::-1]
        excerpts = self.excerpts.setdefault(code, deque())
        excerpts.append((self.note_count - len(notes), notes))
        cost = _cost(notes)
        if len(excerpts) > MAX_EXCERPTS:
            cost -= _cost(excerpts.popleft()[1])
        self.cost += cost
        self._inspector.charge(self, cost)

    def _note(self, kind: str, content: object, size: int) -> None:
        self.notes.append((self._date(), kind, content, size))
        self.note_count += 1
        if (cost := size + self._beyond_size) > 0:
            self._credit -= cost
            if self._credit < 0:
                self._top_up(size)

    def _top_up(self, last_size: int) -> None:
        # Until notes are pushed out or cut short, they have cost just what they were debited.
        is_exact = len(self.notes) < MAX_NOTES and last_size <= MAX_NOTE_BYTES
        cost = self._charged_for_notes - self._credit if is_exact else _cost(self.notes)
        self._inspector.charge(self, self._settle(cost, LEAST_CREDIT + cost // 8))

    def _settle(self, cost_of_notes: int, credit: int) -> int:
        """Bring `cost` up to date, and return how much that added."""
        added = cost_of_notes + credit - self._charged_for_notes
        self._credit = credit
        self._charged_for_notes += added
        self.cost += added
        # In a full trace, a short note only takes the room of the one that it pushes out.
        self._beyond_size = NOTE_COST if len(self.notes) < MAX_NOTES else -SHORT
        return added


def _cost(notes: Collection[Note]) -> int:
    sizes: list[int] = [*map(_size, notes)]
    if max(sizes, default=0) > MAX_NOTE_BYTES:
        sizes = [min(size, MAX_NOTE_BYTES) for size in sizes]
    return len(sizes) * NOTE_COST + sum(sizes)


class Inspector:
    """Every trace, within one memory budget; the counts of commands and refusals; their log."""

    def __init__(self, clock: IClock, budget: int = BUDGET) -> None:
        self.clock = clock
        self.traces: dict[int, Trace] = {}
        # Not Counters, which take three times as long to count.
        self.commands: defaultdict[str, int] = defaultdict(int)
        self.refusals: defaultdict[tuple[str, str], int] = defaultdict(int)
        self.used = 0
        self._budget = budget
        self._named: dict[tuple[str, str], Trace] = {}
        self._gone: dict[str, dict[int, Trace]] = {}  # by address, in the order of leaving
        self._ids = count(1)
        self._log_lines = TokenBucket(clock, LOG_BURST, LOG_EVERY)
        self._unlogged = 0

    def open(self, kind: str, client: str) -> Trace:
        trace = Trace(self, next(self._ids), kind, client)
        self.traces[trace.id] = trace
        self.charge(trace, trace.cost)
        return trace

    def named(self, kind: str, client: str) -> Trace:
        """The trace of a client that outlives its connections. Ask again for each request."""
        if (trace := self._named.get((kind, client))) is None:
            trace = self.open(kind, client)
            if trace.id in self.traces:  # unless the budget had no room for it
                self._named[kind, client] = trace
        return trace

    def of_http_client(self, address: str, from_console: bool = False) -> Trace:
        """For requests that no game has claimed."""
        trace = self.named("http", f"{address} (console)" if from_console else address)
        trace.address, trace.from_console = address, from_console
        return trace

    def note_gone(self, trace: Trace) -> None:
        if trace.id in self.traces:
            gone = self._gone.setdefault(trace.address, {})
            gone[trace.id] = trace
            if len(gone) > MAX_GONE:
                self._drop(next(iter(gone.values())))

    def forget_player(self, player_id: int) -> None:
        for trace in [each for each in self.traces.values() if each.player == player_id]:
            self._drop(trace)

    def charge(self, trace: Trace, cost: int) -> None:
        if trace.id in self.traces:
            self.used += cost
            if self.used > self._budget:
                self._shed()

    def forget_idle(self) -> None:
        oldest = self.clock.seconds() - KEEP_IDLE
        for trace in list(self.traces.values()):
            if not trace.connected and trace.last_active < oldest:
                self._drop(trace)

    def log(self, verb: str, trace: Trace, code: str, reason: str) -> None:
        if not self._log_lines.take():
            self._unlogged += 1
            return
        log.info(
            "{verb} {kind} {client}: {code}: {reason}{unlogged}",
            verb=verb,
            kind=trace.kind,
            client=trace.name or f"client {trace.id}",
            code=code,
            reason=reason,
            unlogged=f" (after {self._unlogged} not logged)" if self._unlogged else "",
        )
        self._unlogged = 0

    def _shed(self) -> None:
        """Make a little room, as more would be a pause: first forget those who have gone, and then
        half of each of the longest traces."""
        target = self._budget * 15 // 16
        gone = [trace for trace in self.traces.values() if trace.unparsed is None]
        for trace in sorted(gone, key=attrgetter("last_active")):
            if self.used <= target:
                return
            self._drop(trace)
        before = None
        while self.used != before:
            before = self.used
            for trace in sorted(self.traces.values(), key=attrgetter("cost"), reverse=True):
                if self.used <= target:
                    return
                self.used -= trace.forget(len(trace.notes) // 2)
        # More connections than the budget has room for: the oldest go unrecorded.
        while self.used > target:
            self._drop(next(iter(self.traces.values())))

    def _drop(self, trace: Trace) -> None:
        del self.traces[trace.id]
        if self._named.get((trace.kind, trace.client)) is trace:
            del self._named[trace.kind, trace.client]
        if (gone := self._gone.get(trace.address)) and gone.pop(trace.id, None) and not gone:
            del self._gone[trace.address]
        self.used -= trace.cost
