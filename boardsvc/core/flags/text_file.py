"""Files that people write, read as any editor saves them: UTF-8, -16 or -32, BOM or none."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from boardsvc.core.flags import Flag, StartupError
from boardsvc.core.text import decode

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
        text = decode(data)
    except UnicodeDecodeError as error:
        raise StartupError(
            f"{flag}: {path} is not UTF-8, at byte {error.start}; save it as UTF-8"
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path, flag: Flag[Any]) -> dict[str, Any]:
    text = read_text(path, flag)
    try:
        return tomllib.loads(text)
    except (RecursionError, ValueError) as error:
        cause = f"{error}{_look_alike(text, str(error))}"
        raise StartupError(f"{flag}: {path} is not valid TOML: {cause}") from None


def _look_alike(text: str, error: str) -> str:
    """Pasted text brings curly quotes and no-break spaces, and the line looks right."""
    if not (place := re.search(r"\(at line (\d+), column (\d+)\)$", error)):
        return ""
    line, column = int(place[1]), int(place[2])
    character = text.split("\n")[line - 1][column - 1 : column]
    if character.isascii():
        return ""
    return f"; that is a {unicodedata.name(character, 'character outside ASCII').lower()}"
