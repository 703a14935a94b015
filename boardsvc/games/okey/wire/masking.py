"""Keeps a player's key out of the inspector."""

import re

_NAME = b'"player_key"'
_KEY = re.compile(rb'(%s\s*:\s*")((?>(?:[^"\\]|\\.)*))(\\?)' % _NAME, re.DOTALL)
_LOOK_BACK = 64


def masked(data: bytes) -> bytes:
    return _KEY.sub(lambda key: key[1] + b"*" * len(key[2]) + key[3], data)


class Masker:
    """Does the same to a stream, however it is cut."""

    def __init__(self) -> None:
        self._before = b""

    def mask(self, data: bytes) -> bytes:
        text = self._before + data
        if _NAME not in text:
            self._before = text[-len(_NAME) :]
            return data
        text = masked(text)
        unfinished = [key for key in _KEY.finditer(text) if key.end() == len(text)]
        self._before = _NAME + b':"' + unfinished[0][3] if unfinished else text[-_LOOK_BACK:]
        return text[len(text) - len(data) :]
