"""A world with no clock and no sockets, which a test sets up and steps by hand."""

from collections import defaultdict
from random import Random

from boardsvc.games.zappy.rules.grid import Orientation
from boardsvc.games.zappy.rules.resources import Resource
from boardsvc.games.zappy.rules.settings import Settings
from boardsvc.games.zappy.rules.world import World
from boardsvc.games.zappy.wire.ai import AIWriter
from boardsvc.games.zappy.wire.commands import parse_command
from boardsvc.games.zappy.wire.gui import GUIWriter

NORTH, EAST, SOUTH, WEST = Orientation


def lay_out(world, x, y, **counts):
    """Make a tile hold exactly these resources."""
    tile = world.grid.tile(x, y)
    for resource in Resource:
        lying = world.floor.piles[tile][resource]
        world.floor.add(tile, resource, counts.get(resource.word, 0) - lying)


class SteppedWorld:
    def __init__(self, seed=0, **settings):
        settings = Settings(**{"width": 10, "height": 10, "hunger": False, **settings})
        self.refusals = []
        self._ais = AIWriter(lambda player, refusal: self.refusals.append(refusal))
        self._unread = defaultdict(bytes)
        self.gui = GUIWriter(settings.grid)
        self.world = World(settings, Random(seed), self._ais, self.gui)
        self.gui.drain()

    def sweep(self):
        """Heap everything on (0, 0) and add to it, so that the rest is bare and stays so."""
        grid = self.world.grid
        for tile in range(grid.size):
            lay_out(self.world, *grid.position(tile))
        lay_out(self.world, 0, 0, **{resource.word: grid.size for resource in Resource})
        for egg in list(self.world.eggs.values()):
            self.world.land.eggs.break_all_on(egg.tile)
        for team in self.world.teams.values():
            for _ in range(self.world.settings.slots):
                self.world.land.eggs.lay(team, 0)
        self.gui.drain()
        return self

    def put(self, x, y, **counts):
        lay_out(self.world, x, y, **counts)

    def pile(self, x, y):
        return self.world.floor.piles[self.world.grid.tile(x, y)]

    def player(self, x=5, y=5, facing=NORTH, level=1, team="red"):
        player = self.world.join(team)
        self.world.land.move(player, self.world.grid.tile(x, y))
        player.facing, player.level = facing, level
        self.gui.drain()
        return player

    def send(self, player, *lines):
        for line in lines:
            self.world.submit(player, parse_command(line.encode()))

    def wait(self, ticks):
        self.world.advance_to(self.world.tick + ticks)

    def read(self, player):
        """The lines that a player has been sent since it was last asked."""
        for addressee, data in self._ais.drain():
            self._unread[addressee] += data
        return self._unread.pop(player, b"").decode().splitlines()

    def ask(self, player, line):
        """Send one command, let exactly its time pass, and return the one reply."""
        self.send(player, line)
        self.wait(parse_command(line.encode()).ticks)
        [reply] = self.read(player)
        return reply

    def shown(self):
        """The lines that GUIs have been sent since this was last asked."""
        return self.gui.drain().decode().splitlines()
