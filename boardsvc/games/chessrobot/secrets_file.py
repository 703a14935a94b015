"""A TOML file with a secret for each robot: its key, or its owner's Lichess token."""

import re
from pathlib import Path
from typing import Any

from boardsvc.core.flags import Flag, StartupError
from boardsvc.core.flags.text_file import read_toml
from boardsvc.core.refusal import Refusal, quote
from boardsvc.games.chessrobot.wire.fields import LONGEST_SN, serial_number

_SECRET = re.compile(r"[!-~]+")  # what any client can put in a header


def read_secrets(path: Path, flag: Flag[Any], what: str) -> dict[str, str]:
    """By `sn`. No error repeats a secret."""
    advice = f'the file needs a line for each robot, such as "7" = "its-{what}"'

    def fault(text: str) -> StartupError:
        return StartupError(f"{flag}: in {path}, {text}; {advice}")

    try:
        table = read_toml(path, flag)
    except StartupError as error:
        raise StartupError(f"{error}; {advice}") from None
    secrets: dict[str, str] = {}
    for name, secret in table.items():
        try:
            sn = serial_number({"sn": name})
        except Refusal:
            raise fault(f"an sn must be 1 to {LONGEST_SN} printable characters") from None
        if isinstance(secret, dict):
            raise fault(f"{quote(sn)} is a table, or an sn with a dot and no quotes")
        if not isinstance(secret, str) or not _SECRET.fullmatch(secret.strip()):
            raise fault(f"the {what} of {quote(sn)} must be ASCII in quotes, with no space")
        if sn in secrets:
            raise fault(f"{quote(sn)} comes twice")
        secrets[sn] = secret.strip()
    if not secrets:
        raise fault("there is no robot")
    return secrets
