"""What the operator may do to a tournament, and what follows by itself. Each gives events."""

from collections.abc import Sequence

from attrs import frozen

from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.strategy import BotLevel
from boardsvc.core.turnrules import DRAW, LOSS, WIN
from boardsvc.tournaments.entries import Entry, register
from boardsvc.tournaments.events import (
    Corrected,
    Created,
    Event,
    Forfeited,
    Paired,
    Played,
    Registered,
    Withdrew,
)
from boardsvc.tournaments.schedule import History, Table, swiss_round
from boardsvc.tournaments.standings import Format
from boardsvc.tournaments.state import State
from boardsvc.tournaments.tournament import Game, Tournament

MAX_ENTRANTS = 128
MAX_GAMES_EACH = 12
MAX_GAMES = 10_000
MAX_UNFINISHED = 16


@frozen
class Plan:
    """A tournament as it is asked for."""

    title: str
    kind: str
    format: Format
    rounds: int  # of a Swiss
    games: int
    entries: Sequence[Entry]


def check_size(plan: Plan, seats: int) -> None:
    count = len(plan.entries)
    if not seats <= count <= MAX_ENTRANTS:
        raise _bad(f"{plan.kind} needs {seats} to {MAX_ENTRANTS} `players`, not {count}")
    if plan.format is Format.SWISS and not 1 <= plan.rounds <= count - 1 + count % 2:
        raise _bad(f"a Swiss of {count} players needs `rounds`, from 1 to {count - 1 + count % 2}")
    if plan.format is Format.ROUND_ROBIN and plan.rounds:
        raise _bad("a round robin has as many rounds as it needs; leave `rounds` out")
    pairings = plan.rounds * (count // seats) or count * (count - 1) // (seats * (seats - 1))
    if pairings * plan.games > MAX_GAMES:
        raise _bad(f"that is over {MAX_GAMES:,} games; ask for fewer `games`, or a Swiss")


def create(
    state: State,
    plan: Plan,
    seats: Sequence[str],
    bots_alone: bool,
    schedule: Sequence[Sequence[Table[int]]],
) -> list[Event]:
    """`schedule` is a round robin's, in places in the list of players."""
    if len(state.unfinished) >= MAX_UNFINISHED:
        raise _bad(f"{MAX_UNFINISHED} tournaments are on already; finish one first")
    events, players = register(state, plan.entries)
    for player in players:
        _check_entrant(state, plan.kind, player)
    if not bots_alone and sum(player.level is not None for player in players) >= len(seats):
        raise _bad(f"bots of {plan.kind} cannot play each other; enter only one")
    ids = tuple(player.player for player in players)
    number, rounds = max(state.tournaments, default=0) + 1, plan.rounds or len(schedule)
    title = plan.title or f"Tournament {number}"
    created = Created(number, title, plan.kind, tuple(seats), plan.format, rounds, plan.games, ids)
    paired = [
        Paired(number, tuple(tuple(ids[place] for place in table) for table in tables))
        for tables in schedule
    ]
    return [*events, created, *(paired or next_round(Tournament(created)))]


def next_round(tournament: Tournament) -> list[Event]:
    if not tournament.round_due:
        return []
    ranked = [row.player for row in tournament.standings() if row.player in tournament.active]
    history = History(game.players for game in tournament.games)
    terms = tournament.terms
    tables, byes = swiss_round(ranked, history, tournament.byes, len(terms.seats), terms.games)
    return [Paired(tournament.id, tuple(tables), tuple(byes))]


def withdraw(state: State, tournament: Tournament, name: str) -> list[Event]:
    player = _entrant(state, tournament.terms.entrants, name)
    return [] if player in tournament.withdrawn else [Withdrew(tournament.id, player)]


def forfeit(state: State, tournament: Tournament, number: int, name: str) -> list[Event]:
    game = _game(tournament, number)
    player = _entrant(state, game.players, name)
    if player in game.absent:
        return []
    if game.scores is not None:
        raise Refusal("game-decided", f"game {number} has its result; correct it, or replay it")
    return [Forfeited(tournament.id, number, player)]


def correct(tournament: Tournament, number: int, scores: object) -> list[Event]:
    seats = len(_game(tournament, number).players)
    is_valid = isinstance(scores, list) and len(scores) == seats
    if not (is_valid and isinstance(scores, list) and all(map(_is_score, scores))):
        raise _bad(f"`scores` must be {seats} numbers in the order of the seats: 1, 0.5 or 0")
    if seats == 2 and sum(scores) > WIN:
        raise _bad("the two `scores` add up to more than 1")
    return [Corrected(tournament.id, number, tuple(map(float, scores)))]


def replay(state: State, tournament: Tournament, number: int) -> list[Event]:
    game = _game(tournament, number)
    if tournament.closed:
        raise Refusal("tournament-over", "this tournament was ended, and plays no more games")
    if tournament.finished:
        for player in tournament.active:
            _check_entrant(state, tournament.kind, state.players[player])
    begun = game.match is not None or game.scores is not None or game.absent
    return [Corrected(tournament.id, number, None)] if begun else []


def note_match(state: State, row: MatchRow, level: BotLevel) -> list[Event]:
    """For a finished match. `level` is that of the server's own bots."""
    if row.id in state.played:
        return []
    seated = row.participants or ()
    scores = {each.seat: each.score for each in seated if each.score is not None}
    if row.id not in state.begun:
        players = tuple(each.player if each.player in state.players else None for each in seated)
        if not any(players):
            return []
        levels = tuple(level if each.bot else None for each in seated)
        counted = tuple(scores.values()) if len(scores) == len(seated) else None
        return [Played(row.id, row.kind, players, levels, counted)]
    tournament, game = state.begun[row.id]
    if row.stopped or scores.keys() != set(tournament.terms.seats):
        return void(state, row.id)
    # A person whose seat a bot has taken does not get the bot's score.
    bots = {each.seat for each in seated if each.bot}
    counted = tuple(
        LOSS
        if player in game.absent or (seat in bots and not state.players[player].level)
        else scores[seat]
        for seat, player in zip(tournament.terms.seats, game.players, strict=True)
    )
    return [_played(state, row.id, counted)]


def void(state: State, match: int) -> list[Event]:
    """For a tournament's match that gave no result, so that its game is played again."""
    return [] if match in state.played else [_played(state, match, None)]


def _played(state: State, match: int, scores: tuple[float, ...] | None) -> Played:
    tournament, game = state.begun[match]
    players = tuple(None if each in game.absent else each for each in game.players)
    levels = tuple(state.players[each].level if each else None for each in players)
    return Played(match, tournament.kind, players, levels, scores)


def _check_entrant(state: State, kind: str, player: Registered) -> None:
    if player.level is not None:
        return
    if not (player.address or player.key_hash):
        if player.player not in state.players:
            cure = "check the name, or give a `key` or an `address`"
            raise _bad(f"no registered player is called {quote(player.name)}; {cure}")
        raise _bad(f"{quote(player.name)} needs a `key` or an `address` to be known by")
    if other := state.tournament_of(kind, player.player):
        reason = f"{quote(player.name)} is still playing in tournament {other.id}"
        raise Refusal("player-busy", reason)


def _entrant(state: State, among: Sequence[int], name: str) -> int:
    if (found := state.named(name)) is None or found.player not in among:
        raise Refusal("no-player", f"`player` must name one who plays there, not {quote(name)}")
    return found.player


def _game(tournament: Tournament, number: int) -> Game:
    if not 1 <= number <= len(tournament.games):
        raise Refusal("no-game", f"tournament {tournament.id} has no game {number}")
    return tournament.games[number - 1]


def _is_score(value: object) -> bool:
    return not isinstance(value, bool) and value in (WIN, DRAW, LOSS)


def _bad(reason: str) -> Refusal:
    return Refusal("bad-tournament", reason)
