"""What is worked out in a worker, from a tournament's score sheet."""

from collections import Counter
from collections.abc import Mapping

from attrs import frozen

from boardsvc.tournaments.schedule import History, Table, rotations, swiss_tables
from boardsvc.tournaments.standings import Format, ScoreSheet, Standing, ranked
from boardsvc.tournaments.trf import write_trf


@frozen
class Round:
    tables: tuple[Table[int], ...]
    byes: tuple[int, ...]
    relaxed: bool = False


def rank(sheet: ScoreSheet) -> list[Standing[int]]:
    """Best first, and those who have withdrawn last."""
    rows, swiss = sheet.tally(), sheet.format is Format.SWISS
    merits = {row.player: row.order(sheet.format) for row in rows}
    if sheet.seats == 2:
        from boardsvc.tournaments.fide import tie_breaks

        found = tie_breaks(sheet)
        for row in rows:
            place, buchholz, row.sonneborn_berger = found[row.player]
            row.buchholz = buchholz if swiss else row.buchholz
            merits[row.player] = row.order(sheet.format) if swiss else (-place,)
    return ranked(rows, {who: (who not in sheet.withdrawn, *merits[who]) for who in merits})


def pair(sheet: ScoreSheet, round: int) -> Round:
    """A round of a Swiss."""
    games = sheet.games_a_pairing
    if sheet.seats > 2:
        order = [row.player for row in rank(sheet) if row.player not in sheet.withdrawn]
        history = History(players for _, players, _, _ in sheet.games)
        had = Counter(player for byes in sheet.byes.values() for player in byes)
        tables, byes = swiss_tables(order, history, had, sheet.seats, games)
        return Round(tuple(tables), tuple(byes))
    from boardsvc.tournaments.fide import dutch_pairs

    pairs, relaxed = dutch_pairs(sheet, round)
    tables = [each for one, other in pairs if other for each in rotations((one, other), games)]
    return Round(tuple(tables), tuple(one for one, other in pairs if not other), relaxed)


def report(sheet: ScoreSheet, title: str, names: Mapping[int, str]) -> bytes:
    return write_trf(sheet, title, names, rank(sheet))
