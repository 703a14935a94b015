"""What a room's host may do before the deal, and what a page asks of a room."""

from tests.games.okey.hands import WINNING
from tests.games.okey.room import RoomTestCase, wired
from tests.tournaments.served import operate

LEFT = {"reply": 0, "action": "leave", "player": 2}


class HostTests(RoomTestCase):
    def setUp(self):
        self.serve()
        self.host, self.friend = self.gather(2)

    def seats(self):
        return self.server.get("/api/v1/matches/1")["view"]["players"]

    def test_start_gives_the_empty_seats_to_bots(self):
        self.host.ask("room", "start")
        said = [each["msg"] for each in self.friend.hear()]
        self.assertEqual(said, ["Player 3 join the game", "Player 4 join the game", "Game Start"])
        self.assertRefused(self.host.ask("room", "start"), "already-started")
        self.assertRefused(self.host.ask("room", "remove", seat=2), "already-started")

    def test_whoever_is_removed_is_told_and_may_enter_another_room(self):
        self.assertEqual(self.host.ask("room", "remove", seat=2), [LEFT])
        self.assertRefused(self.friend.hear(), "removed")
        self.assertEqual(self.seats(), ["person", None, None, None])
        self.assertEqual(self.friend.create()[0]["player_id"], 1)

    def test_the_operator_seats_one_bot_and_the_host_can_free_its_seat(self):
        operate(self.server, "matches/1/bots", {"count": 1})
        self.assertEqual(self.seats(), ["person", "person", None, "bot"])
        self.assertEqual(self.host.ask("room", "remove", seat=4)[-1], LEFT | {"player": 4})
        self.assertEqual(self.seats(), ["person", "person", None, None])

    def test_a_held_seat_is_kept_at_the_start_unless_it_is_removed(self):
        for removed, third in ((False, "person"), (True, "bot")):
            self.setUp()
            page = self.player()
            page.join(self.host, hold=True)
            page.client.hang_up()
            if removed:
                self.assertEqual(self.host.ask("room", "remove", seat=3)[-1], LEFT | {"player": 3})
            self.host.ask("room", "start")
            self.assertEqual(self.seats(), ["person", "person", third, "bot"])

    def test_only_the_host_of_a_private_room_may(self):
        self.assertRefused(self.friend.ask("room", "start"), "not-host")
        self.assertRefused(self.friend.ask("room", "remove", seat=1), "not-host")
        stranger = self.player()
        stranger.random()
        self.assertRefused(stranger.ask("room", "start"), "not-host")
        for seat in (0, 1, 3):
            self.assertRefused(self.host.ask("room", "remove", seat=seat), "bad-seat")
        self.host.ask("room", "leave")
        self.assertEqual(self.friend.ask("room", "start")[-1]["msg"], "Game Start")

    def test_look_shows_a_room_without_taking_a_seat(self):
        [room] = self.player().ask("room", "look", game_id=self.host.room["game_id"])
        self.assertEqual((room["started"], room["turn_seconds"]), (False, 60))
        self.assertEqual(
            [each["name"] for each in room["players"]], ["Player 1", "Player 2", "", ""]
        )
        codes = [self.player().ask("room", "look", game_id=n)[0]["code"] for n in range(1, 30)]
        self.assertEqual((codes[0], codes[-1]), ("no-such-room", "too-many-guesses"))


class ListTests(RoomTestCase):
    def test_a_room_gives_the_limit_that_its_prompts_count_from_and_is_found_by_it(self):
        self.serve("--okey-turn-timeout", 45)
        first, second = self.player(), self.player()
        self.assertEqual(first.ask("room", "random", name="Ayşe")[0]["turn_seconds"], 45)
        [room] = second.ask("room", "list")[0]["rooms"]
        second.ask("room", "random", turn_seconds=room["turn_seconds"])
        self.assertEqual(second.room["game_id"], first.room["game_id"])

    def test_the_internet_is_told_no_names(self):
        self.serve()
        self.player().ask("room", "random", name="Ayşe")
        [room] = self.player("203.0.113.5").ask("room", "list")[0]["rooms"]
        self.assertEqual(room["players"][0]["name"], "Player 1")


class ReloadTests(RoomTestCase):
    def test_a_page_that_is_reloaded_on_the_result_keeps_its_table_and_the_rematch(self):
        self.serve()
        self.stack(top="yellow11")
        host, friend = self.player(), self.player()
        host.create(bots=2, name="Host", hold=True)
        friend.join(host, name="Friend", hold=True)
        host.move("draw")
        end = host.move("throw", hand=wired(WINNING))[-1]
        host.ask("room", "rematch")
        friend.client.hang_up()
        self.server.advance(2)
        back = self.player()
        _, told, asked = back.rejoin(friend)
        self.assertEqual((told, asked), (end, {"reply": 0, "action": "rematch", "player": 1}))
        back.ask("room", "rematch")
        host.hear()
        self.assertEqual(back.room["game_id"], host.room["game_id"])
        self.assertNotEqual(back.room["game_id"], friend.room["game_id"])
