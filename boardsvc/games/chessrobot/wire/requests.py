"""A body's fields as commands. Fields that a route does not know are ignored."""

import re

import chess

from boardsvc.core.refusal import Refusal
from boardsvc.core.text.json import JSONObject
from boardsvc.games.chessrobot.rules import positions
from boardsvc.games.chessrobot.rules.commands import (
    MAX_ELO,
    MIN_ELO,
    Ask,
    Follow,
    Introduction,
    Play,
    Standby,
    Start,
    Ticket,
)
from boardsvc.games.chessrobot.rules.events import Colour, Configured, TimeControl
from boardsvc.games.chessrobot.rules.notation import Notation
from boardsvc.games.chessrobot.rules.occupancy import FEN_ORDER, Occupancy
from boardsvc.games.chessrobot.wire import fields as field

DEFAULT_ELO = 1200

_OCCUPANCY = re.compile(r"[01]{64}|[.wb]{64}")
# In a form, `+` arrives as a space.
_CLOCK = re.compile(
    r"\s*([0-9]{1,4}(?:[.,][0-9]{1,6})?)(?:[\s+|]+([0-9]{1,4}(?:[.,][0-9]{1,6})?))?\s*"
)
_INTRODUCTION = ("name", "player_key")
_PLAYERS = {"white": Colour.WHITE, "black": Colour.BLACK, "random": None}
_OPPONENT_IS_A_PERSON = {"person": True, "engine": False}
_NOTATIONS = {notation.value: notation for notation in Notation}


def read_standby(fields: JSONObject) -> Standby:
    key = None if fields.get("key") is None else field.secret(fields, "key")
    resume = field.switch(fields, "resume")
    return Standby(field.serial_number(fields), _wait(fields), resume, key or None, _who(fields))


def read_start(fields: JSONObject) -> Start:
    sn = field.serial_number(fields)
    elo = field.count(fields, "elo") or DEFAULT_ELO
    if not MIN_ELO <= elo <= MAX_ELO:
        raise field.wrong(fields, "elo")
    nonce = field.secret(fields, "nonce") if field.given(fields, "nonce") else None
    if nonce and len(nonce) > field.LONGEST_NONCE:
        raise field.wrong(fields, "nonce")
    person = field.choice(fields, "player", _PLAYERS)
    return Start(sn, elo, person, nonce, _setup(fields), *_opponent(fields, sn), _who(fields))


def read_path_id(segment: str) -> int:
    return field.number({"id": segment}, "id")


def read_ticket(fields: JSONObject, path_id: int | None = None) -> Ticket:
    """Where the path names the game, the body need not."""
    in_path_only = path_id is not None and not field.given(fields, "id")
    game_id = path_id if path_id is not None and in_path_only else field.number(fields, "id")
    if path_id not in (None, game_id):
        raise Refusal(
            "ids-disagree", f"the path names game {path_id} and the body {game_id}; send one id"
        )
    sn = field.serial_number(fields) if field.given(fields, "sn") else None
    return Ticket(game_id, field.text(fields, "token").strip(), sn)


def read_play(fields: JSONObject) -> Play:
    """A `move` outranks an `occupancy`, so that it can be added to choose among candidates."""
    sensed = field.given(fields, "occupancy") and not field.given(fields, "move")
    report = _occupancy(fields) if sensed else field.text(fields, "move")
    return Play(
        report, field.count(fields, "ply") or None, _notation(fields), _wait(fields) or None
    )


def read_ask(fields: JSONObject) -> Ask:
    accept, decline = field.switch(fields, "accept"), field.switch(fields, "decline")
    if accept and decline:
        raise Refusal("bad-field", "`accept` and `decline` are both true; send one of them")
    return Ask(field.count(fields, "ply") or None, accept, decline)


def read_follow(fields: JSONObject) -> Follow:
    limit = min(field.count(fields, "limit") or field.MOST_EVENTS, field.MOST_EVENTS)
    return Follow(field.count(fields, "after"), _wait(fields), limit)


def read_clock(text: str) -> TimeControl | None:
    """Minutes and the seconds added for a move, such as 5+3. None if it is not that."""
    if not (clock := _CLOCK.fullmatch(text)):
        return None
    minutes, increment = (float(each.replace(",", ".")) for each in clock.groups("0"))
    if not 0 < minutes <= field.MOST_MINUTES or increment > field.MOST_EXTRA_SECONDS:
        return None
    return TimeControl(round(minutes * 60, 3), increment)


def _who(fields: JSONObject) -> Introduction:
    name, key = (
        field.secret(fields, each) if field.given(fields, each) else "" for each in _INTRODUCTION
    )
    return Introduction(name, key or None)


def _wait(fields: JSONObject) -> float:
    return min(field.seconds(fields, "wait"), field.LONGEST_WAIT)


def _notation(fields: JSONObject) -> Notation | None:
    return field.choice(fields, "notation", _NOTATIONS) if field.given(fields, "notation") else None


def _setup(fields: JSONObject) -> Configured:
    fen = chess.STARTING_FEN
    if field.given(fields, "fen"):
        fen = positions.read_start(field.text(fields, "fen"))
    control = _time_control(fields) if field.given(fields, "clock") else None
    return Configured(fen, _notation(fields), control)


def _time_control(fields: JSONObject) -> TimeControl:
    if (control := read_clock(str(fields["clock"]))) is None:
        raise field.wrong(fields, "clock")
    if (arm := field.seconds(fields, "arm_seconds")) > field.MOST_EXTRA_SECONDS:
        raise field.wrong(fields, "arm_seconds")
    return TimeControl(control.base, control.increment, float(arm))


def _opponent(fields: JSONObject, own_sn: str) -> tuple[bool, str | None]:
    """Whether it is a person, and at which robot."""
    sn = field.serial_number(fields, "opponent_sn") if field.given(fields, "opponent_sn") else None
    if sn == own_sn:
        raise Refusal("bad-field", "`opponent_sn` is the same robot as `sn`; name another")
    if not field.given(fields, "opponent"):
        return sn is not None, sn
    is_person = field.choice(fields, "opponent", _OPPONENT_IS_A_PERSON)
    if sn is not None and not is_person:
        raise Refusal("bad-field", "`opponent` is the engine, but `opponent_sn` names a robot")
    return is_person, sn


def _occupancy(fields: JSONObject) -> Occupancy:
    marks = re.sub(r"[\s/,]", "", field.text(fields, "occupancy")).lower()
    if not _OCCUPANCY.fullmatch(marks):
        raise field.wrong(fields, "occupancy")

    def squares(wanted: str) -> chess.Bitboard:
        marked = zip(FEN_ORDER, marks, strict=True)
        return sum(chess.BB_SQUARES[square] for square, mark in marked if mark in wanted)

    return Occupancy(squares("1wb"), None if marks.isdigit() else squares("w"))
