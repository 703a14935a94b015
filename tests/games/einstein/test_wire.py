"""Bytes to commands, and instructions to bytes."""

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Refusal
from boardsvc.games.einstein import wire
from boardsvc.games.einstein.rules import Move
from boardsvc.games.einstein.wire import Abort, MalformedMove, Start, TokenParser
from tests.games.einstein.positions import board
from tests.support.cutting import cuttings

WORDS = [b"move", b"MOVE", b"abort", b"start", b"3", b"17", b"-1", b"AT+CIPSEND=9", b"9" * 33]
SEPARATORS = [b",", b" ", b"\0", b"\r\n", b",,", b""]
tokens = st.tuples(st.sampled_from(WORDS) | st.binary(max_size=4), st.sampled_from(SEPARATORS))
streams = st.lists(tokens.map(b"".join) | st.just(b"move,3,7,"), max_size=30).map(b"".join)
SILENCE = object()


def parse(*arrivals):
    parser, heard = TokenParser(), []
    for data in arrivals:
        heard += parser.flush() if data is SILENCE else parser.feed(data)
    return heard


def hear(*arrivals):
    """The commands, with each refusal as its code."""
    return [each.code if isinstance(each, Refusal) else each for each in parse(*arrivals)]


class WritingTests(SynchronousTestCase):
    def test_update_lists_twelve_cells_with_minus_one_for_the_dead(self):
        self.assertEqual(wire.update(board({0: 7, 11: 24})), b"update,7," + b"-1," * 10 + b"24,")

    def test_prompt_and_reply(self):
        self.assertEqual((wire.prompt(3), wire.reply(Move(3, 7))), (b"move,3,", b"move,3,7,"))


class TokenTests(SynchronousTestCase):
    def test_several_instructions_may_come_at_once(self):
        self.assertEqual(hear(b"start,move,3,7,abort,"), [Start(), Move(3, 7), Abort()])

    def test_spaces_nuls_and_line_ends_are_commas_and_empty_tokens_vanish(self):
        for data in (b"move 3 7 ", b"move\x003\x007\0", b"move\r3\n7\r\n", b",,move, 3,,7,\0\0"):
            self.assertEqual(hear(data), [Move(3, 7)], data)

    def test_case_does_not_matter(self):
        self.assertEqual(hear(b"START,Move,3,7,aBoRt,"), [Start(), Move(3, 7), Abort()])

    def test_known_word_drops_an_unfinished_move(self):
        self.assertEqual(hear(b"move,3,abort,"), ["unfinished-move", Abort()])
        self.assertEqual(hear(b"move,start,"), ["unfinished-move", Start()])
        self.assertEqual(hear(b"move,3,move,4,12,"), ["unfinished-move", Move(4, 12)])

    def test_unknown_word_is_skipped_and_the_next_known_one_heard(self):
        self.assertEqual(hear(b"hello,7,move,3,7,"), ["unknown-word", "unknown-word", Move(3, 7)])

    def test_modem_command_is_skipped_even_inside_a_move(self):
        self.assertEqual(hear(b"move,3,AT+CIPSEND=2\r\n7,"), ["unknown-word", Move(3, 7)])

    def test_argument_that_is_no_number_is_named(self):
        self.assertEqual(
            hear(b"move,x,7,move,3,1_0,move,3,\xff,"),
            [
                MalformedMove("the piece must be a number, not `x`"),
                MalformedMove("the cell must be a number, not `1_0`"),
                MalformedMove("the cell must be a number, not `\\xff`"),
            ],
        )

    def test_token_may_have_32_bytes_and_no_more(self):
        self.assertEqual(hear(b"move,3,%032d," % 7), [Move(3, 7)])
        self.assertEqual(hear(b"%033d,abort," % 7), ["long-token", Abort()])

    def test_noise_is_counted_from_the_last_instruction(self):
        noise = b" " * (wire.MAX_NOISE - len(b"start,"))
        self.assertEqual(hear(noise, b"start,", noise, b"start,"), [Start(), Start()])
        self.assertEqual(hear(noise, b" start,", b"abort,"), ["noise"])

    def test_endless_token_is_not_kept(self):
        parser = TokenParser()
        list(parser.feed(b"move,3," + b"7" * 10_000))
        self.assertEqual(parser.unparsed, b"move,3," + b"7" * 33)


class SilenceTests(SynchronousTestCase):
    def test_silence_supplies_the_last_comma(self):
        for data, command in ((b"move,3,7", Move(3, 7)), (b"abort", Abort()), (b"START", Start())):
            self.assertEqual(hear(data), [])
            self.assertEqual(hear(data, SILENCE, b","), [command])

    def test_anything_shorter_may_still_be_finished(self):
        move = b"move,10,7,"
        for cut in range(len(b"move,10,") + 1):
            self.assertEqual(hear(move[:cut], SILENCE, move[cut:]), [Move(10, 7)], cut)

    def test_pause_inside_a_word_that_follows_an_unfinished_move_loses_nothing(self):
        self.assertEqual(hear(b"move,3,ab", SILENCE, b"ort,"), ["unfinished-move", Abort()])
        self.assertEqual(hear(b"move,3,move", SILENCE, b",4,12,"), ["unfinished-move", Move(4, 12)])

    def test_move_that_can_never_be_finished_is_malformed(self):
        for data in (b"move,3;7,", b"move,3;7"):
            self.assertEqual(
                hear(data, SILENCE), [MalformedMove("the piece must be a number, not `3;7`")]
            )


class CuttingTests(SynchronousTestCase):
    @given(streams, st.data())
    def test_any_cutting_of_a_stream_gives_the_same_commands_and_refusals(self, stream, data):
        whole = repr(parse(stream, SILENCE))
        self.assertEqual(repr(parse(*data.draw(cuttings(stream)), SILENCE)), whole)
        self.assertEqual(repr(parse(*(bytes([byte]) for byte in stream), SILENCE)), whole)

    @given(streams, st.integers(0, 60), st.data())
    def test_any_cutting_meets_the_limit_on_noise_at_the_same_place(self, stream, room, data):
        noise = b"x" * (wire.MAX_NOISE - room)
        self.assertEqual(hear(noise, *data.draw(cuttings(stream))), hear(noise + stream))
