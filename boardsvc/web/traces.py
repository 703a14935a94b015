"""The inspector's traces in words. All the formatting is here, and happens only for a reader."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import cast

from boardsvc.core.connection.inspector import MAX_NOTE_BYTES, Note, NoteKind, Trace
from boardsvc.core.record import timestamp
from boardsvc.core.text import escaped, fold
from boardsvc.core.text.json import JSONObject
from boardsvc.web.read_as import in_words
from boardsvc.web.shapes import ClientNote, InspectedClient

NOTES_PER_LOOK = 1000


def visible(data: bytes | str) -> str:
    """Text with nothing hidden in it: a line end is `\\r\\n`, and a BOM is `\\xef\\xbb\\xbf`."""
    text = data.decode("latin-1") if isinstance(data, bytes) else data
    return text.encode("unicode_escape").decode("ascii")


def client_json(trace: Trace) -> InspectedClient:
    waiting = trace.unparsed() if trace.unparsed else b""
    return {
        "id": trace.id,
        "kind": trace.kind,
        "client": escaped(trace.client),
        "address": trace.address,
        "name": escaped(trace.name),
        "role": escaped(trace.role),
        "console": trace.from_console,
        "connected": trace.connected,
        "started": timestamp(trace.started),
        "active": timestamp(trace.notes[-1][0] if trace.notes else trace.started),
        "refusals": trace.refusal_count,
        "warnings": trace.warning_count,
        "waiting": visible(waiting[-MAX_NOTE_BYTES:]),
        "waiting_size": len(waiting),
    }


def is_found_by(trace: Trace, words: Sequence[str]) -> bool:
    if not words:
        return True
    parts = [str(trace.id), trace.kind, trace.client, trace.address, trace.name, trace.role]
    text = fold(" ".join([*parts, *trace.excerpts, "refused" if trace.refusal_count else ""]))
    return all(word in text for word in words)


def note_json(trace: Trace, number: int, note: Note) -> ClientNote:
    at, kind, content, size = note
    head = cast(
        ClientNote, {"client": trace.id, "number": number, "at": timestamp(at), "type": kind}
    )
    match content:
        case (str(code), str(reason)) if kind in (NoteKind.REFUSED, NoteKind.WARNING):
            return {**head, "code": code, "text": escaped(reason)}
        case bytes():
            return {**head, "text": visible(content), "size": size, "cut": size > len(content)}
    return {**head, "text": escaped(in_words(content))}


def notes_since(trace: Trace, seen: int) -> list[ClientNote]:
    """What is still kept of the notes after the first `seen`. Their numbers show any gaps."""
    oldest = trace.note_count - len(trace.notes)
    start = max(seen, oldest)
    notes = islice(trace.notes, start - oldest, None)
    kept = {
        number: note
        for first, excerpt in (chain(*trace.excerpts.values()) if seen < oldest else ())
        for number, note in enumerate(excerpt, first)
        if seen <= number < oldest
    }
    numbered = chain(sorted(kept.items()), enumerate(notes, start))
    return [note_json(trace, number, note) for number, note in numbered]


class Tail:
    """One reader's place in many traces."""

    def __init__(self, already_read: Iterable[Trace] = ()) -> None:
        self._seen = {trace.id: trace.note_count for trace in already_read}
        self._marks = {trace.id: _mark(trace) for trace in already_read}

    def look(self, traces: Iterable[Trace]) -> JSONObject:
        """The notes that are new, the clients that changed, and how many notes there was no
        room for."""
        clients: list[InspectedClient] = []
        notes: list[ClientNote] = []
        seen, marks, skipped = {}, {}, 0
        for trace in traces:
            seen[trace.id], marks[trace.id] = trace.note_count, _mark(trace)
            if marks[trace.id] == self._marks.get(trace.id):
                continue
            unread = trace.note_count - self._seen.get(trace.id, 0)
            if len(notes) + len(clients) < NOTES_PER_LOOK:
                clients.append(client_json(trace))
                notes += (fresh := notes_since(trace, trace.note_count - unread))
                unread -= len(fresh)
            skipped += unread
        self._seen, self._marks = seen, marks
        notes.sort(key=lambda note: note["at"])
        return {"clients": clients, "notes": notes, "skipped": skipped}


def _mark(trace: Trace) -> object:
    return trace.note_count, trace.connected, trace.role, trace.name
