"""Teams two at a time, paired and ranked as the server's tournaments are."""

from collections.abc import Iterator, Sequence

from attrs import asdict

from boardsvc.core.text.json import JSONObject
from boardsvc.core.turnrules import DRAW, LOSS, WIN
from boardsvc.lab.arena.plan import Ending, Outcome
from boardsvc.lab.common.teams import Entrant
from boardsvc.tournaments.schedule import round_robin
from boardsvc.tournaments.standings import standings


def pairings(entrants: Sequence[Entrant], games: int) -> Iterator[tuple[int, Sequence[Entrant]]]:
    """Each game's place among its pair's, from 0, and its teams in the order that they join."""
    for tables in round_robin(entrants, games=games):
        for index, table in enumerate(tables):
            yield index % games, table


def scores(outcome: Outcome) -> dict[str, float]:
    """Few AIs can win, so a game without a victory goes to the team that rose higher."""
    if outcome.ending is Ending.FORFEIT:
        return {name: LOSS if tally.absence else WIN for name, tally in outcome.teams.items()}
    merits = {
        name: (name == outcome.winner, max(tally.reached, default=1))
        for name, tally in outcome.teams.items()
    }
    best = [name for name, merit in merits.items() if merit == max(merits.values())]
    return {name: LOSS if name not in best else WIN if len(best) == 1 else DRAW for name in merits}


def ranked(names: Sequence[str], outcomes: Sequence[Outcome]) -> list[JSONObject]:
    rows = map(asdict, standings(names, [scores(outcome) for outcome in outcomes]))
    return [{"name": row.pop("player"), **row} for row in rows]
