"""Files that people write, read as any editor saves them: UTF-8, -16 or -32, BOM or none."""

import json
import tomllib
from pathlib import Path
from typing import Any

from boardsvc.core.flags import Flag, StartupError

MAX_FILE = 16 * 1024 * 1024


def read_text(path: Path, flag: Flag[Any]) -> str:
    """The text with `\\n` line ends, or a StartupError that names `flag`."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE + 1)
    except OSError as error:
        raise StartupError(f"{flag}: cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE:
        raise StartupError(f"{flag}: {path} is larger than {MAX_FILE >> 20} MiB")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise StartupError(f"{flag}: {path} is not UTF-8, at byte {error.start}") from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path, flag: Flag[Any]) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, flag))
    except (RecursionError, ValueError) as error:
        raise StartupError(f"{flag}: {path} is not valid TOML: {error}") from None
