"""A robot and its UI, talking to a server in memory."""

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.chessrobot.plugin import GAME
from tests.games.chessrobot.games import in_uci
from tests.support.memory import MemoryServer

NOT_AVAILABLE = {"error": "Robot not available"}


class Conversation(SynchronousTestCase):
    flags = ()

    def setUp(self):
        self.server = MemoryServer(GAME, "--chess-engine", "builtin", *self.flags)

    def restart(self, after=0):
        self.server = self.server.restart(after)

    def post(self, path, **fields):
        return self.server.request("POST", path, fields)

    def post_from(self, address, path, **fields):
        return self.server.request("POST", path, fields, address=address)

    def stand_by(self, sn=1):
        return self.post("/api/robots/", sn=sn).json()

    def start(self, player="white", sn=1):
        return self.post("/api/games/", sn=sn, elo=1200, player=player)

    def begin(self, player="white", sn=1):
        self.stand_by(sn)
        game = self.start(player, sn).json()
        self.ticket = {"id": game["id"], "token": game["token"]}
        return game

    def begin_with(self, player="white", **fields):
        self.stand_by()
        reply = self.post("/api/games/", sn=1, player=player, **fields)
        self.ticket = {key: reply.json().get(key) for key in ("id", "token")}
        return reply

    def ask(self, route, **fields):
        return self.post(f"/api/games/{self.ticket['id']}/{route}", **self.ticket, **fields)

    def follow(self, **fields):
        return self.post("/api/games/events", **self.ticket, **fields)

    def view(self):
        return self.server.get(f"/api/v1/matches/{self.ticket['id']}")["view"]

    def pgn(self, game_id=1):
        return self.server.request("GET", f"/api/games/{game_id}/pgn").body.decode()

    def play(self, move, **fields):
        return self.post("/api/games/play", **{**self.ticket, "move": move, **fields})

    def resign(self):
        return self.post(f"/api/games/{self.ticket['id']}/resign", **self.ticket)

    def take_back(self, **fields):
        return self.post(f"/api/games/{self.ticket['id']}/takeback", **{**self.ticket, **fields})

    def fen(self):
        return self.post("/api/games/board", **self.ticket).body.decode()

    def engine_plays(self, *moves):
        """Dictate the engine's next moves."""
        script, workers = iter(moves), self.server.workers
        workers.run = lambda *_, timeout: type(workers).run(workers, next, script, timeout=timeout)

    def play_through(self, moves, player):
        """Play a game given in SAN, and return the reply to the person's last move."""
        moves, black = in_uci(moves), player == "black"
        self.engine_plays(*moves[not black :: 2])
        self.begin(player)
        return [self.play(move) for move in moves[black::2]][-1]

    def assert_error(self, response, status, saying):
        self.assertEqual(response.status, status)
        self.assertEqual(list(response.json()), ["error"])
        self.assertIn(saying, response.json()["error"])
