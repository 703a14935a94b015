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

GAMES_A_STEP = 400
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
    """One tournament's tables as JSON. A row is made again only when it has changed, however many
    are looking."""

    def __init__(self, state: State, tournament: Tournament) -> None:
        self._state = state
        self._tournament = tournament
        self._names_version = state.names_version
        self._rows: list[bytes] = []  # in the order of the games
        #: The numbers of the games that had changed by `_version`, and are still to be encoded.
        self._due: set[int] = set()
        self._version = 0
        self._standings: tuple[object, Fragment] | None = None

    def step(self) -> bool:
        """Encode a few of the games that have changed. False once all are up to date."""
        if self._names_version != self._state.names_version:
            self._names_version, self._version, self._standings = self._state.names_version, 0, None
        self._due |= self._tournament.changed_since(self._version)
        self._version, games = self._tournament.version, self._tournament.games
        del self._rows[len(games) :]
        self._rows += [b""] * (len(games) - len(self._rows))
        for _ in range(min(len(self._due), GAMES_A_STEP)):
            if (number := self._due.pop()) <= len(games):
                self._rows[number - 1] = encode_json(_pairing(self._state, games[number - 1]))
        return bool(self._due)

    def pairings(self, since: int = 0) -> list[Fragment]:
        """Straight after the last step. All are in one fragment, which is copied the fastest."""
        rows = self._rows
        if since:
            rows = [rows[number - 1] for number in sorted(self._tournament.changed_since(since))]
        return [Fragment(b",".join(rows))]

    def standings(self, rows: Sequence[Standing[int]]) -> Fragment:
        """Straight after the last step."""
        if self._standings is None or self._standings[0] is not rows:
            shown = standing_rows(self._state, self._tournament, rows)
            self._standings = rows, Fragment(encode_json(shown))
        return self._standings[1]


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
