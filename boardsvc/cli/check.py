"""Test a client, or a Zappy server, as a black box, and explain what is wrong with it."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from boardsvc.cli.common.address import host_and_port
from boardsvc.cli.common.arguments import CommandError, Parser, checked
from boardsvc.cli.common.run_reactor import run_to_the_end
from boardsvc.core import flags
from boardsvc.core.system.serial_port import EXAMPLE_DEVICE
from boardsvc.games.einstein.bridge.device import Device
from boardsvc.lab.check import report, subjects
from boardsvc.lab.check.catalogue import Check, chosen
from boardsvc.lab.check.clients.subject import PATIENCE, PATIENCE_WITH_A_DEVICE
from boardsvc.lab.check.clients.targets import Caller, SerialLine
from boardsvc.lab.check.known import EXPECT, KnownFailures
from boardsvc.lab.check.runner import MAX_JOBS, Runner, Subject
from boardsvc.lab.check.verdicts import Result, has_new_failure
from boardsvc.lab.check.zappy_server.vocabulary import VARIANTS
from boardsvc.lab.common.command import Command, MissingProgram
from boardsvc.lab.common.output_file import write_output

_WAYS = ("connect", "listen", "serial")  # of reaching a program that is not started


def configure(parser: Parser) -> None:
    parsers = parser.add_subparsers(dest="subject", required=True, metavar="SUBJECT")
    for name, title in subjects.SUBJECTS.items():
        own = parsers.add_parser(
            name, help=title, description=f"Test {title}.", usage="%(prog)s [options] -- COMMAND"
        )
        (_add_for_a_server if name == subjects.SERVER else _add_for_a_client)(own, name)
        option = own.add_argument
        if name.startswith("zappy"):
            option(
                "--like", type=str.lower, choices=VARIANTS, help="the server that it is like or for"
            )
        option("--only", action="append", metavar="GLOB", help="such as 'start.*'; may be repeated")
        option("--list", action="store_true", help="print the checks and their rules, and run none")
        own.add_flag(
            flags.number("jobs", subjects.usual_jobs(name), "checks at once", low=1, high=MAX_JOBS)
        )
        option("--json", action="store_true", help="print the results as JSON")
        option("--junit", type=Path, metavar="FILE", help="also write them as JUnit XML")
        own.add_flag(EXPECT)
    parser.set_defaults(**dict.fromkeys((*_WAYS, "like", "team", "patience")))


def _add_for_a_server(parser: Parser, name: str) -> None:
    filled = "{port} {width} {height} {teams} {slots} {freq}"
    option = parser.add_argument
    option(
        "command", nargs="*", help=f"{filled} are filled in; with none, it gets -p -x -y -n -c -f"
    )
    option("--connect", type=checked(host_and_port), metavar="HOST:PORT", help="a running server")
    option("--team", action="append", metavar="NAME", help="with --connect; by default, any")


def _add_for_a_client(parser: Parser, name: str) -> None:
    option = parser.add_argument
    option("command", nargs="*", help="{host}, {port} and {team} are filled in")
    where = "wait for a device, or the Unity editor, in place of a command"
    option("--listen", type=checked(_interface_and_port), metavar="[HOST:]PORT", help=where)
    if name == "einstein":
        option("--serial", metavar="DEVICE", help=f"a board on USB, such as {EXAMPLE_DEVICE}")
        parser.add_flag(
            flags.number("baud", 9600, "as in its Serial.begin", low=50, high=12_000_000)
        )
    usual = f"{PATIENCE:.0f}, or {PATIENCE_WITH_A_DEVICE:.0f} for a device"
    seconds = checked(flags.whole_number(1, 3600))
    option(
        "--patience", type=seconds, metavar="SECONDS", help=f"for each answer (default: {usual})"
    )


def _interface_and_port(text: str) -> tuple[str, int]:
    """A device is on another machine, so a bare port is opened on every interface."""
    host, port = host_and_port(text)
    return ("" if text.lstrip(":").isdecimal() else host.replace("localhost", "127.0.0.1")), port


def run(arguments: Namespace) -> None:
    name = arguments.subject
    try:
        checks = chosen(subjects.checks_for(name), arguments.only or ["*"])
    except ValueError as error:
        raise CommandError(f"--only {error}") from None
    if arguments.list:
        print("\n".join(f"{check.name}: {check.rule}" for check in checks))
        return
    command = _command(arguments)
    known = KnownFailures.read(arguments.expect, [name])
    if arguments.junit:
        write_output("--junit", arguments.junit, b"")
    results = known.mark(name, run_to_the_end(partial(_check, arguments, command, checks)))
    if arguments.junit:
        write_output("--junit", arguments.junit, report.as_junit(results, name))
    advice = report.HOW_TO_REPEAT if name == subjects.SERVER else report.HOW_TO_READ
    print(
        report.as_json(results) if arguments.json else report.as_text(results, advice), flush=True
    )
    if has_new_failure(results):
        sys.exit(1)


def _command(arguments: Namespace) -> Command | None:
    if sum(bool(getattr(arguments, way)) for way in ("command", *_WAYS)) != 1:
        if arguments.subject == subjects.SERVER:
            raise CommandError("give either the server's command, after --, or --connect HOST:PORT")
        serial = ", or --serial DEVICE" * (arguments.subject == "einstein")
        raise CommandError(f"give either the client's command, after --, or --listen PORT{serial}")
    if arguments.team and not arguments.connect:
        raise CommandError("--team goes with --connect; a server that is started is given teams")
    if not arguments.command:
        return None
    try:
        command = Command(tuple(arguments.command))
        command.program()
        return subjects.completed(arguments.subject, command)
    except MissingProgram as error:
        raise CommandError(str(error)) from None
    except ValueError as error:
        raise CommandError(f"the command {error}") from None


async def _check(
    arguments: Namespace, command: Command | None, checks: Sequence[Check], reactor: Any
) -> list[Result]:
    subject = _subject(arguments, command, reactor)
    with tqdm(total=len(checks), unit="check", disable=None, leave=False) as bar:

        def finished(result: Result) -> None:
            bar.update()
            if arguments.listen or arguments.serial:  # where a person may be following it
                _tell(f"{result.verdict} {result.name}")

        jobs = arguments.jobs
        return await Runner(subject, checks, jobs, finished, recheck=jobs > 1).run()


def _subject(arguments: Namespace, command: Command | None, reactor: Any) -> Subject:
    name, like, patience = arguments.subject, arguments.like, arguments.patience
    if command is not None:
        return subjects.started(name, command, reactor, like, patience)
    if arguments.connect:
        return subjects.running_server(arguments.connect, arguments.team or (), reactor, like)
    if arguments.serial:
        device = Device(reactor, arguments.serial, arguments.baud)
        line = SerialLine(device, lambda text: _tell(f"board: #{text}"))
        return subjects.on_a_device(name, line, reactor, like, patience)
    caller = Caller(reactor, *arguments.listen)
    _tell(f"Listening on port {arguments.listen[1]}. The client must connect again for each check.")
    return subjects.on_a_device(name, caller, reactor, like, patience)


def _tell(news: str) -> None:
    tqdm.write(news, file=sys.stderr)
