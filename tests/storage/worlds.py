"""Old Zappy worlds, whose records are as large as need be."""

from random import Random

from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Phase
from boardsvc.games.zappy.record import RECORD, Began, Streamed, Won
from boardsvc.storage.store import Append

# Compressed, it takes a little over 256 KiB.
QUARTER_MEGABYTE = Random(1).randbytes(256 * 1024).hex()


def store_world(store, texts):
    """A world that `red` won in 1970, in a row as format 1 had it. Gives its id."""
    streams = (Streamed(((0, text),)) for text in texts)
    events = [Began(0, 10, 10, ("red", "blue")), *streams, Won(9, "red")]
    row = MatchRow(
        store.last_id() + 1, "zappy", Phase.FINISHED, 1.0, 2.0, len(events), "old", "red"
    )
    store.commit([Append(row, [RECORD.store(n, 2.0, event) for n, event in enumerate(events)])])
    return row.id
