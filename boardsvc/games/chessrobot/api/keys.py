"""Robots' keys, which keep a stranger from standing by in a robot's name."""

import hmac
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from boardsvc.core.refusal import Refusal
from boardsvc.games.chessrobot.options import ROBOT_KEYS
from boardsvc.games.chessrobot.secrets_file import read_secrets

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
    return RobotKeys(read_secrets(path, ROBOT_KEYS, "key"))


def _digest(key: str) -> bytes:
    return sha256(key.encode(errors="replace")).digest()
