"""The server's own bots: `--bots-after` and `--demo`."""

from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.lifecycle import StopReason
from boardsvc.core.rooms.house_rules import SPECTATOR_PAUSE
from boardsvc.core.strategy import BotLevel
from boardsvc.games.einstein.plugin import GAME
from tests.games.einstein.boards import OPENING, play, reply_to, serve
from tests.support.live import LiveServer

UPDATE = rb"update,(-?\d+,){12}"
PROMPT = rb"move,[0-5],"


class BotCase(SynchronousTestCase):
    def against_bot(self, *arguments):
        self.server = serve("--bots-after", "0", *arguments)
        self.board = self.server.connect()
        self.prompt = self.board.read()

    def finish(self, heard):
        while not self.board.closed:
            self.board.send(reply_to(heard))
            heard = self.board.read()
        self.assertRegex(heard, UPDATE + b"(win|lose),$")

    def events(self):
        return self.server.get("/api/v1/matches/1/events")["events"]

    def types(self):
        return [event["type"] for event in self.events()]


class SeatingTests(BotCase):
    def test_board_waits_for_ever_by_default(self):
        server = serve()
        board = server.connect()
        server.advance(3600)
        self.assertEqual(board.read(), b"wait,")

    def test_bot_takes_blue_once_the_wait_is_over(self):
        server = serve("--bots-after", "5")
        board = server.connect()
        server.advance(4.9)
        self.assertEqual(board.read(), b"wait,")
        server.advance(0.2)
        self.assertRegex(board.read(), b"^" + OPENING + PROMPT + b"$")

    def test_second_board_that_comes_in_time_keeps_its_seat(self):
        server = serve("--bots-after", "5")
        red, blue = server.connect(), server.connect()
        server.advance(10)
        red.send(reply_to(red.read()))
        self.assertRegex(blue.read(), rb"move,\d+,$")
        self.assertEqual(server.get("/api/v1/matches/1")["view"]["bots"], [])

    def test_board_that_comes_while_a_bot_sits_down_waits_for_a_game_of_its_own(self):
        server = serve("--bots-after", "5")
        server.connect()
        server.commits.hold()
        server.advance(5)
        late = server.connect()
        server.commits.release()
        self.assertEqual(late.read(), b"wait,")

    def test_board_that_leaves_takes_its_wait_with_it(self):
        server = serve("--bots-after", "5")
        first = server.connect()
        server.advance(4)
        first.hang_up()
        second = server.connect()
        server.advance(4)
        self.assertEqual(second.read(), b"wait,")
        self.assertEqual(len(server.get("/api/v1/matches")["matches"]), 1)

    def test_bot_can_be_seated_at_once_and_only_once(self):
        self.server = serve()
        board = self.server.connect()
        self.server.registry.live(1).fill_with_bots()
        self.server.registry.live(1).fill_with_bots()
        self.assertRegex(board.read(), b"^wait," + OPENING + PROMPT + b"$")
        self.assertEqual(self.types(), ["started", "rolled"])

    def test_match_that_the_operator_has_stopped_gets_no_bot(self):
        self.server = serve("--bots-after", "5")
        board = self.server.connect()
        match = self.server.registry.live(1)
        match.stop(StopReason.OPERATOR)
        match.fill_with_bots()
        self.server.advance(10)
        self.assertEqual((board.read(), board.closed), (b"wait,abort,", True))
        self.assertEqual(self.types(), ["stopped"])
        self.assertEqual(self.server.connect().read(), b"wait,")

    def test_record_and_view_say_which_side_is_a_bot(self):
        self.against_bot()
        self.server = self.server.restart()
        self.assertEqual(self.events()[0]["bots"], ["blue"])
        self.assertEqual(self.server.get("/api/v1/matches/1")["view"]["bots"], ["blue"])


class PlayTests(BotCase):
    def test_bot_answers_each_move_until_the_game_ends(self):
        self.against_bot()
        self.board.send(reply_to(self.prompt))
        heard = self.board.read()
        self.assertRegex(heard, b"^" + UPDATE * 2 + PROMPT + b"$")
        self.finish(heard)
        self.assertEqual(self.types()[-1], "won")

    def test_bot_thinks_at_the_level_asked_for(self):
        self.against_bot("--bot-level", "easy")
        run, questions = self.server.workers.run, []

        def spy(function, *question, timeout):
            questions.append(question)
            return run(function, *question, timeout=timeout)

        self.server.workers.run = spy
        self.finish(self.prompt)
        self.assertEqual({level for _, _, level, _ in questions}, {BotLevel.EASY})

    def test_bot_plays_on_without_its_workers(self):
        self.against_bot()
        self.server.workers.broken = True
        self.finish(self.prompt)

    def test_thinking_bot_holds_nobody_up_and_never_loses_on_time(self):
        self.against_bot("--arduino-turn-timeout", "1")
        self.server.workers.hold()
        self.board.send(reply_to(self.prompt))
        update = self.board.read()
        self.server.advance(2)
        self.board.send(b"move,0,1,")
        self.assertEqual(self.board.read(), update)
        self.server.workers.release()
        self.assertRegex(self.board.read(), b"^" + UPDATE + PROMPT + b"$")
        self.server.advance(1)
        self.assertEqual(self.board.read(), b"lose,")

    def test_move_that_is_ready_after_the_game_has_ended_is_dropped(self):
        self.against_bot()
        self.server.workers.hold()
        self.board.send(reply_to(self.prompt))
        self.server.commits.hold()
        self.board.hang_up()
        self.server.workers.release()
        self.server.commits.release()
        self.assertEqual(self.types(), ["started", "rolled", "moved", "rolled", "aborted"])

    def test_bot_waits_out_a_full_disk(self):
        self.against_bot()
        self.server.workers.hold()
        self.board.send(reply_to(self.prompt))
        self.board.read()
        self.server.disk.fill()
        self.server.workers.release()
        self.server.advance(1000)
        self.assertEqual(self.board.read(), b"")
        self.server.disk.free()
        self.server.advance(2)
        heard = self.board.read()
        self.assertRegex(heard, b"^" + UPDATE + PROMPT + b"$")
        self.finish(heard)


class DemoTests(SynchronousTestCase):
    def setUp(self):
        self.server = serve("--demo")

    def matches(self):
        return self.server.get("/api/v1/matches")["matches"]

    def test_two_bots_play_at_a_pace_that_can_be_followed(self):
        self.server.advance(3.5 * SPECTATOR_PAUSE)
        match = self.server.get("/api/v1/matches/1")
        self.assertEqual((match["headline"], match["view"]["bots"]), ("Move 4", ["red", "blue"]))

    def test_games_follow_each_other_and_none_is_stored(self):
        seen = set()
        for _ in range(100):
            self.server.advance(2)
            matches = self.matches()
            self.assertLessEqual(len(matches), 1)
            seen |= {match["id"] for match in matches}
        self.assertGreater(len(seen), 2)
        self.assertEqual(self.server.disk.sql("SELECT count(*) FROM events").fetchone(), (0,))

    def test_stopped_game_is_replaced(self):
        self.server.registry.live(1).stop(StopReason.OPERATOR)
        self.server.advance(5)
        self.assertEqual([(m["id"], m["state"]) for m in self.matches()], [(2, "playing")])

    def test_boards_still_meet_each_other(self):
        red = self.server.connect()
        self.server.advance(9)
        self.assertEqual((red.read(), self.server.connect().read()), (b"wait,", OPENING))

    def test_lone_board_gets_a_bot_after_ten_seconds(self):
        board = self.server.connect()
        self.server.advance(10)
        self.assertRegex(board.read(), b"^wait," + OPENING + PROMPT + b"$")

    def test_shutdown_leaves_no_timer(self):
        self.server.advance(2)
        self.server.shut_down()
        self.assertEqual(self.server.clock.getDelayedCalls(), [])


class WorkerTests(TestCase):
    async def test_board_plays_the_hard_bot_in_real_workers(self):
        flags = ["--arduino-gap", "0", "--bots-after", "0", "--bot-level", "hard"]
        server = await LiveServer.start(self, [GAME], *flags)
        verdict = await play(await server.connect("einstein"))
        match = await server.get("/api/v1/matches/1")
        self.assertEqual(match["winner"], {b"win": "red", b"lose": "blue"}[verdict])
