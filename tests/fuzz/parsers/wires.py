"""What the games' clients send over TCP."""

from functools import partial

from boardsvc.core.lines import LineParser
from boardsvc.core.ports import proxy_protocol
from boardsvc.core.refusal import Refusal
from boardsvc.core.text import json as jsontext
from boardsvc.games.einstein import introduction
from boardsvc.games.einstein import wire as einstein
from boardsvc.games.okey.wire import fields, framing, requests, tiles
from boardsvc.games.zappy.rules.commands import Broadcast, Invalid
from boardsvc.games.zappy.variants import DEFAULT, VARIANTS
from boardsvc.games.zappy.wire import commands, hints
from boardsvc.games.zappy.wire.parser import MAX_LINE
from boardsvc.games.zappy.wire.requests import parse_request
from tests.fuzz.target import (
    Target,
    assert_cuts_make_no_difference,
    assert_plain,
    lines_of,
    parsed,
)


def check_stream(make_parser, data):
    for each in parsed(make_parser(), [data]):
        if isinstance(each, Refusal):
            assert_plain(each)


def check_arduino(data):
    parser = einstein.TokenParser()
    for each in parser.feed(data):
        if isinstance(each, Refusal | einstein.MalformedMove):
            assert_plain(each)
    assert not parser.inside_a_move or parser.unparsed
    parser.skipped_a_move  # noqa: B018
    list(parser.flush())


def check_arduino_thoroughly(data):
    assert_cuts_make_no_difference(einstein.TokenParser, data)
    mask = introduction.KeyMask().mask
    masked = b"".join(mask(data[start : start + 3]) for start in range(0, len(data), 3))
    assert masked == introduction.KeyMask().mask(data)
    assert len(masked) == len(data)


def check_okey_thoroughly(data):
    assert_cuts_make_no_difference(requests.RequestParser, data)
    for each in parsed(requests.RequestParser(), [data]):
        if isinstance(each, requests.Join | requests.JoinRandom | requests.Chat):
            forwarded = requests.read_request(requests.write_request(each))
            assert type(forwarded) is type(each), "another node reads it differently"


def check_ai(parsers, data):
    """The input's length chooses the variant."""
    parser = parsers[len(data) % len(parsers)]
    heard = list(LineParser(parser.parse, MAX_LINE).feed(data))
    assert len(heard) == data.count(b"\n")
    assert parser.parse_usual(data) in ((), tuple(heard))
    for command in heard:
        if isinstance(command, Invalid):
            assert_plain(command.refusal)
        elif not (isinstance(command, Broadcast) and command.text.endswith(b"\r")):
            assert parser.parse(parser.spell(command)) == command


def check_proxy_header(data):
    try:
        header = proxy_protocol.read_header(data)
    except ValueError:
        return
    if header is not None:
        peer, length = header
        assert peer is None or peer.host.isprintable(), "that goes to a log"
        assert proxy_protocol.read_header(data[:length]) == header
        assert proxy_protocol.read_header(data[: length - 1]) is None


def _ai_target(seeds, *variants):
    parsers = [variant.parser for variant in variants]
    methods = ("parse", "parse_usual", "_parse_read", "_parse_unusual", "_parse_broadcast")
    parts = (
        hints,
        *(vars(commands.CommandParser)[name] for name in (*methods, "_wrong_arguments")),
    )
    seeds = tuple(b" " * spaces + seed for seed in lines_of(seeds) for spaces in range(2))
    return Target(partial(check_ai, parsers), seeds, parts, longest=40)


def _gui_parser():
    return LineParser(parse_request, limit=32)


ARDUINO = Target(
    check_arduino,
    lines_of(r"""
        move,3,7,
        start,abort,
        MOVE 3 7
        move,3;7
        AT+SEND=9\r\nmove,+7,-1,
        ove,1,2,move,move,
        move,1,x,abort
        name,Ayşe 3,key,a secret\r\n
        AT+key,k,move,1,2
        an-unbroken-word-of-over-32-bytes,
    """),
    (einstein.TokenParser, einstein._move, introduction),
    check_arduino_thoroughly,
    longest=36,
)
OKEY = Target(
    partial(check_stream, requests.RequestParser),
    lines_of(r"""
        {"action":"room","command":"create","bots":2,"points":"20","partners":true}\n
        {"action":"ROOM","command":"join","game_id":"7","token":"t","seat":2.0}
        {"action":"room","command":"random","name":"Ayşe","player_key":"k","hold":1}
        {"action":"room","command":"chat","text":"hi"}{"action":"game","command":"state"}
        {"action":"game","command":"throw","game_id":1,"hand":[[{"color":"red","number":1}],[]]}
        {"action":"game","command":"throw","game_id":1,"hand":"[{\\"color\\":\\"JOKER\\"},null]"}
        {"action":"game","command":"throw","game_id":1,"hand":[{"color":""},{"color":"empty"}]}
        {"action":"room {"action":"game","command":"show"}
        {"action":"game","command:"draw"}
        {"action":"room","command":"chat","text":"} is ] a \\" brace {","name":7}
        {"action":"room","command":"join","game_id":[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]}
        hello\n[{"color":"empty"}]
    """),
    (
        *(framing, fields, jsontext.decode_json, jsontext._deeper_than),
        *(requests.RequestParser, requests._understand, requests._read_request, requests._room),
        *(requests._token, requests._wishes, requests._chat, requests._throw),
        *(tiles.read_integer, tiles.read_slot, tiles.from_string, tiles.read_rack, tiles._read_row),
    ),
    check_okey_thoroughly,
    longest=128,
)
ZAPPY_AI = _ai_target(
    r"""
        Forward\nLook\n
        Connect_nbr\r\n
        Take linemate\nSet  food \n
        Broadcast "hello, you"\n
        Broadcast a b\nFork 2\n
        look\n\nTake\n
        Incantation\0\n
        Set sibru\nEject\n
    """,
    DEFAULT,
    VARIANTS["newer"],
)
ZAPPY_FRENCH = _ai_target(
    r"""
        avance\nvoir\n
        droite\r\ngauche\n
        prend nourriture\npose  sibur \n
        broadcast ça va ?\n
        inventaire 2\nexpulse\n
        Avance\n\nprend\n
        advance\nsee\nkick\n
        put food\ntake oeuf\n
    """,
    *(VARIANTS[name] for name in ("42", "42-english")),
)
ZAPPY_GUI = Target(
    partial(check_stream, _gui_parser),
    lines_of(r"""
        msz\nbct 5 5\n
        mct\ntna\n
        ppo #0\nplv 1\r\n
        pin #1\nsgt\n
        sst 50\nbct 6\n
        MSZ\n\n
    """),
    (parse_request, hints, LineParser),
    partial(assert_cuts_make_no_difference, _gui_parser),
    longest=36,
)
PROXY_HEADER = Target(
    check_proxy_header,
    lines_of(r"""
        PROXY TCP4 10.0.0.7 10.0.0.1 5000 80\r\nx
        PROXY TCP6 fe80::7%a ::1 5000 80\r\n
        PROXY UNKNOWN\r\n
        \r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0caaaabbbbccdd
        \r\n\r\n\0\r\nQUIT\n\x20\0\0\0
    """),
    tuple(vars(proxy_protocol)[name] for name in ("read_header", "_read_v1", "_read_v2")),
    longest=128,
)
