"""What the server lends a game, and what the game gives back."""

from collections.abc import Sequence
from typing import Any

from attrs import field, frozen
from twisted.application.service import MultiService
from twisted.internet.protocol import Factory

from boardsvc.core.clock import IClock
from boardsvc.core.connection import Connections
from boardsvc.core.connection.inspector import Inspector
from boardsvc.core.flags import Settings
from boardsvc.core.host.players import Players
from boardsvc.core.http import Routes
from boardsvc.core.metrics import Metrics
from boardsvc.core.registry import GameRegistry
from boardsvc.core.workers import WorkerPool


@frozen
class Host:
    #: For processes and threads only. Time comes from `clock`.
    reactor: Any
    clock: IClock
    settings: Settings
    registry: GameRegistry
    connections: Connections
    inspector: Inspector
    workers: WorkerPool
    metrics: Metrics
    players: Players = field(factory=Players)
    #: By kind: the wire on which a page or a bot can play a game that it knows nothing of.
    plain_wires: dict[str, Factory[Any]] = field(factory=dict)


class GameService(MultiService):
    """One game being served. Threads and processes start in `startService`, after twistd forks.

    At shutdown `stopService` runs first, while the journal still writes and clients are still
    connected; then each connection's `say_goodbye`.
    """

    def __init__(
        self, factory: Factory[Any] | None = None, routes: Sequence[Routes] = (), note: str = ""
    ) -> None:
        super().__init__()
        #: Listens on the game's port, if it has one.
        self.factory = factory
        self.routes = routes
        #: For the start-up table: what is worth knowing about how the game is set up.
        self.note = note

    async def recover(self) -> None:
        """Read what the game needs from the journal. No client is let in until this is over."""
