"""Play many seeded Zappy worlds, and compare the teams. Every game is stored for `replay`."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from functools import cache, partial
from math import comb
from threading import RLock
from typing import Any

from attrs import evolve
from tqdm import tqdm

from boardsvc.cli.common.arguments import CommandError, Parser, checked, settings_from
from boardsvc.cli.common.run_reactor import run_reactor
from boardsvc.cli.common.zappy_server import add_flags
from boardsvc.core import flags
from boardsvc.core.flags.server import DATA, SEED
from boardsvc.core.system.children import leaving_no_process
from boardsvc.core.system.limits import usable_cores
from boardsvc.core.text.json import encode_json
from boardsvc.games.zappy import options
from boardsvc.games.zappy.match.clocks import ClockKind
from boardsvc.games.zappy.match.setup import Lab
from boardsvc.lab.arena import report, schedule
from boardsvc.lab.arena.archive import archive
from boardsvc.lab.arena.plan import Outcome, Plan
from boardsvc.lab.arena.series import play_all
from boardsvc.lab.common.teams import BUILTIN, MAX_CLIENTS, TEAMS, Entrant, TeamsFile
from boardsvc.lab.common.zappy_server import explaining

MAX_GAMES = 10**6
USUAL_GAMES, USUAL_GAMES_OF_A_PAIR = 10, 2

GAMES = flags.Flag[int | None](
    "games",
    flags.whole_number(1, MAX_GAMES),
    None,
    f"how many worlds to play (default: {USUAL_GAMES}), or with --round-robin how many for each "
    f"pair (default: {USUAL_GAMES_OF_A_PAIR})",
    "N",
)
ROUND_ROBIN = flags.switch("round-robin", "every two teams meet alone, and all are ranked")
JOBS = flags.number("jobs", usable_cores(), "how many at once", low=1, high=256)
FIRST_SEED = evolve(SEED, default=1, help="the first game's seed; each game adds one")
MAX_TICKS = flags.number("max-ticks", 30_000, "end a game that lasts longer", low=1, high=10**9)
CLIENTS = flags.Flag[int | None](
    "clients", flags.whole_number(1, MAX_CLIENTS), None, "start so many a team (default: -c)", "N"
)
PER_EGG = flags.switch("per-egg", "also start one for each egg that a player lays")
JSON = flags.switch("json", "print the result as JSON")
OWN: list[flags.Flag[Any]] = [
    TEAMS,
    ROUND_ROBIN,
    GAMES,
    JOBS,
    FIRST_SEED,
    MAX_TICKS,
    CLIENTS,
    PER_EGG,
    JSON,
    DATA,
]
WORLD: list[flags.Flag[Any]] = [
    options.LIKE,
    options.WIDTH,
    options.HEIGHT,
    options.SLOTS,
    evolve(
        options.FREQ, help=f"ticks a second while one is idle (default: {options.DEFAULT_FREQ})"
    ),
    evolve(options.CLOCK, default=ClockKind.TURBO),
    options.THINK_LIMIT,
    options.SCENARIO,
    options.NO_HUNGER,
    options.HATCH,
    options.LOOK_EGGS,
    options.BOT_LEVEL,
]


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--team",
        type=checked(Entrant.parse),
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help=f"{BUILTIN}[:LEVEL], or a command with {{host}}, {{port}}, {{team}} and {{seed}} "
        "filled in; it runs without a shell",
    )
    for flag in OWN:
        parser.add_flag(flag)
    add_flags(parser, *WORLD)


def run(arguments: Namespace) -> None:
    entrants = _entrants(arguments)
    plans = _plans(arguments, entrants)
    outcomes: list[Outcome] = []
    tqdm.set_lock(RLock())  # its own lock would start a helper process
    # With disable=None, there is a bar only on a terminal.
    bar = tqdm(total=len(plans), unit="game", file=sys.stderr, disable=None, leave=False)
    try:
        with leaving_no_process(), archive(arguments.data, len(plans)) as kept, bar:

            def finished(outcome: Outcome) -> None:
                outcomes.append(outcome)
                bar.update()

            run_reactor(partial(play_all, plans, arguments.jobs, kept, finished))
    finally:
        if outcomes:  # those played before a Ctrl-C count too
            names = [entrant.team for entrant in entrants]
            summary = report.summarise(names, outcomes, ranked=vars(arguments)[ROUND_ROBIN.name])
            logs = next((outcome.log.parent for outcome in outcomes if outcome.log), None)
            print(
                encode_json(summary).decode() if arguments.json else report.as_text(summary, logs)
            )


def _entrants(arguments: Namespace) -> list[Entrant]:
    with explaining():
        listed = TeamsFile(arguments.teams).teams(Entrant.for_the_arena) if arguments.teams else []
    entrants = [*listed, *arguments.team]
    if not entrants:
        raise CommandError(f"name the teams with --team or {TEAMS}")
    try:
        options.checked_teams([entrant.team for entrant in entrants])
    except ValueError as error:
        raise CommandError(f"{TEAMS if arguments.teams else '--team'} {error}") from None
    return entrants


def _plans(arguments: Namespace, entrants: Sequence[Entrant]) -> list[Plan]:
    @cache
    def world_of(teams: tuple[str, ...]) -> flags.Settings:
        world = flags.Settings({**settings_from(arguments, WORLD).given, options.TEAMS.name: teams})
        with explaining():
            options.setup_from(world, Lab())  # a wrong scenario is told of once, and at once
        return world

    given = vars(arguments)
    in_pairs = given[ROUND_ROBIN.name]
    return [
        Plan(
            number=number,
            seed=seed,
            world=world_of(tuple(each.team for each in (joining if in_pairs else entrants))),
            entrants=joining,
            clients=given[CLIENTS.name],
            per_egg=given[PER_EGG.name],
            max_ticks=given[MAX_TICKS.name],
            forfeits=in_pairs,
        )
        for number, (seed, joining) in enumerate(_games(arguments, entrants))
    ]


def _games(arguments: Namespace, entrants: Sequence[Entrant]) -> schedule.Games:
    if not vars(arguments)[ROUND_ROBIN.name]:
        return schedule.all_together(entrants, arguments.seed, arguments.games or USUAL_GAMES)
    games = arguments.games or USUAL_GAMES_OF_A_PAIR
    if len(entrants) < 2:
        raise CommandError(f"{ROUND_ROBIN} needs at least two teams")
    if games * comb(len(entrants), 2) > MAX_GAMES:
        raise CommandError(f"{GAMES} for each pair must come to at most {MAX_GAMES:,} in all")
    return schedule.in_pairs(entrants, arguments.seed, games)
