"""Zappy served in memory, with time counted in ticks."""

from boardsvc.games.zappy.plugin import GAME
from boardsvc.games.zappy.rules.elevation import NEEDS
from tests.support.memory import MemoryServer

ONE_TILE = ("--zappy-width", 1, "--zappy-height", 1)


def lines(client):
    return client.read().decode("latin-1").split("\n")[:-1]


class ZappyServer(MemoryServer):
    def __init__(self, *arguments):
        super().__init__(GAME, *arguments)

    @property
    def live(self):
        return self.game.worlds.current

    def tick(self, ticks):
        self.advance(self.live.pace.time_of(self.now + ticks) - self.clock.seconds() + 1e-6)

    @property
    def now(self):
        return self.live.pace.tick_at(self.clock.seconds())

    def greeted(self, name):
        client = self.connect()
        client.send(f"{name}\n")
        client.read()
        return client

    def ai(self, team="red"):
        return self.greeted(team)

    def gui(self):
        return self.greeted("GRAPHIC")

    def win(self, team="red"):
        """Have six new players hold the last ritual, and return their clients."""
        clients = [self.ai(team) for _ in range(6)]
        set_up_last_ritual(self.live.world, team)
        clients[0].send("Incantation\n")
        self.tick(300)
        return clients


def set_up_last_ritual(world, team):
    for player in world.teams[team].players.values():
        world.land.move(player, 0)
        world.set_level(player, 7)
    world.land.lay_out(0, NEEDS[7].stones)
