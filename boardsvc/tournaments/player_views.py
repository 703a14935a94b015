"""Players as the public sees them, and what each sees of itself."""

from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import islice
from math import sqrt
from operator import itemgetter
from typing import Any, cast

from boardsvc.core.connection.inspector import Inspector, NoteKind
from boardsvc.core.record import timestamp
from boardsvc.core.strategy import BotLevel
from boardsvc.tournaments.entries import searchable
from boardsvc.tournaments.events import Played, Registered
from boardsvc.tournaments.ratings import Rated, Ratings
from boardsvc.tournaments.service import Tournaments
from boardsvc.tournaments.shapes import (
    NextGame,
    PlayerInFull,
    PlayerList,
    PlayersQuery,
    RatedPlayer,
    RatingRow,
    RefusalRow,
    ResultRow,
)
from boardsvc.tournaments.standings import bye_score
from boardsvc.tournaments.state import State
from boardsvc.tournaments.tournament import Tournament

RESULTS_A_PAGE = 200
MAX_REFUSALS = 50


def matching(state: State, query: PlayersQuery) -> list[Registered]:
    players, part = state.listed(query.group), searchable(query.search.strip())
    return [each for each in players if part in searchable(each.name)] if part else players


def player_list(state: State, ratings: Ratings, query: PlayersQuery) -> PlayerList:
    found = matching(state, query)
    if rated := ratings.of.get(query.sort):
        found.sort(key=lambda each: rated.get(each.level or each.player, ()), reverse=True)
    return {
        "players": [_rated(ratings, each) for each in found[query.offset :][: query.limit]],
        "total": len(found),
        "bots": [{"level": level, "ratings": _ratings(ratings, level)} for level in BotLevel],
        "rated": sorted(ratings.of),
    }


def player_in_full(state: State, ratings: Ratings, player: int, offset: int = 0) -> PlayerInFull:
    # Each has the version of the event that gave it, so that the newest can come first.
    held = [it for each in state.tournaments_of.get(player, ()) for it in _held(each, player)]
    friendly = reversed(state.friendlies.get(player, ()))
    when = itemgetter(0)
    newest = merge(sorted(held, key=when)[::-1], friendly, key=when, reverse=True)
    page = [each for _, each in islice(newest, offset, offset + RESULTS_A_PAGE + 1)]
    rows = [
        _friendly(state, each, player) if isinstance(each, Played) else _named(state, *each)
        for each in page[:RESULTS_A_PAGE]
    ]
    more = len(page) > RESULTS_A_PAGE
    return {**_rated(ratings, state.players[player]), "games": rows, "more": more}


def next_games(service: Tournaments, player: int) -> list[NextGame]:
    state = service.state
    found: list[NextGame] = []
    for tournament in (each for each in state.unfinished.values() if each.may_pair(player)):
        game = service.next_of(tournament, player)
        seated = game.players if game else ()
        found.append(
            {
                "id": tournament.id,
                "title": tournament.terms.title,
                "kind": tournament.kind,
                "paused": tournament.paused,
                "match": service.game_of(tournament.kind, state.player(player)),
                "round": game.round if game else tournament.round,
                "opponents": [state.players[each].name for each in seated if each != player],
                "seat": tournament.terms.seats[seated.index(player)] if game else None,
                "bye": player in tournament.byes.get(tournament.round, ()),
                "here": player in service.present(tournament),
            }
        )
    return found


def refusals(inspector: Inspector, player: Registered) -> list[RefusalRow]:
    """Only the server's own words, and nothing that a client sent or was sent."""
    found: dict[int, RefusalRow] = {}
    for trace in inspector.traces.values():
        at_its_address = trace.player is None and trace.address == player.address
        if not (trace.player == player.player or (at_its_address and trace.kind != "http")):
            continue
        kept = (notes[-1] for excerpts in trace.excerpts.values() for _, notes in excerpts)
        for note in (*kept, *trace.notes):
            at, kind, content, _ = note
            if kind in (NoteKind.REFUSED, NoteKind.WARNING):
                code, reason = cast(tuple[str, str], content)
                found[id(note)] = {
                    "at": timestamp(at),
                    "kind": trace.kind,
                    "warning": kind == NoteKind.WARNING,
                    "code": code,
                    "reason": reason,
                }
    return sorted(found.values(), key=itemgetter("at"))[::-1][:MAX_REFUSALS]


def _held(tournament: Tournament, player: int) -> Iterator[tuple[int, Any]]:
    """Its results there, each as a row without the opponents' names, and those opponents."""

    def row(round: int, match: int | None, score: float, how: str) -> dict[str, object]:
        place = {"kind": tournament.kind, "tournament": tournament.id, "round": round}
        return {"match": match, **place, "score": score, "how": how}

    for round, players in tournament.byes.items():
        if player in players:
            score = bye_score(len(tournament.terms.seats)) * tournament.terms.games
            yield tournament.paired_at[round], (row(round, None, score, "bye"), ())
    for game in tournament.entrants[player]:
        if game.scores is not None:
            how = "forfeit" if player in game.absent and game.match else str(game.decided)
            match = game.match or game.adjudicated
            shown = row(game.round, match, game.scores[game.players.index(player)], how)
            yield game.version, (shown, [each for each in game.players if each != player])


def _named(state: State, row: Any, opponents: Sequence[int]) -> ResultRow:
    return cast(ResultRow, {**row, "opponents": [state.players[each].name for each in opponents]})


def _friendly(state: State, played: Played, player: int) -> ResultRow:
    return {
        "match": played.match,
        "kind": played.kind,
        "tournament": None,
        "round": None,
        "opponents": [
            state.players[other].name if other else f"Bot ({level})" if level else "A guest"
            for other, level in zip(played.players, played.levels, strict=True)
            if other != player
        ],
        "score": played.scores[played.players.index(player)] if played.scores else None,
        "how": "played",
    }


def _rated(ratings: Ratings, player: Registered) -> RatedPlayer:
    return {
        "id": player.player,
        "name": player.name,
        "class": player.group,
        "bot": player.level,
        "ratings": _ratings(ratings, player.level or player.player),
    }


def _ratings(ratings: Ratings, who: Rated) -> list[RatingRow]:
    own = sorted((kind, rated[who]) for kind, rated in ratings.of.items() if who in rated)
    return [
        {
            "kind": kind,
            "rating": round(mean, 2),
            "uncertainty": round(sqrt(variance), 2),
            "games": n,
        }
        for kind, (mean, variance, n) in own
    ]
