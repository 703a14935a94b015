"""Files that people save: scenarios, configs, secrets, courses and known failures."""

import io
import json
import math
import re
from functools import partial
from pathlib import PurePath

from attrs import frozen

from boardsvc.core.flags import StartupError, text_file
from boardsvc.core.game import find_games
from boardsvc.games.chessrobot.api.keys import read_keys
from boardsvc.games.chessrobot.options import LICHESS_TOKENS
from boardsvc.games.chessrobot.secrets_file import read_secrets
from boardsvc.games.zappy import scenario
from boardsvc.games.zappy.options import SCENARIO
from boardsvc.games.zappy.rules.settings import Settings
from boardsvc.lab.check import catalogue, subjects
from boardsvc.lab.check.known import KnownFailures
from boardsvc.lab.check.verdicts import Result, Verdict
from boardsvc.lab.common import teams
from boardsvc.lab.common.command import Command
from boardsvc.lab.common.errors import LabError
from boardsvc.lab.grade import course
from boardsvc.options import ServerOptions, _by_name, parse_flag
from tests.fuzz.target import Target, lines_of, saved_by_notepad

_WORLD = Settings()
_OPTIONS = ServerOptions(find_games(), find_games())
_FLAGS = _by_name(_OPTIONS.groups.values())


@frozen
class _File:
    data: bytes
    parent, stem = PurePath(), "the"

    def open(self, mode):
        return io.BytesIO(self.data)

    def __str__(self):
        return "the.toml"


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


def _outcome(read, data):
    """What is read from the file, or the message about it, which goes to a terminal."""
    try:
        return read(_File(data))
    except (StartupError, LabError) as error:
        assert str(error).isprintable(), repr(str(error))
        return str(error)


def check_however_saved(read, data):
    if saved := saved_by_notepad(data):
        assert _outcome(read, saved) == _outcome(read, data)


def _read_secrets(file):
    return read_secrets(file, LICHESS_TOKENS, "token")


def check_secrets(data):
    found = _outcome(_read_secrets, re.sub(rb'(?m)^("\w+"|\w+) ?= ?"', rb"\g<0>hunter2", data))
    if isinstance(found, str):
        assert "hunter2" not in found, found
        return
    assert all(re.fullmatch("[!-~]+", secret) for secret in found.values()), "it goes in a header"
    written = (json.dumps(each, ensure_ascii=False) for pair in found.items() for each in pair)
    assert _read_secrets(_File(("%s=%s\n" * len(found) % (*written,)).encode())) == found


def _read_course(file):
    return course.Course.read(file, {})


def check_course(data):
    if isinstance(found := _outcome(_read_course, data), str):
        return
    assert 0 < 100 * sum(float(part.weight) for part in found.parts) < math.inf
    for part in found.parts:
        assert part.checks and part.name
        for team in found.teams:
            command = part.command_of(team)
            words = command.filled_in(dict.fromkeys(command.placeholders, 1))
            assert "\0" not in f"{command.folder}{''.join(words)}", "no program can be run so"


def _read_known(file):
    return KnownFailures.read(file, ["einstein"])


def check_known_failures(data):
    """No line is taken that excuses nothing."""
    if isinstance(found := _outcome(_read_known, data), str):
        return
    for subject, glob in found.entries:
        name = subject or "einstein"
        failures = [Result(check.name, Verdict.FAIL, "") for check in subjects.checks_for(name)]
        assert any(each.known for each in KnownFailures([(subject, glob)]).mark(name, failures))


SECRETS = Target(
    check_secrets,
    lines_of(r"""
        "7"="a"\nrobot = " b "
        7="a"\n" 7"="b"
        7.1="a"
        a="b c"\nb=7
        "é\\u0007"="é"
        a="b"\na="c
        [a]\nb=“c”
    """),
    (read_secrets, text_file),
    partial(check_however_saved, _read_secrets),
    longest=40,
)
_TEAM = b'team=[{name="a",command="b"}]\n'
COURSE = Target(
    check_course,
    (
        *lines_of(r"""
            [[teams]]\nname="a"\ncommand="b '{port}' {team}"\ndir="c"\nclients=2
            team=[{name="a",command="builtin:easy"},{name="b",command="c | d"}]
            team=[{name="a",command="b {x}"},{name="a",command="b"}]
        """),
        *(
            _TEAM + b"[[check]]\n" + check
            for check in lines_of(r"""
                subject="zappy"\nlike="42"\nweight=2.5
                name="x"\nonly=["ending","*.split"]
                subject="okey"\ncommand="c {port}"\nonly="rack"
                weight=1\n[[check]]\nweight=1e6
            """)
        ),
    ),
    (course, teams, Command, catalogue.chosen, subjects.completed),
    partial(check_however_saved, _read_course),
    longest=100,
)
KNOWN_FAILURES = Target(
    check_known_failures,
    lines_of(r"""
        FAIL edges.red # why\n\ngames
        okey rack.*\nzappy-ai *.[s]pli?
        fail einstein Turns.long_wait
        dead red
    """),
    (KnownFailures, catalogue.matches),
    partial(check_however_saved, _read_known),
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
