"""The command line and the config file."""

from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.game import find_games
from boardsvc.tap import ServerPlugin


def parse(*arguments, kind=None):
    options = ServerPlugin("test", "", kind).options()
    options.parseOptions(list(arguments))
    return options.settings.given


class OptionsTests(SynchronousTestCase):
    def config(self, text, encoding="utf-8"):
        path = Path(self.mktemp())
        path.write_bytes(text.encode(encoding))
        return str(path)

    def assert_one_line(self, words, *arguments):
        message = self.assertRaises(SystemExit, parse, *arguments).code
        self.assertRegex(message, rf"\Aboardsvc: .*{words}.*\Z")

    def test_bundled_games_are_found_as_plugins_on_their_ports(self):
        kinds = [game.record.kind for game in find_games()]
        self.assertEqual(kinds, ["chess", "einstein", "okey", "zappy"])
        ports = [parse()[f"{name}-port"] for name in ("arduino", "zappy", "okey", "http")]
        self.assertEqual(ports, [5005, 4242, 7975, 8080])

    def test_server_of_one_tcp_game_opens_http_only_if_asked(self):
        self.assertIsNone(parse(kind="okey")["http-port"])
        self.assertEqual(parse("--http-port", "81", kind="okey")["http-port"], 81)
        self.assertEqual(parse(kind="chess")["http-port"], 8080)

    def test_bad_value_is_one_line_that_names_the_flag(self):
        for flag, value in (
            ("--okey-port", "70000"),
            ("--okey-port", "door"),
            ("--interface", "example"),
            ("--arduino-gap", "-1"),
            ("--arduino-gap", "nan"),
            ("--arduino-gap", "0,5"),
            ("--arduino-layout", "a\nb"),
            ("--keep-days", "inf"),
            ("--seed", "x"),
            ("--data", ""),
            ("--config", "missing.toml"),
        ):
            self.assert_one_line(flag, flag, value)
        self.assert_one_line("--colour", "--colour")
        self.assert_one_line("stray", "stray")

    def test_config_gives_values_and_flags_win(self):
        path = self.config(
            'okey-port = "off"\nzappy_teams = ["a", "b"]\ndemo = true\narduino-gap = 0\nseed = 1'
        )
        given = parse("--config", path, "--seed", "2")
        self.assertEqual(
            [given[name] for name in ("okey-port", "zappy-teams", "demo", "arduino-gap", "seed")],
            [None, ("a", "b"), True, 0, 2],
        )

    def test_config_loads_as_any_editor_saves_it(self):
        for encoding in ("utf-8-sig", "utf-16", "utf-16-be"):
            path = self.config("# würfelt\r\n  seed = 3  \r\n", encoding)
            self.assertEqual(parse("--config", path)["seed"], 3)

    def test_bad_config_names_the_cause(self):
        for text, words in (
            ("seeed = 1", "did you mean `seed`"),
            ('seed = "x"', "seed in .* must be"),
            ("seed = ", "not valid TOML"),
            ("[seed]\na = 1", "seed in .* must be"),
        ):
            self.assert_one_line(words, "--config", self.config(text))
        self.assert_one_line("not UTF-8", "--config", self.config("# ü", "latin-1"))

    def test_one_config_serves_the_single_game_servers_too(self):
        path = self.config("zappy-width = 5\nokey-gap = 1")
        self.assertEqual(parse("--config", path, kind="okey")["okey-gap"], 1)
