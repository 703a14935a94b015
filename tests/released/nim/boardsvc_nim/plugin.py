"""Nim as the server finds it."""

from importlib.resources import files

from twisted.internet.protocol import Factory

from boardsvc.core import flags
from boardsvc.core.game import Game
from boardsvc.core.host import GameService, Host
from boardsvc.core.seats import SeatedMatch
from boardsvc_nim.protocol import NimProtocol
from boardsvc_nim.rules import NimRecord


def serve(host: Host) -> GameService:
    roster = host.registry.enrol(GAME.record, SeatedMatch)
    return GameService(Factory.forProtocol(lambda: NimProtocol(host.connections, roster)))


GAME = Game(
    title="Nim",
    record=NimRecord(),
    serve=serve,
    port=flags.port("nim-port", 6464, "where Nim players connect"),
    static=files(__package__) / "static",
)
