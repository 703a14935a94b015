"""How a game's events are stored, read back, and shown to spectators."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Set
from datetime import UTC, datetime
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

import orjson
from attrs import frozen
from cattrs import Converter
from cattrs.preconf.json import make_converter

from boardsvc.core.interfaces.rows import MatchRow, Participant, StoredEvent
from boardsvc.core.lifecycle import Phase, Stopped
from boardsvc.core.refusal import Refusal
from boardsvc.core.strategy import BotLevel
from boardsvc.core.text.json import JSONObject, encode_json

State = TypeVar("State")
Event = TypeVar("Event")


class UnreadableMatch(Refusal):
    def __init__(self, match_id: int, cause: str) -> None:
        super().__init__("unreadable-match", f"match {match_id} cannot be read: {cause}")


@frozen
class Summary:
    """A match in a list. It is public, and holds no text from a client."""

    headline: str
    winner: str | None = None


@frozen
class Entry(Generic[State, Event]):
    """One event of a record, and the state that it left."""

    number: int
    at: float
    event: Event
    state: State


class RecordFormat(ABC, Generic[State, Event]):
    """A game as the rest of the server knows it: a state that is a fold of its events.

    States are immutable, and no method here does I/O. `Event` includes `Stopped`.
    """

    kind: ClassVar[str]
    #: Stored with each event. Raise it, and teach `upgrade`, when an event's fields change.
    version: ClassVar[int] = 1
    #: The stored name of each attrs class of event, but for `Stopped`.
    events: ClassVar[Mapping[str, type]]
    #: The fields of events that spectators never get.
    secrets: ClassVar[Set[str]] = frozenset()
    #: Whether clients can come back to a match. If not, a restart closes it as interrupted.
    resumable: ClassVar[bool] = False
    #: Whether one node of a cluster serves a match, by a lease. If not, any node may serve any
    #: request, so a match must keep no players or timers.
    leased: ClassVar[bool] = True
    #: Whether a record may be too long to read through merely for the match's last view.
    bulky: ClassVar[bool] = False
    export_suffix: ClassVar[str] = "jsonl"
    export_type: ClassVar[str] = "application/jsonl"

    @abstractmethod
    def initial(self) -> State:
        """The state before the first event."""

    @abstractmethod
    def apply(self, state: State, event: Event | Stopped) -> State: ...

    @abstractmethod
    def phase(self, state: State) -> Phase: ...

    @abstractmethod
    def summary(self, state: State) -> Summary: ...

    @abstractmethod
    def view(self, state: State) -> JSONObject:
        """What a spectator may see of the match."""

    def participants(self, state: State) -> tuple[Participant, ...]:
        """Who has a seat, and at the end their scores."""
        return ()

    def cause(self, state: State) -> str:
        """How a finished match ended, in a word or two for a spreadsheet, such as `timeout`."""
        return ""

    def to_move(self, state: State) -> str | None:
        """The seat whose turn it is, as `Participant.seat` has it."""
        return None

    def illegal_moves(self, state: State) -> Mapping[str, int]:
        """How many moves of each seat the rules have refused, in a tournament's game."""
        return {}

    def rated(self, state: State) -> bool:
        """Whether a finished match says anything of its players' strength."""
        return True

    def level(self, state: State) -> BotLevel | None:
        """That of the match's bots, if it is not `--bot-level`."""
        return None

    def public(self, event: Event, finished: bool) -> JSONObject:
        """What a spectator may see of an event."""
        fields = self.to_json(event).items()
        return {name: value for name, value in fields if name not in self.secrets}

    def key(self, state: State) -> str | None:
        """A secret by which clients find this match, for `Roster.find`."""
        return None

    def second_key(self, state: State) -> str | None:
        """Another key, for a match that two clients find by secrets of their own."""
        return None

    def tokens(self, state: State) -> Collection[str]:
        """The secrets that its players hold, each of which shows the match to the internet."""
        return ()

    def can_resume(self, row: MatchRow) -> bool:
        """For a game in which only some matches are `resumable`."""
        return self.resumable

    def idle_limit(self, state: State) -> float | None:
        """The seconds without use after which a resumable match is stopped as abandoned."""
        return None

    def export_entry(self, row: MatchRow, entry: Entry[State, Event]) -> bytes:
        """One event's share of the export."""
        return encode_json(self.entry_json(row, entry)) + b"\n"

    def export_end(self, row: MatchRow, state: State) -> bytes:
        """The rest of the export, for a format that needs the whole game."""
        if not is_corrected(row):
            return b""
        scores = {each.seat: each.score for each in row.participants or ()}
        return encode_json({"type": "corrected", "scores": scores}) + b"\n"

    def upgrade(self, version: int, fields: JSONObject) -> JSONObject:
        """An event of an older version, as the present one would have stored it."""
        raise ValueError(f"version {version} of {self.kind} records is unknown")

    @cached_property
    def converter(self) -> Converter:
        """Turns events into JSON values and back. A subclass may register hooks on it."""
        return make_converter()

    def to_json(self, event: Event | Stopped) -> JSONObject:
        return {"type": self._names[type(event)], **self.converter.unstructure(event)}

    def entry_json(self, row: MatchRow, entry: Entry[State, Event]) -> JSONObject:
        event = self.public(entry.event, row.phase is Phase.FINISHED)
        return {"number": entry.number, "at": timestamp(entry.at), **event}

    def store(self, number: int, at: float, event: Event | Stopped) -> StoredEvent:
        return StoredEvent(number, at, self.version, encode_json(self.to_json(event)))

    def restore(self, match_id: int, state: State, stored: StoredEvent) -> Entry[State, Event]:
        """Apply a stored event, or raise UnreadableMatch."""
        try:
            fields = orjson.loads(stored.body)
            if stored.version != self.version:
                fields = self.upgrade(stored.version, fields)
            event: Event = self.converter.structure(fields, self._classes[fields["type"]])
            return Entry(stored.number, stored.at, event, self.apply(state, event))
        # Damage can surface as any error in a game's rules. Its text could hold a secret.
        except Exception as error:
            cause = "is damaged" if stored.version <= self.version else "has a newer format"
            raise UnreadableMatch(match_id, f"event {stored.number} {cause}") from error

    @cached_property
    def _classes(self) -> Mapping[str, type]:
        return {**self.events, "stopped": Stopped}

    @cached_property
    def _names(self) -> Mapping[type, str]:
        return {event_class: name for name, event_class in self._classes.items()}


def timestamp(seconds: float) -> str:
    text = datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
    return text.replace("+00:00", "Z")


def is_corrected(row: MatchRow) -> bool:
    return any(each.ruled for each in row.participants or ())


def row_json(row: MatchRow) -> JSONObject:
    return {
        "id": row.id,
        "kind": row.kind,
        "state": row.phase,
        "started": timestamp(row.started),
        "updated": timestamp(row.updated),
        "events": row.event_count,
        "headline": row.headline,
        "winner": row.winner,
        "stopped": row.stopped,
        "participants": [
            {"seat": each.seat, "name": each.name, "bot": each.bot, "score": each.score}
            for each in row.participants or ()
        ],
        **({"corrected": True} if is_corrected(row) else {}),
    }
