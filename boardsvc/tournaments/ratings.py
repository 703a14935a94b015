"""Each player's and each bot level's rating for each game, worked out from their matches."""

from itertools import islice
from typing import TypeAlias

from attrs import frozen
from openskill.models import PlackettLuce

from boardsvc.core.strategy import BotLevel
from boardsvc.tournaments.events import Played
from boardsvc.tournaments.state import State

#: A registered person's id, or a level, which all the bots of that level share.
Rated: TypeAlias = int | BotLevel

MATCHES_A_STEP = 20


@frozen
class Rating:
    mean: float
    deviation: float
    games: int = 0


class Ratings:
    def __init__(self, state: State) -> None:
        self.of: dict[Rated, dict[str, Rating]] = {}  # by kind
        self._state = state
        self._model = PlackettLuce()
        self._counted = 0
        self._corrections = 0

    def step(self) -> bool:
        """Count a few more matches. False if there were none left."""
        if self._corrections != self._state.corrections:
            self.of, self._counted, self._corrections = {}, 0, self._state.corrections
        matches = list(
            islice(self._state.played.values(), self._counted, self._counted + MATCHES_A_STEP)
        )
        for played in matches:
            self._count(played)
        self._counted += len(matches)
        return bool(matches)

    def _count(self, played: Played) -> None:
        """Seats that nobody has proven are left out. Bots of one level count as their best."""
        scores: dict[Rated, float] = {}
        counted = self._state.scores(played) or ()
        for player, level, score in zip(played.players, played.levels, counted, strict=False):
            if (rated := level or player) is not None:
                scores[rated] = max(score, scores.get(rated, 0))
        if len(scores) < 2:
            return
        model = self._model
        unrated = Rating(model.mu, model.sigma)
        before = [self.of.setdefault(rated, {}).get(played.kind, unrated) for rated in scores]
        teams = [[model.rating(each.mean, each.deviation)] for each in before]
        after = model.rate(teams, ranks=[-score for score in scores.values()])
        for rated, old, [new] in zip(scores, before, after, strict=True):
            self.of[rated][played.kind] = Rating(new.mu, new.sigma, old.games + 1)
