"""A class of EinStein boards at a server in memory. Pupil N has the key `key N`."""

import csv
import io

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.einstein.plugin import GAME
from tests.support.memory import MemoryServer
from tests.tournaments.boards import Board, play_out
from tests.tournaments.served import begin, operate, shown

NO_GAPS = ("--arduino-gap", 0)


def pupil(number):
    return {"name": f"Pupil {number}", "key": f"key {number}"}


class SchoolCase(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(GAME, *NO_GAPS)

    def begin(self, size, kind="einstein", **terms):
        return begin(self.server, kind, [pupil(n) for n in range(1, size + 1)], **terms)

    def do(self, path, **fields):
        response = operate(self.server, path, fields)
        self.assertEqual(response.status, 200, response.body)
        return response.json()

    def refused(self, path, **fields):
        response = operate(self.server, path, fields)
        self.assertIn(response.status, (400, 404, 409), response.body)
        return response.json()["error"]

    def board(self, number):
        return Board(self.server, f"10.0.{number // 200}.{number % 200 + 1}", f"key,key {number},")

    def play(self, *numbers):
        play_out(*map(self.board, numbers))

    def games(self):
        return shown(self.server)["pairings"]

    def results(self):
        return {tuple(game["players"]): game["scores"] for game in self.games()}

    def standings(self, *columns):
        return [tuple(row[each] for each in columns) for row in shown(self.server)["standings"]]

    def decide_round(self, scores=lambda game: [1, 0]):
        for game in self.games():
            if game["scores"] is None:
                self.do(f"tournaments/1/games/{game['game']}/result", scores=scores(game))

    def own_page(self, key):
        return self.server.request("POST", "/api/v1/players/me", {"player_key": key})

    def body(self, path):
        response = self.server.request("GET", f"/api/v1/{path}")
        self.assertEqual(response.status, 200, response.body)
        return response.body

    def table(self, name):
        text = self.body(f"tournaments/1/{name}.csv").decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))
