"""The Arduino, Okey and plain wires, from clients in the middle of a game."""

import json

from boardsvc.core.commands import SILENCE
from boardsvc.core.lines import LineParser
from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms import plain
from boardsvc.games.einstein.rules import START
from boardsvc.games.okey.plugin import GAME as OKEY_GAME
from tests.core.test_turnmatch import GAME as NIM
from tests.fuzz.target import Target, assert_all_can_leave, fill, record_of, script, steps
from tests.games.einstein import boards
from tests.games.okey.hands import WINNING
from tests.games.okey.room import Player, wired
from tests.support.memory import MemoryServer

THEN_SILENCE = 0x08


class Watched:
    """A client whose bytes may change the record only through a command that is carried out."""

    def __init__(self, server, client):
        self.client = client
        self._server = server
        self._handle, client.protocol.handle = client.protocol.handle, self._watch

    async def _watch(self, command):
        before = record_of(self._server)
        try:
            if (pending := self._handle(command)) is not None:
                await pending
        except Refusal:
            assert record_of(self._server) == before, f"{command} was refused, yet changed a match"
            raise
        self._carried_out = True

    def send(self, data, then_silence):
        if self.client.closed:
            return
        before, self._carried_out = record_of(self._server), False
        self.client.send(data)
        if not (self._carried_out or self.client.protocol.closing):
            assert record_of(self._server) == before, "noise changed a match"
        if then_silence:
            self._server.advance(SILENCE)


def check_arduino(data):
    server = boards.serve()
    pair = [Watched(server, server.connect()) for _ in range(2)]
    for choice, text in steps(data):
        pair[choice % 2].send(text, choice & THEN_SILENCE)
    assert_all_can_leave(server, [board.client for board in pair])
    assert server.connect().read() == b"wait,"


def check_okey(data):
    server = MemoryServer(OKEY_GAME, "--okey-gap", 0)
    players = [Player(server) for _ in range(6)]  # four seats, and two who have none
    host = players[0]
    host.create()
    for guest in players[1:4]:
        guest.join(host)
    watched = [Watched(server, player.client) for player in players]
    room, token = host.room["game_id"], host.room["token"]
    racks = [player.hear() and player.rack for player in players]
    for choice, text in steps(data):
        who = choice % 8 % len(players)
        text = fill(text, ROOM=room, TOKEN=token, RACK=json.dumps(racks[who]))
        watched[who].send(text, choice & THEN_SILENCE)
    for player in players:
        for message in player.client.read_writes():
            assert message == b"\n" or "reply" in json.loads(message), message
    assert_all_can_leave(server, [player.client for player in players])


def check_plain(data):
    server = MemoryServer(NIM)
    clients = [server.connect(factory=server.host.plain_wires["nim"]) for _ in range(3)]
    clients[0].send('{"command":"open"}\n')
    seat = json.loads(clients[0].read_writes()[0])
    watched = [Watched(server, client) for client in clients]
    for choice, text in steps(data, most=12):
        text = fill(text, ROOM=seat["room"], TOKEN=seat["token"])
        watched[choice % 8 % len(clients)].send(text, choice & THEN_SILENCE)
    for client in clients:
        for message in map(json.loads, client.read().splitlines()):
            assert message["type"] in ("seat", "waiting", "position", "error"), message
            assert message.get("error", "").isprintable(), message
    assert_all_can_leave(server, clients)


def _ask(who, command, more=""):
    return f'{who}{{"command":"{command}"{more}}}\n'


def _play(command, more=""):
    return f'{{"action":"game","command":"{command}","game_id":$ROOM{more}}}'


# A step for every piece, so that each side's roll is among them.
_OPENINGS = [b"%d%s" % (piece // 6, boards.answer(START, piece)) for piece in range(12)]
_HAND = json.dumps(wired(WINNING), separators=(",", ":"))

ARDUINO = Target(
    check_arduino,
    (
        script(*_OPENINGS, *_OPENINGS[:6], "1abort,"),
        script("0start,start,", "8MOVE 3 7", "8move,3;7", "1AT+CIPSEND=9\r\nmove,+7,-1,"),
        script("0mo", "0ve,1,", "87", "1move,move,", "9abort"),
    ),
)
PLAIN = Target(
    check_plain,
    (
        script(
            _ask(1, "join", ',"room":"$ROOM"'),
            _ask(0, "move", ',"position":2,"index":2'),
            _ask(1, "move", ',"position":2,"index":3'),
        ),
        script(_ask(0, "bots"), _ask(0, "move", ',"position":2,"index":0'), _ask(8, "move")),
        script(_ask(1, "random", ',"key":"k"'), _ask(2, "random"), _ask(2, "open", ',"key":7')),
        script(_ask(2, "join", ',"room":"$ROOM","token":"$TOKEN"'), '1{"comm', '1and":"x"}\n[]\n'),
    ),
    (plain, LineParser),
    longest=256,
    slow=True,
)
OKEY = Target(
    check_okey,
    (
        script(
            *(f"{seat}{_play(verb, more)}" for seat in "0123" for verb, more in (
                ("take" if seat == "1" else "draw", ""), ("throw", ',"hand":$RACK')
            ))
        ),
        script("0" + _play("draw"), "0" + _play("throw", f',"hand":{_HAND}')),
        script("0" + _play("throw", ',"hand":"[[{\\"color\\":\\"joker\\"},null],[]]"')),
        script(
            '4{"action":"room","command":"join","game_id":"$ROOM","token":"$TOKEN"}\n',
            '5{"action":"room","command":"create","bots":2}',
        ),
        script('<{"action":"room {"action":"room","command":"random"}'),
        script('5hello\n[{"color":"empty"}]'),
    ),
)  # fmt: skip
