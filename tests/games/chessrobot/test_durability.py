import io

import chess
import chess.pgn
from twisted.internet.defer import ensureDeferred

from boardsvc.core.interfaces.journal import JournalFailure
from tests.games.chessrobot import games
from tests.games.chessrobot.conversation import NOT_AVAILABLE, Conversation


class Restarts(Conversation):
    def test_a_game_goes_on_and_its_last_move_gets_the_same_reply(self):
        self.begin()
        reply, fen = self.play("e2e4").body, self.fen()
        self.restart()
        self.assertEqual((self.play("e2e4").body, self.fen()), (reply, fen))
        self.assertEqual(self.play("a2a3").json()["result"], "AI_MOVE")

    def test_a_staged_game_is_still_delivered_and_still_holds_its_robot(self):
        self.begin("black")
        staged = self.stand_by()
        self.restart()
        self.assertEqual(self.stand_by(), staged)
        self.assertEqual(self.start().json(), NOT_AVAILABLE)

    def test_ids_go_on_counting(self):
        self.begin()
        self.resign()
        self.restart()
        self.assertGreater(self.begin()["id"], 1)

    def test_nothing_is_acknowledged_before_it_is_committed(self):
        self.begin()
        self.server.commits.hold()
        self.assertIsNone(self.play("e2e4").status)
        self.assertEqual(self.fen(), chess.STARTING_FEN)
        self.restart()
        self.assertEqual(self.fen(), chess.STARTING_FEN)

    def test_a_game_is_staged_whole_though_its_ui_hangs_up(self):
        self.stand_by()
        self.server.commits.hold()
        self.start().client.hang_up()
        self.assertEqual(self.start().json(), NOT_AVAILABLE)
        self.server.commits.release()
        self.assertEqual(self.stand_by()["id"], 1)


class Outages(Conversation):
    def assert_unavailable(self, response):
        self.assertEqual((response.status, response.headers["retry-after"]), (503, "1"))

    def test_with_a_full_disk_a_game_is_as_it_was_until_there_is_room(self):
        self.begin()
        self.server.disk.fill()
        self.assert_unavailable(self.play("e2e4"))
        self.assert_unavailable(self.resign())
        self.assertEqual((self.fen(), self.stand_by()["id"]), (chess.STARTING_FEN, 1))
        self.server.disk.free()
        self.assertEqual(self.play("d2d4").json()["result"], "AI_MOVE")

    def test_a_game_that_cannot_be_staged_leaves_no_trace_and_its_robot_available(self):
        self.stand_by()
        self.server.disk.fill()
        self.assert_unavailable(self.start())
        self.server.disk.free()
        self.server.workers.broken = True
        self.assert_unavailable(self.start("black"))
        self.assertEqual(self.server.get("/api/v1/matches")["matches"], [])
        self.assertIn("token", self.start().json())

    def test_with_no_engine_the_persons_move_is_not_made_either(self):
        self.begin()
        self.server.workers.broken = True
        self.assert_unavailable(self.play("e2e4"))
        self.assertEqual(self.fen(), chess.STARTING_FEN)

    def test_a_commit_that_only_seemed_to_fail_is_not_made_twice(self):
        self.begin()
        self.engine_plays("e7e5")
        append = self.server.journal.append

        async def append_and_fail(row, events):
            await append(row, events)
            raise JournalFailure()

        patch = self.patch(
            self.server.journal, "append", lambda *what: ensureDeferred(append_and_fail(*what))
        )
        self.assert_unavailable(self.play("e2e4"))
        patch.restore()
        self.assertEqual(self.play("e2e4").json(), {"result": "AI_MOVE", "move": "e7e5"})


class Spectators(Conversation):
    def export(self):
        text = self.server.request("GET", "/api/v1/matches/1/export").body.decode()
        return chess.pgn.read_game(io.StringIO(text))

    def test_no_route_shows_a_token_a_serial_number_or_a_nonce(self):
        self.stand_by("serial-77")
        self.ticket = self.post("/api/games/", sn="serial-77", player="white", nonce="n-88").json()
        paths = [f"/api/v1/matches{path}" for path in ("", "/1", "/1/events", "/1/export")]
        paths += ["/api/games/1/pgn", "/api/games/1/board?detail=true", "/api/v1/lobby", "/metrics"]
        for step in self.fen, lambda: self.play("e2e4"), self.take_back, self.resign:
            step()
            for path in paths:
                response = self.server.request("GET", path)
                self.assertEqual(response.status, 200)
                for secret in self.ticket["token"], "serial-77", "n-88":
                    self.assertNotIn(secret, response.body.decode())

    def test_a_finished_game_is_exported_as_pgn(self):
        self.play_through(games.BLACK_MATES, "white")
        pgn = self.export()
        self.assertEqual([m.uci() for m in pgn.mainline_moves()], games.in_uci(games.BLACK_MATES))
        tags = [pgn.headers[tag] for tag in ("White", "Black", "BlackElo", "Result")]
        self.assertEqual(tags, ["Person", "Robot", "1200", "0-1"])

    def test_a_game_in_play_has_no_result_and_a_resignation_has_one(self):
        self.begin("black")
        self.assertEqual(self.export().headers["Result"], "*")
        self.resign()
        self.assertEqual(self.export().headers["Result"], "1-0")
