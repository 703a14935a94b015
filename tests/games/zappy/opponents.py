"""Zappy players that exist to spoil the bots' game."""

from collections import deque

# By the direction of a sound.
TURNS_TOWARDS = {3: [b"Left"], 4: [b"Left"], 5: [b"Left", b"Left"], 6: [b"Right"], 7: [b"Right"]}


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


class Hunter(Opponent):
    """What the hunters below have in common. Each sees one row ahead, being of level 1."""

    def do(self, *commands):
        for command in commands:  # noqa: UP028 - a tuple cannot be sent the replies
            yield command

    def step_towards(self, direction):
        yield from self.do(*TURNS_TOWARDS.get(direction, ()))
        yield b"Forward"

    def latest_sound(self):
        direction = self.heard[-1][0] if self.heard else None
        self.heard.clear()
        return direction

    def others_in_sight(self):
        """On its own tile, and then ahead on the left, in the middle and on the right."""
        here, *ahead = [tile.count(b"player") for tile in (yield b"Look").split(b",")[:4]]
        return [here - 1, *ahead]

    def step_to_crowd(self, ahead):
        yield b"Forward"
        if (side := ahead.index(max(ahead))) != 1:
            yield from self.do(b"Right" if side else b"Left", b"Forward")


class Tracker(Hunter):
    """Tells speakers apart by their first bytes, and goes for the one who has said most lately."""

    def __init__(self, rng):
        super().__init__(rng)
        self._speakers = deque(maxlen=20)

    def act(self):
        directions = {text[:10]: direction for direction, text in self.heard}
        self._speakers.extend(text[:10] for _, text in self.heard)
        self.heard.clear()
        if direction := directions.get(max(self._speakers, key=self._speakers.count, default=b"")):
            yield from self.step_towards(direction)
        else:
            yield b"Eject"


class Prowler(Hunter):
    """Ejects all that it sees. Else it follows sounds, and in silence it searches the world."""

    def act(self):
        here, *ahead = yield from self.others_in_sight()
        if here:
            yield b"Eject"
        elif max(ahead) > 1:
            yield from self.step_to_crowd(ahead)
        elif direction := self.latest_sound():
            yield from self.step_towards(direction)
        else:
            yield from self.wander()


class Ambusher(Hunter):
    """Keeps with the crowd and does no harm until it falls silent. Then it ejects, and steals."""

    quiet = 0

    def act(self):
        direction = self.latest_sound()
        self.quiet = self.quiet + 1 if direction is None else 0
        if direction:
            yield from self.step_towards(direction)
            return
        here, *ahead = yield from self.others_in_sight()
        if here and self.quiet > 8:
            yield from self.do(b"Eject", b"Take linemate", b"Take deraumere", b"Take sibur")
        elif not here and max(ahead):
            yield from self.step_to_crowd(ahead)
        elif not here and self.quiet > 8:
            yield from self.wander()
