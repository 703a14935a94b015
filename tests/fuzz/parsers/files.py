"""Files that people save: class lists, scenarios, configs and robots' keys."""

import io
from random import Random

from attrs import frozen

from boardsvc.core.flags import StartupError, text_file
from boardsvc.core.game import find_games
from boardsvc.core.refusal import Refusal
from boardsvc.core.text import is_readable
from boardsvc.games.chessrobot.api.keys import read_keys
from boardsvc.games.zappy import scenario
from boardsvc.games.zappy.options import SCENARIO
from boardsvc.games.zappy.rules.settings import Settings
from boardsvc.options import ServerOptions, _by_name, parse_flag
from boardsvc.tournaments import class_list, entries, sheets
from tests.fuzz.target import Target, assert_plain, lines_of

_WORLD = Settings()
_OPTIONS = ServerOptions(find_games(), find_games())
_FLAGS = _by_name(_OPTIONS.groups.values())


@frozen
class _File:
    data: bytes

    def open(self, mode):
        return io.BytesIO(self.data)

    def __str__(self):
        return "the.toml"


def _class_list(data):
    try:
        return class_list.read_entries(data)
    except Refusal as refusal:
        assert_plain(refusal)
        return None


def check_class_list(data):
    for entry in _class_list(data) or ():
        assert entry.name and is_readable(entry.name)


def check_class_list_however_saved(data):
    if data.isascii() and b"\0" not in data and b"\r" not in data:
        encoding = Random(data).choice(["utf-8-sig", "utf-16"])
        saved = data.decode().replace("\n", "\r\n").encode(encoding)
        assert _class_list(saved) == _class_list(data)


def check_scenario(data):
    try:
        scenario.with_scenario(_WORLD, text_file.read_toml(_File(data), SCENARIO))
    except (StartupError, scenario.ScenarioError) as error:
        assert str(error).isprintable(), repr(str(error))


def check_config_and_keys(data):
    """The input's length chooses which."""
    try:
        read_keys(_File(data)) if len(data) % 2 else _OPTIONS._read_config(_File(data), _FLAGS)
    except StartupError as error:
        assert str(error).isprintable(), repr(str(error))


CLASS_LIST = Target(
    check_class_list,
    lines_of(r"""
        name,key\nAda,k1\n
        sep=;\nTeam;IP\n"A; B";10.0.0.7
        List\nname\tbot\nB\teasy\nname\tbot
        Ada\nBo|::ffff:1.2.3.4
        name,key\nAda,1.2E+15
        \xff\xfeA\0d\0a\0
    """),
    (class_list, sheets, entries),
    check_class_list_however_saved,
    longest=40,
)
SCENARIOS = Target(
    check_scenario,
    lines_of(r"""
        hunger=false\nbare=true\nrefill=true
        [[tile]]\nx=1\ny=2\nsibur=1
        tile=[{x=1,y=1},{x=1,y=1}]
        [[player]]\nteam="red"\ncount=2\nx=1\ny=2
        [[player]]\nfacing="north"\nlevel=8
        player=[{inventory={food=0}}]
        bare=“true”
    """),
    (scenario, text_file),
    longest=48,
)
CONFIG = Target(
    check_config_and_keys,
    tuple(
        seed + space
        for space in (b"", b" ")
        for seed in lines_of(r"""
            http-port="off"\nokey_port=7000
            interface="::1"\ndata="~/games"
            demo=true\nbots-after=1.5
            zappy-teams=["a","b"]\nseed=3
            zappy-clock="turbo"
            database="postgresql://a:b@c/d"
            node-port="tcp:1"
            "7"="its-key"\n7.1='other'
            when=2020-01-01T00:00:00Z
        """)
    ),
    (ServerOptions._read_config, parse_flag, read_keys, text_file),
    longest=48,
)
