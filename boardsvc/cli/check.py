"""Test a Zappy server as a black box, and explain what is wrong with it."""

import shutil
import sys
from argparse import Namespace
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

from attrs import evolve
from tqdm import tqdm

from boardsvc.cli.common.address import host_and_port
from boardsvc.cli.common.arguments import CommandError, Parser, checked
from boardsvc.cli.common.run_reactor import run_reactor
from boardsvc.core.flags import whole_number
from boardsvc.core.refusal import quote
from boardsvc.core.system.children import leaving_no_process
from boardsvc.lab.check import report
from boardsvc.lab.check.catalogue import Check
from boardsvc.lab.check.runner import Runner
from boardsvc.lab.check.sections import CHECKS
from boardsvc.lab.check.servers import Program, RunningServer
from boardsvc.lab.check.stage import Setup
from boardsvc.lab.check.target import World
from boardsvc.lab.check.verdicts import Result, Verdict
from boardsvc.lab.check.vocabulary import VARIANTS

JOBS = 8  # more than the cores, as a check mostly waits
MAX_JOBS = 64


def configure(parser: Parser) -> None:
    games = parser.add_subparsers(dest="game", required=True, metavar="GAME")
    zappy = games.add_parser(
        "zappy",
        help="the only one so far",
        description=__doc__,
        usage="%(prog)s [options] -- ./zappy_server\n       %(prog)s [options] --connect HOST:PORT",
    )
    option = zappy.add_argument
    option("command", nargs="*", help="the server; -p -x -y -n -c -f are added to it")
    option("--connect", type=checked(host_and_port), metavar="HOST:PORT", help="a running server")
    option("--team", action="append", metavar="NAME", help="with --connect; by default, any")
    option("--like", type=str.lower, choices=VARIANTS, help="do not warn of that server's ways")
    option("--only", action="append", metavar="GLOB", help="such as 'gui.*'; may be repeated")
    option("--list", action="store_true", help="print the checks and their rules, and run none")
    jobs = checked(whole_number(1, MAX_JOBS))
    option(
        "--jobs", type=jobs, default=JOBS, metavar="N", help=f"servers at once (default: {JOBS})"
    )
    option("--json", action="store_true", help="print the results as JSON")
    option("--junit", type=Path, metavar="FILE", help="also write them as JUnit XML")


def run(arguments: Namespace) -> None:
    checks = _chosen(arguments.only or ["*"])
    if arguments.list:
        print("\n".join(f"{check.name}: {check.rule}" for check in checks))
        return
    if bool(arguments.command) == bool(arguments.connect):
        raise CommandError("give either the server's command, after --, or --connect HOST:PORT")
    if arguments.team and not arguments.connect:
        raise CommandError("--team goes with --connect; a server that is started is given teams")
    path = arguments.command and _found(arguments.command[0])
    _write(arguments.junit, b"")  # so that a bad path is not found out a minute later
    results: list[Result] = []
    with leaving_no_process():
        try:
            run_reactor(partial(_check, arguments, path, checks, results))
        except SystemExit as end:
            if end.code:
                raise
    print(report.as_json(results) if arguments.json else report.as_text(results), flush=True)
    _write(arguments.junit, report.as_junit(results))
    if any(result.verdict is Verdict.FAIL for result in results):
        sys.exit(1)


async def _check(
    arguments: Namespace, path: str, checks: Sequence[Check], results: list[Result], reactor: Any
) -> None:
    if arguments.connect:
        world = World(teams=tuple(arguments.team or ()))
        setup = Setup(RunningServer(reactor, *arguments.connect), reactor, world=world)
    else:
        setup = Setup(Program(reactor, path, arguments.command), reactor)
    jobs = 1 if arguments.connect else arguments.jobs
    with tqdm(total=len(checks), unit="check", disable=None, leave=False) as bar:
        runner = Runner(checks, jobs, on_result=lambda _: bar.update())
        results += await runner.run(evolve(setup, like=arguments.like))


def _chosen(globs: Sequence[str]) -> list[Check]:
    def matches(check: Check, glob: str) -> bool:
        glob = glob.strip().lower().replace("_", "-")
        return fnmatchcase(check.name, glob) or check.name.startswith(f"{glob}.")

    for glob in globs:
        if not any(matches(check, glob) for check in CHECKS):
            raise CommandError(f"--only {quote(glob)} matches no check; --list prints their names")
    return [check for check in CHECKS if any(matches(check, glob) for glob in globs)]


def _found(program: str) -> str:
    if path := shutil.which(program):
        return str(Path(path).absolute())
    if shutil.which(f"./{program}"):
        raise CommandError(f"no program {quote(program)} is on the PATH; write ./{program}")
    why = "it is not an executable file" if Path(program).exists() else "there is no such program"
    raise CommandError(f"cannot run {quote(program)}: {why}")


def _write(path: Path | None, content: bytes) -> None:
    try:
        if path is not None:
            path.write_bytes(content)
    except OSError as error:
        raise CommandError(f"--junit: cannot write {path}: {error.strerror}") from None
