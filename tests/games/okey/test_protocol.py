"""Conversations with the server, in memory."""

import json

from boardsvc.games.okey.plugin import GAME
from boardsvc.games.okey.wire.framing import MAX_MESSAGE
from tests.games.okey.hands import ONE_SHORT, WINNING
from tests.games.okey.room import EMPTY, RoomTestCase, slots, wired
from tests.support.memory import MemoryServer

GREETING = (
    b'{"reply":1,"msg":"Welcome, please use commands create, join(with game id), or random."}'
)
CREATE = b'{"action":"room","command":"create"}'
DEALT = [wired(ONE_SHORT)[:12], wired(ONE_SHORT)[12:] + [EMPTY] * 10]
INDICATOR, OKEY, YELLOW_2, RED_7 = wired("yellow12 yellow13 yellow2 red7")


class GameTests(RoomTestCase):
    def test_the_fourth_player_starts_the_game(self):
        self.serve()
        self.stack()
        first, _, _ = self.gather(3)
        reply, start = self.player().join(first)
        self.assertEqual(reply, first.room | {"player_id": 4, "token": reply["token"]})
        self.assertEqual(start["msg"], "Game Start")
        own = {"hand": DEALT, "indicator": INDICATOR, "okey": OKEY}
        self.assertEqual(
            first.hear(),
            [
                {"reply": 0, "msg": "Player 4 join the game"},
                {"reply": 0, "msg": "Game Start", **own},
                {"reply": 1, "action": "get", "game_id": reply["game_id"], **own}
                | {"discard": EMPTY, "stock": 49, "msg": "Take or draw a new card."},
            ],
        )

    def test_a_draw_a_throw_and_a_take_byte_for_byte(self):
        first, second, third, _ = self.start()
        number = first.room["game_id"]
        first.client.send(f'{{"action":"game","command":"draw","game_id":{number}}}')
        self.assertEqual(
            first.client.read(),
            b'{"reply":1,"action":"throw","get":{"color":"yellow","number":2},'
            b'"msg":"You choose to draw a new card, now choose which to throw"}'
            b'{"reply":0,"action":"draw","player":1}',
        )
        kept = json.dumps(wired(ONE_SHORT.replace("red7", "yellow2")))
        self.assertEqual(len(first.move("throw", hand=kept)), 1)
        self.assertEqual(second.hear()[-1]["discard"], RED_7)
        self.assertEqual(
            second.move("take")[0],
            {"reply": 1, "action": "throw", "get": RED_7}
            | {"msg": "You choose to get last player's card, now choose which to throw"},
        )
        self.assertEqual(
            third.client.read(),
            b'{"reply":0,"action":"draw","player":1}'
            b'{"reply":0,"action":"throw","player":1,"thrown":{"color":"red","number":7}}'
            b'{"reply":0,"action":"take","player":2,"taken":{"color":"red","number":7}}',
        )

    def test_a_false_joker_has_the_okeys_number(self):
        first, *_ = self.start(top="joker")
        self.assertEqual(first.move("draw")[0]["get"], {"color": "joker", "number": 13})

    def test_the_arrangement_comes_back_in_the_next_get(self):
        first, *others = self.start()
        hand = wired(ONE_SHORT)[::-1]
        first.rack = arranged = [[EMPTY] * 5 + hand[:7], hand[7:] + [EMPTY] * 5]
        first.pass_turn()
        for player in others:
            player.pass_turn()
        self.assertEqual(first.hear()[-1]["hand"], arranged)

    def test_a_win_ends_the_game_prompts_nobody_and_frees_the_connections(self):
        first, second, *_ = self.start(top="yellow11")
        first.move("draw")
        first.move("throw", hand=wired(WINNING)[::-1])
        _, throw, end = second.hear()
        self.assertEqual(throw["thrown"], RED_7)
        self.assertCountEqual(slots(end.pop("melds")), wired(WINNING))
        self.assertEqual(
            end, {"reply": 0, "action": "end", "winner": 1, "points": 2, "msg": "Player 1 wins"}
        )
        self.assertRefused(self.player().join(first), "no-such-room")
        self.assertEqual(second.create()[0]["player_id"], 1)

    def test_a_draw_on_the_empty_stock_ends_the_game_with_no_winner(self):
        players = self.start()
        for turn in range(49):
            players[turn % 4].pass_turn()
        end = players[1].move("draw")[-1]
        self.assertEqual((end["action"], end["winner"], end["melds"]), ("end", 0, []))

    def test_an_error_changes_nothing_and_reaches_nobody_else(self):
        first, second, *_ = self.start()
        self.assertEqual(first.move("take")[0]["error"], "Last player have not discard yet")
        self.assertRefused(second.move("draw"), "out-of-turn")
        self.assertRefused(first.create(), "second-room")
        self.assertRefused(first.ask("game", "draw", game_id=1), "not-seated")
        self.assertEqual(first.move("draw")[0]["get"], YELLOW_2)
        self.assertEqual(
            first.move("throw", hand=wired(ONE_SHORT)[1:]),
            [{"reply": 1, "error": "the rack has 13 tiles; it needs 14", "code": "wrong-count"}],
        )
        self.assertEqual(second.hear(), [{"reply": 0, "action": "draw", "player": 1}])

    def test_a_stranger_cannot_act_nor_learn_whether_a_room_exists(self):
        first, *_ = self.start()
        stranger = self.player()
        answer = stranger.ask("game", "draw", game_id=first.room["game_id"])
        self.assertEqual(answer[0]["error"], "Game id not exist")
        self.assertEqual(answer, stranger.ask("game", "draw", game_id=1))


class DialectTests(RoomTestCase):
    def connect(self, *flags):
        self.server = MemoryServer(GAME, *flags)
        return self.server.connect()

    def test_two_messages_are_kept_a_gap_apart(self):
        client = self.connect()
        client.send(CREATE)
        self.server.advance(0.04)
        self.assertEqual(client.read(), GREETING)
        self.server.advance(0.011)
        self.assertRegex(
            client.read(), rb'^{"reply":0,"game_id":[1-9]\d{8},"player_id":1,"token":"[\w-]+"}\Z'
        )

    def test_a_newline_after_the_first_message_turns_lines_on_and_the_gap_off(self):
        for pieces in ([CREATE + b"\r\n"], [CREATE, b"\n"]):
            client = self.connect()
            for piece in (*pieces, b"{}"):
                client.send(piece)
            greeting, reply, error, rest = client.read().split(b"\n")
            self.assertEqual((greeting, rest), (GREETING, b""))
            self.assertEqual((json.loads(reply)["reply"], json.loads(error)["reply"]), (0, 1))

    def test_a_newline_that_comes_during_the_commit_is_in_time(self):
        client = self.connect("--okey-gap", 0)
        self.server.commits.hold()
        client.send(CREATE)
        client.send(b"\n")
        self.assertEqual(client.read(), GREETING + b"\n")

    def test_other_newlines_change_nothing(self):
        client = self.connect("--okey-gap", 0)
        client.send(b"\n{\n}" + CREATE + b"\n")
        self.assertNotIn(b"\n", client.read())

    def test_framing_lines_ends_the_greeting_too(self):
        client = self.connect("--okey-framing", "lines")
        self.assertEqual(client.read(), GREETING + b"\n")
        client.send(CREATE + b"\n")
        self.assertRegex(client.read(), rb"^{.*}\n\Z")

    def test_with_no_greeting_there_is_none_to_close(self):
        client = self.connect("--okey-greeting", "off")
        client.send(CREATE + b"\n")
        self.assertRegex(client.read(), rb'^{"reply":0,"game_id".*}\n\Z')

    def test_a_flat_hand_is_a_list_of_14(self):
        first, *_ = self.start("--okey-hand", "flat")
        self.assertEqual(first.rack, wired(ONE_SHORT))

    def test_wrapped_broadcasts_and_the_end_go_inside_msg(self):
        first, second, *_ = self.start("--okey-broadcasts", "wrapped", top="yellow11")
        self.assertEqual(first.move("draw")[0]["action"], "throw")
        first.move("throw", hand=wired(WINNING))
        draw, throw, end = second.hear()
        self.assertEqual(draw, {"reply": 0, "msg": {"action": "draw", "player": 1}})
        self.assertEqual(throw["msg"], {"action": "throw", "player": 1, "thrown": RED_7})
        self.assertEqual((list(end), end["msg"]["winner"]), (["reply", "msg"], 1))

    def test_an_open_object_is_given_up_after_half_a_second(self):
        self.serve()
        player = self.player()
        player.client.send(b'{"action":"room"' + CREATE)
        self.server.advance(0.49)
        self.assertEqual(player.hear(), [])
        self.server.advance(0.02)
        error, reply = player.hear()
        self.assertEqual((error["code"], reply["player_id"]), ("malformed-json", 1))

    def test_an_oversized_message_gets_one_error_and_closes_the_connection(self):
        self.serve()
        player = self.player()
        player.client.send(b'{"a":"' + b"x" * 2 * MAX_MESSAGE)
        self.server.advance(3)
        self.assertRefused(player.hear(), "too-large")
        self.assertTrue(player.client.closed)

    def test_only_a_connection_without_a_seat_is_closed_for_idleness(self):
        self.serve()
        [seated], idle = self.gather(1), self.player()
        self.server.advance(601)
        self.assertEqual((seated.client.closed, idle.client.closed), (False, True))
