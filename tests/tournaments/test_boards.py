"""Who a board is, and what becomes of a known one that goes."""

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.einstein.introduction import Key, KeyMask, Name
from boardsvc.games.einstein.rules import Move
from boardsvc.games.einstein.wire import TokenParser
from tests.games.einstein.boards import OPENING, serve
from tests.tournaments.boards import Board, play_out
from tests.tournaments.served import operate

ADA = {"name": "Ada", "key": "Open Sesame"}
BEN = {"name": "Ben", "address": "10.0.0.2"}


def cut(data, places):
    ends = [0, *sorted(places), len(data)]
    return [data[start:end] for start, end in pairwise(ends)]


class WireTests(SynchronousTestCase):
    STREAM = "NAME,Équipe 3 move,\r\n+++Key,Open Sesame\r\nmove,3,7,".encode()

    @settings(derandomize=True, max_examples=100, deadline=None)
    @given(st.lists(st.integers(0, len(STREAM))))
    def test_text_keeps_its_case_and_spaces_and_a_key_never_shows(self, places):
        parser, mask, commands, shown = TokenParser(), KeyMask(), [], b""
        for data in cut(self.STREAM, places):
            commands += parser.feed(data)
            shown += mask.mask(data)
            self.assertNotIn(b"Op", parser.unparsed)
        self.assertEqual(commands, [Name("Équipe 3 move"), Key("Open Sesame"), Move(3, 7)])
        self.assertEqual(shown, self.STREAM.replace(b"Open Sesame", b"*" * 11))

    def test_the_word_key_in_a_sketch_s_chatter_eats_no_move(self):
        self.assertEqual([*TokenParser().feed(b"press a key\r\nmove,3,7,")][-1], Move(3, 7))

    def test_text_that_cannot_be_used_is_refused_with_its_cause(self):
        for data, code in (
            (b"name,J\xfcrgen,", "not-utf-8"),
            (b"name,\x1b[2J,", "bad-name"),
            (b"name," + b"x" * 33 + b",", "bad-name"),
            (b"key," + b"x" * 500 + b",", "long-token"),
        ):
            [refusal, move] = TokenParser().feed(data + b"move,3,7,")
            self.assertEqual((refusal.code, move), (code, Move(3, 7)))


class BoardCase(SynchronousTestCase):
    def serve(self, *flags):
        self.server = serve(*flags)
        operate(self.server, "players", {"players": [ADA, BEN]})

    def ada(self):
        return Board(self.server, says=f"name,x,key,{ADA['key']},start,")

    def ben(self):
        return Board(self.server, BEN["address"])

    def match(self, number=1):
        return self.server.get(f"/api/v1/matches/{number}")

    def scores(self, number=1):
        return {each["name"]: each["score"] for each in self.match(number)["participants"]}


class NameTests(BoardCase):
    def test_boards_are_paired_at_once_and_named_afterwards(self):
        self.serve()
        red, blue = Board(self.server), Board(self.server)
        self.assertEqual(blue.read(), OPENING)
        red.client.send("name,Team 3,")
        blue.client.send(f"key,{ADA['key']},")
        play_out(red, blue)
        self.assertEqual(self.scores().keys(), {"Team 3", "Ada"})
        self.assertEqual(sum(self.scores().values()), 1)

    def test_only_a_key_or_an_address_proves_a_player(self):
        self.serve()
        play_out(Board(self.server, says="name,Ada,"), self.ben())
        play_out(self.ada(), self.ben())
        games = [len(self.server.get(f"/api/v1/players/{each}")["games"]) for each in (1, 2)]
        self.assertEqual(games, [1, 2])
        [rating] = self.server.get("/api/v1/players/1")["ratings"]
        self.assertEqual((rating["kind"], rating["games"]), ("einstein", 1))

    def test_wrong_key_is_explained_and_plays_as_a_guest(self):
        self.serve()
        board = Board(self.server, says="key,last year,")
        self.assertEqual([code for code, _ in board.client.refusals], ["unknown-key"])
        self.assertEqual(board.read(), b"wait,")

    def test_guessing_is_slowed_down_for_that_address_only(self):
        self.serve()
        for guess in range(20):
            Board(self.server, says=f"key,{guess},").client.hang_up()
        self.assertEqual(self.ada().client.refusals[0][0], "too-many-guesses")
        elsewhere = Board(self.server, "10.0.0.50", f"key,{ADA['key']},")
        self.assertEqual(elsewhere.client.refusals, [])

    def test_key_is_neither_stored_nor_shown(self):
        self.serve()
        ada, ben = self.ada(), self.ben()
        play_out(ada, ben)
        pages = [operate(self.server, path, method="GET") for path in ("players", "clients")]
        pages.append(operate(self.server, f"clients/{ada.client.protocol.trace.id}", method="GET"))
        self.assertIn(b"key,***********,", pages[-1].body)
        stored = self.successResultOf(self.server.journal.tournament_events(0))
        self.assertNotIn(b"Sesame", b"".join([*stored, *(page.body for page in pages)]))

    def test_name_after_a_move_changes_nothing(self):
        self.serve()
        red, _ = Board(self.server), Board(self.server)
        red.move()
        red.client.send("name,Late,")
        self.assertEqual(red.client.refusals[0][0], "late-name")
        self.assertEqual(self.scores().keys(), {"Red", "Blue"})


class GraceTests(BoardCase):
    def start(self, *flags):
        self.serve("--arduino-grace", "30", *flags)
        red, blue = self.ada(), self.ben()
        red.move()
        blue.move()
        red.read()
        blue.read()
        self.asked = red.heard[red.heard.rindex(b"update") :]
        return red, blue

    def test_without_the_flag_a_known_board_that_goes_ends_the_game(self):
        self.serve()
        ada, ben = self.ada(), self.ben()
        ada.client.hang_up()
        self.assertTrue(ben.read().endswith(b"abort,"))

    def test_board_comes_back_to_its_prompt(self):
        ada, ben = self.start()
        ada.client.hang_up()
        self.server.advance(29)
        ada = self.ada()
        self.assertEqual((ada.read(), ben.read()), (self.asked, b""))
        self.server.advance(60)
        play_out(ada, ben)
        self.assertIn(self.match()["headline"][-8:], ("its goal", "ry piece"))

    def test_new_connection_replaces_one_that_is_half_open(self):
        stale, _ = self.start()
        self.assertTrue(self.ada().read().endswith(self.asked))
        self.assertTrue(stale.client.closed)
        self.assertEqual(self.match()["state"], "playing")

    def test_past_the_grace_it_forfeits(self):
        ada, ben = self.start()
        ada.client.hang_up()
        self.server.advance(30)
        self.assertEqual((ben.read(), self.scores()), (b"win,", {"Ada": 0, "Ben": 1}))

    def test_grace_stands_still_while_the_disk_is_full(self):
        ada, _ = self.start()
        self.server.disk.fill()
        ada.move()
        ada.client.hang_up()
        self.server.advance(100)
        self.server.disk.free()
        self.server.advance(10)
        self.assertEqual(self.ada().read(), self.asked)

    def test_if_both_stay_away_nobody_wins(self):
        for board in self.start():
            board.client.hang_up()
        self.server.advance(30)
        self.assertEqual(self.match()["stopped"], "abandoned")

    def test_guest_gets_no_grace_and_abort_asks_for_none(self):
        ada, ben = self.start()
        ada.client.send("abort,")
        self.assertEqual(ben.read(), b"abort,")
        guest, ben = Board(self.server), self.ben()
        guest.client.hang_up()
        self.assertTrue(ben.read().endswith(b"abort,"))

    def test_others_get_a_second_for_a_key_only_while_one_is_awaited(self):
        ada, _ = self.start()
        self.assertEqual((guest := Board(self.server)).read(), b"wait,")
        guest.client.hang_up()
        ada.client.hang_up()
        self.assertEqual((guest := Board(self.server)).read(), b"")
        self.server.advance(1)
        self.assertEqual(guest.read(), b"wait,")

    def test_game_goes_on_after_a_crash_however_long_the_server_was_down(self):
        self.start()
        self.server = self.server.restart(after=600)
        ben, ada = self.ben(), self.ada()
        self.assertEqual(ada.read(), self.asked)
        self.server.advance(1)
        play_out(ada, ben)
        self.assertEqual(sorted(self.scores().values()), [0, 1])

    def test_clean_stop_says_no_abort_and_costs_nothing(self):
        ada, ben = self.start()
        self.server.shut_down()
        self.assertEqual((ada.read(), ben.read(), ada.client.closed), (b"", b"", True))
        self.server = self.server.restart()
        self.assertEqual(self.ada().read(), self.asked)

    def test_game_with_a_guest_does_not_outlive_the_server(self):
        self.serve("--arduino-grace", "30")
        self.ada(), Board(self.server)
        self.server = self.server.restart()
        self.assertEqual(self.match()["stopped"], "interrupted")
