"""Whole chess tournaments, between robots that do nothing but stand by and play."""

from collections import Counter

from boardsvc.games.chessrobot.plugin import GAME
from tests.games.chessrobot.conversation import NOT_AVAILABLE, Conversation
from tests.support.memory import MemoryServer
from tests.tournaments.served import begin, operate, points, shown

ADA = {"name": "Ada", "address": "10.0.0.1"}
BO = {"name": "Bo", "address": "10.0.0.2"}
CEM = {"name": "Cem", "key": "a long secret"}
HOUSE = {"name": "House", "bot": "easy"}
HALF_AN_HOUR = 1800


class TournamentCase(Conversation):
    def ask(self, entrant, path, **fields):
        return self.server.request("POST", path, fields, address=entrant.get("address", "10.0.0.9"))

    def standby(self, entrant, **fields):
        key = {"player_key": entrant["key"]} if "key" in entrant else {}
        return self.ask(entrant, "/api/robots/", **{"sn": entrant["name"], **key, **fields})

    def move(self, game, move):
        return self.post("/api/games/play", id=game["id"], token=game["token"], move=move)

    def first_to_move(self, *entrants):
        """Stand by until one of them is given a game."""
        for entrant in entrants * 2:
            if game := self.standby(entrant).json():
                return entrant, game
        raise self.failureException("nobody was given a game")

    def open_game(self, *entrants):
        """1. f3 e5, and White is to move."""
        first, white = self.first_to_move(*entrants)
        held = self.move(white, "f2f3")
        second, black = self.first_to_move(*(each for each in entrants if each is not first))
        self.assertEqual((black["id"], black["move"]), (white["id"], "f2f3"))
        self.move(black, "e7e5")
        self.assertEqual(held.json(), {"result": "AI_MOVE", "move": "e7e5"})
        return (first, white), (second, black)


class WholeTournaments(TournamentCase):
    def play_to_mate(self, *entrants):
        """Black mates, after a restart. It gives the names of White and Black."""
        (first, white), (second, black) = self.open_game(*entrants)
        self.restart(after=30)
        held = self.move(white, "g2g4")
        self.assertEqual(self.move(black, "d8h4").json(), {"result": "CHECKMATE", "move": None})
        self.assertEqual(held.json(), {"result": "CHECKMATE", "move": "d8h4"})
        return first["name"], second["name"]

    def test_robots_that_were_given_their_game_are_awaited_no_longer(self):
        begin(self.server, "chess", [ADA, BO])
        self.assertEqual(shown(self.server)["awaited"], ["Ada", "Bo"])
        self.first_to_move(ADA, BO)
        self.assertEqual(shown(self.server)["awaited"], [])

    def test_a_double_round_robin_with_a_restart_in_every_game(self):
        begin(self.server, "chess", [ADA, BO, CEM], format="round-robin", games=2)
        games = []
        for _ in range(6):
            self.assertEqual(shown(self.server)["state"], "playing")
            games.append(self.play_to_mate(ADA, BO, CEM))
        self.assertEqual(len(set(games)), 6)
        self.assertEqual(shown(self.server)["state"], "finished")
        self.assertEqual(points(self.server), {"Ada": 2, "Bo": 2, "Cem": 2})
        self.assertEqual(len(self.server.get("/api/v1/matches")["matches"]), 6)
        self.assertEqual(self.standby(ADA).json(), {})
        self.assertIn("token", self.start(sn="Ada").json())

    def test_a_swiss_in_which_each_has_one_bye(self):
        begin(self.server, "chess", [ADA, BO, CEM], format="swiss", rounds=3)
        games = [self.play_to_mate(ADA, BO, CEM) for _ in range(3)]
        self.assertEqual(len(set(map(frozenset, games))), 3)
        self.assertEqual(shown(self.server)["state"], "finished")
        byes = Counter(["Ada", "Bo", "Cem"])
        self.assertEqual(points(self.server), Counter(black for _, black in games) + byes)

    def test_128_entrants_whose_games_all_begin_and_end_at_once(self):
        entrants = [{"name": f"P{n}", "address": f"10.0.1.{n}"} for n in range(128)]
        begin(self.server, "chess", entrants, format="swiss", rounds=2)
        for _ in range(2):
            self.server.commits.hold()
            held = [self.standby(entrant, wait=55) for entrant in entrants]
            self.server.commits.release()
            self.server.advance(5)
            whites = [reply.json() for reply in held if reply.status]
            self.assertEqual(len(whites), 64)
            self.server.commits.hold()
            for game in whites:
                self.post(f"/api/games/{game['id']}/resign", token=game["token"])
            self.server.commits.release()
            self.server.advance(5)
        self.assertEqual(shown(self.server)["state"], "finished")
        self.assertEqual(sum(points(self.server).values()), 128)

    def test_a_bot_plays_each_colour_and_a_staged_game_outlives_a_restart(self):
        begin(self.server, "chess", [ADA, HOUSE], games=2)
        colours = set()
        for _ in range(2):
            _, game = self.first_to_move(ADA)
            self.restart()
            self.assertEqual(self.standby(ADA).json(), game)
            colours.add((game["player"], game["move"] is None, game["elo"]))
            self.post(f"/api/games/{game['id']}/resign", token=game["token"])
        self.assertEqual(colours, {("WHITE", True, 800), ("BLACK", False, 800)})
        self.assertEqual(points(self.server), {"House": 2, "Ada": 0})


class OneGame(TournamentCase):
    def setUp(self):
        super().setUp()
        begin(self.server, "chess", [ADA, CEM])

    def test_held_standbys_are_answered_as_the_game_is_staged_and_opened(self):
        ada, cem = self.standby(ADA, wait=55), self.standby(CEM, wait=55)
        white, black = (ada, cem) if ada.status else (cem, ada)
        self.assertIsNone(black.status)
        self.move(white.json(), "e2e4")
        self.assertEqual((black.json()["player"], black.json()["move"]), ("BLACK", "e2e4"))

    def test_an_entrants_robot_and_its_game_are_for_nobody_else(self):
        self.standby(CEM)
        self.assertEqual(self.start(sn="Cem").json(), NOT_AVAILABLE)
        self.standby(ADA)
        for sn in "Ada", "Cem":
            impostor = self.post("/api/robots/", sn=sn, resume=True)
            self.assertEqual(impostor.json(), {})
            self.assertIn("for another player", impostor.headers["x-boardsvc-reason"])
        self.assertEqual(self.standby(CEM, player_key="wrong").status, 403)

    def test_two_entrants_with_one_sn_are_told_and_paired_once_they_have_two(self):
        self.standby(ADA, sn=1)
        beside_ada = CEM | {"address": ADA["address"]}
        for cem in CEM, beside_ada:
            self.assertIn("its own", self.standby(cem, sn=1).headers["x-boardsvc-reason"])
        stored = self.server.tournaments.state.version
        self.server.advance(10)
        self.assertEqual(self.server.tournaments.state.version, stored)
        self.open_game(CEM, ADA)

    def test_there_are_no_hints_takebacks_or_aborts_but_a_draw_may_be_agreed(self):
        (_, white), (_, black) = self.open_game(ADA, CEM)
        for game in white, black:
            self.post("/api/games/events", **game)
        for route in "hint", "takeback", "abort":
            self.assert_error(self.post(f"/api/games/1/{route}", **white), 409, "tournament")
        for game in white, black:
            self.post("/api/games/1/draw", **game)
        self.assertEqual(points(self.server), {"Ada": 0.5, "Cem": 0.5})

    def test_an_entrant_whose_robot_lost_power_resumes_its_own_game_and_no_other(self):
        self.begin(sn="Guest")
        self.play("e2e4")
        (first, white), (second, _) = self.open_game(ADA, CEM)
        plain = self.standby(first)
        self.assertEqual(plain.json(), {})
        self.assertIn("`resume`", plain.headers["x-boardsvc-reason"])
        for sn in "Guest", first["name"]:
            self.assertEqual(self.standby(second, sn=sn, resume=True).json(), {})
        resumed = self.standby(first, resume=True).json()
        self.assertEqual((resumed["token"], resumed["ply"]), (white["token"], 2))

    def test_pulling_the_plug_loses_on_time_even_if_nobody_asks_after_a_restart(self):
        (first, _), (second, _) = self.open_game(ADA, CEM)
        self.restart(after=HALF_AN_HOUR)
        self.server.advance(HALF_AN_HOUR - 1)
        self.assertEqual(shown(self.server)["state"], "playing")
        self.server.advance(2)
        self.assertEqual(points(self.server), {second["name"]: 1, first["name"]: 0})

    def test_a_forfeit_frees_the_robot_whose_play_is_held(self):
        first, white = self.first_to_move(ADA, CEM)
        held = self.move(white, "e2e4")
        absent = "Cem" if first is ADA else "Ada"
        operate(self.server, "tournaments/1/games/1/forfeit", {"player": absent})
        self.assertEqual(held.json(), {"result": "RESIGN", "move": None})
        self.assertEqual(points(self.server), {first["name"]: 1, absent: 0})

    def test_a_game_that_nobody_began_lapses_and_is_staged_again(self):
        _, lapsed = self.first_to_move(ADA, CEM)
        self.server.advance(2 * HALF_AN_HOUR)
        (_, white), _ = self.open_game(ADA, CEM)
        self.assertGreater(white["id"], lapsed["id"])
        self.assertEqual(points(self.server), {"Ada": 0, "Cem": 0})


class AtOneAddress(TournamentCase):
    def test_a_second_robot_is_a_guest_and_the_first_gets_the_game(self):
        begin(self.server, "chess", [ADA, BO])
        self.standby(ADA)
        self.assertIn("guest", self.standby(ADA, sn="Sister").headers["x-boardsvc-reason"])
        self.open_game(BO, ADA)
        self.assertIn("token", self.start(sn="Sister").json())

    def test_once_the_first_has_gone_the_second_takes_its_place(self):
        begin(self.server, "chess", [ADA, BO])
        self.standby(ADA)
        self.server.advance(61)
        self.open_game(ADA | {"name": "Spare"}, BO)

    def test_the_address_does_not_get_a_game_that_was_taken_with_the_key(self):
        with_key = ADA | {"key": "another long secret"}
        begin(self.server, "chess", [with_key, HOUSE])
        _, game = self.first_to_move(with_key)
        self.restart()
        self.assertEqual(self.standby(ADA, resume=True).json(), {})
        self.assertEqual(self.standby(with_key).json(), game)


class Terms(TournamentCase):
    def test_the_operator_chooses_the_clock_or_none(self):
        for flag, seconds in ("5+3", 300), ("off", None):
            flags = ("--chess-engine", "builtin", "--chess-tournament-clock", flag)
            self.server = MemoryServer(GAME, *flags)
            begin(self.server, "chess", [ADA, HOUSE])
            self.standby(ADA)
            game = self.standby(ADA, detail=True).json()
            self.assertEqual(game.get("clock", {}).get("white"), seconds)

    def test_a_mate_by_the_bot_cannot_be_taken_back(self):
        begin(self.server, "chess", [HOUSE, ADA])
        self.engine_plays("e7e5", "d8h4")
        _, game = self.first_to_move(ADA)
        self.move(game, "f2f3")
        self.assertEqual(self.move(game, "g2g4").json()["result"], "CHECKMATE")
        reply = self.post("/api/games/1/takeback", token=game["token"], reopen=True)
        self.assertEqual(reply.status, 409)
