"""Zappy players that exist to spoil the bots' game."""

from collections import deque


class Opponent:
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


class Thief(Opponent):
    """Takes every stone on each tile that it comes to."""

    def act(self):
        for word in (yield b"Look").split(b",")[0].strip(b"[ ]").split():
            if word not in (b"player", b"food"):
                yield b"Take " + word
        yield from self.wander()


class Bully(Opponent):
    """Ejects after every step."""

    def act(self):
        yield from self.wander()
        yield b"Eject"


class Loiterer(Opponent):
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


class Parrot(Opponent):
    """Floods the world with what it has heard: the latest, the old, and the altered."""

    def act(self):
        yield from self.wander()
        for _ in range(3 * bool(self.heard)):
            latest, old = self.heard[-1][1], self.rng.choice(self.heard)[1]
            cut = self.rng.randrange(len(old))
            altered = b"%s%d%s" % (old[:cut], self.rng.randrange(10), old[cut + 1 :])
            yield b"Broadcast " + self.rng.choice([latest, old, altered])
