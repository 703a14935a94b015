"""A Twisted server with no parser, rules or storage. Every table hears one recorded game.

Each read is answered with what boardsvc sent at that point, in one write to each seat.
"""

import pickle
import socket
import sys
from pathlib import Path

from twisted.internet import reactor
from twisted.internet.protocol import Factory, Protocol


class Table:
    def __init__(self, steps):
        self.seats = []
        self._steps = steps
        self._done = 0

    def step(self):
        for seat, data in zip(self.seats, self._steps[self._done], strict=True):
            seat.write(data)
        self._done += 1
        if self._done == len(self._steps):
            for seat in self.seats:
                seat.loseConnection()


class Seat(Protocol):
    table = None

    def connectionMade(self):
        self.transport.setTcpNoDelay(True)
        if self.factory.greeting:
            self.transport.write(self.factory.greeting)
        else:
            self.dataReceived(b"")

    def dataReceived(self, data):
        if self.table is None:
            self.table = self.factory.seat(self.transport)
        self.table.step()


class Hall(Factory):
    protocol = Seat

    def __init__(self, greeting, steps):
        self.greeting = greeting
        self._steps = steps
        self._newest = Table(steps)

    def seat(self, transport):
        if len(self._newest.seats) == len(self._steps[-1]):
            self._newest = Table(self._steps)
        self._newest.seats.append(transport)
        return self._newest


def main(script_path, descriptor):
    listener = socket.socket(fileno=int(descriptor))
    listener.setblocking(False)
    hall = Hall(*pickle.loads(Path(script_path).read_bytes()))
    reactor.adoptStreamPort(listener.fileno(), socket.AF_INET, hall)
    reactor.run()


if __name__ == "__main__":
    main(*sys.argv[1:])
