"""What the register and the operator's rulings mean for chess's and Okey's own records."""

from boardsvc.games.chessrobot.plugin import GAME as CHESS
from boardsvc.games.okey.plugin import GAME as OKEY
from tests.games.okey.room import Player
from tests.support.memory import MemoryServer
from tests.tournaments.school.case import SchoolCase, pupil
from tests.tournaments.served import begin, points

HOUSE = {"name": "House", "bot": "easy"}


class GameCase(SchoolCase):
    def stored(self):
        tables = ("matches", "events", "tournament_events")
        return repr([self.server.disk.sql(f"SELECT * FROM {each}").fetchall() for each in tables])


class ChessTests(GameCase):
    def setUp(self):
        self.server = MemoryServer(CHESS, "--chess-engine", "builtin", "--chess-think", 0.01)

    def post(self, path, **fields):
        return self.server.request("POST", path, fields).json()

    def lose(self, **terms):
        """Pupil 1 makes a move and resigns, in its tournament's game or in one on these terms."""
        standby = {"sn": "robot", "player_key": "key 1"}
        self.post("/api/robots/", **standby)
        if terms:
            self.post("/api/games/", **standby, player="WHITE", **terms)
        game = self.post("/api/robots/", **standby)
        move = "h2h3" if game["player"] == "WHITE" else "h7h6"
        self.post("/api/games/play", id=game["id"], token=game["token"], move=move)
        self.post(f"/api/games/{game['id']}/resign", token=game["token"])

    def test_the_pgn_has_the_event_the_round_the_ruling_and_no_erased_name(self):
        begin(self.server, "chess", [pupil(1), HOUSE], format="swiss", rounds=1, title="Club night")
        self.lose()
        self.assertEqual(self.table("games")[0]["ending"], "resignation")
        self.do("tournaments/1/games/1/result", scores=[0.5, 0.5])
        self.do("players/1/erase")
        pgn = self.body("matches/1/export").decode()
        for tag in ('Event "Club night"', 'Round "1', 'Result "1/2-1/2"', '"Former player 1"'):
            self.assertIn(tag, pgn)
        self.assertNotIn("pupil 1", self.stored().lower())

    def test_a_game_that_is_adjudicated_has_that_result_in_its_pgn_and_is_not_rated(self):
        begin(self.server, "chess", [pupil(1), HOUSE])
        for _ in range(2):
            self.post("/api/robots/", sn="robot", player_key="key 1")
        self.assertEqual(self.games()[0]["state"], "playing")
        for scores, result in ([1, 0], b"1-0"), ([0.5, 0.5], b"1/2-1/2"):
            self.do("tournaments/1/games/1/result", scores=scores)
            self.server.advance(11)
            self.assertIn(b'[Result "%s"]' % result, self.body("matches/1/export"))
            page = self.own_page("key 1").json()
            self.assertEqual(([it["match"] for it in page["games"]], page["ratings"]), ([1], []))
            self.assertEqual(self.games()[0]["match"], 1)
        self.do("tournaments/1/games/1/replay")
        self.assertIn(b'[Result "*"]', self.body("matches/1/export"))
        self.assertIsNone(self.games()[0]["match"])

    def test_an_erased_name_leaves_the_title_and_the_pgn(self):
        begin(self.server, "chess", [pupil(1), HOUSE], title="PUPIL 1's cup")
        self.lose()
        self.do("players/1/rename", name="Ada")
        self.do("players/1/erase")
        for _ in range(2):
            for path in ("tournaments", "tournaments/1", "matches/1/export"):
                self.assertIn(b'"Former player 1\'s cup"', self.body(path))
            self.assertNotIn("pupil", self.stored().lower())
            self.server = self.server.restart()

    def test_only_a_game_from_the_start_at_a_levels_own_elo_is_rated(self):
        self.do("players", **pupil(1))
        self.lose(elo=100)
        self.lose(elo=800, fen="4k3/7p/8/8/8/8/7P/4K3 w - - 0 1")
        page = self.own_page("key 1").json()
        self.assertEqual((len(page["games"]), page["ratings"]), (2, []))
        self.lose(elo=800)
        levels = self.server.get("/api/v1/players")["bots"]
        self.assertEqual([each["level"] for each in levels if each["ratings"]], ["easy"])


class OkeyTests(GameCase):
    def test_a_withdrawn_seat_scores_nothing_the_deal_goes_on_and_its_name_can_be_erased(self):
        self.server = MemoryServer(OKEY, "--okey-gap", 0)
        self.begin(4, "okey")
        for number in (1, 2, 3, 4):
            Player(self.server).ask("room", "random", player_key=f"key {number}")
        self.server.advance(2)
        self.do("tournaments/1/withdraw", player="Pupil 2")
        self.assertEqual(self.server.get("/api/v1/matches/1")["state"], "playing")
        self.server.advance(3600)
        self.assertEqual([(game["state"], game["match"]) for game in self.games()], [("played", 1)])
        self.assertEqual(points(self.server)["Pupil 2"], 0)
        seats = self.server.get("/api/v1/matches/1")["participants"]
        self.assertEqual([each["score"] for each in seats], self.games()[0]["scores"])
        self.do("players/erase", players=[1, 2, 3, 4])
        self.assertNotIn("pupil", self.stored().lower())
