"""Queries and bodies, read into each class that a typed route takes."""

import msgspec

import boardsvc.games.chessrobot.api.shapes
import boardsvc.games.zappy.shapes
import boardsvc.tournaments.shapes
import boardsvc.web.shapes  # noqa: F401 - each adds its classes
from boardsvc.core.http import body, fields
from boardsvc.core.refusal import Refusal
from boardsvc.core.text.json import decode_json, encode_json
from tests.fuzz.target import Target, lines_of, unless_refused


def _classes(base):
    for each in base.__subclasses__():
        if each.__module__.startswith("boardsvc."):
            yield from (each, *_classes(each))


CLASSES = {each: set(each.__struct_encode_fields__) for each in _classes(fields.Fields)}


def _requests(data):
    """The fields, with each class that knows one of them."""
    given = unless_refused(body.read_fields, data) or {}
    return [(given, wanted) for wanted, names in CLASSES.items() if not names.isdisjoint(given)]


def check_fields(data):
    """What is taken can be stored or sent as JSON, and is then read as the same."""
    for given, wanted in _requests(data):
        if (read := unless_refused(fields.convert, given, wanted)) is not None:
            again = decode_json(encode_json(msgspec.to_builtins(read)))
            assert fields.convert(again, wanted) == read, read


def check_secret_fields(data):
    for given, wanted in _requests(data):
        for name, value in given.items():
            for spoilt in ({name: f"{value}hunter2"}, {name: ["hunter2"]}, {"hunter2": value}):
                try:
                    fields.convert(given | spoilt, wanted, secret=True)
                except Refusal as refusal:
                    assert "hunter2" not in refusal.reason, refusal.reason


FIELDS = Target(
    check_fields,
    (
        *(f"{name}=1".encode() for name in sorted(set().union(*CLASSES.values()))),
        *lines_of(r"""
            limit=+5&state=PLAYING&before=9
            views=on&after=0&wait=1.5
            {"x":1,"y":2,"team":"a","z - at `$.x`":0}
            {"inventory":{"food":1,"gold":2},"level":8}
            {"players":[1,"a",{"name":"A","class":7}]}
            {"cards":[{"name":"A","key":"k"},{}]}
            {"scores":[1,0.5],"paused":null}
        """),
    ),
    (fields,),
    check_secret_fields,
    longest=56,
)
