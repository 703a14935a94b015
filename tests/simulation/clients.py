"""A client of each wire, which notes what it was told, and what it sent."""

import json
import re

from twisted.internet.error import ConnectionLost
from twisted.python.failure import Failure

from tests.games.einstein.boards import answer
from tests.simulation.cast import Says, proven_by

SEAT = re.compile(r"(\w+) in match (\d+)")
#: Seconds after which the system gives up on a peer that acknowledges nothing.
GIVEN_UP_AFTER = 25


def is_acknowledged(transport):
    """What the kernel would say of a socket."""
    return not getattr(transport, "is_unanswered", False)


class Client:
    """One connection of one person. A `place` is a match's id and one of its seats."""

    def __init__(self, world, person, says):
        self.world, self.person, self.says = world, person, says
        self.key_sent = self.token_sent = None
        self.place = None
        #: It was shown a position in `place`.
        self.started = False
        self.room = self.token = None
        self.heard = b""
        self.gone = self.left = False
        self.connect()

    def connect(self):
        server = self.world.server
        self._unread = []
        self._link = server.connect(self.person.address, server.games[self.kind].factory)
        self._unread += [(self._role(), data) for data in self._link.read_writes()]
        # The wires do not all say which match a message is of, so the inspector is asked.
        self._link.transport.write = lambda data: self._unread.append((self._role(), data))

    def _role(self):
        found = SEAT.search(self._link.protocol.trace.role)
        return found and (int(found[2]), found[1])

    @property
    def claim(self):
        return proven_by(self.key_sent, self.person.address)

    def send(self, data):
        if not self.gone:
            self._link.send(data)

    def listen(self):
        unread, self._unread = self._unread, []
        for place, data in unread:
            self.heard += data
            self.sit(place)
            self.hear(data)
        self.gone = self.gone or self._link.closed
        if not self.gone:
            self.sit(self._role())

    def sit(self, place):
        if place != self.place:
            self.place, self.started = place, False

    def hang_up(self):
        self.left = self.gone = True
        self._link.hang_up()

    def lose_power(self):
        """The server is not told, and finds out only by writing."""

        def write(data):
            if is_acknowledged(transport):
                transport.is_unanswered = True
                self.world.server.clock.callLater(GIVEN_UP_AFTER, self.be_given_up)

        transport = self._link.transport
        transport.write, self.left, self.gone = write, True, True
        self.world.powerless.append(self)

    def be_given_up(self):
        if not self._link.closed:
            self._link.closed = True
            self._link.protocol.connectionLost(Failure(ConnectionLost()))

    @property
    def seems_to_be_in(self):
        return None if self._link.closed else self._role()

    def give_late_key(self):
        pass

    def give_up(self):
        self.hang_up()

    def sending(self):
        self.world.ledger.sent[self.place] += 1

    def acknowledged(self, move):
        self.world.ledger.acknowledged[self.place].append(move)

    def was_shown_the_game(self):
        self.started = True
        self.world.ledger.shown.add(self.place)

    def was_given(self, room, token):
        self.room, self.token = room, token
        self.world.ledger.issue(token, self)


class Board(Client):
    kind = "einstein"
    _piece = _pending = None

    @staticmethod
    def move_in(event, earlier):
        if event["type"] == "moved":
            return ("red" if event["piece"] < 6 else "blue"), (event["piece"], event["cell"])
        return None

    def enter(self, room, token):
        if self.says is not Says.LATE_KEY:
            self._give_key()

    def give_late_key(self):
        if self.says is Says.LATE_KEY and self.key_sent is None:
            self._give_key()

    def _give_key(self):
        if key := self.person.key_for(self.says):
            self.key_sent = key
            self.send(f"key,{key},")

    def hear(self, data):
        for word, numbers in re.findall(r"([a-z]+),([-\d,]*)", data.decode()):
            numbers = [int(each) for each in numbers.split(",")[:-1]]
            self._piece = numbers[0] if word == "move" else None
            if word == "update":
                self._cells = numbers
                self.was_shown_the_game()
                if self._pending and self._pending[0] == self.place:
                    piece, cell = self._pending[1]
                    if numbers[piece] == cell:
                        self.acknowledged((piece, cell))
                self._pending = None

    def move(self):
        if self.says is Says.LATE_KEY and self.key_sent is None and self.person.key:
            self.give_late_key()  # a key must come before the first move
        elif self._piece is not None:
            move, self._piece = answer(self._cells, self._piece), None
            self._pending = self.place, tuple(map(int, move.split(b",")[1:3]))
            self.sending()
            self.send(move)

    def give_up(self):
        self.world.ledger.gave_up.add(self.place)
        self.send("abort,")
        self.hang_up()


class OkeyPlayer(Client):
    """Draws, and throws what it drew."""

    kind = "okey"
    _prompt = _answered = None

    @staticmethod
    def move_in(event, earlier):
        if event["type"] in ("drew", "took", "threw"):
            tile = event["tile"] if event["type"] == "threw" else None
            return str(event["seat"]), tile
        return None

    def enter(self, room, token):
        self.key_sent = self.person.key_for(self.says)
        fields = {"player_key": self.key_sent or "", "token": token or ""}
        if room is None:
            self._ask("room", "random", **fields)
        else:
            self._ask("room", "join", game_id=room, **fields)

    def _ask(self, action, command, **fields):
        self.send(json.dumps({"action": action, "command": command, **fields}))

    def hear(self, data):
        match message := json.loads(data):
            case {"game_id": room, "player_id": _, "token": token}:
                self.was_given(room, token)
            case {"reply": 1, "action": "get" | "throw" as prompt}:
                self._prompt = prompt
            case {"thrown": tile, "player": seat} if self.place and str(seat) == self.place[1]:
                is_joker = tile["color"] == "joker"
                self.acknowledged("joker" if is_joker else f"{tile['color']}{tile['number']}")
                self._prompt = None
            case {"code": "journal-failure"}:
                self._prompt = self._answered
            case {"action": "end"} | {"code": "withdrawn"}:
                self.started = False
                self.world.server.clock.callLater(0, self.hang_up)
        if "hand" in message:
            self._hand = message["hand"]
            self.was_shown_the_game()

    def move(self):
        self._answered, self._prompt = self._prompt, None
        if self._answered is not None:
            self.sending()
            command = "draw" if self._answered == "get" else "throw"
            self._ask("game", command, game_id=self.room, hand=self._hand)


class NimPlayer(Client):
    kind = "nim"
    _view = _pending = None

    @staticmethod
    def move_in(event, earlier):
        return (str(earlier % 2 + 1), event["sticks"]) if event["type"] == "took" else None

    def enter(self, room, token):
        self.key_sent = self.person.key_for(self.says)
        words = ("new", self.key_sent) if room is None else ("join", room, token, self.key_sent)
        self.send(" ".join(word or "-" for word in words) + "\n")

    def hear(self, data):
        for line in data.decode().splitlines():
            match line.split():
                case ["room", room, token]:
                    self.was_given(room, token)
                case ["view", sticks, turn]:
                    if self._pending and self._view[0] - int(sticks) == self._pending:
                        self.acknowledged(self._pending)
                    self._view, self._pending = (int(sticks), turn), None
                    self.was_shown_the_game()
                case ["error", _]:
                    self._pending = None

    def move(self):
        if self._view and self.place and self._view[1] == self.place[1] and not self._pending:
            self._pending = min(self._view[0], self.world.random.randint(1, 3))
            self.sending()
            self.send(f"take {self._pending}\n")
