"""Config, key and scenario files: each is taken, or refused in one line that names its flag."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

from boardsvc.core.flags import Settings, StartupError
from boardsvc.core.game import find_games
from boardsvc.games.chessrobot.api.keys import read_keys
from boardsvc.games.zappy.match.setup import Lab
from boardsvc.games.zappy.options import SCENARIO, setup_from
from boardsvc.options import ServerOptions
from tests.fuzz.target import Target, saved_by_notepad
from tests.games.zappy.served import ZappyServer

GAMES = find_games()


@contextmanager
def _saved(data):
    with tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.flush()
        yield Path(file.name)


def _outcome(read, data, flag):
    with _saved(data) as path:
        try:
            return read(path)
        except (StartupError, SystemExit) as error:
            assert flag in str(error) and len(str(error).splitlines()) == 1, str(error)
            return None


def _read_however_saved(read, data, flag):
    """What `read` makes of the file, which is the same when Notepad has saved it again."""
    outcome = _outcome(read, data, flag)
    if saved := saved_by_notepad(data):
        assert _outcome(read, saved, flag) == outcome
    return outcome


def _read_config(path):
    options = ServerOptions(GAMES, GAMES)
    options.parseOptions(["--config", str(path)])
    return {**options.settings.given, "config": None}


def check_config_and_keys(data):
    _read_however_saved(_read_config, data, "--config")
    _read_however_saved(lambda path: vars(read_keys(path)), data, "--chess-robot-keys")


def _read_scenario(path):
    return repr(setup_from(Settings({SCENARIO.name: path}), Lab()).world)


def check_scenario(data):
    if _read_however_saved(_read_scenario, data, str(SCENARIO)) is None:
        return
    with _saved(data) as path:
        server = ZappyServer(SCENARIO, path)
    player = server.ai()
    player.send("Inventory\nLook\nIncantation\n")
    server.tick(400)
    assert player.read(), "a player in that world is not answered"


CONFIG = Target(
    check_config_and_keys,
    (
        b'http-port = "off"\nokey_port = 7000\ninterface = "::1"\ndata = "~/games"\nseed = 3\n',
        b'demo = true\nbots-after = 1.5\nkeep-days = 30\nzappy-teams = ["a", "b"]\n# note\n',
        b'chess-engine = "builtin"\nchess-robot-keys = "~/k"\nzappy-clock = "turbo"\n',
        b'data = "~no such user/games"\n',
        b'chess-robot-keys = "~no such user/keys"\n',
        b'database = "postgresql://a:b@c/d"\nnode-port = "tcp:1"\nzappy-think-limit = 2\n',
        b'"7" = "its-key"\nrobot = \'other\'\n[table]\nwhen = 2020-01-01T00:00:00Z\n',
    ),
)
SCENARIOS = Target(
    check_scenario,
    (
        b"hunger = false\nrefill = true\nbare = true\n[[tile]]\nx = 1\ny = 2\nlinemate = 1\n",
        b'[[player]]\nteam = "red"\ncount = 2\nx = 1\ny = 2\nfacing = "north"\nlevel = 8\n',
        b"player = [{ inventory = { food = 0, thystame = 3 } }]\ntile = []\n",
    ),
)
