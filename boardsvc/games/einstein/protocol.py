"""The Protocol/Factory pair that boards talk to."""

from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Factory

from boardsvc.core.commands import CommandConnection
from boardsvc.core.connection import Connections
from boardsvc.core.flags import Settings
from boardsvc.core.lifecycle import Phase, Stopped
from boardsvc.core.refusal import Oversized, Refusal, Unavailable
from boardsvc.games.einstein import options, rules, wire
from boardsvc.games.einstein.lobby import Lobby
from boardsvc.games.einstein.match import EinsteinMatch
from boardsvc.games.einstein.rules import Event, Game, Side, Victory, Viewpoint


class BoardProtocol(CommandConnection[wire.Command]):
    kind = "einstein"

    def __init__(self, connections: Connections, lobby: Lobby, settings: Settings) -> None:
        super().__init__(connections, wire.TokenParser(), gap=settings[options.GAP])
        self._lobby = lobby
        self._mirror_blue = settings[options.VIEW] is options.View.MIRRORED
        self._match: EinsteinMatch | None = None
        self._side = Side.RED
        self._viewpoint = rules.UPRIGHT
        self._has_spoken = False

    def opened(self) -> None:
        self.write_through()
        try:
            self._match, self._side = self._lobby.seat(self, self.address)
        except Unavailable as refusal:
            self.expel(refusal)
            return
        self.engage(self._side.value, self._match.id)
        if self._side is Side.RED:
            self.send(wire.WAIT)
        else:
            self._viewpoint = Viewpoint(mirrored=self._mirror_blue)
            self._match.start()

    async def handle(self, command: wire.Command) -> None:
        assert self._match is not None
        is_first, self._has_spoken = not self._has_spoken, True
        try:
            match command:
                case rules.Move():
                    await self._match.move(self._side, command, self._viewpoint)
                case wire.MalformedMove(reason):
                    await self._match.fumble(self._side, reason)
                case wire.Start() if not is_first:  # the first was answered on connecting
                    self._send_state(self._match.state)
                case wire.Abort():
                    self.departed()
                    self.close()
        except Refusal:
            # The wire has no word for an error. Being asked again is the nearest thing.
            self._send_state(self._match.state)
            raise

    def departed(self) -> None:
        match, self._match = self._match, None
        if match is not None:
            self._lobby.leave(match, self._side)

    def explain(self, refusal: Refusal) -> None:
        if isinstance(refusal, Oversized):
            self.departed()
        if self._match is None:
            self.send(wire.ABORT)

    def say_goodbye(self) -> None:
        self.send(wire.ABORT)

    def tell(self, event: Event, game: Game) -> None:
        match event:
            case rules.Rolled():  # one follows the start, and each move but the last
                self._send_state(game)
            case rules.Won(side, by):
                if by in (Victory.GOAL, Victory.CAPTURE):
                    self._send_state(game)
                self.send(wire.WIN if side is self._side else wire.LOSE)
                self.close()
            case rules.Aborted() | Stopped():
                self.send(wire.ABORT)
                self.close()

    def _send_state(self, game: Game) -> None:
        if game.phase is Phase.WAITING:
            self.send(wire.WAIT)
            return
        instructions = [wire.update(self._viewpoint.cells(game.cells))]
        if game.roll and game.roll.side is self._side:
            piece = rules.movable(game.cells, game.roll)[0]
            instructions.append(wire.prompt(self._viewpoint.piece(piece)))
        for message in instructions if self.send_queue.gap else [b"".join(instructions)]:
            self.send(message)


class BoardFactory(Factory[BoardProtocol]):
    def __init__(self, connections: Connections, lobby: Lobby, settings: Settings) -> None:
        self._connections = connections
        self._lobby = lobby
        self._settings = settings

    def buildProtocol(self, addr: IAddress | None) -> BoardProtocol:
        return BoardProtocol(self._connections, self._lobby, self._settings)
