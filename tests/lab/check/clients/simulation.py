"""The checker against our own clients, in memory and in simulated time, with a fault in between."""

import re
from random import Random

from twisted.internet import task
from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.protocol import connectionDone

from boardsvc.core.bots import BotFailure, BotRun
from boardsvc.core.flags import Settings
from boardsvc.lab.check import subjects
from boardsvc.lab.check.catalogue import chosen
from boardsvc.lab.check.clients.stage import Setup
from boardsvc.lab.check.clients.subject import PATIENCE, ClientUnderTest
from boardsvc.lab.check.runner import Runner
from boardsvc.lab.check.verdicts import Verdict
from boardsvc.lab.common.process import Exit, Usage
from tests.support.memory import InlineWorkers

LATENCY = 0.0005
SEGFAULT = Exit(None, "SIGSEGV")


class Fault:
    """What stands between one run of our client and its socket. This one changes nothing."""

    def start(self, program):
        self.program = program

    def read(self, text):
        """What the client takes of one read."""
        return text

    def wrote(self, text):
        """What the server gets for one write."""
        return text

    def ends(self, exit):
        """How the program ends when our client does, or None if it runs on."""
        return exit

    def spins(self):
        return False


class Reads(Fault):
    def __init__(self, pattern, replacement):
        self._pattern, self._replacement = pattern, replacement

    def read(self, text):
        return re.sub(self._pattern, self._replacement, text)


class Writes(Reads):
    read, wrote = Fault.read, Reads.read


class Crashes(Fault):
    def __init__(self, pattern, how=SEGFAULT, after=0):
        self._pattern, self._how, self._after = pattern, how, after

    def read(self, text):
        if re.search(self._pattern, text):
            self.program.clock.callLater(self._after, self.program.end, self._how)
            return text if self._after else ""
        return text


class Answers(Fault):
    """It takes something for a prompt that is none."""

    def __init__(self, pattern, answer):
        self._pattern, self._answer = pattern, answer

    def read(self, text):
        if re.search(self._pattern, text):
            self.program.sockets[0].write(self._answer.encode())
        return text


class NeverEnds(Fault):
    def __init__(self, *, spinning):
        self._spinning = spinning

    def start(self, program):
        self._is_over = False

    def ends(self, exit):
        self._is_over = True

    def spins(self):
        return self._spinning and self._is_over


class Socket:
    """One end of a connection. Like TCP, it delays what it carries but keeps it in order."""

    disconnecting = False

    def __init__(self, clock, protocol, read=str, wrote=str):
        self.protocol, self.peer, self.is_open = protocol, None, True
        self._clock, self._read, self._wrote, self._due = clock, read, wrote, 0

    def write(self, data):
        if self.is_open:
            self._later(self.peer.receive, self._wrote(data.decode("latin-1")))

    def writeSequence(self, data):
        self.write(b"".join(data))

    def receive(self, text):
        if self.is_open and (text := self._read(text)):
            self.protocol.dataReceived(text.encode("latin-1"))

    def loseConnection(self):
        self._later(self.peer.close)
        self._later(self.close)

    abortConnection = loseConnection

    def close(self):
        if self.is_open:
            self.is_open = False
            self.protocol.connectionLost(connectionDone)

    def setTcpNoDelay(self, enabled):
        pass

    def registerProducer(self, producer, streaming):
        pass

    def _later(self, call, *arguments):
        self._due = max(self._clock.seconds() + LATENCY, self._due + 1e-6)
        self._clock.callLater(self._due - self._clock.seconds(), call, *arguments)


class Program:
    """One run of a client, as if it were a process."""

    origin = "$ client"

    def __init__(self, simulation, factory, on_exit):
        self.exit, self.sockets, self.clock = None, [], simulation.clock
        self._fault, self._factory, self._on_exit = simulation.fault, factory, on_exit
        self._fault.start(self)
        program = self

        class Run(BotRun):
            async def connect(self, protocol):
                await task.deferLater(program.clock, LATENCY)
                program.connect(protocol)

        settings = Settings(simulation.settings)
        run = Run(self.clock, "", 0, 1, settings, InlineWorkers(), Random(1))
        self._playing = Deferred.fromCoroutine(self._play(simulation.play, run))

    def connect(self, protocol):
        if self.exit:
            raise CancelledError
        ours = Socket(self.clock, protocol, self._fault.read, self._fault.wrote)
        theirs = Socket(self.clock, self._factory.buildProtocol(None))
        ours.peer, theirs.peer = theirs, ours
        self.sockets.append(ours)
        for end in (theirs, ours):
            end.protocol.makeConnection(end)

    async def _play(self, play, run):
        try:
            await play(run)
            exit = Exit(0)
        except BotFailure as failure:
            exit = Exit(1, None, (str(failure),))
        except CancelledError:
            return
        if exit := self._fault.ends(exit):
            self.end(exit)

    def end(self, exit):
        if self.exit is None:
            self.exit = exit
            for socket in self.sockets:
                socket.loseConnection()
                socket.is_open = False
            self.clock.callLater(0, self._on_exit)

    def usage(self):
        spins = self._fault.spins()
        return Usage(self.clock.seconds() * spins, runnable=spins)

    def unread(self, transport):
        return 0

    async def stop(self):
        self.end(Exit(None, "SIGKILL"))
        self._playing.cancel()


class Simulation:
    """A target for the checker. `play` is a BotClient's."""

    fresh = True

    def __init__(self, subject, play, fault=None, **settings):
        self.clock = task.Clock()
        self.subject, self.play, self.fault, self.settings = (
            subject,
            play,
            fault or Fault(),
            settings,
        )

    async def start(self, factory, on_exit):
        return Program(self, factory, on_exit)

    def check(self, *globs, like=None):
        """Each chosen check's result, by its name."""
        suite = subjects.suite_of(self.subject)
        subject = ClientUnderTest(suite, Setup(self, self.clock, PATIENCE, like))
        outcome = []
        run = Runner(subject, chosen(suite.checks, globs or ["*"])).run()
        Deferred.fromCoroutine(run).addBoth(outcome.append)
        while not outcome:
            self.clock.advance(max(0, self.clock.calls[0].getTime() - self.clock.seconds()))
        if not isinstance(outcome[0], list):
            outcome[0].raiseException()
        return {result.name: result for result in outcome[0]}


def having(verdict, results):
    return [name for name, result in results.items() if result.verdict is verdict]


def assert_all_pass(test, results):
    test.assertEqual([each for each in results.values() if each.verdict is not Verdict.PASS], [])


def add_fault_tests(case, simulate, faults):
    """`faults` has, by title, a fault, the check that finds it, and a part of what that says."""

    def test(self, fault, name, explanation, verdict=Verdict.FAIL):
        result = simulate(fault).check(name)[name]
        self.assertEqual(result.verdict, verdict, result)
        self.assertIn(explanation, f"{result.expected} {result.got}")

    for title, row in faults.items():
        name = "test_" + re.sub(r"\W+", "_", title).lower()
        setattr(case, name, lambda self, row=row: test(self, *row))

    def test_every_check_has_found_a_fault(self):
        names = {check.name for check in subjects.checks_for(simulate(None).subject)}
        self.assertEqual(names - {row[1] for row in faults.values()}, set())

    case.test_every_check_has_found_a_fault = test_every_check_has_found_a_fault
