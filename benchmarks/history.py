"""Does a long history slow the server's start, or a page of that history?

It fills data folders with copies of the matches in tests/storage/version1.sql, and starts the
real server on each.
"""

import argparse
import os
import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.servers import Server
from tests.storage import version1

PAGES = ("", "kind=okey", "state=finished", "kind=chess&state=playing", "before={middle}")
FINISHED, LIVE = (1, 4, 6, 8), (2, 3, 5, 7, 9)  # the ids of the matches that are copied


def fill(folder: Path, finished: int, live: int) -> Path:
    version1.make_folder(folder)
    total, every = finished + live, (finished + live) // live
    # The live matches are spread through the history, which is the worst case for finding them.
    originals = [
        LIVE[n // every % len(LIVE)] if n % every == 0 else FINISHED[n % len(FINISHED)]
        for n in range(total)
    ]
    with closing(sqlite3.connect(folder / "journal.sqlite3")) as database:
        database.execute("CREATE TEMP TABLE copies (id INTEGER PRIMARY KEY, original)")
        database.executemany("INSERT INTO copies VALUES (?, ?)", enumerate(originals, 10))
        database.executescript(f"""
            INSERT INTO matches SELECT copies.id, kind, phase, started, updated, event_count,
                headline, winner, stopped, key || copies.id, expires
            FROM copies CROSS JOIN matches ON matches.id = original;
            INSERT INTO events SELECT copies.id, number, at, version, body
            FROM copies CROSS JOIN events ON match_id = original;
            DELETE FROM matches WHERE id < 10;
            DELETE FROM events WHERE match_id < 10;
            UPDATE matches SET expires = {time.time() + 86400} WHERE expires IS NOT NULL;
            PRAGMA journal_mode = WAL;
        """)
    return folder


def time_to_start(folder: Path | None, scratch: Path) -> float:
    # On a copy, as a start closes the matches that cannot be resumed.
    if folder is not None:
        shutil.copytree(folder, scratch)
        os.sync()
    began = time.perf_counter()
    with Server("--data", scratch):
        taken = time.perf_counter() - began
    shutil.rmtree(scratch)
    return taken


def time_for_page(server: Server, query: str) -> float:
    began = time.perf_counter()
    assert len(server.get(f"/api/v1/matches?limit=20&{query}")["matches"]) == 20
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--finished", type=int, default=100_000)
    parser.add_argument("--live", type=int, default=1_000)
    parser.add_argument("--starts", type=int, default=5)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        whole = fill(root / "whole", given.finished, given.live)
        tenth = fill(root / "tenth", given.finished // 10, given.live // 10)
        print(f"journal: {(whole / 'journal.sqlite3').stat().st_size / 1e6:.0f} MB")

        runs = [
            [time_to_start(folder, root / "run") for folder in (None, whole)]
            for _ in range(given.starts)
        ]
        empty, full = map(median, zip(*runs, strict=True))
        print(f"start: {empty:.2f} s empty, {full:.2f} s full, ratio {full / empty:.2f}")

        with Server("--data", tenth) as small, Server("--data", whole) as large:
            middles = {small: given.finished // 20, large: given.finished // 2}
            for page in PAGES:
                runs = [
                    [time_for_page(each, page.format(middle=middles[each])) for each in middles]
                    for _ in range(300)
                ]
                short, long = (1000 * median(times) for times in zip(*runs, strict=True))
                print(f"?{page:<26} {short:.2f} ms, {long:.2f} ms, ratio {long / short:.2f}")


if __name__ == "__main__":
    main()
