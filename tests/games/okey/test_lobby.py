"""Getting a seat, and getting it back."""

from boardsvc.core.ports.guess_limit import BURST
from tests.games.okey.hands import WINNING
from tests.games.okey.room import RoomTestCase, wired


class WaitingRoomTests(RoomTestCase):
    def setUp(self):
        self.serve()

    def test_those_seated_hear_of_each_arrival_and_departure(self):
        first, second = self.gather(2)
        second.client.hang_up()
        self.assertEqual(self.player().join(first)[0]["player_id"], 2)
        self.assertEqual(
            first.hear(),
            [
                {"reply": 0, "msg": "Player 2 disconnected."},
                {"reply": 0, "msg": "Player 2 join the game"},
            ],
        )

    def test_the_game_waits_until_all_four_are_there(self):
        first, second, _ = self.gather(3)
        second.client.hang_up()
        self.assertEqual(len(self.player().join(first)), 1)
        self.assertEqual(self.player().join(first)[1]["msg"], "Game Start")

    def test_a_token_takes_back_a_seat_that_is_still_free(self):
        first, second, _ = self.gather(3)
        first.client.hang_up()
        second.client.hang_up()
        self.assertEqual(self.player().rejoin(second), [second.room])

    def test_a_fifth_player_finds_the_room_full(self):
        first, *_ = self.gather(4)
        self.assertRefused(self.player().join(first), "room-full")

    def test_an_empty_waiting_room_is_dropped_after_ten_minutes(self):
        players = self.gather(2)
        for player in players:
            player.client.hang_up()
        self.server.advance(601)
        self.assertEqual(self.player().join(players[0])[0]["error"], "Game id not exist")
        self.assertEqual(self.server.get("/api/v1/matches")["matches"], [])

    def test_a_lone_host_may_drop_to_share_the_number_and_keeps_its_seat(self):
        [host] = self.gather(1)
        host.client.hang_up()
        self.server.advance(599)
        self.assertEqual(self.player().join(host)[0]["player_id"], 2)
        self.server.advance(60)
        self.assertEqual(self.player().rejoin(host), [host.room])

    def test_a_held_seat_is_kept_from_others_for_ten_minutes(self):
        [host], page = self.gather(1), self.player()
        page.join(host, hold=True)
        page.client.hang_up()
        self.assertEqual(self.player().join(host)[0]["player_id"], 3)
        self.assertEqual(self.server.get("/api/v1/matches/1")["view"]["absent"], [2])
        self.server.advance(601)
        self.assertEqual(self.player().join(host)[0]["player_id"], 2)

    def test_a_room_that_has_waited_six_hours_is_closed(self):
        [host] = self.gather(1)
        self.server.advance(6 * 3600 + 1)
        self.assertEqual(host.hear()[0]["msg"], "The game was abandoned")

    def test_random_never_enters_a_room_made_by_create(self):
        self.gather(1)
        self.assertEqual(
            [self.player().random()[0]["player_id"] for _ in range(5)], [1, 2, 3, 4, 1]
        )

    def test_random_takes_the_fullest_room(self):
        emptier, fuller = self.player(), self.player()
        self.server.commits.hold()
        crowd = [emptier, self.player(), self.player(), self.player(), fuller, self.player()]
        for player in crowd:
            player.random()
        for player in crowd[1:3]:
            player.client.hang_up()
        self.server.commits.release()
        crowd[3].client.hang_up()
        emptier.hear(), fuller.hear()
        self.assertNotEqual(emptier.room["game_id"], fuller.room["game_id"])
        self.assertEqual(self.player().random()[0]["game_id"], fuller.room["game_id"])

    def test_a_crowd_that_arrives_at_once_fills_whole_rooms(self):
        crowd = [self.player() for _ in range(12)]
        self.server.commits.hold()
        for player in crowd:
            self.assertEqual(player.random(), [])
        self.server.commits.release()
        for player in crowd:
            player.hear()
        self.assertEqual([player.room["player_id"] for player in crowd], [1, 2, 3, 4] * 3)
        self.assertEqual(len({player.room["game_id"] for player in crowd}), 3)

    def test_past_the_limit_of_matches_a_room_is_refused(self):
        self.serve("--max-matches", 1)
        self.gather(1)
        self.assertRefused(self.player().create(), "server-full")
        self.assertRefused(self.player().random(), "server-full")


class RejoiningTests(RoomTestCase):
    def test_a_token_gets_the_room_reply_the_hand_and_the_open_prompt(self):
        first, second, *_ = self.start()
        first.client.hang_up()
        reply, start, prompt = self.player().rejoin(first)
        self.assertEqual(
            (reply, start["msg"], start["hand"]), (first.room, "Game Start", first.rack)
        )
        self.assertEqual(prompt["action"], "get")
        self.assertEqual(
            [each["msg"] for each in second.hear()],
            ["Player 1 disconnected.", "Player 1 join the game"],
        )

    def test_a_token_replaces_a_stale_connection_unnoticed(self):
        first, second, *_ = self.start()
        fresh = self.player()
        fresh.rejoin(first)
        self.server.advance(3)
        self.assertRefused(first.hear(), "replaced")
        self.assertTrue(first.client.closed)
        self.assertEqual(second.hear(), [])
        self.assertEqual(fresh.move("draw")[0]["action"], "throw")

    def test_an_opponent_cannot_take_a_vacant_seat(self):
        _, second, *_ = self.start()
        second.client.hang_up()
        self.assertRefused(self.player("10.0.0.1").join(second), "token-needed")

    def test_the_seat_s_own_address_cannot_take_it_either_nor_after_a_restart(self):
        _, second, *_ = self.start()
        second.client.hang_up()
        self.assertRefused(self.player("10.0.0.2").join(second), "token-needed")
        self.server = self.server.restart()
        self.assertRefused(self.player("10.0.0.2").join(second), "token-needed")
        self.assertEqual(self.player("10.0.0.9").rejoin(second)[0], second.room)

    def test_a_token_gets_the_result_for_a_day(self):
        first, second, third, _ = self.start(top="yellow11")
        second.client.hang_up()
        first.move("draw")
        end = first.move("throw", hand=wired(WINNING))[-1]
        self.server = self.server.restart(after=23 * 3600)
        back = self.player()
        self.assertEqual(back.rejoin(second), [second.room, end])
        self.assertRefused(back.join(second, token=third.room["token"] + "x"), "no-such-room")
        self.assertRefused(back.join(second), "no-such-room")
        self.server.advance(3601)
        self.assertRefused(self.player().rejoin(second), "no-such-room")


class GuessingTests(RoomTestCase):
    def setUp(self):
        self.serve()
        [self.host] = self.gather(1)
        for number in range(1, BURST + 1):
            self.assertRefused(self.guess(number), "no-such-room")

    def guess(self, number):
        return self.player("10.0.0.9").ask("room", "join", game_id=number)

    def test_after_too_many_failures_a_right_guess_looks_like_a_wrong_one(self):
        self.assertRefused(self.guess(self.host.room["game_id"]), "too-many-guesses")
        self.assertRefused(self.guess(1), "too-many-guesses")

    def test_one_failure_is_forgiven_each_second(self):
        self.server.advance(1)
        self.assertRefused(self.guess(1), "no-such-room")
        self.assertRefused(self.guess(1), "too-many-guesses")

    def test_other_addresses_and_true_tokens_still_get_in(self):
        self.assertEqual(self.player().join(self.host)[0]["player_id"], 2)
        self.assertEqual(self.player("10.0.0.9").rejoin(self.host), [self.host.room])


class LostTokenTests(RoomTestCase):
    def test_one_whose_token_a_crash_kept_from_it_takes_no_seat_of_those_who_have_theirs(self):
        self.serve()
        first, second, third = self.gather(3)
        self.server = self.server.restart()
        self.assertEqual(self.player().join(first)[0]["player_id"], 4)
        self.assertEqual(self.player().join(third)[0]["player_id"], 3)
        for player in (first, second):
            self.assertEqual(self.player().rejoin(player)[0], player.room)
