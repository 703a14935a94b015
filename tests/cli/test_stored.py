"""`boardsvc matches`, `export` and `backup`, beside a running server."""

import io
import json
import stat
from pathlib import Path

import chess.pgn
from twisted.trial.unittest import TestCase

from boardsvc.cli.common.open_journal import BUNDLED, record_of
from boardsvc.core.game import find_games, is_bundled
from tests.support.live import LiveServer
from tests.support.process import run


class StoredTests(TestCase):
    async def setUp(self):
        self.server = await LiveServer.start(self, find_games(), "--chess-engine", "builtin")
        await self.server.post("/api/robots/", {"sn": "R2D2"})
        self.game = await self.server.post("/api/games/", {"sn": "R2D2", "player": "white"})
        self.reply = await self.server.post("/api/games/play", {**self.game, "move": "e2e4"})
        okey = await self.server.connect("okey")
        okey.send('{"action":"room","command":"create"}\n')
        await okey.until(b"\n")
        self.room = json.loads(await okey.until(b"\n"))

    def boardsvc(self, *arguments):
        return run("boardsvc", *arguments, "--data", self.server.data)

    async def test_matches_prints_a_table_or_the_api_s_json(self):
        lines = (await self.boardsvc("matches")).stdout.splitlines()
        self.assertEqual(
            [line.split()[1:3] for line in lines],
            [["KIND", "STATE"], ["okey", "waiting"], ["chess", "playing"]],
        )
        printed = (await self.boardsvc("matches", "--json", "--kind", "chess")).stdout
        self.assertEqual(json.loads(printed), await self.server.get("/api/v1/matches?kind=chess"))

    async def test_listing_imports_no_game_and_no_twisted(self):
        command = ("-X", "importtime", "-m", "boardsvc.cli", "matches", "--data", self.server.data)
        listed = await run("python", *command)
        self.assertIn("chess  playing", listed.stdout)
        self.assertIn("boardsvc.storage.sqlite", listed.stderr)
        self.assertNotRegex(listed.stderr, r"\| +(twisted|boardsvc\.games)")

    async def test_export_imports_only_its_own_games_record(self):
        command = ("-X", "importtime", "-m", "boardsvc.cli", "export", "--data", self.server.data)
        exported = await run("python", *command, self.game["id"])
        self.assertIn("1. e4", exported.stdout)
        self.assertIn("boardsvc.games.chessrobot.pgn", exported.stderr)
        self.assertNotRegex(exported.stderr, r"\| +(klein|boardsvc\.games\.(okey|zappy))")

    def test_each_bundled_kind_has_its_plugins_record(self):
        bundled = {game.record.kind: game.record for game in filter(is_bundled, find_games())}
        self.assertEqual({kind: record_of(kind) for kind in BUNDLED}, bundled)

    async def test_export_is_pgn_or_json_lines_without_secrets(self):
        pgn = (await self.boardsvc("export", self.game["id"])).stdout
        moves = [move.uci() for move in chess.pgn.read_game(io.StringIO(pgn)).mainline_moves()]
        self.assertEqual(moves, ["e2e4", self.reply["move"]])
        lines = (await self.boardsvc("export", self.game["id"] + 1)).stdout
        self.assertEqual([json.loads(e)["type"] for e in lines.splitlines()], ["opened", "seated"])
        for secret in ("R2D2", self.game["token"], self.room["token"], str(self.room["game_id"])):
            self.assertNotIn(secret, pgn + lines)

    async def test_backup_is_private_and_a_server_plays_on_from_it(self):
        folder = Path(self.mktemp())
        folder.mkdir()
        backup = folder / "journal.sqlite3"
        await self.boardsvc("backup", backup)
        self.assertEqual(list(folder.iterdir()), [backup])
        self.assertEqual(stat.S_IMODE(backup.stat().st_mode), 0o600)
        restored = await LiveServer.start(self, find_games(), data=folder)
        retried = await restored.post("/api/games/play", {**self.game, "move": "e2e4"})
        self.assertEqual(retried, self.reply)

    async def test_failure_is_one_line(self):
        for arguments, words in (
            (("export", 99), "there is no match 99"),
            (("matches", "--kind", "go"), "--kind must be one of"),
            (("matches", "--limit", "x"), "--limit"),
            (("backup", self.server.data), "exists already"),
            (("backup", "no/such/folder"), "No such file"),
            (("dance",), "no command 'dance'"),
        ):
            failed = await self.boardsvc(*arguments)
            self.assertNotEqual(failed.returncode, 0)
            self.assertRegex(failed.stderr, rf"\Aboardsvc.*{words}.*\n\Z")
        missing = await run("boardsvc", "matches", "--data", "nowhere")
        self.assertIn("there is no journal", missing.stderr)
