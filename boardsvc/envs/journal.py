"""Saving an episode as a match in a data folder, where the console can replay it."""

import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import reduce
from os import PathLike
from pathlib import Path
from typing import Any

from boardsvc.core.flags import StartupError
from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.record import RecordFormat
from boardsvc.storage.folder import DataFolder
from boardsvc.storage.store import Append, StoreError


class SaveError(OSError):
    """The data folder could not take the episode, and is as it was."""


def save_match(
    data: str | PathLike[str], record: RecordFormat[Any, Any], events: Sequence[object]
) -> int:
    """Returns the match's id. One that has not ended is stored as interrupted."""
    state = reduce(record.apply, events, record.initial())
    stopped = None
    if record.phase(state) is not Phase.FINISHED:
        stopped = StopReason.INTERRUPTED
        events = [*events, Stopped(stopped)]
        state = record.apply(state, events[-1])
    now, summary = time.time(), record.summary(state)
    stored = [record.store(number, now, event) for number, event in enumerate(events)]
    folder = DataFolder(Path(data).expanduser())
    try:
        with ExitStack() as stack:
            stack.callback(folder.release)
            store, _ = [stack.enter_context(closing(each)) for each in folder.open_stores()]
            row = MatchRow(
                id=store.last_id() + 1,
                kind=record.kind,
                phase=Phase.FINISHED,
                started=now,
                updated=now,
                event_count=len(stored),
                headline=summary.headline,
                winner=summary.winner,
                stopped=stopped,
                participants=record.participants(state),
            )
            store.commit([Append(row, stored)])
            return row.id
    except StartupError as error:
        raise SaveError(str(error).removeprefix("--data: ")) from None
    except StoreError as error:
        raise SaveError(f"{folder.journal_path} {error}") from None
