"""What is stored of a game's end, what is rated, and what its PGN says."""

import io

import chess.pgn

from tests.games.chessrobot import games
from tests.games.chessrobot.conversation import Conversation
from tests.games.chessrobot.test_basics import BACK_RANK
from tests.tournaments.served import begin, operate

BARE_KING = "7k/8/8/8/8/8/8/KQ6 w - - 0 1"
ADA = {"name": "Ada", "key": "a long secret"}
AS_ADA = {"player_key": ADA["key"]}


class AgainstABareKing(Conversation):
    def assert_drawn(self, how):
        match = self.server.get("/api/v1/matches/1")
        self.assertEqual([each["score"] for each in match["participants"]], [0.5, 0.5])
        self.assertIn(f"drawn {how}", match["headline"])
        self.assertIn('[Result "1/2-1/2"]', self.pgn())

    def test_resigning_is_a_draw(self):
        self.begin_with(fen=BARE_KING)
        for _ in range(2):
            self.assertEqual(self.resign().json(), {"result": "RESIGN", "move": None})
        self.assert_drawn("by resignation")

    def test_the_bare_king_still_loses_by_resigning(self):
        self.begin_with("black", fen=BARE_KING.replace(" w ", " b "))
        self.resign()
        self.assertEqual(self.view()["winner"], "white")

    def test_a_fallen_flag_is_a_draw_and_is_told_as_one(self):
        self.begin_with(fen=BARE_KING, clock="1")
        self.play("Ka2")
        self.server.advance(61)
        self.assertEqual(self.play("Ka3").json()["result"], "STALEMATE")
        self.assertEqual(self.follow(after=2).json()["events"][0]["result"], "STALEMATE")
        self.assert_drawn("on time")


class Rated(Conversation):
    flags = ("--chess-think", 0)

    def setUp(self):
        super().setUp()
        operate(self.server, "players", {"players": [ADA]})

    def rated(self):
        """The names that have a rating."""
        self.server.advance(5)
        listed = self.server.get("/api/v1/players")
        return {
            each.get("name") or each["level"]
            for each in listed["players"] + listed["bots"]
            if each["ratings"]
        }

    def test_a_game_from_the_start_counts_against_the_level_of_its_elo(self):
        self.begin_with(elo=2000, **AS_ADA)
        self.assertTrue(self.view()["rated"])
        self.assert_error(self.ask("pause"), 409, "rated")
        self.resign()
        self.assertEqual(self.rated(), {"Ada", "hard"})

    def test_no_other_game_does(self):
        self.begin_with(elo=1400, fen=BACK_RANK, **AS_ADA)
        self.play("Ra8")
        self.begin_with(elo=100, **AS_ADA)
        self.resign()
        self.begin_with(elo=1400, opponent="board", **AS_ADA)
        self.resign()
        for route in "hint", "takeback":
            self.begin_with(elo=1400, **AS_ADA)
            self.play("e4")
            self.assertEqual(self.ask(route).status, 200)
            self.restart()
            self.assertFalse(self.view()["rated"])
            self.resign()
        self.assertEqual(self.rated(), set())

    def test_a_hint_that_cannot_be_noted_is_not_given(self):
        self.begin_with(elo=1400, **AS_ADA)
        self.server.disk.fill()
        self.assertEqual(self.ask("hint").status, 503)

    def test_a_player_cannot_own_a_game_once_it_is_under_way(self):
        self.begin_with(elo=1400)
        self.play("e4")
        self.assertIn("token", self.post("/api/robots/", sn=1, resume=True, **AS_ADA).json())
        self.resign()
        self.assertEqual(self.rated(), set())


class Pgn(Conversation):
    def clocks(self, game_id=1):
        return [
            node.clock() for node in chess.pgn.read_game(io.StringIO(self.pgn(game_id))).mainline()
        ]

    def test_a_timed_game_has_the_clock_after_each_move_also_once_it_is_reopened(self):
        self.engine_plays("e7e5", "a7a6", "d7d6", "d8h4")
        self.begin_with(clock="1+2")
        for move, seconds in ("f3", 30), ("a3", 5), (None, 1), ("h3", 10), ("g4", 0):
            self.server.advance(seconds)
            self.play(move) if move else self.take_back()
        self.assertEqual(self.clocks(), [60, 60, 48, 64, 50, 66])
        self.take_back(reopen=True)
        self.assertEqual(self.clocks(2), [60, 60, 48, 64])

    def test_an_untimed_game_has_none(self):
        self.play_through(games.WHITE_MATES, "white")
        self.assertNotIn("%clk", self.pgn())

    def test_a_tournaments_game_has_its_event_its_round_and_any_correction(self):
        house = {"name": "House", "bot": "easy"}
        begin(self.server, "chess", [ADA, house], title="Spring Open")
        for _ in range(2):
            self.ticket = self.post("/api/robots/", sn=1, **AS_ADA).json()
        self.play("e2e5")
        self.resign()
        ada_is_white = self.ticket["player"] == "WHITE"
        lost, won = ("0-1", "1-0") if ada_is_white else ("1-0", "0-1")
        headers = chess.pgn.read_headers(io.StringIO(self.pgn()))
        self.assertEqual(
            [headers[t] for t in ("Event", "Round", "Result")], ["Spring Open", "1", lost]
        )
        kinds = [each["type"] for each in self.server.get("/api/v1/matches/1/events")["events"]]
        self.assertEqual(kinds.count("refused"), 1)

        operate(
            self.server,
            "tournaments/1/games/1/result",
            {"scores": [1, 0] if ada_is_white else [0, 1]},
        )
        self.server.advance(5)
        exported = self.server.request("GET", "/api/v1/matches/1/export").body.decode()
        self.assertEqual(exported, self.pgn())
        self.assertIn(f'[Result "{won}"]', exported)
        self.assertIn('[Termination "adjudication"]', exported)
