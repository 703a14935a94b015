"""The --chess- flags."""

import os
import shutil
from pathlib import Path

from boardsvc.core import flags

BUILTIN = "builtin"
DEBIAN_GAMES = "/usr/games"


def find_stockfish() -> str | None:
    program = shutil.which("stockfish") or shutil.which("stockfish", path=DEBIAN_GAMES)
    return program and str(Path(program).absolute())


def _engine(text: str) -> str:
    if text == BUILTIN:
        return text
    program = shutil.which(text) or shutil.which(text, path=os.curdir)
    if program is None:
        raise ValueError(f"must be a UCI engine that can be run, or {BUILTIN}")
    return str(Path(program).absolute())  # twistd changes directory when it daemonises


ENGINE = flags.Flag[str | None](
    "chess-engine", _engine, None, f"a UCI engine, or {BUILTIN}; else Stockfish if found", "PATH"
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

OPTIONS = (ENGINE, THINK, STANDBY_TIMEOUT, ROBOT_KEYS)
