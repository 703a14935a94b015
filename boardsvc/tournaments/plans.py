"""A tournament as it is asked for, and how large it would be."""

from collections.abc import Sequence
from math import ceil, log2

from attrs import evolve, frozen

from boardsvc.core.refusal import Refusal
from boardsvc.tournaments import arbiter
from boardsvc.tournaments.arbiter import Round
from boardsvc.tournaments.schedule import round_robin
from boardsvc.tournaments.standings import Format, ScoreSheet

MAX_ENTRANTS = 128
MAX_GAMES_EACH = 12
MAX_GAMES = 10_000
#: With more games than this for each player, a round robin outlasts an afternoon.
MANY_GAMES = 16


@frozen(kw_only=True)
class Plan:
    kind: str
    seats: int
    entrants: int
    format: Format
    rounds: int  # of a Swiss
    games: int  # of a pairing

    def check(self) -> None:
        count = self.entrants
        if not self.seats <= count <= MAX_ENTRANTS:
            raise bad_plan(
                f"{self.kind} needs {self.seats} to {MAX_ENTRANTS} `players`, not {count}"
            )
        most = count - 1 + count % 2
        if self.format is Format.SWISS and not 1 <= self.rounds <= most:
            raise bad_plan(f"a Swiss of {count} players needs `rounds`, from 1 to {most}")
        if self.format is Format.ROUND_ROBIN and self.rounds:
            raise bad_plan("a round robin has as many rounds as it needs; leave `rounds` out")
        pairs_a_table = self.seats * (self.seats - 1)
        tables = self.rounds * (count // self.seats) or count * (count - 1) // pairs_a_table
        check_games(tables * self.games)

    def as_swiss(self) -> "Plan":
        """With rounds enough to leave one winner."""
        return evolve(self, format=Format.SWISS, rounds=ceil(log2(self.entrants)))


def first_rounds(plan: Plan) -> list[Round]:
    """All that can be paired before the start, of entrants numbered from 1. For a worker."""
    players = range(1, plan.entrants + 1)
    if plan.format is Format.ROUND_ROBIN:
        return [Round(tuple(each), ()) for each in round_robin(players, plan.seats, plan.games)]
    sheet = ScoreSheet(
        format=plan.format,
        seats=plan.seats,
        games_a_pairing=plan.games,
        rounds=plan.rounds,
        players=players,
    )
    return [arbiter.pair(sheet, 1)]


def count_games(plan: Plan) -> int:
    """Of a round robin. It is for a worker, as at larger tables only drawing it up tells."""
    return games_in(first_rounds(plan))


def games_in(rounds: Sequence[Round]) -> int:
    return sum(len(each.tables) for each in rounds)


def check_games(games: int) -> None:
    if games > MAX_GAMES:
        raise bad_plan(f"that is over {MAX_GAMES:,} games; ask for fewer `games`, or a Swiss")


def bad_plan(reason: str) -> Refusal:
    return Refusal("bad-tournament", reason)
