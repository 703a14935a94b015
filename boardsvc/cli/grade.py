"""Run checks over every team of a class, and write the grades as CSV and as one HTML page."""

import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from boardsvc.cli.common.arguments import Parser, checked
from boardsvc.cli.common.run_reactor import run_to_the_end
from boardsvc.core.flags import whole_number
from boardsvc.lab.check.known import EXPECT, KnownFailures
from boardsvc.lab.check.runner import MAX_JOBS
from boardsvc.lab.check.subjects import SUBJECTS
from boardsvc.lab.check.verdicts import has_new_failure
from boardsvc.lab.common.output_file import write_output
from boardsvc.lab.grade import report
from boardsvc.lab.grade.course import USUAL_SUBJECT, Course
from boardsvc.lab.grade.marks import Grade, grade_all


def configure(parser: Parser) -> None:
    option = parser.add_argument
    option(
        "file", type=Path, metavar="CLASS.toml", help="the arena's teams file, with any [[check]]"
    )
    usual = f"in place of the file's [[check]] tables (with none: {USUAL_SUBJECT})"
    option("--subject", choices=SUBJECTS, help=f"what the teams' commands are, {usual}")
    option("--only", action="append", metavar="GLOB", help="only those of its checks")
    option("--csv", type=Path, metavar="FILE", help="default: CLASS-grades.csv, beside CLASS.toml")
    option("--html", type=Path, metavar="FILE", help="default: CLASS-grades.html")
    option("--jobs", type=checked(whole_number(1, MAX_JOBS)), metavar="N", help="checks at once")
    parser.add_flag(EXPECT)


def run(arguments: Namespace) -> None:
    chosen = {key: value for key in ("subject", "only") if (value := getattr(arguments, key))}
    course = Course.read(arguments.file, chosen)
    known = KnownFailures.read(arguments.expect, [part.subject for part in course.parts])
    csv = arguments.csv or arguments.file.with_name(f"{arguments.file.stem}-grades.csv")
    html = arguments.html or arguments.file.with_name(f"{arguments.file.stem}-grades.html")
    for flag, path in (("--csv", csv), ("--html", html)):
        write_output(flag, path, None)
    grades: list[Grade] = []
    with tqdm(total=len(course.teams), unit="team", disable=None, leave=False) as bar:

        def finished(grade: Grade) -> None:
            """Those who were graded before a Ctrl-C are kept."""
            grades.append(grade)
            write_output("--csv", csv, report.as_spreadsheet(course, grades))
            write_output("--html", html, report.as_page(course, grades))
            bar.update()

        run_to_the_end(partial(grade_all, course, known, arguments.jobs, finished))
    print(f"{report.as_text(course, grades)}\n\nWritten to {csv} and {html}.", flush=True)
    marks = (mark for grade in grades for mark in grade.marks)
    if arguments.expect and any(has_new_failure(mark.results) for mark in marks):
        sys.exit(1)
