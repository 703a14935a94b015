"""A journal of format 1 opens, and its games go on: in place, and after `boardsvc migrate`."""

from contextlib import closing
from types import SimpleNamespace

from twisted.trial.unittest import TestCase

from boardsvc.core.game import find_games
from boardsvc.core.interfaces.rows import Query
from boardsvc.core.record.reader import RecordReader
from boardsvc.storage.folder import DataFolder
from tests.games.okey.room import Player
from tests.storage import version1
from tests.support import postgres
from tests.support.memory import MemoryServer
from tests.support.process import run

GAMES = {game.record.kind: game for game in find_games()}


class Version1Tests(TestCase):
    def setUp(self):
        folder = DataFolder(version1.make_folder(self.mktemp()))
        self.store, reader = folder.open_stores()
        for clean_up in (folder.release, self.store.close, reader.close):
            self.addCleanup(clean_up)

    def serve(self, kind, *flags):
        disk = SimpleNamespace(store=self.store)
        return MemoryServer(GAMES[kind], *flags, disk=disk, now=version1.WRITTEN + 60)

    def test_every_record_is_read_to_the_state_that_its_row_shows(self):
        journal, rows = self.serve("okey").journal, self.store.rows(Query())
        for row in rows:
            record = GAMES[row.kind].record
            reader = RecordReader(record, row.id)
            state = self.successResultOf(reader.read_to_end(journal))
            self.assertEqual(
                (reader.count, record.phase(state), record.summary(state).winner),
                (row.event_count, row.phase, row.winner),
            )
        self.assertEqual(len({(row.kind, row.phase) for row in rows}), 9)

    def test_chess_goes_on_and_a_staged_game_is_delivered(self):
        server = self.serve("chess", "--chess-engine", "builtin", "--chess-think", 0.01)
        retried, played = (
            server.request("POST", "/api/games/play", {**version1.ROBOT_TICKET, "move": move})
            for move in ("e2e4", "d2d3")
        )
        self.assertEqual(retried.json(), {"result": "AI_MOVE", "move": "g8f6"})
        self.assertEqual((played.status, self.store.row(2).event_count), (200, 5))
        self.assertEqual(server.request("POST", "/api/robots/", {"sn": "R3"}).json()["id"], 3)

    def test_okey_goes_on_between_a_draw_and_its_throw(self):
        player = Player(self.serve("okey", "--okey-gap", 0))
        prompt = player.ask("room", "join", **version1.OKEY_TICKET)[-1]
        self.assertEqual(prompt["get"], {"color": "yellow", "number": 5})
        self.assertEqual(player.move("throw", hand=player.rack)[0]["thrown"], prompt["get"])

    def test_einstein_and_zappy_are_closed_as_interrupted_and_ids_go_on(self):
        self.assertEqual([match.id for match in self.serve("zappy").registry], [10])
        self.serve("einstein")
        self.assertEqual([self.store.row(n).stopped for n in (7, 9)], ["interrupted"] * 2)


class MigrateTests(TestCase):
    skip = postgres.MISSING

    def setUp(self):
        self.folder = DataFolder(version1.make_folder(self.mktemp()))
        self.url = postgres.shared_postgres().new_database()

    def migrate(self):
        return run("boardsvc", "migrate", "--data", self.folder.path, "--database", self.url)

    def contents(self, store):
        rows = store.rows(Query())
        return (
            rows,
            [store.events(row.id, 0) for row in rows],
            store.last_id(),
            store.tournament_events(0),
        )

    async def test_everything_is_copied_once(self):
        writer, reader = self.folder.open_stores()
        with closing(writer), closing(reader):
            writer.commit([])  # migrates it
            writer._database.executescript("""
                UPDATE sqlite_sequence SET seq = 50;
                INSERT INTO tournament_events VALUES (0, '{}'), (1, '[1]');
                UPDATE matches SET key = 'tab' || char(9, 0, 92, 10) WHERE id = 3;
                DELETE FROM events WHERE match_id = 6 AND number = 3;
            """)
            original = self.contents(reader)
            self.assertRegex((await self.migrate()).stderr, r"\A.*another boardsvc is using.*\n\Z")
        self.folder.release()
        self.assertEqual((await self.migrate()).stdout, "Copied 9 matches.\n")
        again = await self.migrate()
        self.assertRegex(again.stderr, r"\Aboardsvc migrate: .* holds matches already\n\Z")
        self.assertNotIn(postgres.PASSWORD, again.stderr)
        self.assertEqual(self.contents(postgres.PostgresDisk(self, self.url).store), original)

    async def test_matches_and_export_read_the_database_as_they_do_the_folder(self):
        empty = await run("boardsvc", "matches", "--database", self.url)
        self.assertRegex(empty.stderr, r"\A.*holds no boardsvc journal\n\Z")
        await self.migrate()
        for command in (["matches"], ["export", 8]):
            copied = await run("boardsvc", *command, "--database", self.url)
            original = await run("boardsvc", *command, "--data", self.folder.path)
            self.assertEqual((copied.returncode, copied.stdout), (0, original.stdout))
