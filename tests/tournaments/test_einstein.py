"""Whole tournaments of boards, and what the operator can do to one."""

from collections import Counter
from functools import partial
from itertools import combinations, cycle, islice

from twisted.trial.unittest import SynchronousTestCase

from tests.games.einstein.boards import OPENING, serve
from tests.tournaments.boards import Board, play_out, play_tournament
from tests.tournaments.served import begin, operate, points, shown


def team(number):
    """Odd ones are unchanged boards."""
    known_by = {"address": f"10.0.0.{number}"} if number % 2 else {"key": f"Key {number}"}
    return {"name": f"Team {number}", **known_by}


class TournamentCase(SynchronousTestCase):
    def begin(self, count, *flags, others=(), **terms):
        self.server, self.numbers = serve(*flags), range(1, count + 1)
        begin(self.server, "einstein", [*map(team, self.numbers), *others], **terms)

    def board(self, number):
        board = Board(self.server, f"10.0.0.{number}", "" if number % 2 else f"key,Key {number},")
        self.server.advance(number % 2)
        return board

    def play(self):
        joins = [partial(self.board, number) for number in self.numbers]
        play_tournament(self.server, joins, lambda: self.state() == "finished")

    def state(self):
        return self.server.get("/api/v1/tournaments")["tournaments"][0]["state"]

    def games(self):
        return shown(self.server)["pairings"]

    def operate(self, path, body=b""):
        response = operate(self.server, f"tournaments/1/{path}", body)
        self.assertEqual(response.status, 200, response.body)


class FormatTests(TournamentCase):
    def test_round_robin_has_each_pair_once_on_each_side_and_no_bye(self):
        self.begin(4, games=2, others=[{"name": "House", "bot": "easy"}])
        self.assertEqual(self.state(), "playing")
        self.play()
        table = shown(self.server)["standings"]
        sides = [tuple(game["players"]) for game in self.games()]
        pairs = list(combinations([row["name"] for row in table], 2))
        self.assertEqual(sorted(sides), sorted([*pairs, *(pair[::-1] for pair in pairs)]))
        self.assertEqual([row["played"] for row in table], [8] * 5)
        won = Counter()
        for game in self.games():
            for each in self.server.get(f"/api/v1/matches/{game['match']}")["participants"]:
                won[each["name"]] += each["score"]
        self.assertEqual(points(self.server), dict(won))

    def test_swiss_repeats_no_pair_and_gives_no_second_bye(self):
        self.begin(7, format="swiss", rounds=4)
        self.play()
        self.assertEqual(len({frozenset(game["players"]) for game in self.games()}), 12)
        played = sorted(row["played"] for row in shown(self.server)["standings"])
        self.assertEqual(played, [3, 3, 3, 3, 4, 4, 4])

    def test_ratings_are_the_same_when_worked_out_again(self):
        self.begin(3, games=2, others=[{"name": "House", "bot": "easy"}])
        self.play()
        rated = self.server.get("/api/v1/players")
        self.assertEqual([each["ratings"][0]["games"] for each in rated["players"]], [6] * 4)
        self.assertEqual(self.server.restart().get("/api/v1/players"), rated)


class PairingTests(TournamentCase):
    def test_entrant_waits_for_an_opponent_and_guests_play_each_other(self):
        self.begin(2, "--bots-after", "5")
        first = self.board(1)
        guests = [Board(self.server), Board(self.server)]
        self.server.advance(1)
        self.assertEqual(guests[1].read(), OPENING)
        self.server.advance(300)
        first.client.send("noise,")
        self.assertEqual((first.read(), shown(self.server)["awaited"]), (b"wait,", ["Team 2"]))
        self.board(2)
        self.assertTrue(first.read().startswith(OPENING))

    def test_any_two_who_are_free_play_whatever_their_round(self):
        for pair in combinations((1, 2, 3, 4), 2):
            self.begin(4)
            first, _ = map(self.board, pair)
            self.assertIn(OPENING, first.read())

    def test_board_that_waited_before_the_tournament_enters_it(self):
        self.server = serve()
        early = self.board(2)
        begin(self.server, "einstein", [team(1), team(2)])
        Board(self.server)
        self.board(1)
        self.assertEqual(self.games()[0]["state"], "playing")
        self.assertTrue(early.read().startswith(b"wait," + OPENING))

    def test_second_connection_of_a_player_takes_the_place_of_the_first(self):
        self.begin(2)
        stale, fresh = self.board(2), self.board(2)
        self.board(1)
        self.assertEqual(stale.read(), b"wait,abort,")
        self.assertIn(OPENING, fresh.read())

    def test_board_that_goes_while_its_game_is_being_stored_gets_it_back(self):
        self.begin(2)
        self.board(1)
        self.server.commits.hold()
        self.board(2).client.hang_up()
        again = self.board(2)
        self.server.commits.release()
        self.server.settle()
        self.assertIn(OPENING, again.read())

    def test_unchanged_reply_is_short(self):
        self.begin(2)
        path = f"/api/v1/tournaments/1?since={shown(self.server)['version']}"
        self.assertNotIn("pairings", self.server.get(path))
        self.operate("pause")
        self.assertIn("pairings", self.server.get(path))


class LeavingTests(TournamentCase):
    def start(self, *flags):
        self.begin(2, *flags)
        return self.board(1), self.board(2)

    def test_abort_loses(self):
        first, second = self.start()
        first.client.send("abort,")
        self.assertTrue(second.read().endswith(b"win,"))
        self.assertEqual(points(self.server), {"Team 1": 0, "Team 2": 1})

    def test_pulling_the_plug_loses_after_a_minute(self):
        self.start()[1].client.hang_up()
        self.server.advance(59)
        self.assertEqual(self.state(), "playing")
        self.server.advance(1)
        self.assertEqual(points(self.server), {"Team 1": 1, "Team 2": 0})

    def test_with_no_grace_it_loses_at_once(self):
        self.start("--arduino-grace", "0")[1].client.hang_up()
        self.assertEqual(points(self.server), {"Team 1": 1, "Team 2": 0})

    def test_game_goes_on_after_a_crash(self):
        for board in self.start():
            board.move()
        match = self.games()[0]["match"]
        self.server = self.server.restart(after=300)
        play_out(self.board(1), self.board(2))
        self.assertEqual(
            [(game["match"], game["state"]) for game in self.games()], [(match, "played")]
        )

    def test_board_that_a_crash_cut_off_loses_no_point(self):
        for flags in ((), ("--arduino-grace", "0")):
            self.start(*flags)
            self.server = self.server.restart()
            self.board(1)
            self.server.advance(120)
            self.assertEqual(points(self.server), {"Team 1": 0, "Team 2": 0})
            self.play()
            self.assertEqual(sorted(points(self.server).values()), [0, 1])

    def test_crash_between_any_two_commits_counts_each_game_once(self):
        self.begin(3)
        for commits in islice(cycle((1, 3, 2, 4)), 200):
            self.server.commits.hold()
            boards = [self.board(number) for number in self.numbers]
            for _ in range(commits):
                for board in boards:
                    board.move()
                self.server.commits.release_one()
                self.server.settle()
            self.server = self.server.restart()
            if self.state() == "finished":
                break
        self.assertEqual([row["played"] for row in shown(self.server)["standings"]], [2, 2, 2])
        self.assertEqual(sum(points(self.server).values()), 3)
        self.assertEqual(len(self.server.get("/api/v1/matches")["matches"]), 3)

    def test_result_is_counted_once_the_disk_has_room(self):
        first, _ = self.start()
        self.server.disk.fill()
        first.client.send("abort,")
        self.server.advance(100)
        self.server.disk.free()
        self.server.advance(10)
        self.assertEqual(points(self.server), {"Team 1": 0, "Team 2": 1})


class OperatorTests(TournamentCase):
    def test_pause_begins_no_game(self):
        self.begin(2)
        self.operate("pause")
        first, _ = self.board(1), self.board(2)
        self.server.advance(10)
        self.assertEqual((first.read(), self.state()), (b"wait,", "paused"))
        self.operate("resume")
        self.assertIn(OPENING, first.read())

    def test_withdrawn_player_forfeits_the_rest_and_plays_as_a_guest_does(self):
        self.begin(3)
        self.operate("pause")
        third = self.board(3)
        self.operate("withdraw", {"player": "team 3"})
        self.assertEqual(points(self.server), {"Team 1": 1, "Team 2": 1, "Team 3": 0})
        Board(self.server)
        self.server.advance(1)
        self.assertTrue(third.read().startswith(b"wait," + OPENING))

    def test_forfeit_stops_the_game(self):
        self.begin(2)
        first, _ = self.board(1), self.board(2)
        self.operate("games/1/forfeit", {"player": "Team 2"})
        self.assertTrue(first.read().endswith(b"abort,"))
        self.assertEqual((points(self.server)["Team 1"], self.state()), (1, "finished"))

    def test_correction_moves_the_point_and_the_ratings(self):
        self.begin(2)
        self.play()
        [game] = self.games()
        loser = game["players"][game["scores"].index(0)]
        self.operate("games/1/result", {"scores": game["scores"][::-1]})
        self.assertEqual(points(self.server)[loser], 1)
        players = self.server.get("/api/v1/players")["players"]
        self.assertEqual(max(players, key=lambda it: it["ratings"][0]["rating"])["name"], loser)

    def test_replayed_game_counts_once(self):
        self.begin(2)
        self.play()
        [before] = self.games()
        self.operate("games/1/replay")
        self.assertEqual((self.state(), sum(points(self.server).values())), ("playing", 0))
        self.play()
        self.assertNotEqual(self.games()[0]["match"], before["match"])
        self.assertEqual(self.server.get("/api/v1/players/1")["ratings"][0]["games"], 1)

    def test_bad_request_names_its_cause_and_changes_nothing(self):
        server, two = serve(), [team(1), team(2)]
        for fields, cause in (
            ({"kind": "zappy"}, "boardsvc arena"),
            ({"players": two[:1]}, "needs 2 to 128"),
            ({"players": [two[0], {"name": "Nobody"}]}, "no registered player is called"),
            ({"players": [two[0], {**two[0], "name": "Twin"}]}, "the same address"),
            ({"format": "swiss"}, "needs `rounds`"),
            ({"format": "knockout"}, "round-robin, swiss"),
            ({"games": -1}, "`games` must be"),
        ):
            refused = operate(server, "tournaments", {"kind": "einstein", "players": two, **fields})
            self.assertEqual(refused.status, 400)
            self.assertIn(cause, refused.json()["error"])
        self.assertEqual(server.get("/api/v1/players")["players"], [])

    def test_player_can_ask_how_it_stands_without_taking_a_seat(self):
        def identify(key):
            return self.server.request("POST", "/api/v1/players/identify", {"player_key": key})

        self.begin(2)
        player = identify("Key 2").json()
        [held] = player["tournaments"]
        self.assertEqual((player["id"], player["name"]), (2, "Team 2"))
        self.assertEqual((held["id"], held["match"], held["opponents"]), (1, None, ["Team 1"]))
        self.assertEqual(self.server.get("/api/v1/matches")["matches"], [])
        self.play()
        self.assertEqual(identify("Key 2").json()["tournaments"], [])
        refused = [identify(key) for key in ("", *map(str, range(21)))]
        self.assertEqual({each.status for each in refused}, {403})
        self.assertIn("give your key", refused[0].json()["error"])
        self.assertIn("has that key", refused[20].json()["error"])
        self.assertIn("too many", refused[21].json()["error"])

    def test_public_pages_have_no_key_or_address_and_a_name_is_no_formula(self):
        self.begin(2, others=[{"name": "=1+1", "bot": "easy"}])
        self.play()
        paths = ["tournaments/1", "tournaments/1/games.csv", "players", "players/1", "matches"]
        paths += [f"matches/{game['match']}/events" for game in self.games()]
        for path in paths:
            response = self.server.request("GET", f"/api/v1/{path}")
            self.assertEqual(response.status, 200)
            self.assertNotRegex(response.body.decode(), r"10\.0\.0|Key \d")
        standings = self.server.request("GET", "/api/v1/tournaments/1/standings.csv").body
        self.assertIn(b",'=1+1,2,", standings)
