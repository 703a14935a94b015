"""`boardsvc grade`, on the class that its guide shows and on others."""

import csv
import re
import shlex
import shutil
import sys
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.lab.check.verdicts import Result, Verdict
from boardsvc.lab.common.errors import LabError
from boardsvc.lab.common.teams import Entrant, TeamsFile
from boardsvc.lab.grade.course import Course, Part
from boardsvc.lab.grade.marks import Grade, Mark
from tests.support.checkout import ROOT
from tests.support.process import run

BOARD = Path(__file__).parent / "check/clients/red_board.py"
PYTHON = shlex.quote(sys.executable)
CHECKS = """
[[check]]
name = "start"
subject = "einstein"
only = "start.first-move"

[[check]]
subject = "einstein"
only = ["games"]
weight = 3
"""
# It fails the first time that it is run, as if the machine had been too busy.
FLAKY = """
import pathlib, runpy
if not pathlib.Path("ran").exists():
    pathlib.Path("ran").touch()
    raise SystemExit("too busy")
runpy.run_path("red.py")
"""


def team(name, folder, command=f"{PYTHON} board.py {{host}} {{port}}"):
    return f"[[team]]\nname = '{name}'\ndir = '{folder}'\ncommand = '''{command}'''\n"


class CommandTests(TestCase):
    timeout = 240

    async def test_a_class_is_graded_with_weights_and_no_broken_build_stops_it(self):
        folder = Path(self.mktemp()).absolute()
        for name, program in {"red": BOARD.read_text(), "broken": "<b>(é", "flaky": FLAKY}.items():
            (folder / name).mkdir(parents=True)
            (folder / name / "board.py").write_text(program, "utf-8")
            shutil.copy(BOARD, folder / name / "red.py")
        teams = team("=1+1", "absent") + team("<i>", "broken") + team("Zoë", "red")
        teams += team("flaky", "flaky") + "[[team]]\nname = 'house'\ncommand = 'builtin'\n"
        (folder / "class.toml").write_text(CHECKS + teams, "utf-8")

        ended = await run("boardsvc", "grade", folder / "class.toml", timeout=220)
        self.assertEqual((ended.returncode, ended.stderr), (0, ""))
        self.assertRegex(ended.stdout, r"\nflaky +62.5 +1 of 1 +1 of 2\n")
        with (folder / "class-grades.csv").open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
        self.assertEqual(header[2:4], ["start (weight 1)", "einstein games (weight 3)"])
        self.assertEqual(
            [row[:4] for row in rows],
            [
                ["'=1+1", "0", "0", "0"],
                ["<i>", "0", "0", "0"],
                ["Zoë", "62.5", "100", "50"],
                ["flaky", "62.5", "100", "50"],
            ],
        )
        self.assertEqual(
            [row[4] for row in rows[:3]], [*["einstein build"] * 2, "einstein games.blue"]
        )
        self.assertRegex(ended.stdout, r"\n<i> +0 +0 of 1 +0 of 2\n")
        page = (folder / "class-grades.html").read_text("utf-8")
        for text in (
            "&lt;i&gt;: 0",
            "&lt;b&gt;(é",
            "there is no folder",
            "FAIL games.blue",
            "alone",
        ):
            self.assertIn(text, page)
        self.assertNotRegex(page, r'<(i|b|script|link|img)\b|href="[^#]')

    async def test_with_expect_only_a_new_failure_gives_status_1(self):
        file, known = Path(self.mktemp()), Path(self.mktemp())
        file.write_text(team("red", BOARD.parent, f"{PYTHON} {BOARD.name} {{host}} {{port}}"))
        flags = ("--subject", "einstein", "--only", "games.blue", "--expect", known)
        for listed, status in (("", 1), ("einstein games.*", 0)):
            known.write_text(listed)
            self.assertEqual((await run("boardsvc", "grade", file, *flags)).returncode, status)


class CourseTests(SynchronousTestCase):
    def read(self, text):
        self.path = Path(self.mktemp())
        self.path.write_text(text)
        return Course.read(self.path, {})

    def test_the_guides_file_is_a_class_for_grade_and_for_the_arena(self):
        guide = (ROOT / "docs/guide-grading.md").read_text("utf-8")
        course = self.read(re.search(r"```toml\n(.*?)```", guide, re.DOTALL)[1])
        self.assertEqual(
            [part.subject for part in course.parts], ["zappy", "zappy-ai", "zappy-ai", "zappy-gui"]
        )
        command = course.parts[0].command_of(course.teams[1])
        self.assertEqual((command.words, command.folder.name), (("./zappy_server",), "bees"))
        self.assertEqual(len(TeamsFile(self.path).teams(Entrant.for_the_arena)), 2)

    def test_a_fault_in_the_file_is_named_before_anything_runs(self):
        one = team("a", ".")
        for text, message in [
            (one + one, "two teams have the `name` `a`"),
            (one + "[[check]]\nsubject = 'chess'", "number 1: `subject` must be one of zappy,"),
            (one + "[[check]]\nonly = ['event']", "`event` matches no check"),
            (one + "[[check]]\nweight = 0", "`weight` must be above 0"),
            (one + "[[check]]\nweight = 1e308", "and at most 1,000,000"),
            (one + '[[check]]\ncommand = "a \\u0000"', "`command` must have no NUL"),
            ('[[team]]\ndir = "\\u0000"', "`dir` must have no NUL"),
            (one + "[[check]]\nweight = '2'", "`weight` must be a number"),
            (one + "[[check]]\nsubject = 'okey'\ncommand = 'x'", "for `okey` must pass {port} on"),
            ("[[team]]\nname = 'a'\ncommand = 'builtin'", "no team with a program"),
        ]:
            self.assertIn(message, str(self.assertRaises(LabError, self.read, text)))

    def test_a_skip_costs_marks_only_where_a_failure_caused_it(self):
        results = [
            Result("a", Verdict.WARN, ""),
            Result("b", Verdict.FAIL, ""),
            Result("c", Verdict.SKIP, "", blocked=True),
            Result("d", Verdict.SKIP, ""),
        ]
        self.assertEqual(Grade("team", [Mark(Part("", "", ()), results)]).score, 33.3)
