"""What `boardsvc check` reads from a client, which here says whatever the input does."""

import json
from functools import partial

from twisted.internet.protocol import Protocol
from twisted.internet.task import deferLater

from boardsvc.core.http import body
from boardsvc.core.http.body import read_fields
from boardsvc.core.text import is_readable
from boardsvc.lab.check import connection
from boardsvc.lab.check.clients.einstein import board
from boardsvc.lab.check.clients.okey import seat
from boardsvc.lab.check.clients.robot import front
from boardsvc.lab.check.clients.targets import TEAM
from boardsvc.lab.check.clients.zappy_ai import game
from boardsvc.lab.check.clients.zappy_gui import viewer
from tests.fuzz.target import Target, fill, lines_of, script, steps, unless_refused
from tests.games.okey.room import wired
from tests.lab.check.clients.simulation import Simulation

SECONDS_A_STEP = 0.1
_HAND = json.dumps(wired(seat.PLAIN_HAND))


async def _say(data, run):
    """A step's digit is the time before it, and a letter opens another connection for it."""
    await run.connect(first := Protocol())
    for choice, text in steps(data, most=12):
        speaker = first
        if chr(choice).isalpha():
            await run.connect(speaker := Protocol())
        await deferLater(run.reactor, choice % 16 * SECONDS_A_STEP)
        speaker.transport.write(fill(text, TEAM=TEAM, GAME=seat.GAME_ID, HAND=_HAND))
    await deferLater(run.reactor, 1)


def check_client(subject, names, data):
    """It comes to a verdict that is fit for a terminal. The input's length chooses the check."""
    name = names[len(data) % len(names)]
    data = data.replace(b'"player_key":"', b'"player_key":"hunter2')
    result = Simulation(subject, partial(_say, data)).check(name)[name]
    for line in (result.expected, result.got, *result.transcript.split("\n")):
        assert is_readable(line), repr(line)
        assert subject != "okey" or "hunter2" not in line, line


def _client(subject, names, seeds, *parts):
    seeds = tuple(seed + b" " * spaces for seed in seeds for spaces in range(len(names)))
    return Target(partial(check_client, subject, names), seeds, parts, longest=256, slow=True)


def check_robot(data):
    """A check sees and changes a request's fields just as the server will read them."""
    call = front.Call("POST", "/api/games/play", data)
    fields = unless_refused(read_fields, data)
    changed = call.with_fields("key", ply=1)
    if not fields:
        assert "key" not in call.shown
        assert changed == call, "the server must get a faulty body as it was"
        return
    assert call.move == (fields.get("move"), fields.get("occupancy"))
    kept = {name: value for name, value in fields.items() if name != "key"}
    assert read_fields(changed.body) == kept | {"ply": 1}
    assert "key" not in read_fields(call.shown.encode("latin-1"))


def _game(command, more=""):
    return f'{{"action":"game","command":"{command}","game_id":$GAME{more}}}'


EINSTEIN = _client(
    "einstein",
    ("start.first-move", "games.blue"),
    (
        script("0name,a,key,b,start,", "3move,1,2,", "3move,1,", "0x,abort,"),
        script("3MOVE 7 13", "9hello,move,-1,99,"),
    ),
    *(board.Tokens, board.Board.ask, board.Board._why_illegal, board.Board.require_silence),
)
OKEY = _client(
    "okey",
    ("start.turn",),
    (
        script(
            '1{"action":"room","command":"random","player_key":"k"}\n',
            "9" + _game("draw"),
            "2" + _game("chat") + _game("throw", ',"hand":$HAND'),
        ),
        script(
            '1{"action":"room","command":"join"}',
            "9" + _game("take"),
            "2" + _game("throw", ',"hand":[{"color":"red","number":1}]'),
        ),
        script('1{"action":"room', "1]hello"),
        script('1{"player_key":"k"', *["? "] * 8),
    ),
    *(seat.Messages, seat.Seat._request, seat.Seat._kept, seat.Seat.prompt, seat._is_a_move),
)
ZAPPY_AI = _client(
    "zappy-ai",
    ("commands.valid", "events.anothers-ritual"),
    (
        script("1$TEAM\n", "1Look\nTake food\r\nIncantation\nBroadcast é\n", "1look\nFork"),
        script("1$TEAM\n", "a$TEAM\nEject\nFork\n", "bnobody\n", "1" + "Left\n" * 11),
    ),
    *(game.Game, connection.Connection),
)
ZAPPY_GUI = _client(
    "zappy-gui",
    ("start.requests", "lines.deaths"),
    (
        script("1GRAPHIC\n", "1msz\nmct\ntna\nbct 1 1\n", "1ppo #1\nplv 9\nsst 50\nsgt\n"),
        script("1GRAPHIC\r\nhello\n\n", "1pin 1"),
    ),
    *(viewer.Viewer, connection.Connection),
)
ROBOT = Target(
    check_robot,
    lines_of(r"""
        {"id":1,"move":"e2e4","key":"k","wait":1.5}
        id=1&occupancy=1&key=k
        %7B%22move%22%3A3%7D=
        \xef\xbb\xbf{"sn":[1],"key":"é"}\0
    """),
    (front.Call, front._fields_in, body),
    longest=48,
)
