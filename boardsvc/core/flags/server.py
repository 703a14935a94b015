"""The flags that belong to the server, and not to one game."""

import math
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path

from boardsvc.core import flags
from boardsvc.core.flags import Flag
from boardsvc.core.strategy import BotLevel

DEMO_BOTS_AFTER = 10.0


def _days(text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ValueError("must be a number of days, such as 30")


def _interface(text: str) -> str:
    named = {"all": "0.0.0.0", "localhost": "127.0.0.1"}
    try:
        return str(ip_address(named.get(text.lower(), text)))
    except ValueError:
        raise ValueError("must be an IP address, localhost or all") from None


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace(",", " ").split())


def _kinds(text: str) -> tuple[str, ...]:
    if not (kinds := _words(text)):
        raise ValueError("must name a game or several, such as okey,chess")
    return kinds


def _networks(text: str) -> tuple[IPv4Network | IPv6Network, ...]:
    try:
        return tuple(ip_network(word, strict=False) for word in _words(text))
    except ValueError:
        raise ValueError("must be addresses or networks, such as 10.0.0.5,10.1.0.0/16") from None


GAMES = Flag[tuple[str, ...] | None](
    "games", _kinds, None, "serve only these games, on every port", "KIND,..."
)
PUBLIC = flags.switch("public", "show lists, names, tournaments and metrics to the internet too")
TRUSTED_PROXIES = Flag[tuple[IPv4Network | IPv6Network, ...]](
    "trusted-proxies",
    _networks,
    (),
    "believe X-Forwarded-For from these, as well as from loopback",
    "ADDRESS,...",
)
HTTP_PORT = flags.port("http-port", 8080, "the games' HTTP APIs, /api/v1 and the console")
DATA = Flag[Path | None](
    "data", flags.path, Path("boardsvc-data"), "the folder that holds the journal", "DIR"
)
KEEP_DAYS = Flag[float | None](
    "keep-days",
    _days,
    None,
    "delete a finished match once the server has run this long since",
    "DAYS",
)
CONFIG = Flag[Path | None](
    "config", flags.path, None, "TOML with the flags' names as keys; flags win", "FILE"
)

INTERFACE = Flag("interface", _interface, "0.0.0.0", "the address to listen on", "ADDRESS")
SEED = Flag[int | None](
    "seed", flags.whole_number(0, 2**63), None, "make dice, deals and maps repeatable", "N"
)
ROUGH_NETWORK = flags.switch(
    "rough-network", "to test clients: cut, join and delay TCP output, and drop some chess replies"
)

KEEPALIVE = flags.switch(
    "keepalive", "drop a silent client that answers no TCP keepalive; ENC28J60 boards never do"
)
NO_MDNS = flags.switch("no-mdns", "do not announce the server as boardsvc.local")

BOTS_AFTER = Flag[float | None](
    "bots-after", flags.seconds, None, "bots fill a waiting match after this long", "SECONDS"
)
BOT_LEVEL = flags.choice("bot-level", BotLevel.NORMAL, "how well bots play EinStein and Okey")
DEMO = flags.switch("demo", "bots play every game, unrecorded; --bots-after defaults to 10")

# Any text is taken here, since a flag's error would quote the password.
DATABASE = Flag[str | None](
    "database", str, None, "keep the journal in PostgreSQL, as a node of a cluster", "URL"
)
NODE_PORT = flags.port("node-port", 0, "with --database, where other nodes call; 0 is any")

MAX_CONNECTIONS = flags.number(
    "max-connections", 15_000, "connections on all ports", low=1, high=10**7
)
MAX_CONNECTIONS_EACH = flags.number(
    "max-connections-per-address", 2_500, "the same, from one address", low=1, high=10**7
)
IDLE_TIMEOUT = flags.duration(
    "idle-timeout", 600, "close a connection that is not seated, waiting or watching; 0 is never"
)
MAX_MATCHES = flags.number("max-matches", 10_000, "live matches of each game", low=1, high=10**7)
MAX_MATCHES_EACH = flags.number(
    "max-matches-per-address", 1_000, "the same, started from one address", low=1, high=10**7
)


def bots_after(settings: flags.Settings) -> float | None:
    """How long a client waits for other clients before it gets bots; None for ever."""
    if settings[BOTS_AFTER] is None and settings[DEMO]:
        return DEMO_BOTS_AFTER
    return settings[BOTS_AFTER]
