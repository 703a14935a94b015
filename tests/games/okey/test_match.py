"""Clocks and bots, and games that outlive failures."""

from tests.games.okey.hands import ONE_SHORT, WINNING
from tests.games.okey.room import EMPTY, RoomTestCase, wired

HOUR = 3600


def actions(heard):
    return [(each["reply"], each.get("action"), each.get("player")) for each in heard]


class TimeoutTests(RoomTestCase):
    def test_a_late_turn_is_played_by_the_bot_with_broadcasts_alone(self):
        first, second, *_ = self.start(top="yellow11")
        self.server.advance(59.9)
        self.assertEqual(first.hear(), [])
        self.server.advance(0.2)
        heard = first.hear()
        self.assertEqual(actions(heard), [(0, "draw", 1), (0, "throw", 1), (0, "end", None)])
        self.assertEqual((heard[-1]["winner"], second.hear()), (1, heard))

    def test_the_time_is_for_the_whole_turn_and_only_its_rest_is_played(self):
        first, *_ = self.start("--okey-turn-timeout", 10)
        self.server.advance(9)
        first.move("draw")
        self.server.advance(1.1)
        self.assertEqual(actions(first.hear()), [(0, "throw", 1)])

    def test_when_no_bot_answers_the_drawn_tile_is_thrown(self):
        first, second, *_ = self.start(top="yellow11")
        self.server.workers.broken = True
        first.client.hang_up()
        self.server.advance(60.1)
        self.assertEqual([second.hear()[-1]["discard"]], wired("yellow11"))

    def test_each_turn_gets_the_full_time_and_rejoining_adds_none(self):
        first, second, third, _ = self.start()
        self.server.advance(50)
        first.pass_turn()
        self.server.advance(50)
        self.player().rejoin(second)
        self.assertEqual(len(third.hear()), 2)
        self.server.advance(10.1)
        self.assertEqual(third.hear()[-1]["action"], "get")

    def test_a_timeout_of_0_is_never(self):
        first, *_ = self.start("--okey-turn-timeout", 0)
        self.server.advance(HOUR)
        self.assertEqual(first.hear(), [])

    def test_with_nobody_connected_the_clock_stops_and_after_a_day_the_game_is_abandoned(self):
        players = self.start()
        for player in players:
            player.client.hang_up()
        self.server.advance(23 * HOUR)
        back = self.player()
        self.assertEqual(back.rejoin(players[0])[-1]["stock"], 49)
        back.client.hang_up()
        self.server.advance(24 * HOUR - 60)
        self.assertEqual(self.server.get("/api/v1/matches/1")["state"], "playing")
        self.server.advance(120)
        self.assertEqual(self.server.get("/api/v1/matches/1")["stopped"], "abandoned")
        self.assertEqual(self.player().rejoin(players[0])[-1]["msg"], "The game was abandoned")


class BotTests(RoomTestCase):
    def test_three_bots_start_the_game_at_once_and_play_it_to_its_end(self):
        self.serve()
        player = self.player()
        heard = player.create(bots=3)
        self.assertEqual(
            [each["msg"] for each in heard[1:5]],
            [*(f"Player {seat} join the game" for seat in (2, 3, 4)), "Game Start"],
        )
        while heard[-1]["action"] == "get":
            heard = player.pass_turn()
            self.server.advance(1)
            heard += player.hear()
        self.assertIn(heard[-1]["winner"], (2, 3, 4))

    def test_bots_sit_last_and_the_game_waits_for_friends(self):
        self.serve("--bots-after", 5)
        host = self.player()
        host.create(bots=2)
        self.server.advance(60)
        self.assertEqual(host.hear(), [])
        heard = self.player().join(host)
        self.assertEqual((heard[0]["player_id"], heard[-1]["msg"]), (2, "Game Start"))

    def test_bots_fill_a_random_room_after_its_first_player_has_waited(self):
        self.serve("--bots-after", 5)
        first, second = self.player(), self.player()
        first.random()
        self.server.advance(4)
        second.random()
        self.server.advance(1)
        self.assertEqual(
            [each["msg"] for each in second.hear()],
            ["Player 3 join the game", "Player 4 join the game", "Game Start"],
        )

    def test_a_stranger_who_comes_as_the_bots_sit_down_gets_a_new_room(self):
        self.serve("--bots-after", 5)
        first, late = self.player(), self.player()
        first.random()
        self.server.commits.hold()
        self.server.advance(5)
        late.random()
        first.client.hang_up()
        self.server.commits.release()
        [reply] = late.hear()
        self.assertNotEqual(reply["game_id"], first.room["game_id"])

    def test_nobody_can_take_a_bots_seat(self):
        self.serve()
        host = self.player()
        host.create(bots=3)
        self.assertRefused(self.player().join(host), "room-full")

    def test_the_demo_plays_slowly_deals_again_and_stores_nothing(self):
        self.serve("--demo")
        self.server.advance(7)
        [row] = self.server.get("/api/v1/matches")["matches"]
        self.assertTrue(row["headline"].startswith("Player 4 to play"), row)
        self.server.advance(300)
        self.assertGreater(self.server.get("/api/v1/matches")["matches"][0]["id"], row["id"])
        self.assertEqual(self.server.disk.sql("SELECT count(*) FROM matches").fetchone()[0], 0)


class RestartTests(RoomTestCase):
    def test_a_player_finds_the_same_arrangement_stock_and_turn(self):
        first, *others = self.start()
        first.rack = [[EMPTY] * 5 + wired(ONE_SHORT)[:7], wired(ONE_SHORT)[7:] + [EMPTY] * 5]
        for player in (first, *others):
            player.pass_turn()
        prompt = first.hear()[-1]
        self.server = self.server.restart(after=HOUR)
        reply, start, again = self.player().rejoin(first)
        self.assertEqual((reply, start["hand"], again), (first.room, first.rack, prompt))

    def test_between_a_draw_and_its_throw_the_drawn_tile_is_offered_again(self):
        first, *_ = self.start(top="yellow11")
        prompt = first.move("draw")[0]
        self.server = self.server.restart()
        back = self.player()
        self.assertEqual(back.rejoin(first)[-1], prompt)
        self.assertEqual(back.rack, first.rack)
        self.assertEqual(back.move("throw", hand=wired(WINNING))[-1]["winner"], 1)

    def test_bots_keep_their_seats_and_play_on_when_a_person_is_back(self):
        self.serve()
        player = self.player()
        player.create(bots=3)
        player.pass_turn()
        self.server = self.server.restart()
        back = self.player()
        back.rejoin(player)
        self.server.advance(1)
        throwers = [each["player"] for each in back.hear() if "thrown" in each]
        self.assertEqual(throwers, [2, 3, 4])

    def test_a_shutdown_tells_everyone_and_keeps_a_waiting_rooms_seats(self):
        self.serve()
        first, second = self.gather(2)
        self.server.shut_down()
        for player in (first, second):
            self.assertRefused(player.hear(), "shutdown")
            self.assertTrue(player.client.closed)
        self.server = self.server.restart()
        self.assertEqual(self.player().join(first)[0]["player_id"], 3)
        self.assertEqual(self.player().rejoin(second), [second.room])

    def test_a_shutdown_leaves_no_clock_running(self):
        self.start("--demo")
        self.server.shut_down()
        self.assertEqual(self.server.clock.getDelayedCalls(), [])


class JournalTests(RoomTestCase):
    def test_nothing_is_said_before_the_commit_and_hanging_up_cannot_undo_it(self):
        first, second, *_ = self.start()
        self.server.commits.hold()
        self.assertEqual((first.move("draw"), second.hear()), ([], []))
        first.client.hang_up()
        self.server.commits.release()
        self.assertEqual(actions(second.hear()), [(0, "draw", 1), (0, None, None)])
        self.assertEqual([self.player().rejoin(first)[-1]["get"]], wired("yellow2"))

    def test_while_the_disk_is_full_moves_are_refused_and_the_clock_stands_still(self):
        first, second, *_ = self.start()
        self.server.advance(30)
        self.server.disk.fill()
        self.assertRefused(first.move("draw"), "journal-failure")
        self.server.advance(600)
        self.server.disk.free()
        self.server.advance(25)
        self.assertEqual(second.hear(), [])
        self.assertEqual([first.move("draw")[0]["get"]], wired("yellow2"))

    def test_while_the_disk_is_full_a_token_still_gets_its_seat_back(self):
        first, *_ = self.start()
        self.server.disk.fill()
        self.assertEqual(self.player("10.0.0.1").rejoin(first)[0], first.room)

    def test_a_room_that_could_not_be_saved_does_not_exist(self):
        self.serve()
        player = self.player()
        self.server.disk.fill()
        self.assertRefused(player.random(), "journal-failure")
        self.server.disk.free()
        self.server.advance(5)
        self.assertEqual(player.random()[0]["player_id"], 1)
        self.assertEqual(len(self.server.get("/api/v1/matches")["matches"]), 1)

    def test_bots_wait_for_the_disk_and_then_play_on(self):
        self.serve()
        player = self.player()
        player.create(bots=3)
        player.pass_turn()
        self.server.disk.fill()
        self.server.advance(100)
        self.assertEqual(player.hear(), [])
        self.server.disk.free()
        self.server.advance(5)
        self.assertEqual(player.hear()[-1]["action"], "get")
