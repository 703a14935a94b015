"""What another Zappy server sends to `boardsvc check` and `boardsvc watch`."""

from contextlib import suppress
from types import SimpleNamespace

from twisted.internet.task import Clock

from boardsvc.lab import gui_lines, gui_world
from boardsvc.lab.check.connection import Connection
from boardsvc.lab.check.transcript import Transcript
from boardsvc.lab.check.verdicts import Disturbed, Failure
from boardsvc.lab.check.zappy_server import vocabulary
from boardsvc.lab.check.zappy_server.gui import Gui
from boardsvc.lab.check.zappy_server.player import Player
from boardsvc.lab.watch.stream import FilteredStream
from boardsvc.lab.watch.upstream import Upstream
from tests.fuzz.target import Target, lines_of

_clock = Clock()
_NOWHERE = SimpleNamespace(write=len, writeSequence=len, disconnecting=False)
_WORLD = [gui_lines.parse_line(each) for each in ("msz 5 5", "tna a", "pnw #1 0 0 1 1 a")]
_VOCABULARIES = (vocabulary.EPITECH, vocabulary.FRENCH)
_READERS = (
    Player.sight,
    Player.counts,
    Player.pushed,
    lambda player: player.number("a number"),
    lambda player: player.hear("hi"),
    lambda player: player.expect("Forward", "ok", "ko"),
    lambda player: player.has_risen_too(2),
)


def check_checker(data):
    """The first byte chooses the language, and what a player waits for or that it is a GUI."""
    language, reader = divmod(data[0] % 16 if data else 0, 8)
    connection = Connection("A", _clock, Transcript(), patience=0)
    connection.transport, connection.closed = _NOWHERE, True
    if reader == len(_READERS):
        gui = Gui(connection)
        connection.dataReceived(data[1:] + b"\n")
        assert len(gui.flaws) <= gui.mark == data[1:].count(b"\n") + 1
        return
    connection.dataReceived(data[1:] + b"\n")
    try:
        with suppress(StopIteration, Disturbed):
            _READERS[reader](Player(connection, _VOCABULARIES[language], 100, "a")).send(None)
            raise AssertionError("it waits on a closed connection")
    except Failure as failure:
        assert f"{failure.expected} {failure.got}".isprintable(), "that goes to a terminal"


def _watch(data):
    told, relayed = [], []
    stream = FilteredStream(told.append)
    stream.on_line = relayed.append
    for line in _WORLD:
        stream.world.apply(line)
    upstream = Upstream(_clock, stream)
    upstream.transport = _NOWHERE
    upstream.dataReceived(b"WELCOME\n%s\n" % data)
    assert all(map(str.isprintable, told)), "that goes to a terminal"
    return stream.world, relayed


def check_watcher(data):
    _watch(data)


def check_watcher_thoroughly(data):
    """Each line that a viewer gets is sound, and so is what one who comes later is told."""
    world, relayed = _watch(data)
    early, late = gui_world.SeenWorld(), gui_world.SeenWorld()
    for line in (*_WORLD, *relayed):
        early.apply(gui_lines.parse_line(str(line)))
    for line in world.contents():
        if line.name != "pic":  # its players may have died since
            late.apply(gui_lines.parse_line(str(line)))
    assert early.tiles == late.tiles == world.tiles
    assert early.players.keys() == late.players.keys() == world.players.keys()


CHECKER = Target(
    check_checker,
    lines_of(r"""
        0[ player, food sibur,, egg ]
        8{joueur nourriture, , oeuf}
        1[food 9,linemate 0,deraumere 0,sibur 0,mendiane 0,phiras 0,thystame 0]
        2eject: 3
        :deplacement 3
        312
        3\x1e1
        4message 3, hi
        5message 0, x\nok
        5dead
        6Elevation underway\nCurrent level: 2\n[,,,,,,,,]
        7msz 5 5\npnw #1 0 0 1 1 a
        7bct 0 0 1 0 0 0 0 0 0\npdi 4
    """),
    (
        *(Connection.dataReceived, Connection.lineReceived, Connection.take, Connection.until),
        *(Gui._receive, Gui._note, vocabulary.same_words, vocabulary.Vocabulary.item),
        *(Player.reply, Player.expect, Player.sight, Player.counts, Player.number, Player.hear),
        *(Player.pushed, Player.has_risen_too, Player._list),
    ),
    longest=72,
)
WATCHER = Target(
    check_watcher,
    lines_of(r"""
        bct 0 0 1 0 0 0 0 0 0
        msz 5 5\ntna b\nseg a
        pnw 2 0 0 1 1 a\npdi #2
        ppo #1 1 1 2\nplv 1 2
        pin 1 0 0 1 0 0 0 0 0 0
        pic 0 0 1 1\npie 0 0 ko
        enw 1 1 0 0\neht 1\nebo 1
        pbc 1 hi\npgt 1 6\npex 1
        sgt 100\nsst 100\nsuc\nsmg é
    """),
    (gui_lines, gui_world, FilteredStream, Upstream.lineReceived),
    check_watcher_thoroughly,
    longest=32,
)
