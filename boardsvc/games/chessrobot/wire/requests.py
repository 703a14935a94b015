"""A body's fields as commands. Fields that a route does not know are ignored."""

import re

from boardsvc.core.jsontext import JSONObject, encode_json
from boardsvc.core.refusal import Refusal, quote
from boardsvc.games.chessrobot.rules.game import Colour
from boardsvc.games.chessrobot.rules.referee import MAX_ELO, MIN_ELO, Play, Start, Ticket

DEFAULT_ELO = 1200
LONGEST_SN = 64

_WHOLE_NUMBER = re.compile(r"\s*([+-]?[0-9]{1,18})(\.0*)?\s*")
_PLAYERS = {"white": Colour.WHITE, "black": Colour.BLACK, "random": None}

_EXPECTED = {
    "sn": f"the robot's serial number: a whole number, or text of up to {LONGEST_SN} characters",
    "elo": f"a whole number from {MIN_ELO} to {MAX_ELO}",
    "player": "the person's colour: one of white, black and random",
    "id": "the whole number that came with the game",
    "token": "the text that came with the game",
    "move": "the person's move as text, such as e2e4",
    "ply": "the count of half-moves played before this one",
}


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


def read_start(fields: JSONObject) -> Start:
    sn = read_sn(fields)
    elo = DEFAULT_ELO if fields.get("elo") is None else _number(fields, "elo")
    if not MIN_ELO <= elo <= MAX_ELO:
        raise _wrong(fields, "elo")
    match fields.get("player"):
        case str(name) | [str(name)] if name.strip().lower() in _PLAYERS:
            return Start(sn, elo, _PLAYERS[name.strip().lower()])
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
    ply = None if fields.get("ply") is None else _number(fields, "ply")
    if ply is not None and ply < 0:
        raise _wrong(fields, "ply")
    return Play(_text(fields, "move"), ply)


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
    found = "unusable" if name in ("token", "sn") else quote(encode_json(fields[name]))
    return Refusal("bad-field", f"`{name}` is {found}; send {_EXPECTED[name]}")
