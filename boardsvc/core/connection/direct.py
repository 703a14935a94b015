"""Writing to a socket at once, and not in the reactor's next turn."""

from collections.abc import Iterator
from contextlib import contextmanager

from twisted.internet import tcp
from twisted.internet.interfaces import ITransport


class Outbox:
    """Holds the replies to one commit, and sends them in a row.

    With a system call between one game's move and the next's, a busy server is a tenth slower.
    """

    def __init__(self) -> None:
        self.held: list[tuple[DirectWriter, bytes]] | None = None

    @contextmanager
    def holding(self) -> Iterator[None]:
        """A transport that is closed meanwhile loses nothing, as it closes in a later turn."""
        if self.held is not None:
            yield
            return
        held = self.held = []
        try:
            yield
        finally:
            self.held = None
            for writer, data in held:
                writer.write(data)


class DirectWriter:
    """For a wire that sends few messages at a time.

    It saves two system calls for each, and so 8% of an EinStein move's CPU.
    """

    __slots__ = ("_socket", "_transport", "outbox")

    def __init__(self, transport: ITransport) -> None:
        """Nothing may be waiting in the transport's own buffer."""
        self._transport = transport
        #: For a writer that all of its connection's output goes through.
        self.outbox: Outbox | None = None
        self._socket = transport.getHandle() if type(transport) is tcp.Server else None

    def write(self, data: bytes) -> None:
        if self._socket is not None:
            if self.outbox is not None and (held := self.outbox.held) is not None:
                held.append((self, data))
                return
            try:
                written = self._socket.send(data)
            except OSError:
                written = 0
            if written == len(data):
                return
            # Twisted buffers the rest, or finds the error. Nothing may overtake that from now on.
            self._socket, data = None, data[written:]
        self._transport.write(data)
