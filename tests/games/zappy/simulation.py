"""A Zappy world run as fast as it will go, for trying the bots in.

Every player is given the lines of the AI wire and answers with commands, as over a socket.
"""

from random import Random

from boardsvc.core.refusal import Refusal
from boardsvc.core.strategy import BotLevel
from boardsvc.games.zappy.bot.brain import Brain
from boardsvc.games.zappy.bot.reports import team_key
from boardsvc.games.zappy.rules.resources import Resource
from boardsvc.games.zappy.rules.settings import Settings
from boardsvc.games.zappy.rules.world import World
from boardsvc.games.zappy.wire.ai import AIWriter, encode_admission
from boardsvc.games.zappy.wire.commands import parse_command
from boardsvc.games.zappy.wire.gui import GUIWriter
from boardsvc.games.zappy.wire.replies import follower_of
from boardsvc.games.zappy.wire.vocabulary import ENGLISH
from tests.games.zappy.opponents import Opponent

SECRET = b"the same for every team"

read_reply = follower_of(ENGLISH).read


class Simulation:
    def __init__(self, seed, **settings):
        settings = Settings(**settings)
        self.rng = Random(seed)
        self.minds = {}
        self.refusals = set()
        self.commands = 0
        self._recruits = []
        self._ais = AIWriter(lambda player, refusal: self.refusals.add(refusal.code))
        self._gui = GUIWriter(settings.grid)
        self.world = World(settings, Random(self.rng.random()), self._ais, self._gui)

    def add(self, team, mind):
        """The new player, or None if the team is full."""
        try:
            player = self.world.join(team)
        except Refusal:
            return None
        self.minds[player] = mind
        self._ais.pending[player].append(encode_admission(player, self.world.grid))
        return player

    def add_bots(self, team, count=6, level=BotLevel.HARD):
        def recruit():
            self._recruits.append((team, 1, level))

        for _ in range(count):
            rng = Random(self.rng.random())
            self.add(team, Brain(team_key(SECRET, team), rng, recruit, level))

    def add_opponents(self, team, kind, count=6):
        for _ in range(count):
            self.add(team, kind(Random(self.rng.random())))

    def levels(self, team):
        return sorted(player.level for player in self.world.teams[team].players.values())

    def run(self, ticks, until=lambda: False):
        """Play up to that tick; returns the winning team's name, if there is one."""
        world = self.world
        while not (world.winner or until()):
            if self._ais.pending:
                self._deliver()
            elif world.next_tick is not None and world.next_tick <= ticks:
                self._gui.drain()
                world.advance_to(world.next_tick)
            else:
                break
        return world.winner and world.winner.name

    def _deliver(self):
        for player, lines in self._ais.drain():
            mind = self.minds[player]
            is_opponent = isinstance(mind, Opponent)
            for line in lines.splitlines():
                mind.hear(line if is_opponent else read_reply(line))
            if is_opponent:
                player.inventory[Resource.FOOD] = 9  # so that it can give all its time to harm
            if command := mind.next_command():
                self.commands += 1
                self.world.submit(player, parse_command(command) if is_opponent else command)
        while self._recruits:
            self.add_bots(*self._recruits.pop())
