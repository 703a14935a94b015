"""Each game's tournament at its limit of entrants, with everyone acting at the same moment."""

from boardsvc.games.chessrobot.plugin import GAME as CHESS
from boardsvc.games.okey.plugin import GAME as OKEY
from boardsvc.tournaments.plans import MAX_ENTRANTS
from tests.core.test_turnmatch import GAME as NIM
from tests.games.okey.room import Player
from tests.support.memory import MemoryServer
from tests.tournaments.boards import play_out
from tests.tournaments.school.case import SchoolCase
from tests.tournaments.served import begin, shown

EVERYONE = range(1, MAX_ENTRANTS + 1)


def address(number):
    return f"10.0.0.{number}"


class LimitTests(SchoolCase):
    def hold(self, kind, seats=2):
        players = [{"name": f"Pupil {n}", "address": address(n)} for n in EVERYONE]
        begin(self.server, kind, players, format="swiss", rounds=1)
        self.tables = MAX_ENTRANTS // seats

    def at_once(self, act):
        """With the disk slow, so that all of them queue behind one commit."""
        self.server.commits.hold()
        done = [act(number) for number in EVERYONE]
        self.server.commits.release()
        self.server.advance(2)
        return done

    def assertAllPlayed(self):
        self.assertEqual([game["state"] for game in self.games()], ["played"] * self.tables)
        self.assertEqual(shown(self.server)["state"], "finished")

    def test_einstein(self):
        self.begin(MAX_ENTRANTS, format="swiss", rounds=1)
        self.tables = MAX_ENTRANTS // 2
        play_out(*self.at_once(self.board))
        self.assertAllPlayed()

    def test_okey(self):
        self.server = MemoryServer(OKEY, "--okey-gap", 0)
        self.hold("okey", seats=4)
        players = {number: Player(self.server, address(number)) for number in EVERYONE}
        self.at_once(lambda number: players[number].ask("room", "random"))
        self.assertEqual([game["state"] for game in self.games()], ["playing"] * self.tables)
        self.assertEqual(shown(self.server)["awaited"], [])
        for _ in range(200):  # each turn times out, until the stock is used up
            if not self.server.tournaments.state.unfinished:
                break
            self.server.advance(60)
        self.assertAllPlayed()

    def test_chess(self):
        self.server = MemoryServer(CHESS, "--chess-engine", "builtin")
        self.hold("chess")

        def ask(number, path, **fields):
            return self.server.request("POST", path, fields, address=address(number))

        def stand_by(number):
            return ask(number, "/api/robots/", sn=f"robot {number}")

        def play(side, move):
            def act(number):
                if (game := games.get(number)) and game["player"] == side:
                    ask(number, "/api/games/play", id=game["id"], token=game["token"], move=move)

            self.at_once(act)

        self.at_once(stand_by)
        games = {number: stand_by(number).json() for number in EVERYONE}
        play("WHITE", "f2f3")
        games = {number: games[number] or stand_by(number).json() for number in EVERYONE}
        for side, move in (("BLACK", "e7e5"), ("WHITE", "g2g4"), ("BLACK", "d8h4")):
            play(side, move)
        self.assertAllPlayed()

    def test_a_game_from_another_package(self):
        self.server = MemoryServer(NIM)
        self.hold("nim")
        clients = {number: self.server.connect(address(number)) for number in EVERYONE}
        self.at_once(lambda number: clients[number].send("new\n"))
        for _ in range(30):
            self.at_once(lambda number: clients[number].closed or clients[number].send("take 1\n"))
        self.assertAllPlayed()
