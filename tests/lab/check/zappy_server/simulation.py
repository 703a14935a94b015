"""The checker against our own server, in memory and in simulated time, so every run is the same."""

import re
from fnmatch import fnmatchcase
from random import Random

from twisted.internet import task
from twisted.internet.defer import Deferred, fail, succeed
from twisted.internet.error import ConnectionRefusedError

from boardsvc.games.zappy.plugin import GAME
from boardsvc.lab.check.runner import Runner
from boardsvc.lab.check.zappy_server.sections import CHECKS
from boardsvc.lab.check.zappy_server.stage import Setup
from boardsvc.lab.check.zappy_server.subject import ZappyServer
from boardsvc.lab.check.zappy_server.target import World
from boardsvc.lab.common.process import Exit, Usage
from tests.support.memory import MemoryServer

FLAGS = {"-x": "width", "-y": "height", "-n": "teams", "-c": "slots", "-f": "freq", "-t": "freq"}
LATENCY = 0.0005


class Fault:
    """What stands between the checker and our server. This one changes nothing."""

    def start(self, flags):
        """May change the server's flags, or return how it exits."""

    def read(self, link, data):
        """What the server takes of the bytes of one read."""
        return data

    def heard(self, link, line):
        """What the server takes for a client's line."""
        return line

    def said(self, link, line):
        """What the client gets for a line of the server's."""
        return line

    def left(self, link):
        pass

    def usage(self, server):
        return Usage(0, runnable=False)


class Link:
    """One connection: the checker's transport, and a client of the server."""

    disconnecting = False

    def __init__(self, server, protocol):
        self.server = server
        #: The first line that the client sent.
        self.name = None
        self.last_heard = ""
        self._protocol = protocol
        self._client = server.memory.connect()
        self._fault = server.simulation.fault
        self._unfinished = ""
        self._open = self._reading = True
        self._last_due = {}

    def write(self, data):
        self._later("up", self._read, data.decode("latin-1"))

    def setTcpNoDelay(self, enabled):
        pass

    def pauseProducing(self):
        self._reading = False

    def loseConnection(self):
        self._later("up", self._fault.left, self)
        self._later("up", self._client.hang_up)
        self.close()

    abortConnection = loseConnection

    def close(self):
        if self._open:
            self._open = False
            self._later("down", self._protocol.connectionLost)

    def tell(self, text, delay=0):
        if self._open and self._reading:
            self._later("down", self._protocol.dataReceived, text.encode("latin-1"), delay=delay)

    def deliver(self):
        if self._client.transport.writes:
            lines = self._client.read().decode("latin-1").split("\n")[:-1]
            if text := "".join(self._fault.said(self, f"{line}\n") for line in lines):
                self.tell(text)
        if self._client.closed:
            self.close()

    def _read(self, data):
        *lines, self._unfinished = (self._unfinished + self._fault.read(self, data)).split("\n")
        text = ""
        for line in lines:
            text += self._fault.heard(self, f"{line}\n")
            self.name, self.last_heard = self.name or line, line
        if text and self.server.is_running and not self._client.closed:
            self._client.send(text.encode("latin-1"))

    def _later(self, direction, call, *arguments, delay=0):
        """Like TCP, it delays what it carries but keeps it in order."""
        simulation = self.server.simulation
        now = simulation.clock.seconds()
        due = max(now + delay + simulation.latency(), self._last_due.get(direction, 0) + 1e-6)
        self._last_due[direction] = due
        simulation.clock.callLater(due - now, call, *arguments)


class SimulatedServer:
    def __init__(self, simulation, arguments):
        self.simulation = simulation
        self.command = " ".join(["zappy_server", *arguments])
        self.endpoint = self
        self.links = []
        self.is_stuck = False
        options = re.findall(r"(-[a-z])(?: ((?:(?! -[a-z]).)+))?", " ".join(arguments))
        flags = {FLAGS[letter]: value.replace(" ", ",") for letter, value in options}
        simulation.fault.speed_flag = "-t" if "-t" in arguments else "-f"
        self.exit = simulation.fault.start(flags)
        words = [
            f"--zappy-{name}={value}" if value is not None else f"--zappy-{name}"
            for name, value in flags.items()
        ]
        seed = str(simulation.random.randrange(1 << 30))
        try:
            self.memory = MemoryServer(GAME, *words, *simulation.flags, "--seed", seed)
            #: How far the simulation's clock is ahead of this server's own.
            self.offset = simulation.clock.seconds() - self.memory.clock.seconds()
        except SystemExit:  # a flag was refused
            self.exit = self.exit or Exit(84)

    @property
    def is_running(self):
        return not (self.exit or self.is_stuck)

    def connect(self, factory):
        if self.exit:
            return fail(ConnectionRefusedError())
        protocol = factory.buildProtocol(None)
        self.links.append(Link(self, protocol))
        protocol.makeConnection(self.links[-1])
        return succeed(protocol)

    def crash(self, signal="SIGSEGV"):
        self.exit = self.exit or Exit(None, signal)
        for link in self.links:
            link.close()

    def usage(self):
        return self.simulation.fault.usage(self)

    async def stop(self):
        if self.simulation.fresh:
            self.crash("SIGKILL")


class Simulation:
    """A target for the checker. `lag` is the longest that a busy machine holds a message up."""

    def __init__(self, fault=None, flags=(), seed=1, lag=0, running=None):
        self.fault = fault or Fault()
        self.flags = flags
        self.random = Random(seed)
        self.clock = task.Clock()
        self.fresh = running is None
        self._lag = lag
        self.servers = [SimulatedServer(self, running.split())] if running else []

    def latency(self):
        return LATENCY + self._lag * self.random.random() ** 8

    def start(self, arguments):
        if self.fresh:
            self.servers = [server for server in self.servers if not server.exit]
            self.servers.append(SimulatedServer(self, arguments))
        return self.servers[-1]

    def check(self, *globs, like=None):
        """Each chosen check's result, by its name."""
        checks = [c for c in CHECKS if any(fnmatchcase(c.name, glob) for glob in globs or "*")]
        world = World() if self.fresh else World(teams=())
        run = Runner(ZappyServer(Setup(self, self.clock, like, world=world)), checks).run()
        outcome = []
        Deferred.fromCoroutine(run).addBoth(outcome.append)
        while not outcome:
            self._step()
        if not isinstance(outcome[0], list):
            outcome[0].raiseException()
        return {result.name: result for result in outcome[0]}

    def _step(self):
        running = [server for server in self.servers if server.is_running]
        for server in running:
            server.memory.settle()
            for link in server.links:
                link.deliver()
        clocks = [(self.clock, 0), *((server.memory.clock, server.offset) for server in running)]
        now = min(call.getTime() + offset for clock, offset in clocks for call in clock.calls)
        for clock, offset in clocks:
            # Rounding must not leave a clock just short of the call that is due.
            due = [call.getTime() for call in clock.calls if call.getTime() + offset <= now]
            clock.rightNow = max(now - offset, clock.rightNow, *due)
        for clock, _ in reversed(clocks):
            clock.advance(0)
