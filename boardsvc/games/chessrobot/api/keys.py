"""Robots' keys, which keep a stranger from standing by in a robot's name."""

import hmac
import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from boardsvc.core.flags import StartupError
from boardsvc.core.flags.text_file import read_toml
from boardsvc.core.refusal import Refusal, quote
from boardsvc.games.chessrobot.options import ROBOT_KEYS
from boardsvc.games.chessrobot.wire.fields import LONGEST_SN, serial_number

_KEY = re.compile(r"[!-~]+")  # what any client can put in a header
_ADVICE = 'the file needs a line for each robot, such as "7" = "its-key"'
_NOBODYS = bytes(sha256().digest_size)


class RobotKeys:
    def __init__(self, keys: Mapping[str, str]) -> None:
        self._digests = {sn: _digest(key) for sn, key in keys.items()}

    def admit(self, sn: str, key: str | None) -> None:
        """Neither the refusal nor its timing tells whether there is such a robot."""
        if key is None:
            raise Refusal(
                "missing-key",
                "this server needs the robot's key, as `Authorization: Bearer` or in `key`",
            )
        if not hmac.compare_digest(_digest(key), self._digests.get(sn, _NOBODYS)):
            raise Refusal("wrong-key", "that is not the key that this server has for that sn")


def read_keys(path: Path) -> RobotKeys:
    """A TOML file of `sn = "key"` lines. No error repeats a key."""

    def fault(text: str) -> StartupError:
        return StartupError(f"{ROBOT_KEYS}: in {path}, {text}; {_ADVICE}")

    try:
        table = read_toml(path, ROBOT_KEYS)
    except StartupError as error:
        raise StartupError(f"{error}; {_ADVICE}") from None
    keys: dict[str, str] = {}
    for name, key in table.items():
        try:
            sn = serial_number({"sn": name})
        except Refusal:
            raise fault(f"an sn must be 1 to {LONGEST_SN} printable characters") from None
        if isinstance(key, dict):
            raise fault(f"{quote(sn)} is a table, or an sn with a dot and no quotes")
        if not isinstance(key, str) or not _KEY.fullmatch(key.strip()):
            raise fault(f"the key of {quote(sn)} must be ASCII in quotes, with no space")
        if sn in keys:
            raise fault(f"{quote(sn)} comes twice")
        keys[sn] = key.strip()
    if not keys:
        raise fault("there is no robot")
    return RobotKeys(keys)


def _digest(key: str) -> bytes:
    return sha256(key.encode(errors="replace")).digest()
