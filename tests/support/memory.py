"""One game served in memory: a real SQLite journal and real protocols, on a `task.Clock`."""

import json
from functools import cache, partial
from itertools import count

from twisted.internet import defer
from twisted.internet.address import IPv4Address
from twisted.internet.error import ConnectionDone
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure

from boardsvc.core.connection import Connections
from boardsvc.core.connection.inspector import Inspector, NoteKind
from boardsvc.core.host import Host
from boardsvc.core.metrics import Metrics
from boardsvc.core.registry import GameRegistry
from boardsvc.core.workers import WorkerFailure
from boardsvc.options import ServerOptions
from boardsvc.storage.journal import Journal
from boardsvc.storage.sqlite import SQLiteStore
from boardsvc.tournaments.routes import tournament_routes
from boardsvc.tournaments.service import Tournaments
from boardsvc.web import console
from boardsvc.web.access import OperatorAccess
from boardsvc.web.routes import build_site
from boardsvc.web.served_game import ServedGame
from tests.support.clock import Clock
from tests.support.openapi import check_every_reply

EPOCH = 1_800_000_000
OPERATOR_TOKEN = "the-operator"
OPERATOR = {"Authorization": f"Bearer {OPERATOR_TOKEN}"}

# Under Wine, reading the console's files for each server takes ten times as long as its test.
console._load = cache(lambda prefix, folder, load=console._load: list(load(prefix, folder)))


def settings_for(games, *arguments):
    options = ServerOptions(games, games)
    options.parseOptions([str(argument) for argument in arguments])
    return options.settings


class Steps:
    """Calls made on the spot instead of elsewhere, unless a test holds them back."""

    def __init__(self):
        self._held = None

    def hold(self):
        self._held = []

    def release(self):
        held, self._held = self._held, None
        for gate in held:
            gate.callback(None)

    def release_one(self):
        if self._held:
            self._held.pop(0).callback(None)

    def _step(self, call):
        if self._held is None:
            return defer.maybeDeferred(call)
        self._held.append(defer.Deferred())
        return self._held[-1].addCallback(lambda _: call())


class InlineThread(Steps):
    def start(self):
        pass

    def run(self, call):
        return self._step(call)

    def stop(self):
        pass


class InlineWorkers(Steps):
    """Runs the real functions, in this process. Set `broken` to make every call fail."""

    size = 2
    queued = 0
    broken = False

    def run(self, function, *arguments, timeout):
        if self.broken:
            return defer.fail(WorkerFailure("its worker died"))
        return self._step(partial(function, *arguments))


class Disk:
    """A database in memory that outlives the servers which use it."""

    def __init__(self):
        self.store = SQLiteStore.for_writing(":memory:")
        self.store.close = lambda: None
        self.sql = self.store._database.execute

    def fill(self):
        self.sql("PRAGMA query_only = ON")

    def free(self):
        self.sql("PRAGMA query_only = OFF")


class Transport(StringTransport):
    def __init__(self, address, port):
        super().__init__(peerAddress=IPv4Address("TCP", address, port), lenient=True)
        self.writes = []

    def write(self, data):
        super().write(data)
        self.writes.append(data)

    def writeSequence(self, data):
        self.write(b"".join(data))

    def registerProducer(self, producer, streaming):
        self.producer, self.streaming = producer, streaming

    def unregisterProducer(self):
        self.producer = None


class Client:
    """The far end of one connection."""

    def __init__(self, server, protocol, transport):
        self._server = server
        self.protocol = protocol
        self.transport = transport
        self.closed = False

    def send(self, data):
        self.protocol.dataReceived(data.encode() if isinstance(data, str) else data)
        self._server.settle()

    def read(self):
        """Everything that came since the last read."""
        return b"".join(self.read_writes())

    def read_writes(self):
        """The same, one item for each time that the server wrote."""
        writes, self.transport.writes = self.transport.writes, []
        return writes

    def hang_up(self):
        if not self.closed:
            self.closed = True
            self.protocol.connectionLost(Failure(ConnectionDone()))
            self._server.settle()

    @property
    def refusals(self):
        """The (code, reason) of each refusal, as the inspector has them."""
        notes = self.protocol.trace.notes
        return [content for _, kind, content, _ in notes if kind is NoteKind.REFUSED]


class Response:
    """An HTTP reply. `status` is None until it has come."""

    def __init__(self, client):
        self.client = client

    @property
    def _parts(self):
        return self.client.transport.value().partition(b"\r\n\r\n")

    @property
    def status(self):
        return int(self._parts[0].split()[1]) if self._parts[0] else None

    @property
    def headers(self):
        lines = self._parts[0].decode("latin-1").split("\r\n")[1:]
        return {name.lower(): value for name, value in (line.split(": ", 1) for line in lines)}

    @property
    def body(self):
        return self._parts[2]

    def json(self):
        return json.loads(self.body)


class MemoryServer:
    """`MemoryServer(game, "--flag", "value")`, started, and seeded unless told otherwise.

    `game` may be a list of games.
    """

    def __init__(self, game, *arguments, disk=None, now=EPOCH, check_replies=True):
        games = game if isinstance(game, list) else [game]
        self._restart = partial(MemoryServer, game, *arguments, check_replies=check_replies)
        self._clients = []
        self._ports = count(50_000)
        self.clock = Clock()
        self.clock.step(now)
        self.disk = disk or Disk()
        #: `commits.hold()` keeps commits in flight until `commits.release()`.
        self.commits, self.reads = InlineThread(), InlineThread()
        self.workers = InlineWorkers()
        self.settings = settings_for(games, "--seed", "1", *arguments)
        threads = iter([self.commits, self.reads])
        stores = (self.disk.store, self.disk.store)
        self.journal = Journal(lambda: stores, lambda name: next(threads), self.clock)
        self.registry = GameRegistry(self.journal, self.clock, self.settings)
        self.inspector = Inspector(self.clock)
        self.connections = Connections(self.clock, self.inspector, self.settings)
        self.tournaments = Tournaments(self.registry, self.clock, self.settings, InlineWorkers())
        self.host = Host(
            None,
            self.clock,
            self.settings,
            self.registry,
            self.connections,
            self.inspector,
            self.workers,
            Metrics(self.clock),
            self.tournaments,
        )
        served = [ServedGame(each, each.serve(self.host)) for each in games]
        self.games = {each.kind: each.service for each in served}
        self.game = served[0].service
        access = OperatorAccess(None, OPERATOR_TOKEN)
        routes = tournament_routes(self.tournaments, self.host)
        self.site = build_site(self.host, served, games, access, routes=routes)
        if check_replies:
            check_every_reply(self.site)
        services = list(self.games.values())
        self._stages = [self.journal, self.registry, self.connections, *services, self.tournaments]
        for stage in self._stages:
            stage.startService()
        for part in (self.registry, self.tournaments, *services):
            defer.ensureDeferred(part.recover())
        self.settle()

    def connect(self, address="127.0.0.1", factory=None):
        transport = Transport(address, next(self._ports))
        protocol = (factory or self.game.factory).buildProtocol(transport.getPeer())
        client = Client(self, protocol, transport)
        self._clients.append(client)
        protocol.makeConnection(transport)
        self.settle()
        return client

    def request(self, method, path, body=b"", headers=None, address="127.0.0.1"):
        """Make an HTTP/1.0 request through the real site. A body that is not bytes goes as JSON."""
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Content-Length": len(body), **(headers or {})}
        lines = [f"{method} {path} HTTP/1.0", *(f"{name}: {headers[name]}" for name in headers)]
        client = self.connect(address, self.site)
        client.send("\r\n".join([*lines, "", ""]).encode() + body)
        return Response(client)

    def get(self, path):
        return self.request("GET", path).json()

    def advance(self, seconds):
        """Let time pass, with each timer firing at its own moment."""
        end = self.clock.seconds() + seconds
        self.settle()
        while (calls := self.clock.getDelayedCalls()) and calls[0].getTime() <= end:
            self.clock.rightNow = calls[0].getTime()
            self.settle()
        self.clock.rightNow = end

    def settle(self):
        """Do what a reactor would do at once: run due calls, and close what was closed."""
        self.clock.advance(0)
        for client in self._clients:
            if client.transport.disconnecting and not client.closed:
                client.hang_up()
        self._clients = [client for client in self._clients if not client.closed]

    def shut_down(self):
        """As SIGTERM does."""
        for stage in reversed(self._stages):
            stopped = defer.maybeDeferred(stage.stopService)
            self.settle()
            for _ in range(32):
                if not stopped.called:
                    self.advance(0.05)

    def restart(self, after=0):
        """A new server on the same disk, as after a `kill -9` and that many seconds."""
        return self._restart(disk=self.disk, now=self.clock.date() + after)
