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
HALF_AN_HOUR, INCREMENT = 1800, 30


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

    def test_a_friend_who_has_not_come_does_not_hold_a_tournament_up(self):
        self.standby(ADA)
        friendly = self.ask(ADA, "/api/games/", sn="Ada", player="black", opponent="person").json()
        begin(self.server, "chess", [ADA, BO])
        self.play_to_mate(ADA, BO)
        self.assertEqual(shown(self.server)["state"], "finished")
        self.assertEqual(
            self.server.get(f"/api/v1/matches/{friendly['id']}")["stopped"], "abandoned"
        )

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
        self.server.advance(HALF_AN_HOUR + INCREMENT - 1)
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


class FirstMoves(TournamentCase):
    """Ada is White."""

    def setUp(self):
        super().setUp()
        begin(self.server, "chess", [CEM, ADA])

    def assert_loses_after(self, seconds, loser, winner):
        self.server.advance(seconds - 1)
        self.assertEqual(shown(self.server)["state"], "playing")
        self.server.advance(2)
        self.assertEqual(points(self.server), {winner["name"]: 1, loser["name"]: 0})
        self.assertEqual(self.server.get("/api/v1/matches/1")["view"]["ending"], "time")

    def assert_staged_again(self):
        self.server.advance(HALF_AN_HOUR + 60)
        (_, white), _ = self.open_game(ADA, CEM)
        self.assertGreater(white["id"], 1)
        self.assertEqual(points(self.server), {"Ada": 0, "Cem": 0})

    def answer_a_held_standby(self):
        held = self.standby(ADA, wait=55)
        self.server.advance(20)
        self.standby(CEM)
        return held.json()

    def test_white_collects_the_game_and_loses_on_time_however_often_it_stands_by(self):
        _, game = self.first_to_move(ADA, CEM)
        self.server.advance(1000)
        self.assertEqual(self.standby(ADA).json(), game)
        self.assert_loses_after(800, ADA, CEM)

    def test_blacks_time_runs_from_when_it_collects_the_game(self):
        held = self.move(self.first_to_move(ADA, CEM)[1], "e2e4")
        self.server.advance(600)
        self.assertEqual(self.standby(CEM, detail=True).json()["clock"]["running"], "black")
        self.assert_loses_after(HALF_AN_HOUR, CEM, ADA)
        self.assertEqual(held.json(), {"result": "RESIGN", "move": None})

    def test_the_flag_falls_after_a_restart_with_nobody_asking(self):
        self.first_to_move(ADA, CEM)
        self.restart(after=2 * HALF_AN_HOUR)
        self.assert_loses_after(HALF_AN_HOUR, ADA, CEM)

    def test_an_entrant_who_never_collected_the_game_is_awaited(self):
        self.move(self.first_to_move(ADA, CEM)[1], "e2e4")
        self.assert_staged_again()

    def test_so_is_one_that_may_have_lost_power_while_its_standby_was_held(self):
        self.assertEqual(self.answer_a_held_standby()["player"], "WHITE")
        self.assert_staged_again()

    def test_until_it_uses_its_token(self):
        self.post("/api/games/events", **self.answer_a_held_standby())
        self.assert_loses_after(HALF_AN_HOUR, ADA, CEM)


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

    def test_a_seat_that_was_never_collected_goes_to_the_robot_that_is_there(self):
        begin(self.server, "chess", [ADA, BO])
        self.standby(ADA, sn="Sister")
        self.move(self.first_to_move(BO)[1], "e2e4")
        self.restart()
        self.assertEqual(self.standby(ADA).json(), {})
        self.server.advance(61)
        game = self.standby(ADA).json()
        self.assertEqual((game["id"], game["move"]), (1, "e2e4"))
        self.assertEqual(self.standby(ADA, sn="Sister").json(), {})
        self.assertIn("token", self.start(sn="Sister").json())
        self.move(game, "e7e5")
        self.assertEqual(self.server.get("/api/v1/matches/1")["view"]["turn"], "white")

    def test_a_robot_keeps_its_seat_while_it_stands_by_or_thinks(self):
        begin(self.server, "chess", [BO, ADA])
        held = self.standby(ADA, wait=55)
        self.server.advance(20)
        for _ in range(3):
            self.standby(BO)
            self.server.advance(50)
            for entrant in ADA, BO:
                self.assertEqual(self.standby(entrant, sn=entrant["address"]).json(), {})
        self.move(held.json(), "e2e4")
        self.assertEqual(self.standby(BO).json()["move"], "e2e4")

    def test_a_key_takes_the_seat_from_a_robot_that_had_only_the_address(self):
        with_key = ADA | {"key": "another long secret"}
        begin(self.server, "chess", [HOUSE, with_key])
        _, sisters = self.first_to_move(ADA | {"name": "Sister"})
        game = self.standby(with_key).json()
        self.assertEqual(self.move(sisters, "e2e4").status, 403)
        self.restart()
        self.assertEqual(self.standby(ADA).json(), {})
        self.assertEqual(self.move(game, "e2e4").json()["result"], "AI_MOVE")
        shown_events = self.server.request("GET", "/api/v1/matches/1/events").body.decode()
        self.assertIn("reseated", shown_events)
        self.assertNotIn(game["token"], shown_events)

    def test_the_held_standby_of_a_robot_that_lost_the_seat_does_not_get_it(self):
        with_key = ADA | {"key": "another long secret"}
        begin(self.server, "chess", [with_key, BO])
        sisters = self.standby(ADA, sn="Sister", wait=55)
        _, white = self.first_to_move(BO)
        self.standby(with_key)
        self.move(white, "e2e4")
        self.assertEqual(sisters.json(), {})
        self.assertEqual(self.standby(with_key).json()["move"], "e2e4")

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
