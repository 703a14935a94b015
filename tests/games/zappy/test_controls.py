"""The operator's controls: typed as on the reference's console, and over HTTP."""

from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.terminal import MAX_TYPED, USAGE, Terminal, typed_lines
from tests.games.zappy.mirror import Mirror, truth
from tests.games.zappy.served import ZappyServer, lines
from tests.games.zappy.stepped import NORTH
from tests.support.memory import OPERATOR


class Watched(SynchronousTestCase):
    """Two players at (1, 1), facing north, and a GUI that must hold the true world in the end."""

    def setUp(self):
        self.server = ZappyServer("--zappy-width", 5, "--zappy-height", 5, "--zappy-slots", 2)
        self.world = self.server.live.world
        self.red, self.blue = self.server.ai("red"), self.server.ai("blue")
        for player in self.world.players.values():
            player.facing = NORTH
            self.world.land.move(player, self.world.grid.tile(1, 1))
        self.world.land.set_refills(False)
        self.world.land.lay_out(self.world.grid.tile(1, 1), (0,) * 7)
        self.gui = self.server.gui()

    def tearDown(self):
        self.server.live.flush()
        stream = self.gui.transport.value().removeprefix(b"WELCOME\n")
        self.assertEqual(Mirror().feed(stream).state, truth(self.world))


class TerminalTests(Watched):
    def setUp(self):
        super().setUp()
        self.quits = []
        self.terminal = Terminal(lambda: self.server.live, lambda: self.quits.append(True))

    def type(self, line):
        printed = "\n".join(self.terminal.obey(line))
        self.server.settle()
        return printed

    def shown(self, line):
        self.assertEqual(self.type(line), "")
        return lines(self.gui)

    def test_changes_are_told_to_guis(self):
        for line, told in [
            ("/setTile sibur 3 1 1\r\n", ["bct 1 1 0 0 0 3 0 0 0"]),
            ("  /tp  #0\t4 2 ", ["ppo 0 4 2 1"]),
            ("/setLevel 1 5", ["plv 1 5"]),
            ("/setInventory 0 Phiras 40", ["pin 0 4 2 9 0 0 0 0 40 0"]),
            ("/fork blue 3 3", ["enw 4 -1 3 3", "eht 4"]),
            ("/setFreq 7", ["sgt 7"]),
            ('/send_guis "a  b"', ['smg "a  b"']),
            ("", []),
        ]:
            self.assertEqual(self.shown(line), told)

    def test_it_prints_tiles_clients_and_help(self):
        self.type("/setTile food 2 1 1")
        tile = (
            "Tile: [1][1]\nFood: 2\nLinemate: 0\nDeraumere: 0\nSibur: 0\nMendiane: 0\nPhiras: 0\n"
            "Thystame: 0"
        )
        self.assertEqual(self.type("/tile 1 1"), tile)
        self.assertEqual(self.type("/map").split("\n<======>\n")[6], tile)
        self.assertEqual(
            self.type("/clients").splitlines()[1:],
            ["AI 1: team blue, level 1, at (1, 1), facing north, food 9", "AIs: 2, GUIs: 1"],
        )
        self.assertIn("/setTile resource count x y\n", self.type("/help"))
        self.assertIn("\x1b[2J", self.type("/clear"))
        self.assertEqual((self.type("/quit"), self.quits), ("", [True]))

    def test_a_paused_command_keeps_its_remaining_ticks(self):
        self.red.send("Right\n")
        self.server.tick(4)
        self.assertEqual(self.shown("/pause"), ["smg paused"])
        self.server.advance(100)
        self.assertEqual(self.shown("/start"), ["smg resumed"])
        self.server.advance(0.029)
        self.assertEqual(lines(self.red), [])
        self.server.advance(0.002)
        self.assertEqual(lines(self.red), ["ok"])

    def test_a_second_pause_ends_the_first(self):
        self.assertEqual(self.shown("/pause") + self.shown("/pause"), ["smg paused", "smg resumed"])

    def test_ais_are_sent_lines_and_hear_broadcasts(self):
        self.type("/send_ais hello there")
        self.assertEqual(self.shown('/broadcast "to me" 0 1'), ['smg broadcast from 0 1: "to me"'])
        self.assertEqual(lines(self.blue), ["hello there", 'message 3, "to me"'])

    def test_a_killed_player_is_told_that_it_is_dead(self):
        self.assertEqual(self.shown("/kill 0")[0], "pdi 0")
        self.assertEqual((lines(self.red), self.red.closed), (["dead"], True))
        self.assertEqual(self.red.refusals[-1][0], "killed")

    def test_set_clients_nb_counts_players_and_eggs(self):
        self.type("/setClientsNb 5")
        self.type("/setClientsNb 1")
        self.assertEqual([team.free_slots for team in self.world.teams.values()], [4, 4])

    def test_hunger_stops_and_starts_again_at_its_own_pace(self):
        self.type("/noFood true")
        self.server.tick(2000)
        for line in ("/noFood false", "/noFood true", "/noFood false", "/noFood false"):
            self.type(line)
            self.server.tick(1)
        self.server.tick(250)
        self.assertEqual(self.world.players[0].inventory[0], 7)

    def test_refills_stop_and_start_again(self):
        self.type("/noRefill false")
        for x in range(5):
            for y in range(5):
                self.type(f"/setTile food 0 {x} {y}")
        self.type("/noRefill true")
        self.server.tick(40)
        self.assertEqual(sum(pile[0] for pile in self.world.floor.piles), 0)
        self.type("/noRefill false")
        self.server.tick(20)
        self.assertEqual(sum(pile[0] for pile in self.world.floor.piles), 12)

    def test_a_summoned_ritual_pauses_commands_and_uses_up_none(self):
        self.type("/setTile linemate 1 1 1")
        self.red.send("Right\n")
        self.assertEqual(self.shown("/incantate 1 1")[-1], "pic 1 1 1 0 1")
        self.assertRaises(Refusal, self.type, "/setLevel 0 4")
        self.server.tick(307)
        self.assertEqual(lines(self.red), ["Elevation underway", "Current level: 2", "ok"])

    def test_the_references_form_names_the_level(self):
        self.type("/setTile linemate 1 1 1")
        self.type("/setLevel 0 3")
        self.assertEqual(self.shown("/incantate 1 1 1")[-1], "pic 1 1 1 1")

    def test_levels_that_are_set_can_win_the_game(self):
        self.type("/setClientsNb 6")
        for _ in range(5):
            self.server.ai("red")
        for number in self.world.teams["red"].players:
            self.type(f"/setLevel {number} 8")
        self.assertEqual(lines(self.gui)[-1], "seg red")
        self.assertEqual(self.assertRaises(Refusal, self.type, "/kill 0").code, "world-over")

    def test_a_bad_command_is_named_and_changes_nothing(self):
        for line, message in [
            ("/settile food 1 1 1", "unknown command `/settile`; did you mean /setTile?"),
            ("\x1b?", "unknown command `\\x1b?`; /help lists the commands"),
            ("/tp 0 1", "/tp: it takes id x y"),
            ("/pause now", "/pause: it takes no argument"),
            ("/send_ais", "/send_ais: it takes text"),
            ("/broadcast hi 1", "/broadcast: it takes text x y"),
            ("/tp 0 -1 1", "/tp: x must be a whole number, not `-1`"),
            ("/tile 5 0", "/tile: (5, 0) is off the map; X is 0 to 4, Y 0 to 4"),
            ("/kill 2", "/kill: no player 2 is alive"),
            ("/setLevel 0 9", "/setLevel: level must be from 1 to 8, not 9"),
            ("/setFreq 0", "/setFreq: freq must be from 1 to 10000, not 0"),
            ("/setTile food 10001 0 0", "/setTile: food must be from 0 to 10000, not 10001"),
            ("/setTile gold 1 0 0", "/setTile: the resource must be one of food, linemate"),
            ("/noFood maybe", "/noFood: it takes true or false, not `maybe`"),
            ("/fork green 0 0", "/fork: there is no team `green`"),
            ("/incantate 1 1", "/incantate: level 2 needs 1 more linemate"),
            ("/incantate 4 4", "/incantate: level 2 needs 1 more player"),
            ("/send_ais " + "x" * 8193, "/send_ais: the text must be one line of 1 to 8,192"),
        ]:
            self.assertIn(message, self.assertRaises(Refusal, self.type, line).reason)
        self.assertEqual((lines(self.gui), lines(self.red)), ([], []))

    def test_no_command_breaks_on_the_wrong_number_of_arguments(self):
        for name in USAGE:
            refusal = self.assertRaises(Refusal, self.type, name if USAGE[name] else f"{name} 1")
            self.assertEqual(refusal.code, "wrong-arguments")

    def test_a_script_is_read_as_editors_save_it(self):
        path = Path(self.mktemp())
        path.write_bytes(b"\xef\xbb\xbf/pause\r\n" + b"x" * (MAX_TYPED + 9) + b"\n\xff\n/quit")
        with path.open("rb") as file:
            typed = list(typed_lines(file.fileno()))
        self.assertEqual(typed, ["/pause\r\n", "x" * MAX_TYPED, "\ufffd\n", "/quit"])


class RouteTests(Watched):
    def ask(self, method, path, body=b"", headers=OPERATOR):
        response = self.server.request(method, f"/api/v1/zappy/{path}", body, headers)
        return response.status, response.json()

    def test_only_the_operator_may(self):
        for method, path in [("GET", "world"), ("PATCH", "world"), ("DELETE", "players/0")]:
            self.assertEqual(self.ask(method, path, {"paused": True}, headers={})[0], 401)
        self.assertEqual(lines(self.gui), [])

    def test_the_world_is_paused_paced_and_shown(self):
        change = {"paused": True, "freq": 5, "hunger": False, "refill": False}
        status, world = self.ask("PATCH", "world", {**change, "slots": 3})
        self.assertEqual((status, world["match"], world["teams"][0]["free_slots"]), (200, 1, 2))
        self.assertEqual({key: world[key] for key in change}, change)
        self.server.advance(10)
        self.assertEqual(self.ask("GET", "world"), (200, world))
        self.assertEqual(lines(self.gui)[:2], ["smg paused", "sgt 5"])

    def test_a_tile_keeps_the_counts_that_are_not_given(self):
        self.ask("PATCH", "tiles/1/1", {"food": 10_000})
        self.ask("PATCH", "tiles/1/1", {"sibur": 2.0})
        status, tile = self.ask("GET", "tiles/1/1")
        self.assertEqual((status, tile["food"], tile["sibur"], tile["x"]), (200, 10_000, 2, 1))

    def test_a_player_is_changed_and_killed(self):
        change = {"x": 2, "y": 3, "level": 4}
        self.assertEqual(
            self.ask("PATCH", "players/1", {**change, "inventory": {"thystame": 1}})[1],
            {"number": 1, "team": "blue", "orientation": 1, "inventory": [9, *[0] * 5, 1]} | change,
        )
        self.assertEqual(self.ask("DELETE", "players/1"), (200, {}))
        self.assertEqual(lines(self.blue), ["dead"])

    def test_bots_can_be_seated_in_a_team_that_nobody_plays(self):
        def seat():
            return self.server.request("POST", "/api/v1/operator/matches/1/bots", b"", OPERATOR)

        self.assertEqual(seat().status, 409)
        self.red.hang_up()
        self.assertEqual(seat().status, 200)
        self.server.tick(30)
        self.assertEqual([len(team.players) for team in self.world.teams.values()], [2, 1])

    def test_eggs_rituals_broadcasts_and_messages(self):
        self.ask("PATCH", "tiles/1/1", {"linemate": 1})
        for path, body, told in [
            ("eggs", {"team": "red", "x": 0, "y": 4}, "eht 4"),
            ("broadcasts", {"text": "é", "x": 1, "y": 1}, "smg broadcast from 1 1: Ã©"),
            ("messages", {"to": "guis", "text": "a"}, "smg a"),
            ("rituals", {"x": 1, "y": 1}, "pic 1 1 1 0 1"),
        ]:
            self.assertEqual((self.ask("POST", path, body)[0], lines(self.gui)[-1]), (200, told))
        self.ask("POST", "messages", {"to": "ais", "text": "b"})
        self.assertEqual(lines(self.red), ["message 0, Ã©", "Elevation underway", "b"])

    def test_a_refused_request_names_its_fault_and_changes_nothing(self):
        for method, path, body, status, word in [
            ("PATCH", "world", b"{", 400, "malformed"),
            ("PATCH", "world", [], 400, "object"),
            ("PATCH", "world", {"paused": True, "freq": 10_001}, 400, "freq"),
            ("PATCH", "world", {"freq": True}, 400, "freq"),
            ("PATCH", "world", {"freq": 1.5}, 400, "freq"),
            ("PATCH", "world", {"speed": 1}, 400, "speed"),
            ("PATCH", "tiles/1/1", {"food": 1, "sibur": -1}, 400, "sibur"),
            ("PATCH", "tiles/5/1", {"food": 1}, 404, "off the map"),
            ("PATCH", "players/0", {"x": 2}, 400, "together"),
            ("PATCH", "players/0", {"x": 2, "y": 2, "inventory": {"food": 10**7}}, 400, "food"),
            ("PATCH", "players/0", {"level": 2, "x": 2, "y": 9}, 404, "off the map"),
            ("DELETE", "players/7", b"", 404, "7"),
            ("POST", "eggs", {"team": "red", "x": 0}, 400, "`y`"),
            ("POST", "eggs", {"team": "green", "x": 0, "y": 0}, 404, "green"),
            ("POST", "rituals", {"x": 1, "y": 1}, 409, "linemate"),
            ("POST", "messages", {"to": "guis", "text": "a\nseg red"}, 400, "one line"),
            ("POST", "messages", {"to": "all", "text": "a"}, 400, "all"),
        ]:
            answer = self.ask(method, path, body)
            self.assertEqual(answer[0], status, body)
            self.assertIn(word, answer[1]["error"])
        self.assertEqual(lines(self.gui), [])
