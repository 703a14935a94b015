"""A blocking connection to a game server, for a policy that plays over the real wire."""

import socket
from collections import deque
from typing import Self

#: In seconds: for the connection, and for a greeting where the wire has one.
CONNECT_TIMEOUT = 10.0
READ_SIZE = 65536
MAX_TOKEN = 1 << 22  # a Zappy `Look` has a word for every stone in sight


class ServerError(ConnectionError):
    """The server refused the player, hung up too soon, or said something unreadable."""


class Connection:
    def __init__(self, host: str, port: int, timeout: float | None) -> None:
        """After `timeout` seconds of silence, a read raises TimeoutError."""
        self._socket = socket.create_connection((host, port), CONNECT_TIMEOUT)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.settimeout(timeout)
        self._unfinished = b""
        #: Tokens that have arrived, and that `token` has not returned yet.
        self.unread: deque[bytes] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._socket.close()

    def set_timeout(self, timeout: float | None) -> None:
        self._socket.settimeout(timeout)

    def send(self, data: bytes) -> None:
        self._socket.sendall(data)

    def receive(self) -> bytes:
        """One read. It is empty once the server has hung up."""
        try:
            return self._socket.recv(READ_SIZE)
        except ConnectionResetError:
            return b""

    def token(self, separator: bytes) -> bytes | None:
        """The bytes up to the next separator, or None once the server has hung up."""
        while not self.unread:
            if not (data := self.receive()):
                return None
            *tokens, self._unfinished = (self._unfinished + data).split(separator)
            if len(self._unfinished) > MAX_TOKEN:
                raise ServerError(f"the server sent over {MAX_TOKEN >> 20} MiB without a break")
            self.unread += tokens
        return self.unread.popleft()


def hung_up() -> ServerError:
    return ServerError("the server closed the connection before the game ended")
