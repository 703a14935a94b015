"""Tournaments as the public sees them: with no key, and no address."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, cast

from attrs import asdict
from orjson import Fragment

from boardsvc.core.text.json import encode_json
from boardsvc.core.text.table import as_csv
from boardsvc.tournaments.shapes import Bye, PairingRow, StandingRow, TournamentSummary
from boardsvc.tournaments.standings import Standing
from boardsvc.tournaments.state import State
from boardsvc.tournaments.tournament import Decided, Game, Tournament

STANDING_COLUMNS = (
    *("rank", "name", "played", "points", "wins", "draws", "losses"),
    *("head_to_head", "buchholz", "sonneborn_berger", "byes", "withdrawn"),
)


def summary(tournament: Tournament) -> TournamentSummary:
    terms = tournament.terms
    return {
        "id": tournament.id,
        "title": terms.title,
        "kind": terms.kind,
        "format": terms.format,
        "rounds": tournament.rounds,
        "games": terms.games,
        "seats": [*terms.seats],
        "entrants": len(tournament.entrants),
        "state": cast(Any, tournament.state),
        "round": tournament.round,
        "closed": tournament.closed,
    }


class EncodedTables:
    """One tournament's tables as JSON. A row is made again only when it has changed, so an event
    costs as much in the largest tournament as in the smallest, however many are looking."""

    def __init__(self, state: State, tournament: Tournament) -> None:
        self._state = state
        self._tournament = tournament
        self._names_version = state.names_version
        self._games: dict[Game, tuple[int, Fragment]] = {}
        self._standings: tuple[object, Fragment] | None = None

    def pairings(self, since: int) -> list[Fragment]:
        self._forget_old_names()
        return [self._game(game) for game in self._tournament.games if game.version > since]

    def standings(self, rows: Sequence[Standing[int]]) -> Fragment:
        self._forget_old_names()
        if self._standings is None or self._standings[0] is not rows:
            shown = standing_rows(self._state, self._tournament, rows)
            self._standings = rows, Fragment(encode_json(shown))
        return self._standings[1]

    def _game(self, game: Game) -> Fragment:
        if (known := self._games.get(game)) is None or known[0] != game.version:
            encoded = Fragment(encode_json(_pairing(self._state, game)))
            known = self._games[game] = game.version, encoded
        return known[1]

    def _forget_old_names(self) -> None:
        if self._names_version != self._state.names_version:
            self._names_version, self._games, self._standings = self._state.names_version, {}, None


def standing_rows(
    state: State, tournament: Tournament, rows: Sequence[Standing[int]]
) -> list[StandingRow]:
    had = Counter(player for players in tournament.byes.values() for player in players)
    return [
        cast(
            StandingRow,
            {
                "name": state.players[row.player].name,
                **asdict(row, recurse=False),
                "byes": had[row.player],
                "withdrawn": row.player in tournament.withdrawn,
            },
        )
        for row in rows
    ]


def byes(state: State, tournament: Tournament) -> list[Bye]:
    return [
        {"round": round, "player": state.players[player].name}
        for round, players in tournament.byes.items()
        for player in players
    ]


def standings_csv(rows: Iterable[Any]) -> bytes:
    return as_csv([STANDING_COLUMNS, *([row[each] for each in STANDING_COLUMNS] for row in rows)])


def games_csv(rows: Iterable[Sequence[object]], seats: Sequence[str]) -> bytes:
    def each_seat(column: str) -> list[str]:
        return [f"{seat} {column}" for seat in seats]

    header = ["game", "round", *seats, *each_seat("score"), "state", "match", "ending"]
    return as_csv([[*header, *each_seat("illegal moves"), *each_seat("seconds a move")], *rows])


def game_cells(state: State, tournament: Tournament, game: Game) -> list[object]:
    played, blank = state.played.get(game.match or 0), [None] * len(game.players)
    ending = played and played.ending
    return [
        *(game.number, game.round, *(state.players[each].name for each in game.players)),
        *(game.scores or blank),
        *(_state_of(game), game.match or game.adjudicated),
        "forfeit" if game.decided is Decided.FORFEIT else ending,
        *((played and played.illegal_moves) or blank),
        *((played and played.seconds_a_move) or blank),
    ]


def _pairing(state: State, game: Game) -> PairingRow:
    return {
        "game": game.number,
        "round": game.round,
        "players": [state.players[player].name for player in game.players],
        "state": cast(Any, _state_of(game)),
        "absent": [state.players[player].name for player in sorted(game.absent)],
        "scores": None if game.scores is None else [*game.scores],
        "match": game.match or game.adjudicated,
    }


def _state_of(game: Game) -> str:
    return str(game.decided or ("waiting" if game.match is None else "playing"))
