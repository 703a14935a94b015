"""A Zappy world run as fast as it will go, and the pests that the bots are tried against.

Every player is given the lines of the AI wire and answers with commands, as over a socket.
"""

from collections import deque
from random import Random

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.bot.brain import Brain
from boardsvc.games.zappy.bot.radio import team_key
from boardsvc.games.zappy.rules.resources import Resource
from boardsvc.games.zappy.rules.settings import Settings
from boardsvc.games.zappy.rules.world import World
from boardsvc.games.zappy.wire.ai import AIWriter, encode_admission, parse_command
from boardsvc.games.zappy.wire.gui import GUIWriter

SECRET = b"the same for every team"


class Arena:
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

    def add_bots(self, team, count=6):
        for _ in range(count):
            rng = Random(self.rng.random())
            self.add(team, Brain(team_key(SECRET, team), rng, lambda: self._recruits.append(team)))

    def add_pests(self, team, kind, count=6):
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
            for line in lines.splitlines():
                mind.hear(line)
            if isinstance(mind, Pest):
                player.inventory[Resource.FOOD] = 9  # so that it can give all its time to harm
            if command := mind.next_command():
                self.commands += 1
                self.world.submit(player, parse_command(command))
        while self._recruits:
            self.add_bots(self._recruits.pop(), 1)


class Pest:
    """It wanders, and never starves. `act` yields commands, and is sent their replies."""

    def __init__(self, rng):
        self.rng = rng
        self.heard = deque(maxlen=5000)  # directions and texts
        self._frozen = False
        self._reply = None
        self._waiting = False
        self._life = self._live()

    def hear(self, line):
        if line.startswith(b"message "):
            self.heard.append((int(line[8:9]), line[11:]))
        elif line == b"Elevation underway":
            self._frozen = True
        elif self._frozen:
            self._frozen = line.startswith(b"eject")
        elif self._waiting and not line.startswith(b"eject"):
            self._reply, self._waiting = line, False

    def next_command(self):
        if self._waiting:
            return None
        self._waiting = True
        return self._life.send(self._reply)

    def _live(self):
        while True:
            yield from self.act()

    def wander(self):
        yield self.rng.choice([b"Forward"] * 4 + [b"Left", b"Right"])


class Thief(Pest):
    """Takes every stone on each tile that it comes to."""

    def act(self):
        for word in (yield b"Look").split(b",")[0].strip(b"[ ]").split():
            if word not in (b"player", b"food"):
                yield b"Take " + word
        yield from self.wander()


class Bully(Pest):
    """Ejects after every step."""

    def act(self):
        yield from self.wander()
        yield b"Eject"


class Loiterer(Pest):
    """Goes to whoever spoke last, and so stands in the rituals."""

    def act(self):
        direction = self.heard.pop()[0] if self.heard else 0
        self.heard.clear()
        if direction in (3, 4, 5):
            yield b"Left"
        elif direction in (6, 7):
            yield b"Right"
        yield b"Forward" if direction else b"Look"


class Stalker(Loiterer):
    """Goes to whoever spoke last, and ejects all that it finds."""

    def act(self):
        yield from super().act()
        yield b"Eject"


class Parrot(Pest):
    """Floods the world with what it has heard: the latest, the old, and the altered."""

    def act(self):
        yield from self.wander()
        for _ in range(3 * bool(self.heard)):
            latest, old = self.heard[-1][1], self.rng.choice(self.heard)[1]
            cut = self.rng.randrange(len(old))
            altered = b"%s%d%s" % (old[:cut], self.rng.randrange(10), old[cut + 1 :])
            yield b"Broadcast " + self.rng.choice([latest, old, altered])
