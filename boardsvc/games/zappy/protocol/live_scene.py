"""A running world, as a GUI is shown it."""

from collections.abc import Iterator

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.match.live import LiveWorld
from boardsvc.games.zappy.protocol.gui import GUI
from boardsvc.games.zappy.rules.grid import Tile
from boardsvc.games.zappy.rules.resources import Pile
from boardsvc.games.zappy.wire import gui as lines
from boardsvc.games.zappy.wire.dialect import Dialect


class LiveScene:
    def __init__(self, live: LiveWorld) -> None:
        self.match_id = live.id
        self.grid = live.world.grid
        self.teams = live.world.teams
        self._live = live

    @property
    def freq(self) -> int:
        return self._live.pace.freq

    def add(self, gui: GUI) -> None:
        self._live.watch(gui, gui.dialect)

    def remove(self, gui: GUI) -> None:
        self._live.audience.remove(gui)

    def catch_up(self) -> None:
        self._live.flush()

    def pile(self, tile: Tile) -> Pile:
        return self._live.world.floor.piles[tile]

    def whole_map(self, dialect: Dialect) -> Iterator[bytes]:
        return lines.whole_map(self._live.world, dialect)

    def player_line(self, name: str, number: int) -> bytes:
        player = self._live.world.player(number)
        if name == "plv":
            return lines.plv(player)
        return (lines.ppo if name == "ppo" else lines.pin)(self.grid, player)

    def set_freq(self, gui: GUI, freq: int) -> None:
        live, connection = self._live, gui.connection
        if live.setup.lock_freq:
            raise Refusal("freq-locked", "the server was started with --zappy-lock-freq")
        try:
            if connection.from_another_origin:
                raise Refusal("freq-not-yours", "a page of another origin may not change the speed")
            live.change_freq_for(connection.address, freq)
        except Refusal as refusal:
            # Many a GUI sends `sst` as it starts, and cannot take `sbp`.
            connection.trace.refused(refusal)
            gui.send(lines.sgt(self.freq))
        else:
            gui.send(lines.sst(freq) if live.setup.variant.echoes_sst else b"")
