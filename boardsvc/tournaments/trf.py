"""A tournament of games for two as arbiters keep it: a card for each player, and FIDE's TRF."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from attrs import frozen

from boardsvc.core.turnrules import DRAW, LOSS, WIN
from boardsvc.tournaments.standings import Format, ScoreSheet, Standing

PLAYED = {WIN: "1", DRAW: "=", LOSS: "0"}
FORFEITED = {WIN: "+", LOSS: "-"}
NAME_WIDTH = 33


@frozen
class Outing:
    """One player's side of one game. A bye has no opponent."""

    opponent: int | None
    first_seat: bool
    score: float
    played: bool


#: By player, and then by the number of the game in that player's schedule, from 1. With one game
#: a pairing, that is the round. A game with no result is left out.
Cards: TypeAlias = dict[int, dict[int, Outing]]


def cards_of(sheet: ScoreSheet) -> Cards:
    cards: Cards = {player: {} for player in sheet.players}
    each, seen = sheet.games_a_pairing, Counter[tuple[int, int]]()
    for round, players, scores, forfeited in sheet.games:
        seen[pairing := (round, min(players))] += 1
        if scores is not None:
            played = not forfeited and any(scores)  # FIDE knows 0-0 only as a double forfeit
            for seat, player in enumerate(players):
                outing = Outing(players[1 - seat], seat == 0, scores[seat], played)
                cards[player][(round - 1) * each + seen[pairing]] = outing
    for round, byes in sheet.byes.items():
        for player in byes:
            for game in range(1, each + 1):
                cards[player][(round - 1) * each + game] = Outing(None, True, WIN, played=False)
    return cards


def rounds_that_count(sheet: ScoreSheet) -> int:
    """While a Swiss is on, those that are complete; otherwise all that have a result."""
    if sheet.format is Format.SWISS and not sheet.finished:
        paired = max((round for round, *_ in sheet.games), default=0)
        return min((round - 1 for round, _, scores, _ in sheet.games if not scores), default=paired)
    return max((round for round, _, scores, _ in sheet.games if scores), default=0)


def write_trf(
    sheet: ScoreSheet, title: str, names: Mapping[int, str], standings: Sequence[Standing[int]]
) -> bytes:
    numbers = {player: number for number, player in enumerate(sheet.players, 1)}
    ranks = {row.player: row.rank for row in standings}
    columns = range(1, rounds_that_count(sheet) * sheet.games_a_pairing + 1)
    swiss = sheet.format is Format.SWISS
    lines = [
        f"012 {title}",
        f"062 {len(sheet.players)}",
        f"092 Individual: {'Swiss-System' if swiss else 'Round-Robin'}",
        f"142 {sheet.rounds * sheet.games_a_pairing}",
        "152 W",
    ]
    for player, card in cards_of(sheet).items():
        points = sum(card[column].score for column in columns if column in card)
        lines.append(
            f"001 {numbers[player]:>4}      {names[player]:<{NAME_WIDTH}}{'':33}{points:>4.1f}"
            f" {ranks[player]:>4}" + "".join(_cell(card.get(each), numbers) for each in columns)
        )
    return "".join(f"{line}\r\n" for line in lines).encode()


def _cell(outing: Outing | None, numbers: Mapping[int, int]) -> str:
    if outing is None or outing.opponent is None:
        return f"  0000 - {'U' if outing else 'Z'}"
    result = (PLAYED if outing.played else FORFEITED)[outing.score]
    return f"  {numbers[outing.opponent]:>4} {'w' if outing.first_seat else 'b'} {result}"
