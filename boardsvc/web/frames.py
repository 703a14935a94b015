"""A move's WebSocket frames, made and read without the library's general codec.

Through the codec, a move takes a tenth more CPU. Every other frame that comes is left to it.
"""

from websockets.frames import Frame, Opcode
from websockets.utils import apply_mask

_FINAL = _MASKED = 0x80
_LONGEST_SHORT = 125  # the second byte holds such a length itself
_TWO_BYTE_LENGTH = 126
_WHOLE = {_FINAL | opcode: opcode for opcode in (Opcode.TEXT, Opcode.BINARY, Opcode.PONG)}


def frame(opcode: Opcode, message: bytes) -> bytes:
    """As a server sends it."""
    if len(message) <= _LONGEST_SHORT:
        return b"%c%c%s" % (_FINAL | opcode, len(message), message)
    return Frame(opcode, message).serialize(mask=False)


def is_one_frame(data: bytes) -> bool:
    """Whether it is exactly one frame of a client's, if a frame begins there."""
    if len(data) < 6:
        return False
    length = data[1] - _MASKED
    if length == _TWO_BYTE_LENGTH:
        return _LONGEST_SHORT < len(data) - 8 == int.from_bytes(data[2:4])
    return len(data) - 6 == length <= _LONGEST_SHORT


def whole_message(data: bytes) -> tuple[Opcode, bytes] | None:
    """What one frame holds, unless that is a fragment, or needs an answer."""
    opcode, is_long = _WHOLE.get(data[0]), data[1] == _MASKED | _TWO_BYTE_LENGTH
    if opcode is None or (is_long and opcode is Opcode.PONG):
        return None
    start = 8 if is_long else 6
    return opcode, apply_mask(data[start:], data[start - 4 : start])
