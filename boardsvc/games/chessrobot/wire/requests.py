"""A body's fields as commands. Fields that a route does not know are ignored."""

import re

import chess

from boardsvc.core.refusal import Refusal
from boardsvc.core.text import fold
from boardsvc.core.text.json import JSONObject
from boardsvc.games.chessrobot.rules import fen as fens
from boardsvc.games.chessrobot.rules.commands import (
    MAX_ELO,
    MIN_ELO,
    Ask,
    Follow,
    Introduction,
    LichessTerms,
    Opponent,
    Play,
    Sense,
    Standby,
    Start,
    Ticket,
)
from boardsvc.games.chessrobot.rules.events import Colour, Configured, TimeControl
from boardsvc.games.chessrobot.rules.notation import Notation
from boardsvc.games.chessrobot.rules.occupancy import FEN_ORDER, Occupancy
from boardsvc.games.chessrobot.wire import fields as field

DEFAULT_ELO = 1200

_SWITCHES = re.compile(r"[01]{64}")
_COLOURS = re.compile(r"[.wb]{64}", re.IGNORECASE)
_LETTERS = re.compile(r"[.pnbrqkPNBRQK]{64}")
_LICHESS_USER = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{1,29}")
_NOT_USERS = ("ai", "open")  # These are other routes there.
_STANDARD = ("standard", "chess", "normal", "fromposition", "from position")
_PROMOTIONS = {
    word: piece
    for piece in (chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT)
    for word in (chess.piece_symbol(piece), chess.piece_name(piece))
}
# In a form, `+` arrives as a space.
_CLOCK = re.compile(
    r"\s*([0-9]{1,4}(?:[.,][0-9]{1,6})?)(?:[\s+|]+([0-9]{1,4}(?:[.,][0-9]{1,6})?))?\s*"
)
_INTRODUCTION = ("name", "player_key")
_PLAYERS = {"white": Colour.WHITE, "black": Colour.BLACK, "random": None}
_OPPONENTS = {opponent.value: opponent for opponent in Opponent}
_USUAL_COLOURS = {Opponent.BOARD: Colour.WHITE, Opponent.LICHESS: None}
_NOTATIONS = {notation.value: notation for notation in Notation}


def read_standby(fields: JSONObject) -> Standby:
    resume, automatic = field.switch(fields, "resume"), field.switch(fields, "automatic")
    sn = field.serial_number(fields)
    return Standby(sn, read_wait(fields), resume, read_key(fields), _who(fields), automatic)


def read_key(fields: JSONObject) -> str | None:
    return None if fields.get("key") is None else field.secret(fields, "key") or None


def read_start(fields: JSONObject) -> Start:
    sn = field.serial_number(fields)
    elo = field.count(fields, "elo") or DEFAULT_ELO
    if not MIN_ELO <= elo <= MAX_ELO:
        raise field.wrong(fields, "elo")
    nonce = field.secret(fields, "nonce") if field.given(fields, "nonce") else None
    if nonce and len(nonce) > field.LONGEST_NONCE:
        raise field.wrong(fields, "nonce")
    opponent, opponent_sn = _opponent(fields, sn)
    if opponent in _USUAL_COLOURS and not field.given(fields, "player"):
        person = _USUAL_COLOURS[opponent]
    else:
        person = field.choice(fields, "player", _PLAYERS)
    name = field.secret(fields, "opponent_name") if field.given(fields, "opponent_name") else ""
    lichess = _lichess(fields) if opponent is Opponent.LICHESS else None
    setup, who = _setup(fields), _who(fields)
    return Start(sn, elo, person, nonce, setup, opponent, opponent_sn, who, name, lichess)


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
        report, field.count(fields, "ply") or None, _notation(fields), read_wait(fields) or None
    )


def read_sense(fields: JSONObject) -> Sense:
    chosen = field.given(fields, "promotion")
    promotion = field.choice(fields, "promotion", _PROMOTIONS) if chosen else None
    millis = field.count(fields, "millis")
    return Sense(_occupancy(fields), _dead_squares(fields), promotion, millis)


def read_position(fields: JSONObject, name: str) -> chess.BaseBoard:
    """The usual start, if it is not given."""
    if not field.given(fields, name):
        return chess.BaseBoard()
    return fens.read_pieces(field.text(fields, name), name)


def read_resigner(fields: JSONObject) -> Colour | None:
    """At one board, the token does not say who it is."""
    colours = {side.value: side for side in Colour}
    return field.choice(fields, "player", colours) if field.given(fields, "player") else None


def read_ask(fields: JSONObject) -> Ask:
    accept, decline = field.switch(fields, "accept"), field.switch(fields, "decline")
    if accept and decline:
        raise Refusal("bad-field", "`accept` and `decline` are both true; send one of them")
    return Ask(field.count(fields, "ply") or None, accept, decline)


def read_follow(fields: JSONObject) -> Follow:
    limit = min(field.count(fields, "limit") or field.MOST_EVENTS, field.MOST_EVENTS)
    return Follow(field.count(fields, "after"), read_wait(fields), limit)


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


def read_wait(fields: JSONObject) -> float:
    return min(field.seconds(fields, "wait"), field.LONGEST_WAIT)


def _notation(fields: JSONObject) -> Notation | None:
    return field.choice(fields, "notation", _NOTATIONS) if field.given(fields, "notation") else None


def _setup(fields: JSONObject) -> Configured:
    _require_standard(fields)
    fen = chess.STARTING_FEN
    if field.given(fields, "fen"):
        fen = fens.read_start(field.text(fields, "fen"))
    control = _time_control(fields) if field.given(fields, "clock") else None
    return Configured(fen, _notation(fields), control)


def _require_standard(fields: JSONObject) -> None:
    variant = field.text(fields, "variant") if field.given(fields, "variant") else "standard"
    if fold(variant.strip()) not in _STANDARD or field.switch(fields, "chess960"):
        raise Refusal(
            "variant-not-served", "Chess960 and other variants are not served; only standard is"
        )


def _time_control(fields: JSONObject) -> TimeControl:
    if (control := read_clock(str(fields["clock"]))) is None:
        raise field.wrong(fields, "clock")
    if (arm := field.seconds(fields, "arm_seconds")) > field.MOST_EXTRA_SECONDS:
        raise field.wrong(fields, "arm_seconds")
    return TimeControl(control.base, control.increment, float(arm))


def _opponent(fields: JSONObject, own_sn: str) -> tuple[Opponent, str | None]:
    """And its robot, if it is a person at one."""
    sn = field.serial_number(fields, "opponent_sn") if field.given(fields, "opponent_sn") else None
    if sn == own_sn:
        raise Refusal("bad-field", "`opponent_sn` is the same robot as `sn`; name another")
    opponent = Opponent.ENGINE if sn is None else Opponent.PERSON
    if field.given(fields, "opponent"):
        opponent = field.choice(fields, "opponent", _OPPONENTS)
    if sn is not None and opponent is not Opponent.PERSON:
        raise Refusal("bad-field", f"`opponent` is {opponent}, but `opponent_sn` names a robot")
    for name in ("lichess_user", "lichess_level"):
        if field.given(fields, name) and opponent is not Opponent.LICHESS:
            raise Refusal("bad-field", f"`{name}` needs `opponent` to be lichess")
    return opponent, sn


def _lichess(fields: JSONObject) -> LichessTerms:
    user = None
    if field.given(fields, "lichess_user"):
        user = field.secret(fields, "lichess_user").removeprefix("@")
        if not _LICHESS_USER.fullmatch(user) or user.lower() in _NOT_USERS:
            raise field.wrong(fields, "lichess_user")
    if (level := field.count(fields, "lichess_level")) > 8:
        raise field.wrong(fields, "lichess_level")
    rated = field.switch(fields, "rated")
    if level and (user or rated):
        raise Refusal("bad-field", "`lichess_level` goes with neither `lichess_user` nor `rated`")
    return LichessTerms(user, level or None, rated)


def _occupancy(fields: JSONObject) -> Occupancy:
    text = field.text(fields, "occupancy")
    marks = re.sub(r"[\s/,]", "", text)

    def squares(wanted: str) -> chess.Bitboard:
        marked = zip(FEN_ORDER, marks, strict=True)
        return sum(chess.BB_SQUARES[square] for square, mark in marked if mark in wanted)

    if _SWITCHES.fullmatch(marks):
        return Occupancy(squares("1"))
    if _COLOURS.fullmatch(marks):
        return Occupancy(squares("wbWB"), squares("wW"))
    if _LETTERS.fullmatch(marks):
        kinds = tuple(squares(letter + letter.upper()) for letter in "pnbrqk")
        return Occupancy(sum(kinds), squares("PNBRQK"), kinds)
    try:
        return Occupancy.of(fens.read_pieces(text, "occupancy"))
    except Refusal:
        raise field.wrong(fields, "occupancy") from None


def _dead_squares(fields: JSONObject) -> chess.Bitboard:
    if not field.given(fields, "ignore"):
        return chess.BB_EMPTY
    value = fields["ignore"]
    text = " ".join(map(str, value)) if isinstance(value, list) else field.text(fields, "ignore")
    try:
        names = re.findall(r"[^\s,;]+", text.lower())
        return chess.SquareSet(map(chess.parse_square, names)).mask
    except ValueError:
        raise field.wrong(fields, "ignore") from None
