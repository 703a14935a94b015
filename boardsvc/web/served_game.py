"""What the HTTP port knows of one game that this server runs."""

from attrs import frozen

from boardsvc.core.game import IGame
from boardsvc.core.host import GameService
from boardsvc.core.ports.listener import Listener


@frozen
class ServedGame:
    game: IGame
    service: GameService
    #: None if the game has no port of its own, or that port is off.
    listener: Listener | None = None

    @property
    def kind(self) -> str:
        return self.game.record.kind
