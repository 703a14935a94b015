"""Input that waits to be parsed."""

from typing import cast

from twisted.internet.interfaces import IPushProducer, ITransport

MAX_INBOX = 64 * 1024


class Inbox(bytearray):
    """Its owner calls `throttle` after a change, so that nothing is read while it is full."""

    _throttled = False

    def take(self, size: int) -> bytes:
        data = bytes(self[:size])
        del self[:size]
        return data

    def throttle(self, transport: ITransport) -> None:
        if len(self) > MAX_INBOX:
            self._throttled = True
            cast(IPushProducer, transport).pauseProducing()
        elif self._throttled:
            self._throttled = False
            cast(IPushProducer, transport).resumeProducing()

    def discard(self) -> None:
        """The connection has gone, and cannot be resumed."""
        self.clear()
        self._throttled = False
