from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.http.body import read_fields
from boardsvc.core.refusal import Refusal
from boardsvc.games.chessrobot.rules.commands import Play, Ticket
from boardsvc.games.chessrobot.rules.events import Colour
from boardsvc.games.chessrobot.wire.fields import serial_number
from boardsvc.games.chessrobot.wire.lichess import RemoteGame, read_control, read_game_start
from boardsvc.games.chessrobot.wire.requests import read_play, read_start, read_ticket


class Fields(SynchronousTestCase):
    def assert_refused(self, read, fields, name):
        self.assertIn(f"`{name}` is", self.assertRaises(Refusal, read, fields).reason)

    def test_a_number_and_its_digits_are_one_robot(self):
        self.assertEqual({serial_number({"sn": sn}) for sn in (1, "1", 1.0, " 1 ")}, {"1"})

    def test_sn_is_short_printable_text(self):
        self.assertEqual(serial_number({"sn": "A4:CF:12"}), "A4:CF:12")
        for sn in None, "", True, 1.5, 1e30, [1], {}, "x" * 65, "a\nb":
            self.assert_refused(serial_number, {"sn": sn}, "sn")

    def test_player_in_any_case_or_as_a_list_of_one(self):
        for player, colour in ("WHITE", Colour.WHITE), (["Black"], Colour.BLACK), ("random", None):
            self.assertIs(read_start({"sn": 1, "player": player}).person, colour)

    def test_player_is_one_colour(self):
        for player in None, ["white", "black"], [], "red", 1, [["white"]]:
            self.assert_refused(read_start, {"sn": 1, "player": player}, "player")

    def test_elo_is_from_100_to_3200(self):
        start = {"sn": 1, "player": "white"}
        self.assertEqual([read_start({**start, "elo": e}).elo for e in (100, "3200")], [100, 3200])
        for elo in 99, 3201, "strong", 1200.5, True, "9" * 5000:
            self.assert_refused(read_start, {**start, "elo": elo}, "elo")

    def test_the_id_may_come_in_the_path_the_body_or_both(self):
        for fields, path_id in ({"id": "3"}, None), ({}, 3), ({"id": 3}, 3):
            self.assertEqual(read_ticket({**fields, "token": "t"}, path_id), Ticket(3, "t"))

    def test_two_ids_must_agree(self):
        refusal = self.assertRaises(Refusal, read_ticket, {"id": 4, "token": "t"}, 3)
        self.assertEqual(refusal.code, "ids-disagree")

    def test_a_reason_never_repeats_a_token(self):
        refusal = self.assertRaises(Refusal, read_ticket, {"id": 1, "token": ["secret"]})
        self.assertNotIn("secret", refusal.reason)

    def test_nor_does_it_repeat_json_that_was_encoded_twice(self):
        refusal = self.assertRaises(Refusal, read_fields, rb'"{\"token\": \"secret\"}"')
        self.assertNotIn("secret", refusal.reason)

    def test_a_move_is_text_and_a_ply_is_a_count(self):
        self.assertEqual(read_play({"move": "e4", "ply": "2"}), Play("e4", 2))
        self.assert_refused(read_play, {"move": 5}, "move")
        self.assert_refused(read_play, {"move": "e4", "ply": -1}, "ply")


class LichessLines(SynchronousTestCase):
    def started(self, **more):
        game = {"gameId": "a1", "color": "white", **more}
        return read_game_start({"type": "gameStart", "game": game})

    def test_a_game_whose_kind_cannot_be_read_is_passed_over(self):
        usual = {"variant": {"key": "standard"}, "compat": {"board": True}}
        self.assertEqual(self.started(**usual), RemoteGame("a1", Colour.WHITE))
        for name in usual:
            for value in None, "atomic", [], 1:
                self.assertIsNone(self.started(**{name: value}))

    def test_a_negative_clock_is_none(self):
        for initial, increment in (-1, 0), (1, -1):
            self.assertIsNone(read_control({"clock": {"initial": initial, "increment": increment}}))
