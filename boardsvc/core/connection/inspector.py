"""What each client sent, was understood to mean, was told and was refused.

Recording is on every hot path, so it keeps references and formats nothing.
"""

from collections import Counter, deque
from collections.abc import Callable
from enum import StrEnum
from itertools import count, islice
from typing import TypeAlias

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from boardsvc.core.refusal import Refusal

BUDGET = 32 * 1024 * 1024
MAX_NOTES = 400  # 200 messages, and what each was parsed as
MAX_NOTE_BYTES = 2048
MAX_EXCERPTS = 16  # for each code, so that a frequent refusal cannot push a rare one out
NOTES_PER_EXCERPT = 12
NOTE_COST = 250  # a note's tuple, time and object headers
TRACE_COST = 1200
KEEP_IDLE = 1800.0
LOG_BURST = 100
LOG_LINES_PER_SECOND = 1.0

log = Logger()


class NoteKind(StrEnum):
    RECEIVED = "received"
    UNDERSTOOD = "understood"
    SENT = "sent"
    REFUSED = "refused"
    WARNING = "warning"


_RECEIVED, _UNDERSTOOD, _SENT, _REFUSED, _WARNING = NoteKind  # looking one up on its class is slow

#: When, what kind, the bytes or command or (code, reason), and its full size in bytes.
Note: TypeAlias = tuple[float, NoteKind, object, int]
#: A refusal or a warning, after the notes that led to it, and the number of the first of those.
Excerpt: TypeAlias = tuple[int, tuple[Note, ...]]


class Trace:
    """The recent past of one connection, or of one client of an HTTP API."""

    def __init__(self, inspector: "Inspector", trace_id: int, kind: str, client: str) -> None:
        self._inspector = inspector
        self._now = inspector.clock.seconds
        self.id = trace_id
        self.kind = kind
        self.client = client
        #: Of a game's connection: the IP address, with no port.
        self.address = ""
        #: What its game calls it, such as "player 3 of red", which then stands in for its id.
        self.name = ""
        #: Who the client turned out to be, such as "red in match 4".
        self.role = ""
        #: While it is connected, gives the bytes that still wait for a terminator.
        self.unparsed: Callable[[], bytes] | None = None
        self.notes: deque[Note] = deque()
        #: By code. They stay when ordinary traffic has pushed them out of `notes`.
        self.excerpts: dict[str, deque[Excerpt]] = {}
        self.note_count = 0
        self.refusal_count = 0
        self.warning_count = 0
        self.cost = TRACE_COST
        self.started = self._now()

    @property
    def connected(self) -> bool:
        return self.unparsed is not None

    @property
    def last_active(self) -> float:
        return self.notes[-1][0] if self.notes else self.started

    def received(self, data: bytes) -> None:
        self._note(_RECEIVED, data[:MAX_NOTE_BYTES], len(data))

    def sent(self, data: bytes) -> None:
        self._note(_SENT, data[:MAX_NOTE_BYTES], len(data))

    def understood(self, command: object, size: int = 0) -> None:
        """`command` is immutable, and shown by its repr. `size` is that of any text it holds."""
        self._inspector.commands[self.kind] += 1
        self._note(_UNDERSTOOD, command if size <= MAX_NOTE_BYTES else type(command), size)

    def understood_all(self, commands: tuple[object, ...]) -> None:
        """One note for the commands of one read, which are shared objects that hold no text."""
        self._inspector.commands[self.kind] += len(commands)
        self._note(_UNDERSTOOD, commands if len(commands) > 1 else commands[0], 0)

    def refused(self, refusal: Refusal, *, logged: bool = True) -> None:
        """`logged=False` is for a refusal that is part of ordinary play, and is not kept apart."""
        self.refusal_count += 1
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
            self._note(_WARNING, (code, reason), len(reason))
            self._keep_excerpt(code)
            self._inspector.log("Warned", self, code, reason)

    def left_unterminated(self, unparsed: bytes, cure: str) -> None:
        """The client has gone. The bytes are not quoted, as reasons are logged."""
        if unparsed.strip():
            reason = f"the client left with {len(unparsed)} bytes that were never read as a message"
            self.refused(Refusal("unterminated", f"{reason}; {cure}"))

    def forget(self, keep: int) -> int:
        """Keep only the last `keep` notes, and excerpts of each code. Returns what that frees."""
        freed = 0
        while len(self.notes) > keep:
            freed += _cost(self.notes.popleft())
        for excerpts in self.excerpts.values():
            while len(excerpts) > keep:
                freed += sum(map(_cost, excerpts.popleft()[1]))
        self.cost -= freed
        return freed

    def _keep_excerpt(self, code: str) -> None:
        notes = tuple(islice(reversed(self.notes), NOTES_PER_EXCERPT))[::-1]
        excerpts = self.excerpts.setdefault(code, deque())
        excerpts.append((self.note_count - len(notes), notes))
        cost = sum(map(_cost, notes))
        if len(excerpts) > MAX_EXCERPTS:
            cost -= sum(map(_cost, excerpts.popleft()[1]))
        self.cost += cost
        self._inspector.charge(self, cost)

    def _note(self, kind: NoteKind, content: object, size: int) -> None:
        notes = self.notes
        notes.append((self._now(), kind, content, size))
        self.note_count += 1
        cost = size if size < MAX_NOTE_BYTES else MAX_NOTE_BYTES  # `min` is a tenth of this method
        if len(notes) > MAX_NOTES:
            dropped = notes.popleft()[3]
            cost -= dropped if dropped < MAX_NOTE_BYTES else MAX_NOTE_BYTES
        else:
            cost += NOTE_COST
        if cost:
            self.cost += cost
            self._inspector.charge(self, cost)


def _cost(note: Note) -> int:
    return NOTE_COST + min(note[3], MAX_NOTE_BYTES)


class Inspector:
    """Every trace, within one memory budget; the counts of commands and refusals; their log."""

    def __init__(self, clock: IReactorTime, budget: int = BUDGET) -> None:
        self.clock = clock
        self.traces: dict[int, Trace] = {}
        self.commands: Counter[str] = Counter()
        self.refusals: Counter[tuple[str, str]] = Counter()
        self.used = 0
        self._budget = budget
        self._named: dict[tuple[str, str], Trace] = {}
        self._ids = count(1)
        self._log_credit = float(LOG_BURST)
        self._log_credit_at = clock.seconds()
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
        now = self.clock.seconds()
        earned = (now - self._log_credit_at) * LOG_LINES_PER_SECOND
        self._log_credit, self._log_credit_at = min(LOG_BURST, self._log_credit + earned), now
        if self._log_credit < 1:
            self._unlogged += 1
            return
        self._log_credit -= 1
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
        """Free a quarter of the budget: first those who have gone, then the longest traces."""
        target = self._budget * 3 // 4
        gone = [trace for trace in self.traces.values() if not trace.connected]
        for trace in sorted(gone, key=lambda trace: trace.last_active):
            if self.used <= target:
                return
            self._drop(trace)
        keep = MAX_NOTES
        while self.used > target and keep:
            keep //= 2
            self.used -= sum(trace.forget(keep) for trace in self.traces.values())
        # More connections than the budget has room for: the oldest go unrecorded.
        while self.used > target:
            self._drop(next(iter(self.traces.values())))

    def _drop(self, trace: Trace) -> None:
        del self.traces[trace.id]
        if self._named.get((trace.kind, trace.client)) is trace:
            del self._named[trace.kind, trace.client]
        self.used -= trace.cost
