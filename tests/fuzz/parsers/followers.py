"""What our own bots and the serial bridge read."""

from types import SimpleNamespace

from twisted.internet.task import Clock

from boardsvc.core.refusal import Refusal
from boardsvc.core.text import is_readable
from boardsvc.games.einstein import follower
from boardsvc.games.einstein.bridge import debug_lines, story
from boardsvc.games.einstein.rules import DEAD
from boardsvc.games.zappy.variants import VARIANTS
from boardsvc.games.zappy.wire import replies
from boardsvc.games.zappy.wire.ai import AIWriter
from tests.fuzz.target import Target, assert_plain, cut_up, lines_of, script, steps

_WRITERS = {
    words: AIWriter(print, words) for words in (each.vocabulary for each in VARIANTS.values())
}


class _Player(SimpleNamespace):
    __hash__ = object.__hash__


def _written(reply, writer):
    """As our server would say it, if it is a reply that holds something."""
    player = _Player()
    match reply:
        case replies.Saw(tiles):
            writer.saw(player, tiles)
        case replies.Carries(inventory):
            player.inventory = inventory
            writer.counted_inventory(player)
        case replies.Heard(direction, text):
            writer.heard(text, [(player, direction)])
        case replies.Pushed(direction):
            writer.was_pushed(player, direction)
        case replies.Rose(level):
            player.level = level
            writer.rose(player)
    return writer.take(player)


def check_zappy(data):
    """Whatever is read, in any vocabulary, is read the same when our server has written it."""
    for words, writer in _WRITERS.items():
        read = replies.follower_of(words).read
        reply = read(data)
        assert read(b" %s\r\n" % data) == reply
        # Servers differ in the spaces before a broadcast's text.
        if isinstance(reply, replies.Heard) and reply.text.startswith(b" "):
            continue
        if written := _written(reply, writer):
            assert read(written) == reply, written


def _followed(pieces):
    news, reader = [], follower.Follower()
    try:
        for piece in pieces:
            for each in reader.feed(piece):
                news.append(each)
    except Refusal as refusal:
        assert_plain(refusal)
        news.append(refusal.reason)
    return news


def check_einstein(data):
    news = _followed([data])
    assert news == _followed(cut_up(data))
    assert all(each.cells[each.piece] != DEAD for each in news if type(each) is follower.Prompt)


def _bridged(data, cut):
    """An even step is the board's, and an odd one the server's."""
    passed, shown, told = b"", [], story.Story(Clock())
    lines = debug_lines.DebugLines(shown.append)
    for who, text in steps(data):
        for piece in cut(text):
            if who % 2:
                told.server_said(piece)
            else:
                told.board_said(kept := lines.strip(piece))
                passed += kept
    return passed, shown, told.outcome


def check_bridge(data):
    passed, shown, outcome = whole = _bridged(data, lambda text: [text])
    assert _bridged(data, cut_up) == whole
    assert all(map(is_readable, [*shown, outcome])), "that goes to a terminal"
    said = b"".join(text for who, text in steps(data) if not who % 2)
    assert passed == said or b"#" in said, "only a debug line is taken out"


_UPDATE = "update,0,1,2,5,6,10,14,18,19,22,23,24,"

ZAPPY = Target(
    check_zappy,
    lines_of(r"""
        [ player food,, egg sibur ]
        {nourriture, joueur oeuf, }
        [ food 9, linemate 0, thystame 2 ]
        {nourriture 1260,sibur 1}
        message 3, hi, you
        eject: 3
        deplacement 3
        moving 1
        Current level: 2
        niveau actuel : 8
        elevation en cours
        10 20
        ko
    """),
    (replies,),
    longest=40,
)
EINSTEIN = Target(
    check_einstein,
    (f"wait,{_UPDATE}move,3,win,".encode(), b"MOVE 7\r\nlose,abort,", b"update,-1,25,"),
    (follower,),
    longest=64,
)
BRIDGE = Target(
    check_bridge,
    (
        script("0# hi\r\nmove,1,2,#é\x1b\n", "0name,#1,KEY,#2,a#b"),
        script(f"1{_UPDATE}move,3,", "0move,3,x,", "1move,3,lose,"),
        script("1move,7,update,24,1,2,5,6,10,14,18,19,22,23,-1,lose,"),
        script("0abort,", "1abort,win,lose,"),
    ),
    (debug_lines, story),
    longest=80,
)
