"""The journal of format 1 that every later format must still read."""

import sqlite3
from contextlib import closing
from pathlib import Path

WRITTEN = 1_800_000_015
ROBOT_TICKET = {"id": 2, "token": "UcSRuyqbPq_0UZZPxTvi_g"}
OKEY_TICKET = {"game_id": 938378055, "token": "nJ7SI4n4nZYABAL_ft8Rng"}


def make_folder(path):
    folder = Path(path)
    folder.mkdir(parents=True)
    with closing(sqlite3.connect(folder / "journal.sqlite3")) as database:
        database.executescript(Path(__file__).with_suffix(".sql").read_text("utf-8"))
    return folder
