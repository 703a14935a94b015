"""Moves that a modem or a serial line has damaged, and boards that the server drops."""

from boardsvc.games.einstein.protocol import REST_OF_MOVE_WITHIN
from tests.games.einstein.boards import reply_to
from tests.games.einstein.test_protocol import Pair
from tests.support.memory import OPERATOR_TOKEN


class DamageTests(Pair):
    def heard_after(self, data):
        self.red.send(data)
        self.server.advance(REST_OF_MOVE_WITHIN + 0.01)
        return self.red.read()

    def test_damaged_move_gets_the_prompt_once_and_the_next_try_is_played(self):
        for damaged in (b"move,11,", b"+++move,3,7,", b"mxve,3,7,", b"3,7,", b"7,", b"mo7,"):
            self.pair()
            self.assertEqual(self.heard_after(damaged), self.prompt, damaged)
            self.server.advance(60)
            self.assertEqual((self.red.read(), self.blue.read()), (b"", b""))
            self.red.send(reply_to(self.prompt))
            self.assertIn(b"move,", self.blue.read())

    def test_no_run_of_lost_bytes_leaves_the_board_waiting_or_plays_another_move(self):
        self.pair()
        move = reply_to(self.prompt)
        self.red.send(move)
        after_move = self.red.read()
        for start in range(len(move)):
            for end in range(start + 1, len(move) + 1):
                if not (damaged := move[:start] + move[end:]).strip(b","):
                    continue
                self.pair()
                heard = self.heard_after(damaged)
                for _ in range(2):  # its first try again may run into what was left
                    if heard == self.prompt:
                        heard = self.heard_after(move)
                self.assertEqual(heard, after_move, damaged)

    def test_chatter_and_logging_get_no_prompt(self):
        self.pair()
        for chatter in (b"AT+CIPSEND=9\r\n", b"OK\r\n", b"die 3\n", b"0,1,2,5,6,10,", b"moved\n"):
            self.assertEqual(self.heard_after(chatter), b"", chatter)

    def test_damage_out_of_turn_gets_nothing(self):
        self.pair()
        self.blue.send(b"+++move,6,8,")
        self.server.advance(60)
        self.assertEqual(self.blue.read(), b"")

    def test_board_that_proves_to_be_slow_is_not_asked_again(self):
        self.pair()
        move = reply_to(self.prompt)
        self.assertEqual(self.heard_after(move[:7]), self.prompt)
        self.red.send(move[7:])
        self.blue.send(reply_to(self.blue.read()))
        self.red.read()
        self.assertEqual(self.heard_after(b"move,1,"), b"")


class DropTests(Pair):
    def drop_red(self):
        operator = {"Authorization": f"Bearer {OPERATOR_TOKEN}"}
        path = f"/api/v1/operator/clients/{self.red.protocol.trace.id}/drop"
        self.assertEqual(self.server.request("POST", path, headers=operator).status, 200)

    def test_dropped_board_is_told_and_the_history_says_who_dropped_it(self):
        self.pair()
        self.drop_red()
        self.assertEqual((self.red.read(), self.blue.read()), (b"abort,", b"abort,"))
        self.assertEqual(self.newest()["headline"], "Red was dropped by the operator; nobody won")


class ParticipantTests(Pair):
    def test_winner_and_loser_are_scored(self):
        self.pair()
        self.server.advance(600)
        self.assertEqual(
            self.newest()["participants"],
            [
                {"seat": "red", "name": "Red", "bot": False, "score": 0},
                {"seat": "blue", "name": "Blue", "bot": False, "score": 1},
            ],
        )

    def test_nobody_is_scored_when_a_board_goes(self):
        self.pair()
        self.red.hang_up()
        self.assertEqual([each["score"] for each in self.newest()["participants"]], [None, None])
