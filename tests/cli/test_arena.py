"""`boardsvc arena`."""

import json
import shlex
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.flags import StartupError
from boardsvc.lab.arena.intervals import wilson
from boardsvc.lab.arena.plan import Ending, Tally
from boardsvc.lab.arena.round_robin import pairings, scores
from boardsvc.lab.common.teams import Entrant, TeamsFile
from tests.support.checkout import ROOT
from tests.support.child import Child
from tests.support.process import BIN, eventually, run

FORAGER = shlex.join([sys.executable, str(ROOT / "examples/zappy/forager.py")])
SMALL = ("-x", 5, "-y", 5)


class ArenaTests(TestCase):
    timeout = 180

    def setUp(self):
        self.data, self.pids = self.mktemp(), Path(self.mktemp()).absolute()
        self.pids.mkdir()

    def unruly(self, habit):
        program = shlex.join([sys.executable, str(Path(__file__).with_name("unruly_ai.py"))])
        return f"--team={habit}={program} {habit} {{port}} {{team}} {shlex.quote(str(self.pids))}"

    def started(self):
        return [int(path.name) for path in self.pids.iterdir()]

    def left_behind(self):
        return list(filter(psutil.pid_exists, self.started()))

    async def arena(self, *arguments):
        ended = await run("boardsvc", "arena", "--data", self.data, "--json", *arguments)
        self.assertEqual((ended.returncode, ended.stderr), (0, ""))
        return json.loads(ended.stdout)

    async def export(self, match):
        return (await run("boardsvc", "export", match, "--data", self.data)).stdout

    async def test_lockstep_games_are_reported_stored_and_the_same_when_played_again(self):
        mine = f"A={FORAGER} -p {{port}} -n {{team}} -h {{host}} --seed {{seed}}"
        flags = ["--team", mine, "--team", "B=builtin", "-c", 2, *SMALL, "--clock", "lockstep"]
        flags += ["--think-limit", 60, "--max-ticks", 700]
        first = await self.arena(*flags, "--games", 2, "--seed", 7, "--jobs", 1)
        again = await self.arena(*flags, "--games", 1, "--seed", 8)
        game = {"ending": "capped", "winner": None, "ticks": 700, "repeatable": True}
        played = first["games"] + again["games"]
        self.assertEqual([each.pop("teams") for each in played], [["A", "B"], *[["B", "A"]] * 2])
        self.assertEqual([each.pop("levels")["A"] for each in played], [2, 2, 2])
        stored = (await run("boardsvc", "matches", "--data", self.data)).stdout
        self.assertEqual(stored.count("No winner in 700 ticks: A"), 3, stored)
        self.assertEqual(
            played,
            [{"match": match, "seed": seed, **game} for match, seed in [(1, 7), (2, 8), (3, 8)]],
        )
        self.assertEqual([level["games"] for level in first["teams"][0]["levels"]], [2, *[0] * 6])
        streams = [await self.export(match) for match in (1, 2, 3)]
        self.assertEqual((streams[0] == streams[1], streams[1] == streams[2]), (False, True))
        self.assertIn("\npic ", streams[1])

    async def test_the_table_shows_the_winner(self):
        flags = ("--team", "B=builtin", "--games", 1, *SMALL, "--data", self.data)
        ended = await run("boardsvc", "arena", *flags)
        self.assertRegex(ended.stdout, r"wins +1\n95% interval +21% to 100%\n")
        self.assertRegex(ended.stdout, r"level 8 +[\d,]+ in 1\n")

    async def test_a_teams_file_gives_each_its_folder_and_the_report_says_who_was_idle(self):
        folder = Path(self.mktemp()).absolute()
        (folder / "ann").mkdir(parents=True)
        (folder / "ann" / "ai.py").write_text(
            "import socket, sys\n"
            "print('x' * 100_000, '\\x1b[31mred\\x07', sep='\\n')\n"
            "server = socket.create_connection(('127.0.0.1', int(sys.argv[1])))\n"
            "server.sendall(b'ann\\n')\n"
            "server.makefile().read()\n"
        )
        (folder / "teams.toml").write_text(
            f"[[team]]\nname = 'ann'\ndir = 'ann'\nclients = 1\n"
            f"command = '''{shlex.quote(sys.executable)} ai.py {{port}}'''\n"
            "[[team]]\nname = 'house'\ncommand = 'builtin:easy'\n"
        )
        flags = ("--teams", folder / "teams.toml", "--like", "older", "--max-ticks", 100)
        result = await self.arena(*flags, "--games", 1, "-c", 2)
        [game], (ann, house) = result["games"], result["teams"]
        self.assertEqual((ann["players"], house["players"]), (1, 2))
        self.assertEqual((game["held_back"][0]["team"], game["held_back"][0]["share"]), ("ann", 1))
        self.assertLess(game["speedup"], 1.5)
        self.assertIn("turbo", game["not_repeatable_because"])
        log = Path(self.data, "arena-logs", "1.log").read_text()
        self.assertTrue(log.endswith("xx\nred\n") and len(log) < 17_000, log[:100])

    async def test_crashes_and_deaths_are_counted_and_no_daemon_is_left(self):
        result = await self.arena(self.unruly("crash"), self.unruly("spin"), "-c", 1, "--games", 1)
        crash, spin = result["teams"]
        self.assertEqual((result["games"][0]["ending"], spin["starved"]), ("died-out", 1))
        self.assertEqual(
            (crash["crashes"], crash["crash"], crash["disconnected"], crash["starved"]),
            (1, "status 1: ValueError: it broke", 1, 0),
        )
        self.assertEqual([refusal["code"] for refusal in crash["refusals"]], ["unknown-command"])
        self.assertEqual((len(self.started()), self.left_behind()), (4, []))
        self.assertEqual(crash["last_words"][0], "Traceback (most recent call last):")
        self.assertEqual(sum(spin["ticks"].values()), 1260)
        self.assertEqual(spin["ticks"].keys() - {"idle"}, {"Right"})
        self.assertEqual((spin["food_taken"], spin["food_eaten"]), (0, 9))
        self.assertEqual(spin["lacked"], [{"level": 2, "games": 1, "missing": {"linemate": 1}}])

    async def test_a_games_clients_and_daemons_are_gone_before_the_next_game_begins(self):
        flags = ("-c", 1, "--games", 3, "--jobs", 1, "--max-ticks", 20)
        result = await self.arena(self.unruly("lonely"), *flags)
        self.assertEqual([game["ending"] for game in result["games"]], ["capped"] * 3)
        self.assertEqual((len(self.started()), self.left_behind()), (6, []))

    async def test_a_missing_or_broken_build_stops_nobody_and_the_report_says_why(self):
        file = Path(self.mktemp())
        file.write_text(
            "[[team]]\nname = 'late'\ncommand = './zappy_ai'\ndir = 'nowhere'\n"
            "[[team]]\nname = 'unbuilt'\ncommand = './zappy_ai'\n"
            "[[team]]\nname = 'alone'\nclients = 1\n"
            f"command = '''{FORAGER} -p {{port}} -n {{team}} --seed 1'''\n"
        )
        flags = (
            "--teams",
            file,
            self.unruly("stillborn"),
            *SMALL,
            "--games",
            1,
            "--data",
            self.data,
        )
        ended = await run("boardsvc", "arena", *flags, "--clock", "lockstep", "--max-ticks", 700)
        self.assertEqual((ended.returncode, ended.stderr), (0, ""))
        for text in (
            "Team late\n  It did not join: there is no folder",
            "It did not join: cannot run `./zappy_ai`: there is no such program",
            "A client ended with status 1. Its last words:\n    | no such module",
            "Team alone\n  Time: Incantation 4",
            "For level 3 it lacked 1 more player of level 2, 1 linemate, 1 deraumere, 1 sibur (in",
            "capped  late (absent) v unbuilt (absent) v alone (2) v stillborn (absent)",
        ):
            self.assertIn(text, ended.stdout)
        self.assertFalse(Path(self.data, "arena-games").exists())

    async def test_each_new_egg_can_get_a_client_at_no_cost_in_ticks(self):
        flags = (self.unruly("fork"), "-c", 1, "--games", 1, "--max-ticks", 130)
        flags += ("--clock", "lockstep", "--think-limit", 60)
        results = [await self.arena(*flags), await self.arena(*flags, "--per-egg")]
        self.assertEqual([result["teams"][0]["players"] for result in results], [1, 4])
        self.assertTrue(results[1]["games"][0]["repeatable"])

    async def test_a_client_that_cannot_start_ends_it_with_its_last_words(self):
        ended = await run("boardsvc", "arena", self.unruly("stillborn"), "--data", self.data)
        self.assertEqual(
            (ended.returncode, ended.stderr),
            (
                1,
                "boardsvc arena: the client of team stillborn did not join; "
                "it exited with status 1 (it said: no such module)\n",
            ),
        )

    async def test_in_a_round_robin_a_team_that_cannot_start_forfeits_and_the_rest_play_on(self):
        flags = (self.unruly("stillborn"), "--team=easy=builtin:easy", "--team=hard=builtin:hard")
        result = await self.arena("--round-robin", *flags, *SMALL, "--games", 1)
        self.assertEqual(
            [
                (row["rank"], row["name"], row["played"], row["points"])
                for row in result["standings"]
            ],
            [(1, "hard", 2, 2), (2, "easy", 2, 1), (3, "stillborn", 2, 0)],
        )
        self.assertEqual([game["ending"] for game in result["games"]].count("forfeit"), 2)
        self.assertEqual(
            result["teams"][0]["absence"], "it exited with status 1 (it said: no such module)"
        )

    async def test_a_round_robins_text_ends_with_its_standings(self):
        flags = ("--team=A=builtin", "--team=B=builtin", "--max-ticks", 10, "--data", self.data)
        ended = await run("boardsvc", "arena", "--round-robin", "--games", 1, *flags)
        self.assertEqual(
            ended.stdout.splitlines()[-3:],
            [
                "rank  team  played  points  wins  draws  losses",
                "1     A     1       0.5     0     1      0",
                "1     B     1       0.5     0     1      0",
            ],
        )

    async def signalled(self, number):
        flags = (self.unruly("sleep"), "-c", 1, "-f", 1, "--jobs", 2, "--data", self.data)
        arena = Child(self, BIN / "boardsvc", "arena", *flags)
        await eventually(lambda: len(self.started()) == 4, 90)
        arena.process.send_signal(number)
        return await arena.status(), arena.output

    async def test_ctrl_c_leaves_no_process(self):
        self.assertEqual(await self.signalled(signal.SIGINT), (130, ""))
        self.assertEqual(self.left_behind(), [])

    async def test_nor_does_kill_9(self):
        await self.signalled(signal.SIGKILL)
        await eventually(lambda: not self.left_behind())


class RoundRobinTests(SynchronousTestCase):
    def test_every_pair_plays_the_same_seeds_and_each_team_joins_first_once(self):
        games = pairings([Entrant.parse(f"{name}=builtin") for name in "ABC"], 2)
        played = [(place, "".join(each.team for each in pair)) for place, pair in games]
        self.assertEqual(sorted(pair for _, pair in played), ["AB", "AC", "BA", "BC", "CA", "CB"])
        self.assertEqual(len({(place, frozenset(pair)) for place, pair in played}), 6)
        self.assertEqual({place for place, _ in played}, {0, 1})

    def test_a_victory_counts_first_and_then_the_highest_level(self):
        def rose(level):
            return Tally(reached=dict.fromkeys(range(2, level + 1), 300))

        absent = Tally(absence="it was late")
        for ending, winner, a, b, expected in [
            (Ending.WON, "B", rose(8), rose(8), (0, 1)),
            (Ending.CAPPED, None, rose(4), rose(3), (1, 0)),
            (Ending.DIED_OUT, None, rose(1), rose(2), (0, 1)),
            (Ending.CAPPED, None, rose(3), rose(3), (0.5, 0.5)),
            (Ending.FORFEIT, None, absent, rose(1), (0, 1)),
            (Ending.FORFEIT, None, absent, absent, (0, 0)),
        ]:
            outcome = SimpleNamespace(ending=ending, winner=winner, teams={"A": a, "B": b})
            self.assertEqual(tuple(scores(outcome).values()), expected)


class EntrantTests(SynchronousTestCase):
    def test_a_teams_name_stays_one_argument_and_no_shell_reads_it(self):
        entrant = Entrant.parse("A = env 'two words' --port={port} {team} $HOME")
        self.assertEqual(
            entrant.command.filled_in({"port": 1, "team": "$(x);{port}"})[1:],
            ["two words", "--port=1", "$(x);{port}", "$HOME"],
        )

    def test_a_command_that_cannot_work_is_refused(self):
        for text, word in [
            ("builtin", "NAME=COMMAND"),
            ("A=env 'x {port}", "quotes"),
            ("A=env {prot}", "{prot}"),
            ("A=env {port} > log", "no shell"),
            ("A=./absent {port}", "executable"),
            ("A=~nobody-at-all/ai {port}", "executable"),
            ("A=env -p 4242 -n {team}", "{port}"),
        ]:
            self.assertIn(word, str(self.assertRaises(ValueError, Entrant.parse, text)))

    def test_intervals_are_wilsons(self):
        self.assertEqual([round(end, 4) for end in wilson(81, 263)], [0.2553, 0.3662])


class TeamsFileTests(SynchronousTestCase):
    def test_a_fault_is_named_with_its_table(self):
        path = Path(self.mktemp())
        good = "[[team]]\nname = 'A'\ncommand = 'builtin'\n"
        for text, message in [
            ("[team]\nname = 'A'", "only tables headed [[team]]"),
            (good + "[[team]]\nname = 'B'", "number 2: `command` is missing"),
            (good + "folder = '.'", "`folder` is unknown; use name, command, dir, clients"),
            (good + "clients = '6'", "`clients` must be a number"),
            (good.replace("builtin", "builtin:weak"), "one of easy, normal, hard"),
            (good.replace("builtin", "./ai {team}"), "`command` must pass {port} on"),
        ]:
            path.write_text(text)
            with self.assertRaises(StartupError) as caught:
                TeamsFile(path).teams(Entrant.for_the_arena)
            self.assertIn(message, str(caught.exception))
