"""Picks the subcommand, and turns its failure into one line and a status."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module

from boardsvc.cli.common.early_socket import listen_early
from boardsvc.core.system.startup import prepare_process
from boardsvc.lab.common.errors import LabError

BAD_ARGUMENTS = 2  # argparse's status

# Only the chosen one is imported.
SUBCOMMANDS = {
    "The server": {"serve": "serve every game and the console, until Ctrl-C"},
    "A running server": {
        "open": "print the link to its console, as its operator",
        "tail": "follow its clients' messages, and why any is refused",
        "tournament": "register players, and run a tournament",
    },
    "What is stored (safe while the server runs)": {
        "matches": "list matches",
        "export": "print a match: PGN, Zappy's GUI stream, or JSON Lines",
        "backup": "copy the journal to a file",
        "restore": "put a backup in the journal's place (stop the server first)",
        "prune": "delete the matches that finished before a date",
        "migrate": "copy a data folder into PostgreSQL",
    },
    "Clients": {
        "example": "write a kit: a client, a new game, or the files for deploying",
        "bot": "play against any server of a game's protocol",
        "bridge": "join a board on a serial port to the server",
        "check": "test a client, or a Zappy server, and explain what is wrong with it",
        "grade": "run those checks over a whole class",
    },
    "The Zappy lab": {
        "zappy": "serve Zappy, with the reference server's command line",
        "replay": "serve a stored world to a GUI",
        "arena": "play many seeded worlds, and compare the teams",
        "watch": "show any Zappy server's world in the console, and record it",
    },
}


def usage() -> str:
    groups = "".join(
        f"\n{title}:\n" + "".join(f"  {name:<11} {text}\n" for name, text in commands.items())
        for title, commands in SUBCOMMANDS.items()
    )
    return f"usage: boardsvc COMMAND [--help] ...\n{groups}".rstrip()


def main(argv: Sequence[str] | None = None) -> None:
    name, *rest = (sys.argv[1:] if argv is None else argv) or ["--help"]
    early_socket = listen_early(rest) if name == "zappy" else None
    if name == "--version":
        print(f"boardsvc {import_module('importlib.metadata').version('boardsvc')}")
    elif name in ("-h", "--help"):
        print(usage())
    else:
        _run(name, rest, Namespace(early_socket=early_socket))


def _run(name: str, argv: Sequence[str], arguments: Namespace) -> None:
    from boardsvc.cli.common.arguments import CommandError, Parser  # after `listen_early`

    names = [name for group in SUBCOMMANDS.values() for name in group]
    if name not in names:
        Parser(prog="boardsvc").error(f"no command {name!r}; choose from {', '.join(names)}")
    prepare_process()
    status = None
    try:
        subcommand = import_module(f"boardsvc.cli.{name}")
        if hasattr(subcommand, "failure_status"):
            status = subcommand.failure_status(argv)
        parser = Parser(prog=f"boardsvc {name}", description=subcommand.__doc__)
        subcommand.configure(parser)
        subcommand.run(parser.parse_args(argv, arguments))
        sys.stdout.flush()
    except (CommandError, LabError) as error:
        print(f"boardsvc {name}: {error}", file=sys.stderr)
        sys.exit(status or 1)
    except SystemExit as end:
        sys.exit(status if status and end.code == BAD_ARGUMENTS else end.code)
    except BrokenPipeError:  # `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        sys.exit(130)
