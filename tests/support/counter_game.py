"""The least game that there can be, for testing what all games share.

A client sends numbers, a line each, and is told the total. At 100 the game is over.
"""

from attrs import evolve, frozen
from twisted.internet.protocol import Factory
from zope.interface import implementer

from boardsvc.core import flags
from boardsvc.core.commands import CommandConnection
from boardsvc.core.game import IGame
from boardsvc.core.host import GameService
from boardsvc.core.lifecycle import Phase, Stopped
from boardsvc.core.match import Match
from boardsvc.core.record import RecordFormat, Summary
from boardsvc.core.refusal import Oversized, Refusal

IDLE_LIMIT = 3600


@frozen
class Added:
    amount: int
    note: str = ""


@frozen
class Count:
    total: int = 0
    name: str = ""
    stopped: bool = False


class CounterRecord(RecordFormat):
    kind = "counter"
    events = {"added": Added}
    secrets = {"note"}
    resumable = True

    def initial(self):
        return Count()

    def apply(self, state, event):
        if isinstance(event, Stopped):
            return evolve(state, stopped=True)
        return Count(state.total + event.amount, state.name or event.note)

    def phase(self, state):
        return Phase.FINISHED if state.stopped or state.total >= 100 else Phase.PLAYING

    def summary(self, state):
        return Summary(f"total {state.total}")

    def view(self, state):
        return {"total": state.total}

    def key(self, state):
        return state.name or None

    def idle_limit(self, state):
        return IDLE_LIMIT


class CounterMatch(Match):
    in_use = False

    def __init__(self, context):
        super().__init__(context)
        self.announced = []

    def add(self, amount, note=""):
        return self.submit(lambda: [Added(amount, note)])

    def announce(self, event):
        self.announced.append((event, self.state.total))


class Lines:
    unparsed = b""

    def feed(self, data):
        *lines, self.unparsed = (self.unparsed + data).split(b"\n")
        yield from lines
        if len(self.unparsed) > 100:
            yield Oversized("long-line", "the line is too long")

    def flush(self):
        return self.feed(b"\n" if self.unparsed else b"")


class CounterProtocol(CommandConnection):
    kind = "counter"
    match = None

    def __init__(self, connections, roster):
        super().__init__(connections, Lines())
        self._roster = roster
        self.departures = 0

    async def handle(self, line):
        if line == b"crash":
            raise ZeroDivisionError
        if not line.isdigit():
            raise Refusal("not-a-number", "send a number")
        self.match = self.match or self._roster.open(self.address)
        self.engage("counting", self.match.id)
        await self.match.add(int(line))
        self.send(b"%d\n" % self.match.state.total)

    def explain(self, refusal):
        self.send(f"{refusal.code}\n".encode())

    def say_goodbye(self):
        self.send(b"bye\n")

    def departed(self):
        self.departures += 1


@implementer(IGame)
class CounterGame:
    title = "Counter"
    record = CounterRecord()
    port = flags.port("counter-port", 7000, "where counters connect")
    options = ()
    bot = None
    static = None

    def serve(self, host):
        service = GameService()
        service.roster = host.registry.enrol(self.record, CounterMatch)
        service.factory = Factory()
        service.factory.buildProtocol = lambda _: CounterProtocol(host.connections, service.roster)
        return service


COUNTER = CounterGame()
