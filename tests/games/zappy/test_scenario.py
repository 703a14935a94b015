"""Scenario files."""

from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.flags import StartupError
from tests.games.zappy.served import ZappyServer, lines
from tests.support.checkout import ROOT

LAST_RITUAL = ROOT / "examples/zappy/last-ritual.toml"
TWO_STARTS = """
[[tile]]
x = 2
y = 3
sibur = 4

[[player]]
team = "blue"
x = 2
y = 3
facing = "west"
level = 3
inventory = { phiras = 2 }

[[player]]
team = "blue"
inventory.food = 50
"""


class ScenarioTests(SynchronousTestCase):
    def serve(self, content, *flags):
        path = Path(self.mktemp())
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return ZappyServer("--zappy-scenario", path, *flags)

    def test_six_players_at_level_7_win_with_one_command_and_again_in_the_next_world(self):
        server = ZappyServer("--zappy-scenario", LAST_RITUAL)
        for _ in range(2):
            gui, ais = server.gui(), [server.ai() for _ in range(6)]
            ais[3].send("Incantation\n")
            server.tick(300)
            self.assertEqual(lines(gui)[-2:], ["bct 5 5 0 0 0 0 0 0 0", "seg red"])
            self.assertEqual(set(server.live.world.floor.piles), {(0,) * 7})
            server.advance(10.1)

    def test_players_are_born_in_the_files_order_and_later_ones_as_usual(self):
        server = self.serve(TWO_STARTS, "--zappy-slots", 3)
        gui = server.gui()
        for _ in range(3):
            server.ai("blue")
        born = lines(gui)
        self.assertEqual(born[:2], ["pnw 0 2 3 4 3 blue", "pin 0 2 3 9 0 0 0 0 2 0"])
        self.assertEqual([line.split()[4] for line in born[1::3]], ["9", "50", "9"])
        gui.send("bct 2 3\n")
        self.assertEqual(lines(gui), ["bct 2 3 0 0 0 4 0 0 0"])

    def test_a_team_that_has_died_out_starts_as_scripted_again(self):
        server = self.serve(TWO_STARTS, "--zappy-slots", 1)
        server.ai("blue").hang_up()
        gui = server.gui()
        server.ai("blue")
        self.assertEqual(lines(gui)[0], "pnw 1 2 3 4 3 blue")
        self.assertEqual(server.live.world.teams["blue"].free_slots, 1)

    def test_a_bare_floor_fills_on_the_first_refill_unless_that_is_off(self):
        for more, food in [("", 200), ("refill = false", 0)]:
            server = self.serve(f"bare = true\nhunger = false\n{more}")
            ai = server.ai()
            server.tick(2000)
            self.assertEqual(sum(pile[0] for pile in server.live.world.floor.piles), food)
            self.assertFalse(ai.closed)

    def test_files_load_as_windows_saves_them(self):
        clean = self.serve(TWO_STARTS).live.view()
        for encoding in ("utf-8-sig", "utf-16", "cp1252"):
            text = f"# {'é' * (encoding != 'cp1252')}\n{TWO_STARTS}".replace("\n", " \r\n")
            self.assertEqual(self.serve(text.encode(encoding)).live.view(), clean)

    def test_a_wrong_file_names_the_key_at_fault(self):
        tile = "[[tile]]\nx = 0\ny = 0\n"
        for text, message in [
            ("hungry = true", "`hungry` is unknown; did you mean `hunger`?"),
            ("refill = 'no'", '`refill` must be true or false, not `"no"`'),
            ("[tile]\nx = 1", "`tile` must be tables, each headed [[tile]]"),
            ("[[tile]]\nx = 1", "`y` in [[tile]] number 1 is missing"),
            (
                f"{tile}[[tile]]\nx = 20",
                "`x` in [[tile]] number 2 must be a whole number from 0 to",
            ),
            (tile * 2, "`x` in [[tile]] number 2 and `y` name (0, 0) a second time"),
            (f"{tile}food = 10001", "`food` in [[tile]] number 1 must be"),
            (f"{tile}Food = 1", "`Food` in [[tile]] number 1 is unknown; did you mean `food`?"),
            (f"{tile}hunger = false", "`hunger` in [[tile]] number 1 is unknown"),
            ("[[player]]\nteam = 'A'", "`team` in [[player]] number 1 must be one of red, blue"),
            ("[[player]]\nfacing = [1]", "`facing` in [[player]] number 1 must be one of north"),
            ("[[player]]\nlevel = true", "`level` in [[player]] number 1 must be a whole number"),
            ("[[player]]\nlevel = 9", "from 1 to 8, not `9`"),
            ("[[player]]\ninventory = 3", "`inventory` in [[player]] number 1 must be a table"),
            ("[[player]]\ninventory.gold = 3", "`gold` of `inventory` in [[player]] number 1"),
            (
                "[[player]]\ncount = 9999\n" * 2,
                "`count` in [[player]] number 2 takes team red past",
            ),
            ("[[player]\n", "is not valid TOML"),
        ]:
            error = str(self.assertRaises(StartupError, self.serve, text))
            self.assertIn(message, error)
            self.assertTrue(error.startswith("--zappy-scenario: "))
