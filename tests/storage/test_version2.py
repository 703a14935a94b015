"""A journal of format 2 opens whole, shows and exports what it did, and its games go on.

The release that wrote `version2.sql` gave the replies and exports in `version2.jsonl`.
"""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.cli.common.open_journal import entries
from boardsvc.core.game import find_games
from boardsvc.core.interfaces.rows import Query
from boardsvc.core.record.reader import RecordReader
from boardsvc.storage.folder import DataFolder
from tests.core.test_turnmatch import GAME as NIM
from tests.core.test_turnmatch import say
from tests.games.okey.room import Player
from tests.support.memory import MemoryServer
from tests.tournaments.boards import Board, play_out
from tests.tournaments.served import operate, points, shown

HERE = Path(__file__).parent
GAMES = {game.record.kind: game for game in (*find_games(), NIM)}
RELEASED = list(map(json.loads, (HERE / "version2.jsonl").read_text("utf-8").splitlines()))
WRITTEN = 1_800_000_049
CORRECTED = 16  # the operator made this game of chess a draw


def make_folder(path):
    folder = Path(path)
    folder.mkdir(parents=True)
    with closing(sqlite3.connect(folder / "journal.sqlite3")) as database:
        database.executescript((HERE / "version2.sql").read_text("utf-8"))
    return folder


def within(now, then):
    """`now`, without the fields that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: within(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(within, now, then))
    return now


def game_in(pgn, with_result):
    """Who played which moves, and when. Other tags, and comments, may be added."""
    tags = dict(re.findall(r'\[(\w+) "(.*)"\]', pgn))
    moves = re.findall(r"[A-Za-z]\S+", re.sub(r"\{[^}]*\}", "", pgn.split("\n\n")[1]))
    return [tags[name] for name in ("White", "Black", "Date", *["Result"] * with_result)], moves


class Version2Case(SynchronousTestCase):
    def setUp(self):
        folder = DataFolder(make_folder(self.mktemp()))
        self.store, reader = folder.open_stores()
        for clean_up in (folder.release, self.store.close, reader.close):
            self.addCleanup(clean_up)

    def serve(self, kind, *flags):
        disk = SimpleNamespace(store=self.store)
        return MemoryServer(GAMES[kind], *flags, disk=disk, now=WRITTEN + 5)


class WholeTests(Version2Case):
    def read(self, row):
        """Its last state, and its export."""
        record = GAMES[row.kind].record
        reader = RecordReader(record, row.id)
        export = b"".join(record.export_entry(row, each) for each in entries(self.store, reader))
        self.assertEqual(reader.count, row.event_count)
        return reader.state, (export + record.export_end(row, reader.state)).decode()

    def test_every_record_is_read_to_the_state_that_its_row_shows(self):
        rows = self.store.rows(Query())
        for row in rows:
            record, (state, _) = GAMES[row.kind].record, self.read(row)
            self.assertEqual(
                (row.id, record.phase(state), record.summary(state).winner),
                (row.id, row.phase, row.winner),
            )
        self.assertEqual((len(rows), len({(row.kind, row.phase) for row in rows})), (25, 13))

    def test_exports_are_the_same(self):
        for each in (each for each in RELEASED if "export" in each):
            row = self.store.row(each["match"])
            now, then = self.read(row)[1], each["export"]
            if row.kind == "chess":
                now, then = (game_in(pgn, row.id != CORRECTED) for pgn in (now, then))
            self.assertEqual(now, then, f"match {row.id}")

    def test_players_ratings_standings_and_pairings_are_the_same(self):
        for each in (each for each in RELEASED if "reply" in each):
            reply = each["reply"]
            # These two tell of the server's run, and not of what is stored.
            then = {name: reply[name] for name in reply.keys() - {"version", "awaited"}}
            now = self.serve(reply.get("kind", "nim")).get(each["path"])
            if reply.get("format") == "swiss":  # its ties are now broken by FIDE's rules
                kept = ("player", "name", "played", "points", "draws", "losses", "withdrawn")
                then["standings"] = [{it: row[it] for it in kept} for row in then["standings"]]
            self.assertEqual(within(now, then), then)


class GoingOnTests(Version2Case):
    def chess(self):
        return self.serve("chess", "--chess-engine", "builtin", "--chess-think", 0.01)

    def okey(self, **ticket):
        player = Player(self.serve("okey", "--okey-gap", 0))
        return player, player.ask("room", "join", **ticket)

    def test_chess_goes_on_and_a_staged_game_is_delivered(self):
        server, ticket = self.chess(), {"id": 3, "token": "JHvjMgQZiGZidPJfacz0_w"}
        retried, played = (
            server.request("POST", "/api/games/play", {**ticket, "move": move})
            for move in ("e2e4", "d2d3")
        )
        self.assertEqual(retried.json(), {"result": "AI_MOVE", "move": "e7e5"})
        self.assertEqual((played.status, self.store.row(3).event_count), (200, 5))
        self.assertEqual(server.request("POST", "/api/robots/", {"sn": "R3"}).json()["id"], 4)

    def test_swiss_of_chess_is_played_to_its_end(self):
        server = self.chess()
        for token, move in (("yN_eq0xt1RRbazqLvbNW_w", "g2g4"), ("GQTzRGtJPR2UZgsVtw6QMQ", "d8h4")):
            server.request("POST", "/api/games/play", {"id": 21, "token": token, "move": move})
        server.advance(1)
        self.assertEqual(shown(server, 5)["state"], "finished")
        self.assertEqual(points(server, 5), {"Ada": 1, "Bo": 1})

    def test_okey_goes_on_between_a_draw_and_its_throw(self):
        for ticket in (
            {"game_id": 286607518, "token": "7-wP0l5h8D-LWjrBRGIz6U6g"},
            {"game_id": 547845489, "token": "23-Od8cVa1NhZQBljfsnskZTg"},  # in a tournament
        ):
            player, heard = self.okey(**ticket)
            self.assertEqual(heard[-1]["get"], {"color": "yellow", "number": 11})
            self.assertEqual(player.move("throw", hand=player.rack)[0]["thrown"], heard[-1]["get"])

    def test_okey_match_keeps_its_deal_and_its_points(self):
        _, heard = self.okey(game_id=300019670, token="6-edS6qxxwuM5hRpOxyqM6jg")
        [start] = [each for each in heard if each.get("msg") == "Game Start"]
        self.assertEqual((heard[0]["player_id"], start["deal"]), (1, 2))
        self.assertEqual(start["scores"], [19, 17, 17, 18])

    def test_okey_room_still_waits(self):
        _, heard = self.okey(game_id=811671836, token="8-cfUcqu3ilcok6pdTKVFbVA")
        self.assertEqual(heard[0]["player_id"], 1)

    def test_okey_entrant_is_known_by_its_key(self):
        player = Player(self.serve("okey", "--okey-gap", 0))
        reply = player.ask("room", "random", player_key="key of Dilâ")[0]
        self.assertEqual((reply["game_id"], reply["player_id"]), (547845489, 3))

    def test_round_robin_of_einstein_is_played_to_its_end(self):
        server = self.serve("einstein", "--arduino-gap", 0)
        play_out(*(Board(server, says=f"key,key of {name},") for name in ("Ada", "Bo")))
        server.advance(1)
        [game] = shown(server, 7)["pairings"]
        self.assertEqual((game["state"], game["match"]), ("played", 24))
        self.assertEqual(self.store.row(25).stopped, "interrupted")

    def test_zappy_is_closed_as_interrupted_and_ids_go_on(self):
        [world] = self.serve("zappy").registry
        self.assertGreater(world.id, 25)
        self.assertEqual(self.store.row(13).stopped, "interrupted")

    def test_nim_goes_on_and_its_room_still_waits(self):
        server = self.serve("nim")
        first = server.connect()
        say(first, "join e9c758c0cd3c7f4e be38ec7c080ad12f09bca9bc5f6b2b77")
        self.assertIn("8 sticks left", say(first, "take 1"))
        back = say(server.connect(), "join e5ab69f406df1e22 62001e55172e5dbe014ff11a579d031b")
        self.assertIn("seat 1", back)

    def test_paused_tournament_of_nim_is_played_to_its_end(self):
        server = self.serve("nim")
        operate(server, "tournaments/4/resume")
        eli = server.connect("10.0.6.1")
        say(eli, "new")
        for _ in range(15):
            if not eli.closed:
                say(eli, "take 1")
            server.advance(1)
        self.assertEqual([each["state"] for each in shown(server, 4)["pairings"]], ["played"] * 2)
