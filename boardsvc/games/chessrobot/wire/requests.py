"""A body's fields as commands. Fields that a route does not know are ignored."""

import re

import chess

from boardsvc.core import flags
from boardsvc.core.jsontext import JSONObject, encode_json
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text import fold
from boardsvc.games.chessrobot.rules.game import Colour
from boardsvc.games.chessrobot.rules.occupancy import FEN_ORDER, Occupancy
from boardsvc.games.chessrobot.rules.referee import MAX_ELO, MIN_ELO, Play, Standby, Start, Ticket

DEFAULT_ELO = 1200
LONGEST_SN = 64
LONGEST_NONCE = 64
LONGEST_WAIT = 55.0  # proxies often give up on a request after 60 s

_WHOLE_NUMBER = re.compile(r"\s*([+-]?[0-9]{1,18})(\.0*)?\s*")
_DECIMAL = re.compile(r"\s*[0-9]{1,18}(\.[0-9]*)?\s*")
_OCCUPANCY = re.compile(r"[01]{64}|[.wb]{64}")
_PLAYERS = {"white": Colour.WHITE, "black": Colour.BLACK, "random": None}

_EXPECTED = {
    "sn": f"the robot's serial number: a whole number, or text of up to {LONGEST_SN} characters",
    "elo": f"a whole number from {MIN_ELO} to {MAX_ELO}",
    "player": "the person's colour: one of white, black and random",
    "id": "the whole number that came with the game",
    "token": "the text that came with the game",
    "move": "the person's move as text, such as e2e4",
    "ply": "the count of half-moves played before this one",
    "occupancy": "text of 64 characters, from a8 to h1: all 0 or 1, or all `.`, w or b",
    "wait": f"the seconds to wait for a game, from 0 to {LONGEST_WAIT:g}",
    "detail": "true or false",
    "resume": "true or false",
    "key": "the robot's key as text",
    "nonce": f"random text of up to {LONGEST_NONCE} characters",
}
_SECRETS = ("token", "sn", "key", "nonce")


def read_sn(fields: JSONObject) -> str:
    """Always text, so that 1 and "1" are one robot."""
    value = fields.get("sn")
    if isinstance(value, str):
        sn = value.strip()
    elif isinstance(value, float) and abs(value) >= 2**53:
        raise _wrong(fields, "sn")  # JSON has rounded it, and two robots could become one.
    else:
        sn = str(_number(fields, "sn"))
    if not 0 < len(sn) <= LONGEST_SN or not sn.isprintable():
        raise _wrong(fields, "sn")
    return sn


def read_standby(fields: JSONObject) -> Standby:
    key = None if fields.get("key") is None else _secret(fields, "key")
    return Standby(read_sn(fields), _wait(fields), read_switch(fields, "resume"), key or None)


def read_start(fields: JSONObject) -> Start:
    sn = read_sn(fields)
    elo = DEFAULT_ELO if fields.get("elo") is None else _number(fields, "elo")
    if not MIN_ELO <= elo <= MAX_ELO:
        raise _wrong(fields, "elo")
    nonce = "" if fields.get("nonce") is None else _secret(fields, "nonce")
    if len(nonce) > LONGEST_NONCE:
        raise _wrong(fields, "nonce")
    match fields.get("player"):
        case str(name) | [str(name)] if fold(name.strip()) in _PLAYERS:
            return Start(sn, elo, _PLAYERS[fold(name.strip())], nonce or None)
    raise _wrong(fields, "player")


def read_path_id(segment: str) -> int:
    return _number({"id": segment}, "id")


def read_ticket(fields: JSONObject, path_id: int | None = None) -> Ticket:
    """Where the path names the game, the body need not."""
    game_id = path_id if path_id is not None and fields.get("id") is None else _number(fields, "id")
    if path_id not in (None, game_id):
        raise Refusal(
            "ids-disagree", f"the path names game {path_id} and the body {game_id}; send one id"
        )
    sn = None if fields.get("sn") is None else read_sn(fields)
    return Ticket(game_id, _text(fields, "token").strip(), sn)


def read_play(fields: JSONObject) -> Play:
    """A `move` outranks an `occupancy`, so that it can be added to choose among candidates."""
    if fields.get("move") in (None, "") and fields.get("occupancy") is not None:
        return Play(_occupancy(fields), read_ply(fields))
    return Play(_text(fields, "move"), read_ply(fields))


def read_ply(fields: JSONObject) -> int | None:
    ply = None if fields.get("ply") is None else _number(fields, "ply")
    if ply is not None and ply < 0:
        raise _wrong(fields, "ply")
    return ply


def read_switch(fields: JSONObject, name: str) -> bool:
    value = fields.get(name)
    text = value.strip() if isinstance(value, str) else value
    if text in (None, "", False, "0", True, "1"):
        return text in (True, "1")
    try:
        return flags.on_or_off(str(text))
    except ValueError:
        raise _wrong(fields, name) from None


def without_keys(fields: JSONObject) -> bytes:
    """A body as the inspector may show it. A key could be in any field that no route reads."""
    shown = {name: fields[name] for name in fields if name in _EXPECTED and name != "key"}
    return encode_json(shown) + b" (the rest is hidden, as it may hold a key)"


def _wait(fields: JSONObject) -> float:
    match fields.get("wait"):
        case None:
            return 0.0
        case bool():
            pass
        case int(seconds) | float(seconds) if seconds >= 0:
            return min(seconds, LONGEST_WAIT)
        case str(text) if _DECIMAL.fullmatch(text):
            return min(float(text), LONGEST_WAIT)
    raise _wrong(fields, "wait")


def _occupancy(fields: JSONObject) -> Occupancy:
    marks = re.sub(r"[\s/,]", "", _text(fields, "occupancy")).lower()
    if not _OCCUPANCY.fullmatch(marks):
        raise _wrong(fields, "occupancy")

    def squares(wanted: str) -> chess.Bitboard:
        marked = zip(FEN_ORDER, marks, strict=True)
        return sum(chess.BB_SQUARES[square] for square, mark in marked if mark in wanted)

    return Occupancy(squares("1wb"), None if marks.isdigit() else squares("w"))


def _secret(fields: JSONObject, name: str) -> str:
    """One that is all digits may come as a number."""
    return str(fields[name]) if type(fields[name]) is int else _text(fields, name).strip()


def _number(fields: JSONObject, name: str) -> int:
    match fields.get(name):
        case bool():
            pass
        case int(number):
            return number
        case float(number) if number.is_integer():
            return int(number)
        case str(text) if digits := _WHOLE_NUMBER.fullmatch(text):
            return int(digits[1])
    raise _wrong(fields, name)


def _text(fields: JSONObject, name: str) -> str:
    value = fields.get(name)
    if not isinstance(value, str):
        raise _wrong(fields, name)
    return value


def _wrong(fields: JSONObject, name: str) -> Refusal:
    if fields.get(name) is None:
        return Refusal("missing-field", f"`{name}` is missing; send {_EXPECTED[name]}")
    # Reasons are logged, so they do not repeat what may be a secret in the wrong wrapping.
    found = "unusable" if name in _SECRETS else quote(encode_json(fields[name]))
    return Refusal("bad-field", f"`{name}` is {found}; send {_EXPECTED[name]}")
