"""The instructions that no board needs: `bot,` and `explain,`."""

from twisted.trial.unittest import SynchronousTestCase

from tests.games.einstein.boards import OPENING, serve
from tests.tournaments.boards import Board, play_out
from tests.tournaments.served import begin


class RequestTests(SynchronousTestCase):
    def test_a_waiting_board_gets_a_bot_with_no_flag(self):
        board = Board(serve(), says="bot,")
        play_out(board)
        self.assertRegex(board.heard, rb"^wait,update,.*,(win|lose),$")

    def test_so_does_a_guest_that_asks_while_keys_are_awaited_but_no_entrant(self):
        server = serve()
        begin(server, "einstein", [{"name": name, "key": name} for name in "AB"])
        guest, entrant = Board(server, says="bot,"), Board(server, says="key,A,bot,")
        server.advance(1)
        self.assertEqual((OPENING in guest.read(), entrant.read()), (True, b"wait,"))

    def test_the_word_in_a_sketch_s_chatter_calls_none(self):
        self.assertEqual(Board(serve(), says="my bot is ready\r\n").read(), b"wait,")

    def test_after_explain_each_refusal_is_a_line(self):
        board = Board(serve(), says="explain,key,old,start,")
        self.assertRegex(board.read(), rb"^wait,#unknown-key: [^\n]+\n$")
