"""What the operator may do to a tournament. Each gives events, and changes nothing."""

from collections import Counter
from collections.abc import Iterable, Sequence

from boardsvc.core.host.players import TournamentGame
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text import fold
from boardsvc.core.turnrules import DRAW, LOSS, WIN
from boardsvc.tournaments.arbiter import Round
from boardsvc.tournaments.entries import Entry
from boardsvc.tournaments.events import (
    Closed,
    Corrected,
    Created,
    Entered,
    Event,
    Forfeited,
    Paired,
    Registered,
    Returned,
    Withdrew,
)
from boardsvc.tournaments.plans import MAX_ENTRANTS, Plan, bad_plan, check_games, games_in
from boardsvc.tournaments.register import Consent, enrol, referring
from boardsvc.tournaments.schedule import Table, late_pairings
from boardsvc.tournaments.state import State
from boardsvc.tournaments.tournament import Decided, Game, Tournament

MAX_UNFINISHED = 16


def find(state: State, tournament_id: int) -> Tournament:
    if tournament_id not in state.tournaments:
        raise Refusal("no-tournament", "there is no tournament with that id")
    return state.tournaments[tournament_id]


def create(
    state: State,
    title: str,
    plan: Plan,
    game: TournamentGame,
    entries: Sequence[Entry],
    consent: Consent,
    rounds: Sequence[Round],
) -> list[Event]:
    """In `rounds`, entrants are numbered from 1, in the order of `entries`."""
    if len(state.unfinished) >= MAX_UNFINISHED:
        raise bad_plan(f"{MAX_UNFINISHED} tournaments are on already; finish one first")
    check_games(games_in(rounds))
    enrolment = enrol(state, [referring(state, entry) for entry in entries], consent)
    _check_field(game, enrolment.players)
    _require_free(state, plan.kind, enrolment.players)
    ids = tuple(player.player for player in enrolment.players)
    number = max(state.tournaments, default=0) + 1
    title, seats = title or f"Tournament {number}", tuple(game.seats)
    length = plan.rounds or len(rounds)

    def seated(places: Iterable[int]) -> tuple[int, ...]:
        return tuple(ids[place - 1] for place in places)

    return [
        *enrolment.events(),
        Created(number, title, plan.kind, seats, plan.format, length, plan.games, ids),
        *(Paired(number, tuple(map(seated, each.tables)), seated(each.byes)) for each in rounds),
    ]


def admit(
    state: State, tournament: Tournament, game: TournamentGame, entry: Entry, consent: Consent
) -> tuple[list[Event], int]:
    """Check a latecomer. Gives the events that register it, and its id."""
    enrolment = enrol(state, [referring(state, entry)], consent)
    [player] = enrolment.players
    if player.player in tournament.entrants:
        cure = "; `reinstate` it" if player.player in tournament.withdrawn else ""
        raise bad_plan(f"{quote(player.name)} has entered already{cure}")
    if tournament.finished:
        raise Refusal("tournament-over", "this tournament is over, and takes nobody new")
    if tournament.is_swiss and tournament.round == tournament.rounds:
        raise Refusal("tournament-over", "the last round of this Swiss has been paired")
    if len(tournament.entrants) >= MAX_ENTRANTS:
        raise bad_plan(f"a tournament has at most {MAX_ENTRANTS} players")
    _check_field(game, [*map(state.players.__getitem__, tournament.entrants), player])
    _require_free(state, tournament.kind, [player])
    return enrolment.events(), player.player


def games_that_stay(tournament: Tournament) -> list[Game]:
    """At larger tables, the rounds that have not begun are drawn again for a latecomer."""
    begun = (each.round for each in tournament.games if each.match or each.decided)
    last = max(begun, default=0)
    return [each for each in tournament.games if each.round <= last]


def enter(
    tournament: Tournament, player: int, redrawn: Sequence[Sequence[Table[int]]] | None
) -> Entered:
    """`redrawn` is the rounds that follow `games_that_stay`, in a round robin of larger tables."""
    kept, games = tournament.games, []
    if redrawn is not None:
        kept = games_that_stay(tournament)
        rounds = enumerate(redrawn, kept[-1].round + 1 if kept else 1)
        games = [(round, table) for round, tables in rounds for table in tables]
    elif not tournament.is_swiss:
        taken = [(each.round, each.players) for each in kept]
        games = late_pairings(player, [*tournament.entrants], taken, tournament.terms.games)
    check_games(len(kept) + len(games))
    return Entered(tournament.id, player, len(kept), tuple(games))


def withdraw(
    state: State, tournament: Tournament, name: str, present: tuple[int, ...]
) -> list[Event]:
    player = _entrant(state, tournament.entrants, name)
    if tournament.closed:
        raise _ended()
    return [] if player in tournament.withdrawn else [Withdrew(tournament.id, player, present)]


def reinstate(state: State, tournament: Tournament, name: str) -> list[Event]:
    player = _entrant(state, tournament.entrants, name)
    if player not in tournament.withdrawn:
        return []
    _require_open(state, tournament)
    _require_free(state, tournament.kind, [state.players[player]])
    return [Returned(tournament.id, player)]


def forfeit(
    state: State, tournament: Tournament, number: int, name: str, present: tuple[int, ...]
) -> list[Event]:
    game = _game(tournament, number)
    player = _entrant(state, game.players, name)
    if player in game.absent:
        return []
    if game.decided not in (None, Decided.FORFEIT):
        raise Refusal("game-decided", f"game {number} has its result; correct it, or replay it")
    return [Forfeited(tournament.id, number, player, present)]


def correct(tournament: Tournament, number: int, scores: Sequence[float]) -> list[Event]:
    seats = len(_game(tournament, number).players)
    if len(scores) != seats or not all(score in (WIN, DRAW, LOSS) for score in scores):
        raise bad_plan(f"`scores` must be {seats} numbers in the order of the seats: 1, 0.5 or 0")
    if seats == 2 and sum(scores) > WIN:
        raise bad_plan("the two `scores` add up to more than 1")
    return [Corrected(tournament.id, number, tuple(map(float, scores)))]


def replay(state: State, tournament: Tournament, number: int) -> list[Event]:
    game = _game(tournament, number)
    _require_open(state, tournament)
    begun = game.match is not None or game.scores is not None or game.absent
    return [Corrected(tournament.id, number, None)] if begun else []


def finish(tournament: Tournament) -> list[Event]:
    last = (game for game in tournament.games if game.round == tournament.round)
    unplayed = all(game.decided in (None, Decided.FORFEIT) for game in last)
    return [] if tournament.finished else [Closed(tournament.id, without_bye=unplayed)]


def _check_field(game: TournamentGame, players: Sequence[Registered]) -> None:
    if not game.bots_alone and sum(each.level is not None for each in players) >= len(game.seats):
        kind = game.roster.record.kind
        raise bad_plan(f"bots of {kind} cannot play each other; enter only one")
    names = Counter(fold(each.name) for each in players)
    for each in players:
        if names[fold(each.name)] > 1:
            raise bad_plan(f"two entrants are called {quote(each.name)}; rename one")


def _require_open(state: State, tournament: Tournament) -> None:
    """For what may give a finished tournament more to play."""
    if tournament.closed:
        raise _ended()
    if tournament.finished:
        _require_free(state, tournament.kind, [state.players[each] for each in tournament.active])


def _require_free(state: State, kind: str, players: Iterable[Registered]) -> None:
    for player in (each for each in players if each.level is None):
        if not (player.address or player.key_hash):
            raise bad_plan(f"{quote(player.name)} needs a `key` or an `address` to be known by")
        if other := state.tournament_of(kind, player.player):
            reason = f"{quote(player.name)} is still playing in tournament {other.id}"
            raise Refusal("player-busy", reason)


def _entrant(state: State, among: Iterable[int], name: str) -> int:
    for player in among:
        if fold(state.players[player].name) == fold(name):
            return player
    raise Refusal("no-player", f"`player` must name one who plays there, not {quote(name)}")


def _game(tournament: Tournament, number: int) -> Game:
    if not 1 <= number <= len(tournament.games):
        raise Refusal("no-game", f"tournament {tournament.id} has no game {number}")
    return tournament.games[number - 1]


def _ended() -> Refusal:
    return Refusal("tournament-over", "this tournament was ended, and plays no more games")
