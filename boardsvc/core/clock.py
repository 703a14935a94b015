"""The rule of time: deadlines run on a steady clock, and the wall clock gives only dates."""

import time
from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IReactorTime
from zope.interface import implementer

#: A running reactor reads the clock at least this often.
BEAT = 0.2
#: So with no reading for this long, the process was asleep, stopped or frozen.
FROZEN_AFTER = 0.5


class IClock(IReactorTime):
    """`seconds` is for deadlines and ages. It is never stored: each process has its own."""

    def date() -> float:
        """The wall clock, for what is shown or stored. It may step either way."""


@implementer(IClock)
class ServerClock:
    """A reactor's timers, and the system's date."""

    def __init__(self, reactor: Any) -> None:
        self.seconds = reactor.seconds
        self.callLater = reactor.callLater
        self.getDelayedCalls = reactor.getDelayedCalls
        self.date = time.time


def steady_seconds(start: float, monotonic: Callable[[], float]) -> Callable[[], float]:
    """A clock that counts from `start`, and leaves out each span in which nobody read it."""
    last = monotonic()
    offset = start - last

    def seconds() -> float:
        nonlocal last, offset
        now = monotonic()
        if now - last > FROZEN_AFTER:
            offset -= now - last - BEAT
        last = now
        return now + offset

    return seconds


def keep_steady(reactor: Any) -> None:
    """Put all of a reactor's timers, Twisted's own too, on a steady clock.

    They are on the wall clock otherwise, and Twisted has no other way to change that.
    """
    # Windows' `monotonic` has steps of 16 ms before Python 3.13.
    reactor.seconds = steady_seconds(reactor.seconds(), time.perf_counter)

    def beat() -> None:
        reactor.callLater(BEAT, beat)

    beat()
