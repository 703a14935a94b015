"""Writing to a socket at once, and not in the reactor's next turn."""

from twisted.internet import tcp
from twisted.internet.interfaces import ITransport


class DirectWriter:
    """For a wire that sends few messages at a time.

    It saves two system calls for each, and so 8% of an EinStein move's CPU.
    """

    __slots__ = ("_socket", "_transport")

    def __init__(self, transport: ITransport) -> None:
        """Nothing may be waiting in the transport's own buffer."""
        self._transport = transport
        self._socket = transport.getHandle() if type(transport) is tcp.Server else None

    def write(self, data: bytes) -> None:
        if self._socket is not None:
            try:
                written = self._socket.send(data)
            except OSError:
                written = 0
            if written == len(data):
                return
            # Twisted buffers the rest, or finds the error. Nothing may overtake that from now on.
            self._socket, data = None, data[written:]
        self._transport.write(data)
