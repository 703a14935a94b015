"""The journal of format 1 that every later format must still read."""

import sqlite3
import zlib
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from boardsvc.storage import migrations

WRITTEN = 1_800_000_015
ROBOT_TICKET = {"id": 2, "token": "UcSRuyqbPq_0UZZPxTvi_g"}
OKEY_TICKET = {"game_id": 938378055, "token": "nJ7SI4n4nZYABAL_ft8Rng"}


def make_folder(path):
    folder = Path(path)
    folder.mkdir(parents=True)
    with closing(sqlite3.connect(folder / "journal.sqlite3")) as database:
        database.executescript(Path(__file__).with_suffix(".sql").read_text("utf-8"))
    return folder


def make_database(url, folder):
    """The same matches in PostgreSQL, as `boardsvc migrate` stored them in format 1."""
    import psycopg

    source = sqlite3.connect(folder / "journal.sqlite3")
    with closing(source), psycopg.connect(url, options="-c search_path=boardsvc") as database:
        database.execute((files(migrations) / "postgres-1.sql").read_bytes())
        database.execute("INSERT INTO journal VALUES (1, 9)")
        for *values, key, expires in source.execute("SELECT * FROM matches"):
            sql = f"INSERT INTO matches VALUES ({', '.join(['%s'] * 11)})"
            database.execute(sql, [*values, key and key.encode(), expires])
        for *values, body in source.execute("SELECT * FROM events"):
            text = body if isinstance(body, str) else zlib.decompress(body).decode()
            database.execute("INSERT INTO events VALUES (%s, %s, %s, %s, %s)", [*values, text])
