"""What a finished match means for its players, and what a correction means for the match."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from statistics import median
from typing import Any

from attrs import evolve, frozen
from msgspec.structs import replace

from boardsvc.core.interfaces.journal import IJournal
from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.record import RecordFormat, UnreadableMatch
from boardsvc.core.record.reader import RecordReader
from boardsvc.core.strategy import BotLevel
from boardsvc.core.turnrules import LOSS, WIN
from boardsvc.tournaments.events import Event, Played
from boardsvc.tournaments.state import State


@frozen
class Account:
    """What a match's record tells, beyond its row. The mappings are by seat."""

    rated: bool = True
    level: BotLevel | None = None
    cause: str = ""
    illegal_moves: Mapping[str, int] | None = None
    seconds_a_move: Mapping[str, float] = {}


async def read_account(journal: IJournal, record: RecordFormat[Any, Any], match: int) -> Account:
    reader, turns = RecordReader(record, match), defaultdict(list)
    mover, since = None, 0.0
    with suppress(UnreadableMatch):
        async for entry in reader.read(journal):
            if (following := record.to_move(entry.state)) != mover:
                if mover is not None:
                    turns[mover].append(max(0, entry.at - since))
                mover, since = following, entry.at
        end = reader.state
        # The median, as a restart or a step of the date may fall within a turn.
        seconds = {str(seat): round(median(each), 3) for seat, each in turns.items()}
        # These come from a plugin, and an event is read back only if its types are exact.
        illegal = {str(seat): int(count) for seat, count in record.illegal_moves(end).items()}
        rated, cause = bool(record.rated(end)), str(record.cause(end))
        return Account(rated, record.level(end), cause, illegal, seconds)
    return Account()


def note_match(state: State, row: MatchRow, account: Account, level: BotLevel) -> list[Event]:
    """For a finished match. `level` is that of the server's own bots."""
    if row.id in state.played:
        return []
    seated = row.participants or ()
    scores = {each.seat: each.score for each in seated if each.score is not None}
    if row.id not in state.begun:
        players = tuple(each.player if each.player in state.players else None for each in seated)
        if not any(players):
            return []
        levels = tuple((account.level or level) if each.bot else None for each in seated)
        counted = tuple(scores.values()) if len(scores) == len(seated) else None
        return [Played(row.id, row.kind, players, levels, counted, account.rated)]
    tournament, game = state.begun[row.id]
    seats, illegal = tournament.terms.seats, account.illegal_moves
    if row.stopped or scores.keys() != set(seats):
        return void(state, row.id)
    # A person whose seat a bot has taken does not get the bot's score.
    bots = {each.seat for each in seated if each.bot}
    counted = tuple(
        LOSS
        if player in game.absent or (seat in bots and not state.players[player].level)
        else scores[seat]
        for seat, player in zip(seats, game.players, strict=True)
    )
    played = replace(
        _played(state, row.id, counted),
        overruled=counted != tuple(scores[seat] for seat in seats),
        ending=account.cause,
        illegal_moves=None if illegal is None else tuple(illegal.get(seat, 0) for seat in seats),
        seconds_a_move=tuple(map(account.seconds_a_move.get, seats)),
    )
    return [played]


def void(state: State, match: int) -> list[Event]:
    """For a tournament's match that gave no result, so that its game is played again."""
    return [] if match in state.played else [_played(state, match, None)]


def as_ruled(state: State, row: MatchRow) -> MatchRow:
    """The row of a tournament's match, with the result that counts now."""
    tournament, game = state.begun[row.id]
    counted = game.scores if row.id == game.adjudicated else state.scores(state.played[row.id])
    scores = dict(zip(tournament.terms.seats, counted or (), strict=False))
    if all(each.score == scores.get(each.seat) for each in row.participants or ()):
        return row
    participants = tuple(
        evolve(each, score=scores.get(each.seat), ruled=True) for each in row.participants or ()
    )
    winners = [seat for seat, score in scores.items() if score == WIN]
    if not scores:
        headline = "Not counted, by the operator's ruling"
    elif winners:
        headline = f"{' and '.join(map(_seat_name, winners))} won, by the operator's ruling"
    else:
        headline = f"{'A draw' if any(scores.values()) else 'Nobody won'}, by the operator's ruling"
    winner = winners[0] if len(winners) == 1 else None
    return evolve(row, participants=participants, headline=headline, winner=winner)


def _seat_name(seat: str) -> str:
    return f"Player {seat}" if seat.isdigit() else seat.capitalize()


def _played(state: State, match: int, scores: tuple[float, ...] | None) -> Played:
    tournament, game = state.begun[match]
    players = tuple(None if each in game.absent else each for each in game.players)
    levels = tuple(state.players[each].level if each else None for each in players)
    return Played(match, tournament.kind, players, levels, scores)
