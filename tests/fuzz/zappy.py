"""Both Zappy wires, in a small world that changes only when a player changes it."""

from tests.fuzz.target import Target, assert_all_can_leave, script, steps
from tests.games.zappy.served import ZappyServer, lines
from tests.support.checkout import ROOT

LONGEST_COMMAND = 300  # ticks
MOST_LINES = 40


def _serve():
    still = ROOT / "examples" / "zappy" / "last-ritual.toml"
    return ZappyServer("--zappy-width", 6, "--zappy-height", 6, "--zappy-scenario", still)


def _world_of(server):
    view = server.live.view()
    return [repr(view[part]) for part in ("freq", "teams", "players", "eggs", "tiles")]


def _lines_of(data):
    cut = [(who, line) for who, text in steps(data) for line in text.splitlines(keepends=True)]
    return cut[:MOST_LINES]


def check_ai(data):
    server = _serve()
    clients = [server.ai("red"), server.ai("blue"), server.connect()]
    before = _world_of(server)
    for who, line in _lines_of(data):
        client = clients[who % len(clients)]
        if client.closed:
            continue
        client.read()
        client.send(line)
        server.tick(LONGEST_COMMAND)
        heard, after = lines(client), _world_of(server)
        assert heard or not line.endswith(b"\n"), f"{line} was not answered"
        assert heard[-1:] != ["ko"] or after == before, f"{line} was refused, yet changed the world"
        before = after
    assert_all_can_leave(server, clients)


def check_gui(data):
    server = _serve()
    player, gui = server.ai(), server.gui()
    server.tick(1)
    before = _world_of(server)
    for _, line in _lines_of(data):
        gui.read()
        gui.send(line)
        heard, after = lines(gui), _world_of(server)
        assert heard or not line.endswith(b"\n"), f"{line} was not answered"
        assert after == before or f"sst {after[0]}" in heard, f"{line} changed the world"
        before = after
    player.send("Connect_nbr\n")
    server.tick(2)
    assert lines(player), "a player is no longer answered"
    assert_all_can_leave(server, [player, gui])


AI = Target(
    check_ai,
    (
        script("0Forward\nRight\nLeft\nLook\nInventory\n", "1Connect_nbr\r\nFork\nEject\n"),
        script("0Take linemate\nSet food\nTake  thystame \n", "0Incantation\n", "1Incantation\n"),
        script("2red\n", "2Broadcast hello, you\n", "0Eje", "0ct\n\nlook\nTake\nSet sibur 2\n"),
        script("2GRAPHIC\nmsz\n", "1Broadcast \n", "0Take phiras\nSet mendiane\nTake deraumere\n"),
    ),
)
GUI = Target(
    check_gui,
    (
        script("0msz\nbct 5 5\nmct\ntna\n", "0ppo #0\nplv 1\r\npin #1\n"),
        script("0sgt\nsst 50\nsst 0\n", "0bct 6", "0 0\nbct\nMSZ\n\n"),
    ),
)
