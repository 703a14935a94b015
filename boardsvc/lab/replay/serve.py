"""A port on which each GUI gets a replay of its own."""

from functools import partial
from typing import Any

from boardsvc.core.clock import ServerClock, keep_steady
from boardsvc.core.connection import Connections
from boardsvc.core.connection.inspector import Inspector
from boardsvc.core.flags import Flag, Settings, StartupError
from boardsvc.core.ports.listener import Listener
from boardsvc.games.zappy.protocol.gui import GUIFactory
from boardsvc.games.zappy.variants import variant_named
from boardsvc.games.zappy.wire.dialect import Dialect
from boardsvc.lab.common.errors import LabError
from boardsvc.lab.replay.frames import RecordedWorld
from boardsvc.lab.replay.scene import Replay


def replay_factory(
    connections: Connections,
    recorded: RecordedWorld,
    dialect: Dialect | None = None,
    freq: int | None = None,
) -> GUIFactory:
    """By default in its variant's dialect, and at the speed with which it began."""
    replay = partial(Replay, connections.clock, recorded, freq or recorded.freq)
    return GUIFactory(connections, replay, dialect or variant_named(recorded.began.like).dialect)


def listen(
    reactor: Any,
    port: Flag[Any],
    settings: Settings,
    recorded: RecordedWorld,
    dialect: Dialect | None,
    freq: int | None,
) -> Listener:
    keep_steady(reactor)
    clock = ServerClock(reactor)
    connections = Connections(clock, Inspector(clock), settings)
    factory = replay_factory(connections, recorded, dialect, freq)
    listener = Listener(reactor, port, settings, factory)
    try:
        listener.privilegedStartService()
    except StartupError as error:
        raise LabError(str(error)) from None
    listener.accept()
    return listener
