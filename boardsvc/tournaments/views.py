"""Tournaments and players as the public sees them: with no key, and no address."""

import csv
import io
from collections.abc import Iterable, Sequence

from attrs import asdict

from boardsvc.core.strategy import BotLevel
from boardsvc.core.text.json import JSONObject
from boardsvc.tournaments.ratings import Rated, Ratings
from boardsvc.tournaments.state import State
from boardsvc.tournaments.tournament import Game, Tournament

MAX_GAMES_SHOWN = 200
FORMULA_STARTS = ("=", "+", "-", "@")
STANDING_COLUMNS = (
    *("rank", "name", "played", "points", "wins", "draws", "losses"),
    *("head_to_head", "buchholz", "sonneborn_berger"),
)


def summary(tournament: Tournament) -> JSONObject:
    terms = tournament.terms
    return {
        "id": tournament.id,
        "title": terms.title,
        "kind": terms.kind,
        "format": terms.format,
        "rounds": terms.rounds,
        "games": terms.games,
        "seats": terms.seats,
        "entrants": len(terms.entrants),
        "state": tournament.state,
        "round": tournament.round,
        "closed": tournament.closed,
    }


def in_full(state: State, tournament: Tournament) -> JSONObject:
    return {
        **summary(tournament),
        "standings": _standings(state, tournament),
        "pairings": [_pairing(state, game) for game in tournament.games],
    }


def player_summary(state: State, ratings: Ratings, player_id: int) -> JSONObject:
    player = state.players[player_id]
    rated = _ratings(ratings, player.level or player_id)
    return {"id": player_id, "name": player.name, "bot": player.level, "ratings": rated}


def bot_levels(ratings: Ratings) -> list[JSONObject]:
    return [{"level": level, "ratings": _ratings(ratings, level)} for level in BotLevel]


def games_of(state: State, player_id: int, before: int | None) -> list[JSONObject]:
    """Newest first."""
    matches = [each for each in state.matches_of.get(player_id, ()) if not before or each < before]
    games = []
    for match in sorted(matches, reverse=True)[:MAX_GAMES_SHOWN]:
        played = state.played[match]
        seat, scores = played.players.index(player_id), state.scores(played)
        opponents = [
            state.players[other].name if other else f"Bot ({level})" if level else "A guest"
            for other, level in zip(played.players, played.levels, strict=True)
            if other != player_id
        ]
        games.append(
            {
                "match": match,
                "kind": played.kind,
                "tournament": state.begun[match][0].id if match in state.begun else None,
                "opponents": opponents,
                "score": None if scores is None else scores[seat],
            }
        )
    return games


def standings_csv(state: State, tournament: Tournament) -> bytes:
    rows = ([row[column] for column in STANDING_COLUMNS] for row in _standings(state, tournament))
    return _csv(STANDING_COLUMNS, rows)


def games_csv(state: State, tournament: Tournament) -> bytes:
    seats = tournament.terms.seats
    header = ["game", "round", *seats, *(f"{seat} score" for seat in seats), "state", "match"]
    rows = (
        [
            *(each["game"], each["round"], *each["players"]),
            *(each["scores"] or [None] * len(seats)),
            *(each["state"], each["match"]),
        ]
        for each in (_pairing(state, game) for game in tournament.games)
    )
    return _csv(header, rows)


def _standings(state: State, tournament: Tournament) -> list[JSONObject]:
    return [
        {
            "name": state.players[row.player].name,
            **asdict(row),
            "withdrawn": row.player in tournament.withdrawn,
        }
        for row in tournament.standings()
    ]


def _pairing(state: State, game: Game) -> JSONObject:
    return {
        "game": game.number,
        "round": game.round,
        "players": [state.players[player].name for player in game.players],
        "state": game.decided or ("waiting" if game.match is None else "playing"),
        "absent": [state.players[player].name for player in sorted(game.absent)],
        "scores": game.scores,
        "match": game.match,
    }


def _ratings(ratings: Ratings, rated: Rated) -> list[JSONObject]:
    return [
        {
            "kind": kind,
            "rating": round(rating.mean, 2),
            "uncertainty": round(rating.deviation, 2),
            "games": rating.games,
        }
        for kind, rating in sorted(ratings.of.get(rated, {}).items())
    ]


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    file = io.StringIO()
    csv.writer(file).writerows([map(_cell, row) for row in (header, *rows)])
    return file.getvalue().encode("utf-8-sig")  # by the mark, Excel knows that it is UTF-8


def _cell(value: object) -> object:
    if isinstance(value, str) and value.startswith(FORMULA_STARTS):
        return f"'{value}"
    return int(value) if isinstance(value, float) and value.is_integer() else value
