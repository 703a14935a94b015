"""Each player's and each bot level's rating for each game, worked out from their matches.

The model is Weng and Lin's Plackett-Luce, with OpenSkill's constants. The tests hold it to that
library, which takes twenty times as long: too long to count a term again after a correction.
"""

from collections import defaultdict
from math import exp, sqrt
from typing import TypeAlias

from boardsvc.core.strategy import BotLevel
from boardsvc.tournaments.state import State

#: A registered person's id, or a level, which all the bots of that level share.
Rated: TypeAlias = int | BotLevel
#: The mean, the variance and the number of games.
Rating: TypeAlias = tuple[float, float, int]

UNRATED: Rating = (25.0, (25 / 3) ** 2, 0)
LUCK = (25 / 6) ** 2  # the variance of a performance
DRIFT = (25 / 300) ** 2  # added to the variance before each game
LEAST_SHRINK = 0.0001
MATCHES_A_STEP = 400


class Ratings:
    def __init__(self, state: State) -> None:
        self.of: defaultdict[str, dict[Rated, Rating]] = defaultdict(dict)  # by kind
        self._state = state
        self._counted = 0
        self._corrections = 0

    def step(self) -> bool:
        """Count a few more matches. False if there were none left."""
        state = self._state
        if self._corrections != len(state.corrected):
            self.of, self._counted, self._corrections = defaultdict(dict), 0, len(state.corrected)
        matches = state.results[self._counted : self._counted + MATCHES_A_STEP]
        for played in matches:
            if not (played.rated and (scores := state.scores(played))):
                continue
            # Seats that nobody has proven are left out. Bots of one level count as their best.
            best: dict[Rated, float] = {}
            for player, level, score in zip(played.players, played.levels, scores, strict=False):
                if (who := level or player) and score >= best.get(who, 0):
                    best[who] = score
            if len(best) > 1:
                (_rate_two if len(best) == 2 else _rate)(self.of[played.kind], best)
        self._counted += len(matches)
        return bool(matches)


def _rate(ratings: dict[Rated, Rating], scores: dict[Rated, float]) -> None:
    before = [ratings.get(who, UNRATED) for who in scores]
    spread = sqrt(sum(variance + DRIFT + LUCK for _, variance, _ in before))
    seats = [
        (exp(each[0] / spread), score) for each, score in zip(before, scores.values(), strict=True)
    ]
    left = {place: sum(own for own, score in seats if score <= place) for _, place in seats}
    for who, rating, (strength, score) in zip(scores, before, seats, strict=True):
        chances = [strength / total for place, total in left.items() if place >= score]
        surprise = 1 / [*scores.values()].count(score) - sum(chances)
        ratings[who] = _after(rating, spread, surprise, sum(p * (1 - p) for p in chances))


def _rate_two(ratings: dict[Rated, Rating], scores: dict[Rated, float]) -> None:
    """The same as `_rate`, in a third of the time."""
    (one, own), (other, against) = scores.items()
    first, second = ratings.get(one, UNRATED), ratings.get(other, UNRATED)
    spread = sqrt(first[1] + second[1] + 2 * (DRIFT + LUCK))
    chance = 1 / (1 + exp((second[0] - first[0]) / spread))
    surprise, news = (0.5 if own == against else own > against) - chance, chance * (1 - chance)
    ratings[one] = _after(first, spread, surprise, news)
    ratings[other] = _after(second, spread, -surprise, news)


def _after(rating: Rating, spread: float, surprise: float, news: float) -> Rating:
    """`surprise` is how much better it did than was expected, and `news` how much that tells."""
    mean, variance, games = rating
    variance += DRIFT
    shrink = 1 - (sqrt(variance) / spread) ** 3 * news
    return mean + variance / spread * surprise, variance * max(shrink, LEAST_SHRINK), games + 1
