"""The rules of absence and time, in each game: being away never pays, and the server's own
faults cost nobody."""

from twisted.internet import reactor
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.task import deferLater
from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.rooms import absence
from boardsvc.games.einstein.plugin import GAME as EINSTEIN
from tests.core.test_turnmatch import GAME as NIM
from tests.core.test_turnmatch import RoomCase, say
from tests.core.test_who import ADA, BEN, LAB, lose_power
from tests.games.einstein.boards import serve
from tests.games.okey.hands import WINNING
from tests.games.okey.room import RoomTestCase, wired
from tests.support.live import LiveServer, Socket
from tests.support.memory import OPERATOR, MemoryServer
from tests.support.namespace import in_own_network, ip
from tests.tournaments.boards import Board, play_out
from tests.tournaments.served import begin, operate, points, shown

HOUSE = {"name": "House", "bot": "easy"}
YEAR = 365 * 86400


class TwoSeatTests(SynchronousTestCase):
    def test_an_entrant_who_keeps_reconnecting_loses_on_time(self):
        for server, kind, says in (
            (serve("--arduino-turn-timeout", 3), "einstein", ""),
            (MemoryServer(NIM, "--nim-turn-timeout", 3), "nim", "new\n"),
        ):
            begin(server, kind, [ADA, HOUSE])
            for _ in range(2):
                client = server.connect(LAB)
                client.send(says)
                server.advance(1.9)
                client.hang_up()
                server.advance(0.1)
            self.assertEqual(points(server), {"Ada": 0, "House": 1})

    def test_a_board_that_lost_power_while_it_waited_is_awaited(self):
        server = serve()
        begin(server, "einstein", [ADA, BEN])
        dead, _ = Board(server, LAB), Board(server, BEN["address"])
        server.advance(25)
        lose_power(server, dead.client)
        server.advance(61)
        self.assertEqual(points(server), {"Ada": 0, "Ben": 0})
        ben = Board(server, BEN["address"])
        self.assertEqual(shown(server)["awaited"], ["Ada"])
        play_out(Board(server, LAB), ben)
        self.assertEqual(sorted(points(server).values()), [0, 1])

    def miss_the_start(self, server, says="", after=0):
        client = server.connect(LAB)
        if says:
            client.send(says)
        server.advance(after)
        lose_power(server, client)
        server.advance(62)

    def test_an_entrant_who_resets_at_each_start_gets_one_replay_and_then_loses(self):
        server = serve()
        begin(server, "einstein", [ADA, BEN])
        for expected in ({"Ada": 0, "Ben": 0}, {"Ada": 0, "Ben": 1}):
            Board(server, BEN["address"])
            self.miss_the_start(server)
            self.assertEqual(points(server), expected)

    def test_so_does_one_of_an_added_game(self):
        server = MemoryServer(NIM)
        begin(server, "nim", [ADA, HOUSE])
        for expected in ({"Ada": 0, "House": 0}, {"Ada": 0, "House": 1}):
            self.miss_the_start(server, "new\n")
            self.assertEqual(points(server), expected)

    def test_silence_is_always_excused_and_a_reset_again_later(self):
        self.patch(absence, "HANG_UP_EVERY", 600)
        server = serve()
        begin(server, "einstein", [ADA, HOUSE])
        for after in (25, 0, 25, 25):
            self.miss_the_start(server, after=after)
        server.advance(600)
        self.miss_the_start(server)
        self.assertEqual(server.get("/api/v1/matches/5")["stopped"], "interrupted")
        self.assertEqual(points(server), {"Ada": 0, "House": 0})

    def test_a_board_that_reboots_and_comes_back_keeps_its_excuse_for_another_game(self):
        server = serve()
        begin(server, "einstein", [ADA, BEN], games=2)
        ben = Board(server, BEN["address"])
        lose_power(server, server.connect(LAB))
        play_out(Board(server, LAB), ben)
        Board(server, BEN["address"])
        self.miss_the_start(server)
        self.assertEqual(server.get("/api/v1/matches/2")["stopped"], "interrupted")

    def test_a_game_that_nobody_comes_back_to_after_a_restart_is_played_again(self):
        server = MemoryServer(NIM)
        begin(server, "nim", [ADA, HOUSE])
        server.connect(LAB).send("new\n")
        server = server.restart()
        server.advance(62)
        self.assertEqual(server.get("/api/v1/matches/1")["stopped"], "interrupted")

    def test_nobody_wins_on_time_without_having_come(self):
        server = MemoryServer(NIM)
        begin(server, "nim", [ADA, BEN])
        for each in (ADA, BEN):
            server.connect(each["address"]).send("new\n")
        server.advance(1)
        server = server.restart()
        to_move = server.get("/api/v1/matches/1")["participants"][0]["name"]
        server.connect((ADA if to_move == "Ada" else BEN)["address"]).send("new\n")
        server.advance(62)
        self.assertEqual(server.get("/api/v1/matches/1")["stopped"], "abandoned")
        self.assertEqual(points(server), {"Ada": 0, "Ben": 0})

    def test_nobody_wins_on_time_while_away_too(self):
        server = MemoryServer(NIM)
        begin(server, "nim", [ADA, BEN])
        clients = [server.connect(each["address"]) for each in (ADA, BEN)]
        for client in clients:
            client.send("new\n")
        for client in clients:
            client.hang_up()
        server.advance(62)
        self.assertEqual(server.get("/api/v1/matches/1")["stopped"], "abandoned")
        self.assertEqual(points(server), {"Ada": 0, "Ben": 0})

    def test_one_that_loses_power_once_it_has_spoken_loses(self):
        server = serve()
        begin(server, "einstein", [ADA, BEN])
        ada, _ = Board(server, LAB), Board(server, BEN["address"])
        ada.client.send("start,")
        lose_power(server, ada.client)
        server.advance(61)
        self.assertEqual(points(server), {"Ada": 0, "Ben": 1})


class CasualTests(RoomCase):
    def test_dropping_pauses_the_clock_and_never_sets_it_anew(self):
        self.start()
        self.server.advance(40)
        self.first.hang_up()
        self.second.hang_up()
        self.server.advance(500)
        self.rejoin()
        self.server.advance(21)
        self.assertEqual(self.match()["view"]["sticks"], 12)

    def test_a_step_of_the_date_abandons_no_stored_game(self):
        self.start()
        self.server = self.server.restart()
        self.server.clock.step(YEAR)
        self.server.advance(3600)
        self.assertEqual(self.match()["state"], "playing")
        self.server.advance(86400)
        self.assertEqual(self.match()["stopped"], "abandoned")

    def test_a_step_of_the_date_moves_no_deadline_and_shows_in_the_record(self):
        self.start()
        before = self.match()["updated"]
        self.server.clock.step(YEAR)
        self.server.advance(59)
        self.assertIn("14 sticks", say(self.first, "take 1"))
        self.assertEqual(int(self.match()["updated"][:4]), int(before[:4]) + 1)

    def test_no_rating_gains_by_a_turn_that_the_bot_played(self):
        server = MemoryServer(NIM, "--bots-after", 0)
        operate(server, "players", {"players": [ADA]})
        say(server.connect(LAB), "new")
        server.advance(600)
        self.assertEqual(server.get("/api/v1/matches/1")["headline"], "Player 1 won")
        self.assertEqual(server.get("/api/v1/players/1")["ratings"], [])


class OkeyTableTests(RoomTestCase):
    def throwers(self, player):
        return [each["player"] for each in player.hear() if "thrown" in each]

    def test_a_friend_who_drops_is_waited_for_once_and_again_after_coming_back(self):
        first, *others = self.start()
        first.client.hang_up()
        self.server.advance(59)
        self.assertEqual(self.throwers(others[0]), [])
        self.server.advance(2)
        for player in others:
            player.pass_turn()
        self.server.advance(1)
        self.assertEqual(self.throwers(others[2]), [1])
        self.player().rejoin(first)
        for player in others:
            player.pass_turn()
        self.server.advance(59)
        self.assertEqual(self.throwers(others[2]), [])

    def enter(self, **deal):
        self.serve()
        self.stack(**deal)
        entrants = [{"name": name, "address": f"10.0.1.{n}"} for n, name in enumerate("ABCD")]
        begin(self.server, "okey", entrants, format="swiss", rounds=1)
        players = [self.player(each["address"]) for each in entrants]
        for player in players:
            player.random()
        for player in players:
            player.hear()
        self.names = shown(self.server)["pairings"][0]["players"]
        return sorted(players, key=lambda player: player.room["player_id"])

    def scores(self):
        return [points(self.server)[name] for name in self.names]

    def test_an_entrant_who_hangs_up_throws_what_it_drew_and_scores_nothing(self):
        first, second, *_ = self.enter(top="yellow11")
        first.client.hang_up()
        self.server.advance(60.5)
        self.assertEqual([second.hear()[-1]["discard"]], wired("yellow11"))
        self.server.advance(3600)
        self.assertEqual(self.scores(), [0, 0.5, 0.5, 0.5])

    def test_an_entrant_who_resets_at_each_deal_gets_one_new_deal_and_then_scores_nothing(self):
        self.serve()
        begin(self.server, "okey", [ADA, *({"name": name, "bot": "easy"} for name in "BCD")])
        for state in ("playing", "finished"):
            player = self.player(LAB)
            player.random()
            lose_power(self.server, player.client)
            self.server.advance(120)
            self.assertEqual(shown(self.server)["state"], state)
        self.assertEqual(points(self.server)["Ada"], 0)

    def test_the_clock_runs_though_all_have_gone(self):
        for player in self.enter():
            player.client.hang_up()
        self.server.advance(300)
        self.assertEqual((shown(self.server)["state"], self.scores()), ("finished", [0] * 4))

    def test_a_hand_that_wins_by_itself_wins_nothing_for_one_who_is_away(self):
        first, *_ = self.enter(first_hand=WINNING)
        first.client.hang_up()
        self.server.advance(62)
        self.assertEqual(self.scores(), [0] * 4)
        self.assertIn("while absent", self.server.get("/api/v1/matches/1")["headline"])

    def test_one_whom_a_restart_cut_off_costs_nobody_a_point(self):
        self.enter()
        self.server = self.server.restart()
        absent = f"10.0.1.{'ABCD'.index(self.names[0])}"
        for address in {f"10.0.1.{n}" for n in range(4)} - {absent}:
            self.player(address).random()
        self.server.advance(62)
        self.assertEqual(self.server.get("/api/v1/matches/1")["stopped"], "interrupted")

    def test_the_others_play_on_and_are_told_when_an_entrant_is_withdrawn(self):
        first, second, *_ = self.enter(top="yellow11")
        operate(self.server, "tournaments/1/withdraw", {"player": self.names[1]})
        self.server.advance(2)
        self.assertRefused(second.hear()[-1:], "withdrawn")
        said = [each["msg"] for each in first.hear()]
        self.assertEqual(said, ["Player 2 disconnected.", "Player 2 join the game"])
        first.move("draw")
        first.move("throw", hand=wired(WINNING))
        self.assertEqual(self.scores(), [1, 0, 0, 0])

    def test_those_who_have_yet_to_come_are_awaited_and_a_restart_keeps_the_table(self):
        self.serve()
        entrants = [{"name": name, "key": name} for name in "ABCD"]
        begin(self.server, "okey", entrants)
        early = self.player()
        early.ask("room", "random", player_key="A")
        view = self.server.get("/api/v1/matches/1")["view"]
        self.assertEqual((len(view["awaited"]), "absent" in view), (3, False))
        self.server.shut_down()
        self.assertIn("send random", early.hear()[-1]["error"])
        self.server = self.server.restart()
        self.assertEqual(self.player().ask("room", "random", player_key="A"), [early.room])


class PowerCutTests(TestCase):
    @in_own_network
    async def test_tcp_tells_a_dead_board_from_a_silent_one_within_a_short_turn(self):
        server = await LiveServer.start(self, [EINSTEIN], "--arduino-turn-timeout", "1")
        players = [{"name": "Ada", "address": "127.0.0.9"}, HOUSE]

        async def operate(path, body):
            path = f"/api/v1/operator/{path}"
            response = await server.request("POST", path, json=body, headers=OPERATOR)
            self.assertEqual(response.code, 200, await response.text())

        await operate("tournaments", {"kind": "einstein", "players": players})
        await operate("tournaments/1/pause", {})

        async def connect():
            port, source = server.ports["einstein"], ("127.0.0.9", 0)
            endpoint = TCP4ClientEndpoint(reactor, "127.0.0.1", port, bindAddress=source)
            socket = await connectProtocol(endpoint, Socket())
            self.addCleanup(socket.transport.abortConnection)
            self.assertEqual(await socket.until(b","), b"wait")
            return socket

        async def end_of(match):
            for _ in range(200):
                row = await server.get(f"/api/v1/matches/{match}")
                if row.get("state") == "finished":
                    return row
                await deferLater(reactor, 0.1)
            raise self.failureException(row)

        await connect()
        ip("route add blackhole 127.0.0.9 table local")
        await operate("tournaments/1/resume", {})
        self.assertEqual((await end_of(1))["stopped"], "interrupted")
        ip("route delete blackhole 127.0.0.9 table local")
        await connect()
        self.assertIn("won on time", (await end_of(2))["headline"])
