"""Whether a client has got what it was sent, or has lost power without a word."""

import struct
import sys
from collections.abc import Callable
from contextlib import suppress

from twisted.internet.interfaces import IReactorTime

from boardsvc.core.ports import sockets
from boardsvc.core.scheduling.tasks import Timer

FIRST_LOOK = 0.05
#: By then the system has given up on a peer that acknowledges nothing.
CERTAIN_AFTER = sockets.GONE_AFTER + 5


class Receipt:
    """The proof is TCP's acknowledgement, or that the client speaks, or that it stays connected.

    `is_acknowledged` gives None where the system cannot say.
    """

    def __init__(self, clock: IReactorTime, is_acknowledged: Callable[[], bool | None]) -> None:
        #: None until that is known.
        self.received: bool | None = None
        self._is_acknowledged = is_acknowledged
        self._waited = FIRST_LOOK
        self._timer = Timer(clock, self._look)
        self._timer.start(FIRST_LOOK)

    @property
    def missed(self) -> bool:
        """Whether, as far as is known now, it has not arrived."""
        return (self._is_acknowledged() if self.received is None else self.received) is False

    def settle(self, received: bool) -> None:
        if self.received is None:
            self.received = received
            self._timer.close()
            del self._is_acknowledged

    def _look(self) -> None:
        if self._waited >= CERTAIN_AFTER or self._is_acknowledged():
            self.settle(True)
        else:
            pause = min(self._waited, 1)
            self._waited += pause
            self._timer.start(pause)


def is_acknowledged(transport: object) -> bool | None:
    """Whether the peer has acknowledged all that was written to the socket."""
    if sys.platform == "linux" and (handle := sockets.socket_of(transport)) is not None:
        from fcntl import ioctl
        from termios import TIOCOUTQ

        with suppress(OSError, ValueError):  # it has been closed
            return not struct.unpack("i", ioctl(handle, TIOCOUTQ, bytes(4)))[0]
    return None
