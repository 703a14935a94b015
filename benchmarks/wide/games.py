"""Scenes of play: the wires, Zappy's world, spectators, bots, a crowded server and training."""

from contextlib import ExitStack, closing
from functools import partial
from math import isqrt

from benchmarks import crowd, envs, idle, players
from benchmarks.players import NO_GAPS, Client
from benchmarks.servers import Server
from boardsvc.envs import einstein, okey, zappy
from tests.support.certificates import Certificates
from tests.support.process import PORT_FLAGS, free_ports


class WebSocketClient(Client):
    def __init__(self, server, game, _port):
        super().__init__(server.ports["http"])
        self._ending = b"\n" if game == "okey" else b""  # which a frame does without
        self._wire = crowd.WebSocket(self.socket)
        opening = self._wire.open(f"/api/v1/ws/{game}")
        next(opening)
        try:
            opening.send(super().receive())
        except StopIteration:
            self.send = self._wire.send

    def receive(self):
        messages = self._wire.messages() or self._wire.messages(super().receive())
        return b"".join(each.removesuffix(self._ending) + self._ending for each in messages)


def on_each_wire(watch, folder, *flags):
    """Each wire's name, its ports, and what gives a game's client on it."""
    with Server("--data", folder / "data", *flags) as watch.server:
        yield "TCP", watch.server.ports, lambda game: Client
        yield "WebSocket", watch.server.ports, partial(partial, WebSocketClient, watch.server)
    certificates = Certificates(folder / "tls")
    ports = dict(zip(("einstein", "okey", "zappy"), free_ports(3), strict=True))
    secure = [f"{PORT_FLAGS[game]}={certificates.endpoint(port)}" for game, port in ports.items()]
    with Server("--data", folder / "data", *flags, *secure) as watch.server:
        yield "TLS", ports, lambda game: partial(Client, tls=certificates.client_context())


def wires(watch, scale, folder):
    """5 and 50 games of EinStein, and 1 and 10 of Okey, one after another"""
    for wire, ports, client in on_each_wire(watch, folder, *NO_GAPS):
        for name, play, games in (("EinStein", players.einstein, 5), ("Okey", players.okey, 1)):
            connect = client(name.lower())
            with watch(f"play {name}", wire):
                for _ in range(games * scale):
                    list(play(ports, connect=connect))


def world(watch, scale, folder):
    """A Zappy world of 30×30, and of 94×94"""
    side = isqrt(900 * scale)
    size = ("--zappy-width", side, "--zappy-height", side)
    for wire, ports, client in on_each_wire(watch, folder, *size):
        with closing(client("zappy")(ports["zappy"])) as gui, watch("a GUI gets the map", wire):
            gui.send(b"GRAPHIC\n")
            while not gui.until(b"\n").startswith(b"bct %d %d " % (side - 1, side - 1)):
                pass
        if wire == "TCP":
            watch.get("the world", "/api/v1/zappy/world")
            watch.get("the world's story", "/api/v1/zappy/story", grows=False)
            watch.get("a spectator's view", "/api/v1/matches/1")
            watch.page("a spectator's view", "/match/1", "main canvas")


def spectators(watch, scale, folder):
    """A game of Okey with 20 spectators, and with 200"""
    flags = ("--games", "okey", "--seed", 1, *NO_GAPS)
    with Server("--data", folder, *flags) as watch.server, ExitStack() as stack:
        next(game := players.okey(watch.server.ports))
        feeds = [
            stack.enter_context(closing(Client(watch.server.ports["http"])))
            for _ in range(20 * scale)
        ]
        with watch("follow its events", "HTTP"):
            for feed in feeds:
                feed.send(players.http_request("GET", "/api/v1/matches/1/events", feed=True))
            list(game)
            for feed in feeds:
                feed.until(b"event: end")
        watch.get("its events, with views", "/api/v1/matches/1/events?views=true", grows=False)
        watch.page("its replay", "/match/1/replay/0", "main input[type=range]", grows=False)


def tail(watch, scale, folder):
    """5 games of EinStein in the inspector, and 50"""
    with (
        Server("--data", folder, *NO_GAPS) as watch.server,
        watch.running("tail", "--data", folder, "--refusals") as until,
    ):
        until("Following")
        with watch("tail, as far as a refusal after them", "command"):
            for _ in range(5 * scale):
                list(players.einstein(watch.server.ports))
            with closing(Client(watch.server.ports["okey"])) as client:
                client.send(b"{}\n")
                until("!!")
        watch.command("open", "open", "--data", folder, grows=False)


def bots(watch, scale, folder):
    """1 game of `boardsvc bot`, and 10 at once"""
    with Server("--data", folder, "--seed", 1, *NO_GAPS) as watch.server:
        for game, seats in (("einstein", 2), ("okey", 4)):
            where = ("--host", players.HOST, "--port", watch.server.ports[game])
            watch.command(f"bot {game}", "bot", game, *where, "--seed", 1, "--count", seats * scale)


def crowded(watch, scale, folder):
    """100 live matches, and 1,000"""
    with Server("--data", folder, *NO_GAPS) as watch.server, ExitStack() as stack:
        with watch("seat them", "TCP"):
            for _ in range(scale):
                idle.seat(stack, watch.server.ports["einstein"], "einstein", 200)
        watch.get("the lobby", "/api/v1/lobby", grows=False)
        watch.page("the lobby", "/", "main a[href^='#/match/']", grows=False)
        watch.get("the inspector's clients", "/api/v1/operator/clients")
        watch.page("the inspector's clients", "/inspector", "main a[href^='#/inspector/']")
        watch.get("metrics", "/metrics")
        watch.get("the OpenAPI document", "/api/v1/openapi.json", grows=False)


def training(watch, scale, folder):
    """2,000 steps of an environment, and 20,000"""
    for name, steps in (
        ("Zappy, one player", envs.zappy_gym),
        ("Zappy, a team of six", envs.zappy_parallel),
        ("EinStein", partial(envs.turns, einstein)),
        ("Okey", partial(envs.turns, okey)),
    ):
        steps(10)  # it imports what it needs
        with watch(name, "Python"):
            steps(2000 * scale)
    env = zappy.gym_env(bots=(), hunger=False, max_ticks=10**6)
    env.reset(seed=0)
    for action in envs.script(2000 * scale):
        env.step(action)
    with watch("save a Zappy episode", "Python"):
        env.unwrapped.save(folder)
