"""Picks the subcommand, and turns its failure into one line and a status."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from boardsvc.cli.common.arguments import CommandError, Parser
from boardsvc.core.system.startup import prepare_process

# Only the chosen one is imported.
SUBCOMMANDS = {
    "The server": {"serve": "serve every game and the console, until Ctrl-C"},
    "A running server": {
        "open": "print the link to its console, as its operator",
        "tail": "follow its clients' messages, and why any is refused",
    },
    "What is stored (safe while the server runs)": {
        "matches": "list matches",
        "export": "print a match: PGN, Zappy's GUI stream, or JSON Lines",
        "backup": "copy the journal to a file",
        "migrate": "copy a data folder into PostgreSQL",
    },
    "Clients": {
        "bot": "play against any server of a game's protocol",
        "bridge": "join a board on a serial port to the server",
    },
    "The Zappy lab": {
        "zappy": "serve Zappy, with the reference server's command line",
        "replay": "serve a stored world to a GUI",
        "arena": "play many seeded worlds, and compare the teams",
        "check": "test a Zappy server, and explain what is wrong with it",
    },
}


def usage() -> str:
    groups = "".join(
        f"\n{title}:\n" + "".join(f"  {name:<9} {text}\n" for name, text in commands.items())
        for title, commands in SUBCOMMANDS.items()
    )
    return f"usage: boardsvc COMMAND [--help] ...\n{groups}".rstrip()


def main(argv: Sequence[str] | None = None) -> None:
    name, *rest = (sys.argv[1:] if argv is None else argv) or ["--help"]
    summaries = {name: text for group in SUBCOMMANDS.values() for name, text in group.items()}
    if name in ("-h", "--help", "--version"):
        print(f"boardsvc {version('boardsvc')}" if name == "--version" else usage())
        return
    if name not in summaries:
        Parser(prog="boardsvc").error(f"no command {name!r}; choose from {', '.join(summaries)}")
    prepare_process()
    try:
        subcommand = import_module(f"boardsvc.cli.{name}")
        parser = Parser(prog=f"boardsvc {name}", description=subcommand.__doc__)
        subcommand.configure(parser)
        subcommand.run(parser.parse_args(rest))
        sys.stdout.flush()
    except CommandError as error:
        sys.exit(f"boardsvc {name}: {error}")
    except BrokenPipeError:  # `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        sys.exit(130)
