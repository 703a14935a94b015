"""Scenes of a school: its register, a tournament, and years of results."""

import sqlite3
from contextlib import ExitStack, closing
from itertools import chain, count
from math import isqrt
from random import Random

from benchmarks.servers import Server
from boardsvc.tournaments import events
from boardsvc.tournaments.schedule import round_robin
from boardsvc.tournaments.standings import Format

PLAYERS = "/api/v1/operator/players"
TOURNAMENTS = "/api/v1/operator/tournaments"
PLAYER_LINK = "main a[href^='#/players/']"


def round_robins(tournaments, entrants):
    """Their events, with every game played."""
    random, matches = Random(1), count(1_000_000)
    players = range(1, 4 * entrants + 1)
    yield events.Salted("salt")
    yield from (events.Registered(each, f"Pupil {each}") for each in players)
    for number in range(1, tournaments + 1):
        chosen = tuple(random.sample(players, entrants))
        rounds, terms = round_robin(chosen), ("einstein", ("red", "blue"), Format.ROUND_ROBIN)
        yield events.Created(number, "Cup", *terms, len(rounds), 1, chosen)
        yield from (events.Paired(number, tuple(tables)) for tables in rounds)
        for place, seated in enumerate(chain.from_iterable(rounds), 1):
            yield events.Began(number, place, match := next(matches))
            scores = random.choice([(1.0, 0.0), (0.0, 1.0)])
            yield events.Played(match, "einstein", seated, (None, None), scores)


def store(folder, stored):
    with Server("--data", folder):
        pass
    with closing(sqlite3.connect(folder / "journal.sqlite3")) as database, database:
        database.execute("DELETE FROM tournament_events")
        bodies = enumerate(events.encode(event).decode() for event in stored)
        database.executemany("INSERT INTO tournament_events VALUES (?, ?)", bodies)


def register(watch, scale, folder):
    """1,000 players, and 10,000"""
    rows = (f"Pupil {n},{n % (30 * scale)}B" for n in range(1000 * scale))
    class_list = "\n".join(["name,class", *rows]).encode()
    with Server("--data", folder) as watch.server:
        watch.server.post(f"{PLAYERS}/preview", b"name\nAda")  # a worker starts
        watch.post("preview their list", f"{PLAYERS}/preview", class_list)
        enrolled = watch.post("register them", f"{PLAYERS}/csv", class_list)["players"]
        cards = [{"name": each["name"], "key": each["key"]} for each in enrolled[::30]]
        watch.post("cards for one in thirty", f"{PLAYERS}/cards", {"players": cards})
        watch.get("a page of players", "/api/v1/players?limit=50", grows=False)
        watch.get("a search", "/api/v1/players?limit=50&search=pil%2099")
        watch.get("a page of the register", f"{PLAYERS}?limit=50")
        watch.page("a page of players", "/players", PLAYER_LINK, grows=False)
        watch.command("list them", "tournament", "players", "--data", folder)
        watch.post("rename one", f"{PLAYERS}/1/rename", {"name": "Ada"})
        watch.post("erase one", f"{PLAYERS}/2/erase", {})


def tournament(watch, scale, folder):
    """A round robin of 780 games, and of 7,875"""
    entrants = isqrt(1600 * scale)
    store(folder, round_robins(1, entrants))
    one = "/api/v1/tournaments/1"
    with Server("--data", folder) as watch.server:
        with watch("its first standings after a start", "HTTP"):
            watch.server.get(one)
        watch.get("its standings and games", one)
        watch.get("standings.csv", f"{one}/standings.csv")
        watch.get("games.csv", f"{one}/games.csv")
        watch.get("report.trf", f"{one}/report.trf")
        watch.command("its standings", "tournament", "show", "--data", folder, 1)
        watch.page("its standings", "/tournaments/1", PLAYER_LINK)
        names = [{"name": f"Team {n}", "key": f"key {n}"} for n in range(entrants)]
        for format, rounds in (("round-robin", None), ("swiss", 7)):
            terms = {"kind": "einstein", "format": format, "rounds": rounds, "players": names}
            begun = watch.post(f"begin a {format}", TOURNAMENTS, terms | {"update": True})
            watch.server.post(f"{TOURNAMENTS}/{begun['id']}/finish", {})


def results(watch, scale, folder):
    """20,160 results, and 201,600"""
    store(folder, round_robins(10 * scale, 64))
    page = "/api/v1/players?limit=50&sort=einstein"
    with ExitStack() as stack:
        with watch("start the server", "command"):
            watch.server = stack.enter_context(Server("--data", folder))
        with watch("the players' page after a start", "HTTP"):
            watch.server.get(page)
        watch.post("correct one", f"{TOURNAMENTS}/1/games/1/result", {"scores": [0.5, 0.5]}, False)
        with watch("the players' page after that", "HTTP"):
            watch.server.get(page)
        watch.get("the players' page otherwise", page, grows=False)
        watch.get("one player's results", "/api/v1/players/1")
        watch.get("the list of tournaments", "/api/v1/tournaments")
        watch.post("rename a player", f"{PLAYERS}/1/rename", {"name": "Ada"})
