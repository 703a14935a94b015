"""Scenes of the journal on PostgreSQL, under one server and under two."""

from contextlib import ExitStack
from itertools import cycle

from benchmarks import players
from benchmarks.history import fill
from benchmarks.players import NO_GAPS, Client
from benchmarks.servers import Server
from tests.support.postgres import shared_postgres

EVERY_MATCH = ("--before", "2100-01-01")


def _new_database(watch):
    watch.processes.append(shared_postgres().process)
    return "--database", shared_postgres().new_database()


def postgres(watch, scale, folder):
    """1,000 matches in PostgreSQL, and 10,000"""
    data = fill(folder / "data", 1000 * scale, 10 * scale)
    with Server("--data", data):  # it brings the journal up to today's format
        pass
    database = _new_database(watch)
    watch.command("migrate", "migrate", "--data", data, *database)
    with ExitStack() as stack:
        with watch("start the server", "command"):
            watch.server = stack.enter_context(Server("--data", folder, *database, *NO_GAPS))
        watch.get("a page", "/api/v1/matches?limit=50", grows=False)
        watch.get("a page of one game's", "/api/v1/matches?limit=50&kind=okey", grows=False)
        watch.get("a search by name", "/api/v1/matches?limit=50&name=nobody")
        watch.get("the lobby", "/api/v1/lobby", grows=False)
        watch.command("matches --limit 1", "matches", *database, "--limit", 1, grows=False)
        watch.command("export one", "export", *database, 11, grows=False)
        watch.command("prune them all", "prune", *database, *EVERY_MATCH)
    watch.command("prune them all from the folder", "prune", "--data", data, *EVERY_MATCH)


def cluster(watch, scale, folder):
    """On PostgreSQL: 5 and 50 games of EinStein, 80 and 800 plies of chess, 1 and 10 of Okey"""
    flags = (*_new_database(watch), *NO_GAPS)
    with Server("--data", folder / "one", *flags) as watch.server:
        with watch("play EinStein", "TCP"):
            for _ in range(5 * scale):
                list(players.einstein(watch.server.ports))
        with watch("play chess", "HTTP"):
            players.long_chess_game(watch.server.ports, 80 * scale)
        with Server("--data", folder / "other", *flags) as other:
            watch.processes.append(other.process)
            nodes = cycle([watch.server.ports["okey"], other.ports["okey"]])
            with watch("play Okey across two nodes", "TCP"):
                for _ in range(scale):
                    list(players.okey(other.ports, connect=lambda port: Client(next(nodes))))
