"""Lichess's streams, and the record that follows them."""

from functools import reduce

import chess
from twisted.internet.defer import Deferred
from twisted.internet.task import Clock

from boardsvc.core.refusal import Refusal
from boardsvc.games.chessrobot.lichess.account import Lines
from boardsvc.games.chessrobot.rules import lichess as rules
from boardsvc.games.chessrobot.rules.events import Colour, Linked
from boardsvc.games.chessrobot.rules.game import apply
from boardsvc.games.chessrobot.wire import lichess as wire
from tests.fuzz.target import Target, cut_up, lines_of
from tests.games.chessrobot.games import after

_GAME = apply(after("e4"), Linked("a"))


def _lines(pieces):
    clock, found = Clock(), []
    lines = Lines(clock)
    for piece in pieces:
        lines.dataReceived(piece)
    lines.connectionLost()
    assert not clock.getDelayedCalls(), "a timer outlived its stream"
    while (line := Deferred.fromCoroutine(lines.next()).result) is not None:
        found.append(line)
    return found


def _caught_up(game, remote):
    game = reduce(apply, rules.catch_up(game, remote, 0), game)
    if not rules.owed_move(game, remote):
        board = chess.Board()
        assert [each.uci for each in game.moves] == [board.push_uci(m).uci() for m in remote.moves]
        assert not rules.catch_up(game, remote, 0), "the same state again is news"
    return game


def check_streams(data):
    game = _GAME
    for line in _lines([data]):
        if started := wire.read_game_start(line):
            assert started.id.isascii() and started.id.isalnum(), "that goes in a path"
        if control := wire.read_control(line):
            assert control.base >= 0 and control.increment >= 0
        assert all(type(wire.read_player(line, side)) is str for side in Colour)
        try:
            if game.end is None and (remote := wire.read_state(line)):
                game = _caught_up(game, remote)
        except (Refusal, ValueError) as fault:  # the relay logs these, and opens a new stream
            assert str(fault).isprintable(), repr(str(fault))


def check_streams_thoroughly(data):
    assert _lines(cut_up(data)) == _lines([data])


def _state(moves, more=""):
    return f'{{"type":"gameState","moves":"{moves}","wtime":1,"btime":2{more}}}\n'.encode()


STREAMS = Target(
    check_streams,
    (
        _state("e2e4 e7e5", ',"bdraw":true') + _state("e2e4", ',"wtakeback":1'),
        _state(""),
        _state("f2f3 e7e5 g2g4 d8h4"),
        _state("e2e4 e7e5 g1f3 g8f6 f1e2 f8e7 e1h1") + _state("e2e4 0000"),
        _state("e2e4", ',"status":"resign","winner":"white"'),
        _state("e2e4", ',"status":"draw"'),
        b'{"type":"gameFull","state":%s}' % _state("e2e4").strip(),
        *lines_of(r"""
            {"clock":{"initial":60000,"increment":0},"white":{"name":"a"},"black":{"aiLevel":1}}
            \n{"type":"gameStart","game":{"gameId":"a1","color":"white","speed":"rapid"}}\r\n[]
            {"type":"gameStart","game":{"gameId":"a","color":"black","variant":{"key":"atomic"}}}
            {"type":"gameStart","game":{"gameId":"a","color":"black","compat":{}}}
        """),
    ),
    (
        *(Lines.dataReceived, Lines._add, rules.catch_up, rules.owed_move, rules._shared_plies),
        *(rules._is_same, rules._end, wire.read_game_start, wire.read_control, wire.read_player),
        *(wire._is_playable, wire.read_state, wire._end),
    ),
    check_streams_thoroughly,
    longest=160,
)
