"""The --chess- flags."""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import urlsplit

from boardsvc.core import flags
from boardsvc.core.system.commands import split_command
from boardsvc.games.chessrobot.wire.requests import read_clock

BUILTIN = "builtin"
DEBIAN_GAMES = "/usr/games"

_NEXT_OPTION = re.compile(r",(?=[^,=]+=)")  # so a value may hold a comma


def find_program(name: str) -> str | None:
    """Its absolute path, as twistd changes directory when it daemonises."""
    folders = (None, os.curdir, DEBIAN_GAMES)
    program = next(filter(None, (shutil.which(name, path=folder) for folder in folders)), None)
    return program and str(Path(program).absolute())


def find_stockfish() -> str | None:
    program = shutil.which("stockfish") or shutil.which("stockfish", path=DEBIAN_GAMES)
    return program and str(Path(program).absolute())


def _command(text: str) -> tuple[str, ...]:
    if text == BUILTIN:
        return (BUILTIN,)
    try:
        name, *arguments = [text] if find_program(text) else split_command(text)
        if program := find_program(name):
            return (program, *arguments)
    except ValueError:
        pass
    raise ValueError(f"must be a UCI engine that can be run, with any arguments, or {BUILTIN}")


def _uci_options(text: str) -> dict[str, str]:
    settings = [each.partition("=") for each in _NEXT_OPTION.split(text)]
    if not text.isprintable() or not all(name.strip() and sign for name, sign, _ in settings):
        raise ValueError("must be NAME=VALUE, or several with commas, as in Threads=2,Hash=64")
    return {name.strip(): value.strip() for name, _, value in settings}


def _clock(text: str) -> str:
    if read_clock(text) is None and text not in ("off", "0"):
        raise ValueError("must be minutes and the seconds added for a move, such as 5+3, or off")
    return text


def _lichess_url(text: str) -> str:
    url = urlsplit(text)
    is_local = url.scheme == "http" and url.hostname in ("localhost", "127.0.0.1", "::1")
    if not (is_local or (url.scheme == "https" and url.hostname)) or url.query or url.username:
        raise ValueError("must be an https URL, or http on localhost, as tokens are sent to it")
    return text.rstrip("/")


ENGINE = flags.Flag[tuple[str, ...] | None](
    "chess-engine",
    _command,
    None,
    f"a UCI engine and its arguments, or {BUILTIN}; else Stockfish if found",
    "COMMAND",
)
ENGINE_OPTIONS = flags.Flag[dict[str, str] | None](
    "chess-engine-options", _uci_options, None, "UCI options, with commas between", "NAME=VALUE"
)
NODES = flags.Flag[int | None](
    "chess-nodes",
    flags.whole_number(1, 10**9),
    None,
    "the UCI engine plays at every elo, and searches this many nodes",
    "N",
)
BOOK = flags.Flag[Path | None](
    "chess-book", flags.path, None, "a Polyglot opening book, in place of the built-in one", "FILE"
)
THINK = flags.duration("chess-think", 0.3, "the longest that an engine thinks about a move")
STANDBY_TIMEOUT = flags.duration(
    "chess-standby-timeout", 60.0, "how long a standby keeps a robot available"
)
ROBOT_KEYS = flags.Flag[Path | None](
    "chess-robot-keys",
    flags.path,
    None,
    'a standby needs its key from these sn = "key" lines',
    "FILE",
)
TOURNAMENT_CLOCK = flags.Flag(
    "chess-tournament-clock",
    _clock,
    "30+30",
    "the clock of a tournament's games, or off",
    "MIN+SEC",
)
LICHESS_TOKENS = flags.Flag[Path | None](
    "lichess-tokens", flags.path, None, "robots' owners' tokens, as sn = \"token\" lines", "FILE"
)
LICHESS_URL = flags.Flag(
    "lichess-url", _lichess_url, "https://lichess.org", "where Lichess is", "URL"
)

OPTIONS = (
    ENGINE,
    ENGINE_OPTIONS,
    NODES,
    BOOK,
    THINK,
    STANDBY_TIMEOUT,
    ROBOT_KEYS,
    TOURNAMENT_CLOCK,
    LICHESS_TOKENS,
    LICHESS_URL,
)
