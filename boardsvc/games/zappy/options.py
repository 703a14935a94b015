"""Zappy's flags."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from attrs import evolve

from boardsvc.core import flags
from boardsvc.core.flags.server import DEMO
from boardsvc.core.flags.text_file import read_toml
from boardsvc.core.refusal import quote
from boardsvc.core.strategy import BotLevel
from boardsvc.core.text import is_readable
from boardsvc.games.zappy.match.clocks import ClockKind
from boardsvc.games.zappy.match.pace import MAX_FREQ
from boardsvc.games.zappy.match.setup import Lab, Setup
from boardsvc.games.zappy.rules.settings import MAX_EGGS, MAX_SIDE, Settings
from boardsvc.games.zappy.scenario import ScenarioError, with_scenario
from boardsvc.games.zappy.variants import VARIANTS, variant_named
from boardsvc.games.zappy.wire.dialect import Dialect
from boardsvc.games.zappy.wire.parser import GRAPHIC

T = TypeVar("T")

MAX_TEAMS = 64
MAX_TEAM_NAME = 64
DEFAULT_PORT = 4242
DEFAULT_FREQ = 100
DEMO_FREQ = 20  # three steps a second


def team_names(text: str) -> tuple[str, ...]:
    return checked_teams([name.strip() for name in text.split(",")])


def checked_teams(names: Sequence[str]) -> tuple[str, ...]:
    for name in names:
        # GUIs split their lines at spaces.
        if not 0 < len(name) <= MAX_TEAM_NAME or " " in name or not is_readable(name):
            raise ValueError(f"must be names of 1 to {MAX_TEAM_NAME} characters, without spaces")
    if GRAPHIC in names:
        raise ValueError(f"must not include {GRAPHIC}, which is how a GUI introduces itself")
    if len(set(names)) < len(names):
        raise ValueError("must not name a team twice")
    if len(names) > MAX_TEAMS:
        raise ValueError(f"must be at most {MAX_TEAMS} names")
    return tuple(names)


def _think_limit(text: str) -> float:
    if seconds := flags.seconds(text):
        return seconds
    raise ValueError("must be more than 0 seconds")


def _variant_name(text: str) -> str:
    if text.lower() in VARIANTS:
        return text.lower()
    raise ValueError(f"must be one of {', '.join(VARIANTS)}")


def _gui_ports(text: str) -> tuple[tuple[Dialect, int], ...]:
    pairs = [each.partition("=")[::2] for each in text.lower().split(",")]
    port_number = flags.whole_number(0, 65535)
    try:
        return tuple((Dialect(name.strip()), port_number(port)) for name, port in pairs)
    except ValueError:
        dialects = ", ".join(Dialect)
        raise ValueError(f"must read like table=4243,hash=4244, with {dialects}") from None


def _outranking(flag: flags.Flag[T]) -> flags.Flag[T | None]:
    """The same flag, but None unless it is given, so that a variant can have its own default."""
    help = f"{flag.help} (default: {flags.as_text(flag.default)}, or the variant's)"
    return flags.Flag[T | None](flag.name, flag.parse, None, help, flag.metavar)


_USUAL = Settings()

PORT = flags.port("zappy-port", DEFAULT_PORT, "Zappy AIs and GUIs")
LIKE = flags.Flag[str | None](
    "zappy-like",
    _variant_name,
    None,
    f"behave as the server that your clients were tested on: {', '.join(VARIANTS)}",
    "SERVER",
)
GUI_PORTS = flags.Flag[tuple[tuple[Dialect, int], ...] | None](
    "zappy-gui-ports", _gui_ports, None, "more ports, each for a dialect", "DIALECT=PORT,..."
)
WIDTH = flags.number("zappy-width", _USUAL.width, "the map's width", low=1, high=MAX_SIDE)
HEIGHT = flags.number("zappy-height", _USUAL.height, "the map's height", low=1, high=MAX_SIDE)
TEAMS = flags.Flag("zappy-teams", team_names, _USUAL.teams, "the teams' names", "NAME,NAME")
SLOTS = flags.number("zappy-slots", _USUAL.slots, "each team's first eggs", low=1, high=MAX_EGGS)
STRICT_SLOTS = flags.switch("zappy-strict-slots", "a team that has died out gets no new eggs")
FREQ = flags.Flag[int | None](
    "zappy-freq",
    flags.whole_number(1, MAX_FREQ),
    None,
    f"ticks a second (default: {DEFAULT_FREQ}, or {DEMO_FREQ} with --demo)",
    "N",
)
LOCK_FREQ = flags.switch("zappy-lock-freq", "GUIs may not change the frequency")
NO_HUNGER = flags.switch("zappy-no-hunger", "players do not eat, and never starve")
QUEUE = _outranking(
    flags.number("zappy-queue", _USUAL.queue, "a player's unanswered commands", low=1, high=1000)
)
HATCH = _outranking(
    flags.number("zappy-hatch", _USUAL.hatch, "ticks until an egg is mature", low=0, high=10**6)
)
LOOK_EGGS = flags.switch("zappy-look-eggs", "Look shows eggs")
DIALECT = _outranking(
    flags.choice("zappy-dialect", Dialect.BARE, "where GUIs are sent # before numbers")
)
BOT_LEVEL = flags.choice("zappy-bot-level", BotLevel.HARD, "bots stop at level 3, 6 or 8")
BOTS = flags.Flag[tuple[str, ...] | None](
    "zappy-bots", team_names, None, "bots play these teams", "TEAM,TEAM"
)
CLOCK = flags.choice("zappy-clock", ClockKind.REAL, "turbo skips waits; lockstep also repeats")
THINK_LIMIT = flags.Flag(
    "zappy-think-limit", _think_limit, 2.0, "how long lockstep waits for a player", "SECONDS"
)
SCENARIO = flags.Flag[Path | None](
    "zappy-scenario", flags.path, None, "TOML that sets up each world's tiles and players", "FILE"
)

OPTIONS = (
    LIKE,
    WIDTH,
    HEIGHT,
    TEAMS,
    SLOTS,
    STRICT_SLOTS,
    FREQ,
    LOCK_FREQ,
    NO_HUNGER,
    QUEUE,
    HATCH,
    LOOK_EGGS,
    DIALECT,
    GUI_PORTS,
    BOTS,
    BOT_LEVEL,
    CLOCK,
    THINK_LIMIT,
    SCENARIO,
)


def setup_from(given: flags.Settings, lab: Lab) -> Setup:
    world = Settings(
        width=given[WIDTH],
        height=given[HEIGHT],
        teams=given[TEAMS],
        slots=given[SLOTS],
        strict_slots=given[STRICT_SLOTS],
        hunger=not given[NO_HUNGER],
        look_eggs=given[LOOK_EGGS],
        by_number=given[CLOCK] is ClockKind.LOCKSTEP,
        **variant_named(given[LIKE]).rules,
    )
    if (queue := given[QUEUE]) is not None:
        world = evolve(world, queue=queue, leaky_queue=False)
    if (hatch := given[HATCH]) is not None:
        world = evolve(world, hatch=hatch)
    if (path := given[SCENARIO]) is not None:
        try:
            world = with_scenario(world, read_toml(path, SCENARIO))
        except ScenarioError as error:
            raise flags.StartupError(f"{SCENARIO}: {path}: {error}") from None
    return Setup(
        world=world,
        freq=given[FREQ] or (DEMO_FREQ if given[DEMO] else DEFAULT_FREQ),
        lock_freq=given[LOCK_FREQ],
        has_port=given[PORT] is not None or bool(given[GUI_PORTS]),
        like=given[LIKE],
        given_dialect=given[DIALECT],
        clock=given[CLOCK],
        think_limit=given[THINK_LIMIT],
        bot_teams=_bot_teams(given),
        bot_level=given[BOT_LEVEL],
        lab=lab,
    )


def _bot_teams(given: flags.Settings) -> tuple[str, ...]:
    """`--demo` takes the last team, unless it is the only one."""
    teams, named = given[TEAMS], given[BOTS]
    if named is None:
        return teams[1:][-1:] if given[DEMO] else ()
    for name in named:
        if name not in teams:
            raise flags.StartupError(
                f"{BOTS} must name teams of {TEAMS} ({flags.as_text(teams)}), not {quote(name)}"
            )
    return named
