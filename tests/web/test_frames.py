"""The short way with a move's frames agrees with the library's codec."""

from hypothesis import example, given, settings
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from boardsvc.web.frames import frame, is_one_frame, whole_message

seeded = settings(derandomize=True, deadline=None, max_examples=300)
SIZES = (0, 1, 124, 125, 126, 127, 128, 1000)


class FrameTests(SynchronousTestCase):
    def test_a_frame_is_made_as_the_library_makes_it(self):
        for size in (*SIZES, 70_000):
            for opcode in (Opcode.TEXT, Opcode.BINARY):
                expected = Frame(opcode, b"%" * size).serialize(mask=False)
                self.assertEqual(frame(opcode, b"%" * size), expected)

    def test_a_whole_message_is_read_and_a_byte_more_or_less_is_not(self):
        for size in SIZES:
            data = Frame(Opcode.BINARY, b"x" * size).serialize(mask=True)
            self.assertEqual(
                [is_one_frame(each) for each in (data[:-1], data, data + b"x")],
                [False, True, False],
            )
            self.assertEqual(whole_message(data), (Opcode.BINARY, b"x" * size))

    @seeded
    @given(st.integers(0, 255), st.sampled_from([0, 0x80]), st.sampled_from(SIZES), st.booleans())
    @example(0x8A, 0x80, 126, True)
    @example(0x8A, 0x80, 0, False)
    @example(0x81, 0x80, 127, False)
    @example(0x81, 0, 1, False)
    def test_whatever_is_read_the_library_reads_alike(self, first, masked, size, is_long):
        length = (
            bytes([masked | 126]) + size.to_bytes(2) if is_long else bytes([masked | size % 128])
        )
        data = bytes([first]) + length + b"mask" + b"x" * size
        if is_one_frame(data) and (whole := whole_message(data)):
            codec = ServerProtocol(state=State.OPEN)
            codec.receive_data(data)
            self.assertEqual(codec.events_received(), [Frame(*whole)])
            self.assertEqual(codec.data_to_send(), [])
