"""Conversations with boards."""

from twisted.internet import defer
from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.games.einstein.plugin import GAME
from tests.games.einstein.boards import OPENING, play, reply_to, serve
from tests.support.live import LiveServer


class Pair(SynchronousTestCase):
    def pair(self, *arguments):
        """Start a game, and keep what red was sent as `self.prompt`."""
        self.server = serve(*arguments)
        self.red = self.server.connect()
        self.assertEqual(self.red.read(), b"wait,")
        self.blue = self.server.connect()
        self.prompt = self.red.read()
        self.blue_opening = self.blue.read()

    def newest(self):
        return self.server.get("/api/v1/matches")["matches"][0]


class PlayTests(Pair):
    def test_second_board_starts_the_game_and_red_moves_first(self):
        self.pair()
        self.assertRegex(self.prompt, b"^" + OPENING + rb"move,[0-5],$")
        self.assertEqual(self.blue_opening, OPENING)

    def test_both_see_a_move_and_the_other_is_asked(self):
        self.pair()
        self.red.send(reply_to(self.prompt))
        update = self.red.read()
        self.assertRegex(update, rb"^update,(-?\d+,){12}$")
        self.assertNotEqual(update, OPENING)
        self.assertRegex(self.blue.read(), b"^" + update + rb"move,([6-9]|1[01]),$")

    def test_last_update_is_followed_by_the_verdicts_and_a_close(self):
        self.pair()
        mover, other, heard = self.red, self.blue, self.prompt
        while not mover.closed:
            mover.send(reply_to(heard))
            mover, other, heard = other, mover, other.read()
        self.assertRegex(heard, rb"update,(-?\d+,){12}lose,$")
        self.assertRegex(other.read(), rb"update,(-?\d+,){12}win,$")
        self.assertTrue(other.closed)
        self.assertEqual(self.newest()["winner"], "red" if other is self.red else "blue")
        self.assertIsNone(self.server.registry.live(1))

    def test_pairs_play_apart(self):
        self.pair()
        third, fourth = self.server.connect(), self.server.connect()
        self.assertEqual(fourth.read(), OPENING)
        third.send(reply_to(third.read()))
        self.assertEqual((self.red.read(), self.blue.read()), (b"", b""))

    def test_random_layout_shuffles_each_side_over_its_own_cells(self):
        self.pair("--arduino-layout", "random")
        cells = [int(token) for token in self.blue_opening.split(b",")[1:-1]]
        self.assertNotEqual(self.blue_opening, OPENING)
        self.assertEqual(set(cells[:6]), {0, 1, 2, 5, 6, 10})
        self.assertEqual(set(cells[6:]), {14, 18, 19, 22, 23, 24})

    def test_mirrored_blue_plays_and_is_corrected_as_red(self):
        self.pair("--arduino-view", "mirrored")
        self.red.send(reply_to(self.prompt))
        seen, truth = self.blue.read(), self.red.read()
        cells = [int(token) for token in truth.split(b",")[1:13]]
        turned = [cell if cell < 0 else 24 - cell for cell in reversed(cells)]
        piece = int(seen.split(b",")[14])
        self.assertEqual([int(token) for token in seen.split(b",")[1:13]], turned)
        self.assertLess(piece, 6)
        self.blue.send(b"move,%d,24," % piece)
        self.assertIn(f"piece {piece} on cell {turned[piece]} can reach", self.blue.refusals[0][1])
        self.blue.send(reply_to(seen))
        self.assertEqual(int(self.red.read().split(b",")[12 - piece]), 24 - turned[piece] - 6)


class RealBoardTests(Pair):
    def test_missing_last_comma_is_supplied_after_half_a_second(self):
        self.pair()
        self.red.send(reply_to(self.prompt)[:-1])
        self.server.advance(0.49)
        self.assertEqual(self.red.read(), b"")
        self.server.advance(0.02)
        self.assertTrue(self.red.read().startswith(b"update,"))

    def test_slow_board_may_pause_inside_a_move(self):
        self.pair()
        move = reply_to(self.prompt)
        for part in (move[:2], move[2:7], move[7:]):
            self.red.send(part)
            self.server.advance(5)
        self.assertIn(b"move,", self.blue.read())
        self.assertEqual(self.red.refusals, [])

    def test_modem_chatter_is_skipped_and_recorded(self):
        self.pair()
        self.red.send(b"AT+CIPSEND=9\r\n")
        self.assertEqual(self.red.read(), b"")
        self.assertEqual([code for code, _ in self.red.refusals], ["unknown-word"])
        self.red.send(reply_to(self.prompt))
        self.assertIn(b"move,", self.blue.read())

    def test_illegal_or_malformed_move_is_asked_again_with_the_same_roll(self):
        self.pair()
        for move in (b"move,11,0,", b"move,0,24,", b"move,x,7,", b"move,-1,-1,"):
            self.red.send(move)
            self.assertEqual(self.red.read(), self.prompt)
        self.assertEqual(self.blue.read(), b"")

    def test_hundredth_illegal_move_in_one_turn_loses(self):
        self.pair()
        self.red.send(b"move,9,9," * 98 + b"move,a,b,")
        self.assertEqual(self.red.read(), self.prompt * 99)
        self.red.send(b"move,9,9,")
        self.assertEqual((self.red.read(), self.blue.read()), (b"lose,", b"win,"))

    def test_count_of_illegal_moves_starts_afresh_each_turn(self):
        self.pair()
        self.red.send(b"move,9,9," * 99 + reply_to(self.prompt))
        prompt = self.blue.read()
        self.blue.send(b"move,0,0,")
        self.assertEqual(self.blue.read(), prompt)

    def test_move_out_of_turn_gets_only_an_update_and_is_never_counted(self):
        self.pair()
        self.blue.send(b"move,6,8,move,x,y," * 60)
        self.assertEqual(self.blue.read(), OPENING * 120)
        self.assertEqual(self.red.read(), b"")

    def test_first_start_is_silent_and_a_later_one_repeats_the_state(self):
        self.pair()
        for board, state in ((self.red, self.prompt), (self.blue, OPENING)):
            board.send(b"start,")
            self.assertEqual(board.read(), b"")
            board.send(b"start,")
            self.assertEqual(board.read(), state)

    def test_waiting_board_is_told_to_wait_whatever_it_asks(self):
        board = serve().connect()
        board.send(b"start,start,move,0,1,")
        self.assertEqual(board.read(), b"wait," * 3)

    def test_abort_reaches_the_other_board_and_closes_both(self):
        self.pair()
        self.blue.send(b"abort,")
        self.assertEqual((self.red.read(), self.blue.read()), (b"abort,", b""))
        self.assertTrue(self.red.closed and self.blue.closed)
        self.assertEqual(self.newest()["headline"], "Blue left the game")

    def test_disconnect_is_an_abort(self):
        self.pair()
        self.red.hang_up()
        self.assertEqual(self.blue.read(), b"abort,")
        self.assertTrue(self.blue.closed)

    def test_waiting_board_that_leaves_is_forgotten(self):
        server = serve()
        server.connect().hang_up()
        server.connect().send(b"abort,")
        self.assertEqual(server.get("/api/v1/matches"), {"matches": []})
        self.assertEqual(server.connect().read(), b"wait,")

    def test_waiting_board_is_never_idle(self):
        server = serve()
        board = server.connect()
        server.advance(3600)
        self.assertFalse(board.closed)

    def test_slow_board_loses_and_illegal_moves_buy_it_no_time(self):
        self.pair()
        self.server.advance(599)
        self.red.send(b"move,9,9,")
        self.red.read()
        self.server.advance(1)
        self.assertEqual((self.red.read(), self.blue.read()), (b"lose,", b"win,"))

    def test_shutdown_aborts_everyone(self):
        self.pair()
        waiting = self.server.connect()
        waiting.read()
        self.server.shut_down()
        for board in (self.red, self.blue, waiting):
            self.assertEqual((board.read(), board.closed), (b"abort,", True))
        [match] = self.server.restart().get("/api/v1/matches")["matches"]
        self.assertEqual(match["stopped"], "interrupted")

    def test_instructions_to_one_board_are_a_gap_apart(self):
        server = serve("--arduino-gap", "0.05")
        red = server.connect()
        server.connect()
        self.assertEqual(red.read(), b"wait,")
        server.advance(0.051)
        self.assertEqual(red.read(), OPENING)
        server.advance(0.048)
        self.assertEqual(red.read(), b"")
        server.advance(0.002)
        self.assertTrue(red.read().startswith(b"move,"))

    def test_endless_noise_ends_the_game(self):
        self.pair()
        self.red.send(b"x" * 65_536)
        self.assertFalse(self.red.closed)
        self.red.send(b"x")
        self.assertEqual((self.red.read(), self.blue.read()), (b"abort,", b"abort,"))
        self.assertTrue(self.red.closed)

    def test_board_past_the_limit_on_matches_is_aborted(self):
        self.pair("--max-matches", "1")
        board = self.server.connect()
        self.assertEqual((board.read(), board.closed), (b"abort,", True))


class JournalTests(Pair):
    def test_nobody_hears_of_a_move_before_its_commit(self):
        self.pair()
        self.server.commits.hold()
        self.red.send(reply_to(self.prompt))
        self.assertEqual((self.red.read(), self.blue.read()), (b"", b""))
        self.server.commits.release()
        self.assertIn(b"move,", self.blue.read())

    def test_board_that_leaves_during_its_commit_leaves_a_whole_record(self):
        self.pair()
        self.server.commits.hold()
        self.red.send(reply_to(self.prompt))
        self.red.hang_up()
        self.server.commits.release()
        events = self.server.get("/api/v1/matches/1/events")["events"]
        self.assertEqual(
            [event["type"] for event in events], ["started", "rolled", "moved", "rolled", "aborted"]
        )

    def test_full_disk_refuses_moves_and_stops_the_clock_until_it_is_freed(self):
        self.pair()
        self.server.advance(590)
        self.server.disk.fill()
        for _ in range(150):
            self.red.send(reply_to(self.prompt))
            self.assertEqual(self.red.read(), self.prompt)
        self.server.advance(2000)
        self.assertEqual(self.server.request("GET", "/healthz").status, 503)
        self.server.disk.free()
        self.server.advance(9)
        self.assertEqual(self.server.request("GET", "/healthz").status, 200)
        self.assertEqual(self.blue.read(), b"")
        self.red.send(reply_to(self.prompt))
        self.assertIn(b"move,", self.blue.read())

    def test_pair_that_meets_on_a_full_disk_starts_once_it_is_freed(self):
        server = serve()
        server.disk.fill()
        server.connect()
        blue = server.connect()
        server.advance(5)
        self.assertEqual(blue.read(), b"")
        server.disk.free()
        server.advance(1)
        self.assertEqual(blue.read(), OPENING)

    def test_crash_closes_the_match_as_interrupted_and_keeps_its_record(self):
        self.pair()
        self.red.send(reply_to(self.prompt))
        before = self.server.get("/api/v1/matches/1")["view"]["cells"]
        match = self.server.restart().get("/api/v1/matches/1")
        self.assertEqual((match["state"], match["stopped"]), ("finished", "interrupted"))
        self.assertEqual(match["view"]["cells"], before)


class SocketTests(TestCase):
    async def test_two_boards_finish_a_game_with_one_writing_a_byte_at_a_time(self):
        server = await LiveServer.start(self, [GAME], "--arduino-gap", "0")
        red, blue = await server.connect("einstein"), await server.connect("einstein")
        plays = [defer.ensureDeferred(play(red, True)), defer.ensureDeferred(play(blue))]
        self.assertEqual(sorted(await defer.gatherResults(plays)), [b"lose", b"win"])
        self.assertEqual((await red.rest(), await blue.rest()), (b"", b""))
        self.assertEqual((await server.get("/api/v1/matches/1"))["state"], "finished")
