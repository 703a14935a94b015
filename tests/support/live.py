"""The real server on real sockets, in this process."""

from collections import deque

import treq
from twisted.internet import defer, endpoints, protocol, reactor
from twisted.web.client import HTTPConnectionPool

from boardsvc.service import Server
from tests.support.memory import OPERATOR_TOKEN, settings_for
from tests.support.openapi import check_every_reply, document


class Socket(protocol.Protocol):
    """A client's socket. `await recv()` gives one read's bytes, and b"" at the end."""

    def __init__(self):
        self._reads = defer.DeferredQueue()
        self._buffer = deque()
        self.closed = defer.Deferred()

    def dataReceived(self, data):
        self._reads.put(data)

    def connectionLost(self, reason):
        self._reads.put(b"")
        self.closed.callback(None)

    def send(self, data):
        self.transport.write(data.encode() if isinstance(data, str) else data)

    async def recv(self):
        if self._buffer:
            return self._buffer.popleft()
        data = await self._reads.get()
        if not data:
            self._reads.put(b"")
        return data

    async def until(self, terminator):
        """The bytes before the next `terminator`; raises EOFError if there is none."""
        data = b""
        while terminator not in data:
            if not (more := await self.recv()):
                raise EOFError(data)
            data += more
        found, _, rest = data.partition(terminator)
        if rest:
            self._buffer.appendleft(rest)
        return found

    async def rest(self):
        """Everything up to the server's hanging up."""
        data = b""
        while more := await self.recv():
            data += more
        return data

    def close(self):
        self.transport.abortConnection()
        return self.closed


class Endpoints:
    """Clients of a server whose `ports`, by kind of game and "http", are known."""

    def __init__(self, test, ports):
        self._test = test
        self.ports = ports

    async def connect(self, kind):
        endpoint = endpoints.TCP4ClientEndpoint(reactor, "127.0.0.1", self.ports[kind])
        socket = await endpoints.connectProtocol(endpoint, Socket())
        socket.transport.setTcpNoDelay(True)
        self._test.addCleanup(socket.close)
        return socket

    def url(self, path):
        return f"http://127.0.0.1:{self.ports['http']}{path}"

    def request(self, method, path, **arguments):
        pool = HTTPConnectionPool(reactor, persistent=False)
        return treq.request(method, self.url(path), pool=pool, **arguments)

    async def get(self, path):
        return await self._json("GET", path)

    async def post(self, path, body):
        return await self._json("POST", path, json=body)

    async def _json(self, method, path, **arguments):
        response = await self.request(method, path, **arguments)
        [content_type] = response.headers.getRawHeaders("Content-Type")
        document().check(method, path, response.code, content_type, await response.content())
        return await response.json()


class LiveServer(Endpoints):
    @classmethod
    async def start(cls, test, games, *arguments, data=None):
        """Serve `games` on free loopback ports until the test ends."""
        data = data or test.mktemp()
        ports = [part for game in games if game.port for part in (game.port, 0)]
        common = ["--interface", "127.0.0.1", "--http-port", 0, "--data", data, "--seed", 1]
        service = Server(reactor, games, settings_for(games, *common, *ports, *arguments))
        service.access.token = OPERATOR_TOKEN
        if "http" in service.listeners:
            factory = service.listeners["http"]._factory
            check_every_reply(getattr(factory, "_served", factory))
        service.startService()
        self = cls(test, {kind: each.port_number for kind, each in service.listeners.items()})
        self.service, self.data = service, data
        test.addCleanup(self.stop)
        await service.ready
        return self

    def stop(self):
        return self.service.stopService() if self.service.running else defer.succeed(None)
