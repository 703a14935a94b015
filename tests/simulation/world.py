"""The server, its clients, its operator, and what can happen to them."""

from random import Random

from boardsvc.games.chessrobot.plugin import GAME as CHESS
from boardsvc.games.einstein.plugin import GAME as EINSTEIN
from boardsvc.games.okey.plugin import GAME as OKEY
from tests.simulation import invariants, nim
from tests.simulation.cast import PLAYERS, Says
from tests.simulation.clients import Board, NimPlayer, OkeyPlayer
from tests.simulation.invariants import TURN
from tests.simulation.ledger import Ledger
from tests.simulation.robots import Robot
from tests.support.memory import MemoryServer
from tests.tournaments.served import operate

GAMES = {client.kind: client for client in (Board, OkeyPlayer, NimPlayer, Robot)}
FLAGS = (
    *("--arduino-turn-timeout", TURN, "--arduino-grace", TURN, "--arduino-gap", 0),
    *("--okey-turn-timeout", TURN, "--okey-gap", 0, "--nim-turn-timeout", TURN),
    *("--chess-engine", "builtin", "--chess-tournament-clock", f"1+{TURN}"),
    *("--bot-level", "easy"),
)
HOUSE = {"name": "House", "bot": "easy"}


class World:
    def __init__(self, seed):
        self.random = Random(seed)
        games = [EINSTEIN, OKEY, nim.GAME, CHESS]
        self.server = MemoryServer(games, *FLAGS, "--seed", seed, check_replies=False)
        self.ledger = Ledger()
        self.clients, self.powerless = [], []
        #: Seconds in which the server could serve.
        self.now = self.restarted_at = 0.0
        #: When the journal last could not write. A turn that ran out then is given again.
        self.down_at = 0.0
        #: By id, as their pages show them.
        self.tournaments = {}
        #: The last page of each that agreed with every other account.
        self.agreed = {}
        #: The matches that have been a tournament's games, and those whose end has been judged.
        self.counted, self.judged = set(), set()
        self.is_slow = self.is_full = False
        registered = operate(self.server, "players", {"players": [p.registration for p in PLAYERS]})
        assert registered.status == 200, registered.body

    @property
    def connected(self):
        return [client for client in self.clients if not client.gone]

    def observe(self):
        self.server.settle()
        if not self.server.journal.writable:
            self.down_at = self.now
        for client in self.connected:
            client.listen()
            if client.place and not client.gone:
                self.ledger.last_present[client.place] = self.now
        for client in self.powerless:
            if place := client.seems_to_be_in:
                self.ledger.last_present[place] = self.now
        if self.ledger.read(self.server.disk, self.now, GAMES):
            listed = self.server.get("/api/v1/tournaments")["tournaments"]
            for each in listed:
                page = self.server.get(f"/api/v1/tournaments/{each['id']}")
                self.tournaments[each["id"]] = page
                self.counted |= {game["match"] for game in page["pairings"]}
        attended = {client.place[0] for client in self.connected if client.place}
        self.ledger.all_gone |= dict.fromkeys(self.ledger.matches.keys() - attended, self.now)
        invariants.after_each_change(self)

    # Clients

    def arrive(self, kind, person, says, room=None, token=None):
        client = GAMES[kind](self, person, says)
        self.clients.append(client)
        client.token_sent = token
        client.enter(room, token)
        self.observe()
        return client

    def come_back(self, client):
        """As it first came, but with its token if it was given one."""
        room = client.room if client.token else None
        return self.arrive(client.kind, client.person, client.says, room, client.token)

    def gather(self, kind):
        """Each player who is not connected comes, as it should."""
        present = {client.person for client in self.connected if client.kind == kind}
        for person in PLAYERS:
            if person not in present:
                self.arrive(kind, person, Says.KEY)

    def play(self, rounds, but=None):
        for _ in range(rounds):
            sent = self.ledger.sent.total()
            for client in self.connected:
                if client.person != but:
                    self.act(client.move)
            if sent == self.ledger.sent.total():
                return

    def act(self, action):
        action()
        self.observe()

    # The operator

    def operate(self, path, body=b""):
        self.catch_up()
        response = operate(self.server, path, body)
        for _ in range(20):  # pairing is done off the reactor
            if response.status is None:
                self.wait(0.25)
        assert response.status in (200, 400, 404, 409, 503), (response.status, response.body)
        self.observe()
        return response.status == 200

    def begin(self, kind, entrants, with_bot, terms):
        with_bot = with_bot and kind != "chess"  # its engine thinks by the real clock
        if kind == "okey":
            entrants = [*dict.fromkeys([*entrants, *PLAYERS])][: 4 - with_bot]
        players = [{"name": each.name} for each in entrants] + [HOUSE] * with_bot
        return self.operate("tournaments", {"kind": kind, "players": players, **terms})

    # Time and faults

    def wait(self, seconds):
        self.catch_up()
        while seconds > 0:
            step = min(seconds, 1)
            seconds -= step
            could_serve = self.server.journal.writable
            self.server.advance(step)
            self.now += step * (could_serve or self.server.journal.writable)
            self.observe()

    def fill_disk(self):
        self.is_full = True
        self.server.disk.fill()

    def free_disk(self):
        self.is_full = False
        self.server.disk.free()

    def hold_commits(self):
        if not self.is_slow:
            self.is_slow = True
            self.server.commits.hold()

    def catch_up(self):
        if self.is_slow:
            self.is_slow = False
            self.act(self.server.commits.release)

    def restart(self, after):
        """`kill -9`: a commit that is in flight is lost."""
        self.free_disk()
        for client in self.connected:
            client.gone = client.left = True
        self.server, self.is_slow, self.powerless = self.server.restart(after), False, []
        self.restarted_at = self.now
        self.observe()
