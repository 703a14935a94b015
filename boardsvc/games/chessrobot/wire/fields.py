"""One field of a request, in whatever type a small client gives it.

Unity sends every field of a class, so for a field that may be left out, 0 and "" mean that it was.
"""

import re
from collections.abc import Mapping
from typing import TypeVar

from boardsvc.core import flags
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text import fold
from boardsvc.core.text.json import JSONObject, encode_json
from boardsvc.games.chessrobot.rules.commands import MAX_ELO, MIN_ELO
from boardsvc.games.chessrobot.rules.notation import Notation

T = TypeVar("T")

LONGEST_SN = 64
LONGEST_NONCE = 64
LONGEST_WAIT = 55.0  # proxies often give up on a request after 60 s
MOST_MINUTES = 600
MOST_EXTRA_SECONDS = 600
MOST_EVENTS = 100

_WHOLE_NUMBER = re.compile(r"\s*([+-]?[0-9]{1,18})(\.0*)?\s*")
_DECIMAL = re.compile(r"\s*[0-9]{1,18}([.,][0-9]*)?\s*")
_NOTHING = re.compile(r"\s*(0([.,]0*)?\s*)?")

_SERIAL_NUMBER = f"serial number: a whole number, or text of up to {LONGEST_SN} characters"
_EXPECTED = {
    "sn": f"the robot's {_SERIAL_NUMBER}",
    "opponent_sn": f"another robot's {_SERIAL_NUMBER}",
    "opponent": "one of engine, person, board and lichess",
    "opponent_name": "the other person's name as text",
    "lichess_user": "a user's name on Lichess",
    "lichess_level": "the level of Lichess's AI, from 1 to 8",
    "variant": "standard",
    "elo": f"a whole number from {MIN_ELO} to {MAX_ELO}",
    "player": "the person's colour: one of white, black and random",
    "id": "the whole number that came with the game",
    "token": "the text that came with the game",
    "move": "the person's move as text, such as e2e4",
    "notation": f"one of {', '.join(Notation)}",
    "ply": "the count of half-moves played before this one",
    "occupancy": "64 characters from a8 to h1 (0 and 1; or `.`, w and b; or `.` and the pieces' "
    "letters), or the pieces of a FEN",
    "ignore": "the squares whose sensors are dead, such as a1,h3",
    "promotion": "one of q, r, b and n",
    "millis": "the board's own clock, in whole milliseconds",
    "from": "a position as FEN",
    "fen": "a position as FEN",
    "clock": f"minutes and the seconds added for a move, such as 5+3, each up to {MOST_MINUTES}",
    "arm_seconds": f"the seconds that the arm needs for a move, up to {MOST_EXTRA_SECONDS}",
    "wait": f"the seconds to wait, from 0 to {LONGEST_WAIT:g}",
    "after": "the count of events that you have had, from 0",
    "limit": "the most events to send",
    "key": "the robot's key as text",
    "name": "the person's name as text",
    "player_key": "the player's key as text",
    "nonce": f"random text of up to {LONGEST_NONCE} characters",
    **dict.fromkeys(("detail", "resume", "accept", "decline", "reopen", "review"), "true or false"),
    **dict.fromkeys(("automatic", "rated", "cancel", "chess960"), "true or false"),
}
_SECRETS = ("token", "sn", "opponent_sn", "key", "player_key", "nonce")
KEYS = frozenset(("key", "player_key"))


def given(fields: JSONObject, name: str) -> bool:
    """Whether a field that may be left out is there."""
    value = fields.get(name)
    if isinstance(value, str):
        return not _NOTHING.fullmatch(value)
    return value is not None and (value is False or value != 0)


def serial_number(fields: JSONObject, name: str = "sn") -> str:
    """Always text, so that 1 and "1" are one robot."""
    value = fields.get(name)
    if isinstance(value, str):
        sn = value.strip()
    elif isinstance(value, float) and abs(value) >= 2**53:
        raise wrong(fields, name)  # JSON has rounded it, and two robots could become one.
    else:
        sn = str(number(fields, name))
    if not 0 < len(sn) <= LONGEST_SN or not sn.isprintable():
        raise wrong(fields, name)
    return sn


def switch(fields: JSONObject, name: str) -> bool:
    value = fields.get(name)
    word = fold(value.strip()) if isinstance(value, str) else value
    if word in (None, "", False, "0", True, "1"):
        return word in (True, "1")
    try:
        return flags.on_or_off(str(word))
    except ValueError:
        raise wrong(fields, name) from None


def choice(fields: JSONObject, name: str, choices: Mapping[str, T]) -> T:
    """In any case, alone or as a list of one."""
    match fields.get(name):
        case str(word) | [str(word)] if fold(word.strip()) in choices:
            return choices[fold(word.strip())]
    raise wrong(fields, name)


def seconds(fields: JSONObject, name: str) -> float:
    """0 if it is not given. A form from a Turkish or German phone has a decimal comma."""
    match fields.get(name):
        case bool():
            pass
        case _ if not given(fields, name):
            return 0.0
        case int(value) | float(value) if value >= 0:
            return value
        case str(digits) if _DECIMAL.fullmatch(digits):
            return float(digits.replace(",", "."))
    raise wrong(fields, name)


def count(fields: JSONObject, name: str) -> int:
    """0 if it is not given."""
    value = number(fields, name) if given(fields, name) else 0
    if value < 0:
        raise wrong(fields, name)
    return value


def secret(fields: JSONObject, name: str) -> str:
    """One that is all digits may come as a number."""
    return str(fields[name]) if type(fields[name]) is int else text(fields, name).strip()


def number(fields: JSONObject, name: str) -> int:
    match fields.get(name):
        case bool():
            pass
        case int(value):
            return value
        case float(value) if value.is_integer():
            return int(value)
        case str(value) if digits := _WHOLE_NUMBER.fullmatch(value):
            return int(digits[1])
    raise wrong(fields, name)


def text(fields: JSONObject, name: str) -> str:
    value = fields.get(name)
    if not isinstance(value, str):
        raise wrong(fields, name)
    return value


def wrong(fields: JSONObject, name: str) -> Refusal:
    if fields.get(name) in (None, ""):
        return Refusal("missing-field", f"`{name}` is missing; send {_EXPECTED[name]}")
    # Reasons are logged, so they do not repeat what may be a secret in the wrong wrapping.
    found = "unusable" if name in _SECRETS else quote(encode_json(fields[name]))
    return Refusal("bad-field", f"`{name}` is {found}; send {_EXPECTED[name]}")


def without_keys(fields: JSONObject) -> bytes:
    """A body as the inspector may show it. A key could be in any field that no route reads."""
    shown = {name: fields[name] for name in fields if name in _EXPECTED and name not in KEYS}
    return encode_json(shown) + b" (the rest is hidden, as it may hold a key)"
