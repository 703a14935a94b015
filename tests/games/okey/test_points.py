"""Matches over several deals, as conversations with the server in memory."""

import json

from attrs import evolve

from tests.games.okey.hands import ONE_SHORT, WINNING, stacked
from tests.games.okey.room import RoomTestCase, wired

# yellow12 is the indicator.
WITH_TWIN = ONE_SHORT.replace("red7", "yellow12")
NAMES = ("Ayşe", "Burak", "Can", "Deniz")


def kinds(heard):
    return [each.get("action", each.get("msg")) for each in heard]


class TableTestCase(RoomTestCase):
    def sit(self, *flags, names=NAMES, deal=None, **choices):
        """A player with no name asks for nothing, as a client of the original protocol."""
        self.serve(*flags)
        self.stack(**deal or {"top": "yellow11"})
        players = [self.player(f"10.0.0.{seat}") for seat in (1, 2, 3, 4)]
        players[0].create(name=names[0], **choices)
        for player, name in zip(players[1:], names[1:], strict=True):
            self.last_heard = player.join(players[0], name=name)
        for player in players:
            player.hear()
        return players

    def win(self, player, **fields):
        player.move("draw")
        return player.move("throw", hand=wired(WINNING), **fields)

    def match(self, match_id=1):
        return self.server.get(f"/api/v1/matches/{match_id}")

    def results(self):
        return [(each["name"], each["score"]) for each in self.match()["participants"]]


class MatchTests(TableTestCase):
    def test_game_start_has_the_players_the_deal_and_the_scores(self):
        self.sit(points=20)
        reply, start = self.last_heard
        players = [{"name": name, "bot": False} for name in NAMES]
        self.assertEqual((reply["points"], reply["players"]), (20, players))
        self.assertEqual((start["players"], start["deal"], start["scores"]), (players, 1, [20] * 4))

    def test_losers_drop_and_after_the_pause_the_next_seat_begins(self):
        first, second, *_ = self.sit(points=20)
        end = self.win(first)[-1]
        self.assertEqual((end["scores"], end["match_over"]), ([20, 18, 18, 18], False))
        self.assertNotIn("winners", end)
        self.assertRefused(second.hear() and second.move("draw"), "deal-over")
        self.server.advance(4.9)
        self.assertEqual(second.hear(), [])
        self.server.advance(0.2)
        start, prompt = second.hear()
        self.assertEqual((start["deal"], prompt["action"], prompt["seconds"]), (2, "get", 60))

    def test_at_0_the_match_ends_and_all_who_tie_with_the_second_win(self):
        first, *_ = self.sit(points=2)
        end = self.win(first)[-1]
        self.assertEqual((end["match_over"], end["winners"]), (True, [1, 2, 3, 4]))

    def test_partners_share_a_score_and_a_result(self):
        first, *_ = self.sit(points=2, partners=True)
        end = self.win(first)[-1]
        self.assertEqual((end["scores"], end["winners"]), ([2, 0, 2, 0], [1, 3]))
        self.assertEqual(self.results(), list(zip(NAMES, (1, 0, 1, 0), strict=True)))
        self.assertEqual(self.match()["headline"], "Players 1 and 3 win the match")

    def test_the_gosterge_is_shown_once_before_the_first_draw(self):
        first, second, *_ = self.sit(points=20, deal={"first_hand": WITH_TWIN})
        self.assertRefused(second.move("show"), "not-held")
        shown = {"reply": 0, "action": "show", "player": 1, "scores": [20, 19, 19, 19]}
        self.assertEqual((first.move("show"), second.hear()), ([shown], [shown]))
        self.assertRefused(first.move("show"), "already-shown")
        first.move("draw")
        self.assertRefused(first.move("show"), "too-late-to-show")

    def test_a_gosterge_may_come_out_of_turn_adds_no_time_and_can_end_the_match(self):
        first, second, *_ = self.sit(points=4)
        self.stack(WITH_TWIN)
        self.win(first)
        self.server.advance(5 + 50)
        self.assertEqual(first.hear() and first.move("show")[0]["scores"], [4, 1, 1, 1])
        self.assertEqual(second.hear() and second.move("draw")[0]["seconds"], 10)
        first, *_ = self.sit(points=1, deal={"first_hand": WITH_TWIN})
        _, end = first.move("show")
        self.assertEqual((end["action"], end["winner"], end["match_over"]), ("end", 0, True))

    def test_a_single_deal_has_no_gosterge(self):
        first, *_ = self.sit(deal={"first_hand": WITH_TWIN})
        self.assertRefused(first.move("show"), "not-a-match")

    def test_a_seat_that_declares_plays_on_until_it_says_so(self):
        deal = {"top": "yellow11 red13 blue13 black13 yellow13"}
        first, *others = self.sit(points=20, declare=True, deal=deal)
        first.move("draw")
        self.assertRefused(first.move("throw", hand=wired(ONE_SHORT), finish=True), "not-a-win")
        self.assertEqual(kinds(first.move("throw", hand=wired(WINNING))), ["throw"])
        for player in others:
            player.pass_turn()
        self.assertEqual(self.win(first, finish=True)[-1]["scores"], [20, 16, 16, 16])

    def test_a_late_turn_neither_declares_nor_shows_for_a_person(self):
        hand = WINNING.replace("red11 blue11 black11 yellow11", "red12 blue12 black12 yellow12")
        first, *_ = self.sit(points=20, declare=True, turn_seconds=7, deal={"first_hand": hand})
        self.server.advance(7.1)
        self.assertEqual(kinds(first.hear()), ["draw", "throw"])

    def test_a_bot_shows_the_gosterge_and_takes_a_second_over_its_turn(self):
        self.serve()
        deal = stacked(WITH_TWIN)
        hands = (deal.hands[1], deal.hands[0], *deal.hands[2:])
        self.deal(evolve(deal, hands=hands))
        player = self.player()
        player.create(bots=3, points=20)
        player.pass_turn()
        self.server.advance(0.9)
        self.assertEqual(player.hear(), [])
        self.server.advance(0.2)
        self.assertEqual(player.hear()[0]["scores"], [19, 20, 19, 19])

    def test_a_match_against_bots_is_played_to_its_end(self):
        self.serve("--bot-level", "easy")
        player = self.player()
        heard = player.create(bots=3, points=3, turn_seconds=1)
        while not heard or not heard[-1].get("match_over"):
            self.server.advance(10)
            heard = player.hear()
        self.assertLessEqual(min(heard[-1]["scores"]), 0)
        self.assertEqual(self.match()["view"]["sheet"][-1]["scores"], heard[-1]["scores"])

    def test_spectators_see_a_finished_deals_hands_and_not_the_running_ones(self):
        first, *_ = self.sit(points=20)
        self.win(first)
        self.assertCountEqual(self.match()["view"]["hands"][0], WINNING.split())
        self.server.advance(5)
        self.assertNotIn("hands", self.match()["view"])
        *_, won, dealt = self.server.get("/api/v1/matches/1/events")["events"]
        self.assertCountEqual(won["hands"][0], WINNING.split())
        self.assertEqual(set(dealt), {"number", "at", "type", "indicator"})

    def test_a_match_survives_a_kill_between_deals_and_within_one(self):
        first, second, *_ = self.sit(points=20)
        end = self.win(first)[-1]
        self.server = self.server.restart(after=3600)
        back = self.player()
        self.assertEqual(back.rejoin(second)[1:], [end])
        self.server.advance(5)
        back.hear()
        prompt = back.move("draw")[0]
        self.server = self.server.restart()
        _, start, again = self.player().rejoin(second)
        self.assertEqual((start["deal"], start["scores"], again), (2, end["scores"], prompt))


class OldClientTests(TableTestCase):
    def test_an_old_client_plays_one_deal_beside_new_ones_and_hears_no_new_kind(self):
        deal = {"first_hand": WITH_TWIN, "top": "yellow11"}
        first, old, *_ = self.sit(points=20, names=("Ayşe", "", "Can", "Deniz"), deal=deal)
        first.move("show")
        first.ask("room", "chat", text="merhaba")
        self.win(first)
        heard = old.hear()
        self.assertEqual(kinds(heard), ["draw", "throw", "end"])
        self.server.advance(5)
        self.assertEqual(old.hear(), [])
        self.assertEqual(first.hear()[0]["players"][1], {"name": "Bot", "bot": True})
        self.assertEqual(self.player().rejoin(old)[1:], heard[-1:])
        self.assertEqual(old.create()[0]["player_id"], 1)

    def test_any_new_request_keeps_a_seat_for_the_whole_match(self):
        first, second, *_ = self.sit(points=20, names=("", "", "", ""))
        second.move("state")
        self.server = self.server.restart()
        back = self.player()
        back.rejoin(first)
        self.win(back)
        self.assertEqual(self.match()["view"]["players"], ["person", "person", "bot", "bot"])

    def test_once_the_stock_is_empty_each_seat_has_one_more_turn(self):
        players = self.start()
        for turn in range(49):
            players[turn % 4].pass_turn()
        for player in (*players[1:], players[0]):
            player.move("take")
            heard = player.move("throw", hand=player.rack)
        self.assertEqual((kinds(heard), heard[-1]["winner"]), (["throw", "end"], 0))
        self.assertNotIn("get", kinds(players[1].hear()))
        self.assertEqual(self.match()["participants"][0]["score"], 0.5)


class TableTests(TableTestCase):
    def test_random_joins_only_the_same_choices_and_list_names_no_room(self):
        self.serve()
        plain, longer, joiner, lister = (self.player() for _ in range(4))
        plain.random()
        longer.ask("room", "random", points=20, name="Ayşe")
        self.player().create(points=20)
        joiner.ask("room", "random", points="20", partners=False, turn_seconds=0)
        self.assertEqual(joiner.room["game_id"], longer.room["game_id"])
        [listed] = lister.ask("room", "list")
        self.assertEqual([room["points"] for room in listed["rooms"]], [20, 0])
        names = [player["name"] for player in listed["rooms"][0]["players"]]
        self.assertEqual(names, ["Ayşe", "Player 2", "", ""])
        self.assertNotIn(str(plain.room["game_id"]), json.dumps(listed))

    def test_a_partner_chooses_a_seat(self):
        self.serve()
        [host] = self.gather(1)
        self.assertEqual(self.player().join(host, seat=3)[0]["player_id"], 3)
        self.assertRefused(self.player().join(host, seat=3), "seat-taken")

    def test_two_friends_can_be_partners_against_two_bots(self):
        self.serve()
        host = self.player()
        host.create(bots=2, partners=True)
        reply, *_ = heard = self.player().join(host, seat=3)
        [start] = [each for each in heard if each.get("msg") == "Game Start"]
        self.assertEqual(reply["player_id"], 3)
        self.assertEqual([each["bot"] for each in start["players"]], [False, True, False, True])

    def test_a_bot_takes_the_seat_of_whoever_leaves_even_in_mid_turn(self):
        first, old, third, _ = self.sit(names=("Ayşe", "", "Can", "Deniz"), deal={"top": "red13"})
        first.move("draw")
        self.assertEqual(first.ask("room", "leave"), [{"reply": 0, "action": "leave", "player": 1}])
        self.server.advance(1)
        news = ["Player 1 join the game", "throw"]
        self.assertEqual(kinds(third.hear()), ["draw", "leave", *news])
        self.assertEqual(kinds(old.hear()), ["draw", "Player 1 disconnected.", *news, "get"])
        self.assertRefused(self.player().rejoin(first), "wrong-token")
        self.assertEqual(first.create()[0]["player_id"], 1)

    def test_when_the_last_person_leaves_a_game_ends_and_a_waiting_room_goes(self):
        self.serve()
        player = self.player()
        for bots in (3, 0):
            player.create(bots=bots, points=20)
            self.assertEqual(kinds(player.ask("room", "leave")), ["leave"])
        [row] = self.server.get("/api/v1/matches")["matches"]
        self.assertEqual(row["stopped"], "abandoned")

    def test_chat_goes_to_the_table_at_a_bounded_rate_and_is_never_stored(self):
        first, second, *_ = self.sit()
        for _ in range(5):
            first.ask("room", "chat", text=" selam\n}{ \u200b")
        self.assertRefused(first.ask("room", "chat", text="more"), "too-much-chat")
        self.assertNotIn(b"}{", b" ".join(second.client.transport.writes))
        line = {"reply": 0, "action": "chat", "player": 1, "text": "selam }{"}
        self.assertEqual(second.hear(), [line] * 5)
        self.assertRefused(second.ask("room", "chat", text="x" * 201), "bad-text")
        self.server.advance(2)
        self.assertEqual(kinds(first.ask("room", "chat", text="more")), ["chat"])
        self.assertNotIn("selam", str(self.server.disk.sql("SELECT * FROM events").fetchall()))

    def test_state_is_asked_for_or_comes_with_a_rejoin_that_gives_a_name(self):
        first, second, *_ = self.sit(points=20, deal={"top": "red13 blue13"})
        first.pass_turn()
        second.move("draw")
        [state] = second.move("state")
        self.assertEqual(state["piles"][0], {"count": 1, "tiles": wired("red13")})
        self.assertEqual((state["turn"], state["stock"], state["scores"]), (2, 47, [20] * 4))
        self.assertEqual([state["drawn"]], wired("blue13"))
        self.assertEqual(first.move("state")[-1]["drawn"]["color"], "empty")
        self.assertNotIn("state", kinds(self.player().rejoin(second)))
        heard = self.player().join(second, token=second.room["token"], name="Burak")
        self.assertEqual((kinds(heard)[1:], heard[2]), (["Game Start", "state", "throw"], state))

    def test_no_name_makes_a_message_too_long_or_splits_it(self):
        for name in ("\U0001f600" * 32, "}{" * 16, '"' * 32):
            players = self.sit(points=100, partners=True, names=[name] * 4, deal={"top": "red13"})
            for turn in range(24):
                players[turn % 4].pass_turn()
            players[0].move("draw")
            players[0].move("state")
            for _ in range(20):
                self.player().ask("room", "random", name=name, points=len(players), partners=True)
                players.append(self.player())
            players[-1].ask("room", "list")
            for player in (players[0], players[-1]):
                for message in player.client.transport.value().split(b'{"reply"')[1:]:
                    self.assertLess(len(b'{"reply"' + message + b"\n"), 2048)
                    self.assertNotIn(b"}{", message)


class RematchTests(TableTestCase):
    def test_the_table_plays_again_once_everyone_still_at_it_has_asked(self):
        first, second, third, fourth = self.sit(points=2, partners=True)
        self.assertRefused(first.ask("room", "rematch"), "not-over")
        self.win(first)
        former = first.room
        for player in (first, second, third):
            self.assertEqual(kinds(player.ask("room", "rematch"))[-1], "rematch")
        self.server.advance(60)
        self.assertNotIn("Game Start", kinds(first.hear()))
        fourth.create()
        heard = first.hear()
        [start] = [each for each in heard if each.get("msg") == "Game Start"]
        self.assertNotEqual(first.room["game_id"], former["game_id"])
        self.assertEqual([each["name"] for each in start["players"]], [*NAMES[:3], "Bot"])
        self.assertEqual(self.win(first)[-1]["winners"], [1, 3])

    def test_an_old_client_is_waited_for_only_briefly_and_hears_nothing(self):
        first, old, *_ = self.sit(names=("Ayşe", "", "", ""))
        self.win(first)
        old.hear()
        first.ask("room", "rematch")
        self.server.advance(5)
        self.assertIn("get", kinds(first.hear()))
        self.assertEqual(old.hear(), [])

    def test_a_rematch_that_cannot_be_stored_may_be_asked_for_again(self):
        first, *others = self.sit()
        self.win(first)
        for player in others:
            player.client.hang_up()
        self.server.disk.fill()
        self.assertEqual(first.ask("room", "rematch")[-1]["code"], "journal-failure")
        self.server.disk.free()
        self.server.advance(5)
        self.assertIn("Game Start", kinds(first.ask("room", "rematch")))

    def test_after_ten_minutes_the_table_is_cleared_and_no_timer_outlives_a_shutdown(self):
        first, *_ = self.sit()
        self.win(first)
        self.server.advance(601)
        self.assertRefused(first.ask("room", "rematch"), "not-seated")
        self.win(self.sit()[0])
        self.server.shut_down()
        self.assertEqual(self.server.clock.getDelayedCalls(), [])
