"""FIDE's Dutch pairings (C.04.3) and tie-breaks (C.07) for games for two, from gacrux.

They can take seconds, and so does importing this. Only `arbiter`, in a worker, does that.
"""

from collections.abc import Mapping
from decimal import Decimal
from itertools import combinations, groupby
from typing import Any, TypeAlias

import networkx  # type: ignore[import-untyped]
from gacrux.gacruxexeptions import GacruxError  # type: ignore[import-untyped]
from gacrux.pairingdutch import pairing_dutch  # type: ignore[import-untyped]
from gacrux.tiebreak import tiebreak  # type: ignore[import-untyped]

from boardsvc.core.turnrules import DRAW, WIN
from boardsvc.tournaments.standings import Format, ScoreSheet
from boardsvc.tournaments.trf import Cards, Outing, cards_of, rounds_that_count

#: The first seat and the second. None in the second is the bye.
Pair: TypeAlias = tuple[int, int | None]
Card: TypeAlias = Mapping[int, Outing]

# What a pairing outside the rules avoids, most first. Each outweighs any number of the next.
THIRD_COLOUR, SECOND_BYE, REMATCH = 10**18, 10**14, 10**10


def dutch_pairs(sheet: ScoreSheet, round: int) -> tuple[list[Pair], bool]:
    """That round's pairs, top board first, and whether the rules had to be relaxed for them."""
    cards = {player: _by_round(card, sheet) for player, card in cards_of(sheet).items()}
    tournament = _chess_json(sheet, cards, sheet.rounds, win=sheet.games_a_pairing)
    try:
        engine = pairing_dutch(tournament, round, {"experimental": [], "verbose": 0})
        boards = [pair for bracket in engine.compute_pairing(False) for pair in bracket["pairs"]]
    except GacruxError:
        return _least_bad_pairs({player: cards[player] for player in sheet.active}), True
    players = dict(enumerate(sheet.players, 1))
    boards.sort(key=lambda pair: pair["board"])
    return [(players[pair["w"]], players.get(pair["b"])) for pair in boards], False


def tie_breaks(sheet: ScoreSheet) -> dict[int, tuple[int, float, float]]:
    """Each player's rank by a round robin's tie-breaks, its Buchholz and its Sonneborn-Berger."""
    swiss, rounds = sheet.format is Format.SWISS, rounds_that_count(sheet) * sheet.games_a_pairing
    cards = {
        player: {number: outing for number, outing in card.items() if number <= rounds}
        for player, card in cards_of(sheet).items()
    }
    tournament = _chess_json(sheet, cards, rounds, win=1)
    system = {"swiss": swiss, "pre_determined": not swiss, "check": False}
    # In a round robin, a forfeit counts as a game (C.07, 15.2).
    wanted = ["PTS", "BH", "SB"] if swiss else ["PTS", "DE/P", "SB/P", "WIN"]
    engine = tiebreak(tournament, rounds, system)
    rows = engine.compute_tiebreaks(tournament, {**system, "tiebreak": wanted})["competitors"]
    return {
        player: (row["rank"], float(row["tiebreakScore"][1]), float(row["tiebreakScore"][2]))
        for player, row in zip(sheet.players, rows, strict=True)
    }


def _by_round(card: Card, sheet: ScoreSheet) -> dict[int, Outing]:
    """The games of one pairing as one match, with the colours of its first game."""
    matches = {}
    rounds = groupby(sorted(card), lambda number: (number - 1) // sheet.games_a_pairing + 1)
    for round, numbers in rounds:
        games = [card[number] for number in numbers]
        score, played = sum(each.score for each in games), any(each.played for each in games)
        matches[round] = Outing(games[0].opponent, games[0].first_seat, score, played)
    return matches


def _chess_json(sheet: ScoreSheet, cards: Cards, rounds: int, win: int) -> dict[str, Any]:
    """The tournament as gacrux reads it. `win` is the most that a round can give."""
    numbers = {player: number for number, player in enumerate(sheet.players, 1)}

    def side(player: int, outing: Outing) -> dict[str, Any]:
        lost = "L" if outing.played else "Z"
        result = "W" if outing.score > win * DRAW else "D" if outing.score == win * DRAW else lost
        result = "P" if outing.opponent is None else result
        return {"cid": numbers[player], "result": result, "score": Decimal(outing.score)}

    games: list[dict[str, Any]] = [
        {
            "round": round,
            "white": side(player, outing),
            "black": outing.opponent and side(outing.opponent, cards[outing.opponent][round]),
            "played": outing.played or outing.opponent is None,  # as it marks a pairing's bye
        }
        for player, card in cards.items()
        for round, outing in card.items()
        if outing.first_seat
    ]
    scores = {"W": win * WIN, "P": win * WIN, "D": win * DRAW, "L": 0, "Z": 0}
    return {
        "tournamentType": sheet.format,
        "teamTournament": False,
        "numRounds": rounds,
        "currentRound": max((game["round"] for game in games), default=0),
        "topColor": "w",
        "scoreSystem": {"game": {result: Decimal(score) for result, score in scores.items()}},
        "competitors": [
            {"cid": number, "present": player not in sheet.withdrawn}
            for player, number in numbers.items()
        ],
        "gameList": games,
    }


def _least_bad_pairs(cards: Mapping[int, Card]) -> list[Pair]:
    """Where the rules leave no pairing, they leave it to the arbiter (C.04.3, 1.9.3)."""
    points = {player: sum(each.score for each in card.values()) for player, card in cards.items()}
    due = {player: _due_first_seat(card) for player, card in cards.items()}
    graph = networkx.Graph()
    for one, other in combinations(cards, 2):
        met = sum(each.opponent == other and each.played for each in cards[one].values())
        clash = due[one][0] * due[other][0] > 0
        gap = int(2 * (points[one] - points[other])) ** 2
        graph.add_edge(one, other, weight=THIRD_COLOUR * clash + REMATCH * met**2 + gap)
    for player, card in cards.items() if len(cards) % 2 else ():
        byes = sum(each.score > 0 and not each.played for each in card.values())
        graph.add_edge(player, 0, weight=SECOND_BYE * byes + int(2 * points[player]) ** 2)
    pairs: list[Pair] = []
    for pair in sorted(map(sorted, networkx.min_weight_matching(graph))):
        first, *second = sorted(filter(None, pair), key=due.__getitem__, reverse=True)
        pairs.append((first, second[0] if second else None))
    return sorted(pairs, key=lambda pair: -points[pair[0]] - points[pair[1]] if pair[1] else 0)


def _due_first_seat(card: Card) -> tuple[int, int, int]:
    """Higher for whoever is more due it. The first item is 1 or -1 if there is no choice."""
    colours = [1 if card[round].first_seat else -1 for round in sorted(card) if card[round].played]
    balance, last_two = sum(colours), sum(colours[-2:])
    forced = last_two // 2 if abs(last_two) == 2 else (balance > 1) - (balance < -1)
    return -forced, -balance, -sum(colours[-1:])
