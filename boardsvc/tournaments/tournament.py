"""One tournament: its games, and how each event changes them."""

from collections import defaultdict
from enum import StrEnum

from attrs import define, field

from boardsvc.core.turnrules import LOSS, WIN
from boardsvc.tournaments.events import (
    Began,
    Closed,
    Corrected,
    Created,
    Forfeited,
    Paired,
    Paused,
    TournamentEvent,
    Withdrew,
)
from boardsvc.tournaments.standings import Format, Standing, standings


class Decided(StrEnum):
    PLAYED = "played"
    FORFEIT = "forfeit"
    CORRECTED = "corrected"


@define(eq=False)
class Game:
    number: int  # from 1
    round: int
    players: tuple[int, ...]  # by seat
    match: int | None = None
    scores: tuple[float, ...] | None = None
    decided: Decided | None = None
    #: Those who forfeit it. At a table of more than two, a bot plays in their place.
    absent: set[int] = field(factory=set)


class Tournament:
    """It is mutable, as a copy for each event would cost as much as all of its games."""

    def __init__(self, created: Created) -> None:
        self.id, self.kind, self.terms = created.tournament, created.kind, created
        self.games: list[Game] = []
        self.round = 0  # the last that has been paired
        self.byes: list[int] = []
        self.withdrawn: set[int] = set()
        self.paused = self.closed = False
        #: By the ids of their matches.
        self.running: dict[int, Game] = {}
        #: Each player's games that have no result, in order.
        self.unplayed: defaultdict[int, list[Game]] = defaultdict(list)

    @property
    def active(self) -> list[int]:
        return [player for player in self.terms.entrants if player not in self.withdrawn]

    @property
    def round_due(self) -> bool:
        """Whether every game has its result, and another round is to be paired."""
        enough = len(self.active) >= len(self.terms.seats)
        more = enough and self.round < self.terms.rounds and not self.closed
        return more and not any(self.unplayed.values())

    @property
    def finished(self) -> bool:
        return self.closed or not (any(self.unplayed.values()) or self.round_due)

    @property
    def state(self) -> str:
        return "finished" if self.finished else "paused" if self.paused else "playing"

    def may_pair(self, player: int) -> bool:
        """Whether that player has a game to play, or may get one in a later round."""
        return player in self.active and bool(
            self.unplayed[player] or self.round < self.terms.rounds
        )

    def standings(self) -> list[Standing[int]]:
        terms = self.terms
        results = [
            dict(zip(game.players, game.scores, strict=True))
            for game in self.games
            if game.scores is not None
        ]
        # A win at a table of four is worth too much to give away, so a bye gets a fair share.
        each_game = WIN if len(terms.seats) == 2 else WIN / len(terms.seats)
        byes = [(player, each_game * terms.games) for player in self.byes]
        return standings(terms.entrants, results, terms.format, byes)

    def apply(self, event: TournamentEvent) -> None:
        match event:
            case Paired():
                self._add_round(event)
            case Began(_, number, match):
                game = self.games[number - 1]
                game.match, self.running[match] = match, game
            case Forfeited(_, number, player):
                self._forfeit(self.games[number - 1], player)
            case Corrected(_, number, scores):
                self._correct(self.games[number - 1], scores)
            case Withdrew(_, player):
                self._withdraw(player)
            case Paused(_, paused):
                self.paused = paused
            case Closed():
                self.closed = True
                for game in list(self.running.values()):
                    self._unlink(game)

    def end_game(self, match: int, scores: tuple[float, ...] | None) -> None:
        """With no scores, it is played again."""
        game = self.running[match]
        if scores is None:
            self._unlink(game)
        else:
            del self.running[match]
            self._score(game, scores, Decided.PLAYED)

    def _add_round(self, paired: Paired) -> None:
        self.round += 1
        if self.terms.format is Format.SWISS:
            self.byes += paired.byes
        for table in paired.tables:
            self.games.append(game := Game(len(self.games) + 1, self.round, table))
            for player in table:
                self.unplayed[player].append(game)

    def _withdraw(self, player: int) -> None:
        self.withdrawn.add(player)
        for game in list(self.unplayed[player]):
            self._forfeit(game, player)

    def _forfeit(self, game: Game, player: int) -> None:
        self._unlink(game)
        game.absent.add(player)
        if len(game.players) - len(game.absent) <= 1:
            scores = tuple(LOSS if each in game.absent else WIN for each in game.players)
            self._score(game, scores, Decided.FORFEIT)
        elif game in self.unplayed[player]:
            self.unplayed[player].remove(game)

    def _correct(self, game: Game, scores: tuple[float, ...] | None) -> None:
        if scores is None or game.match in self.running:
            self._unlink(game)
        self._score(game, scores, None if scores is None else Decided.CORRECTED)
        if scores is None:
            game.absent.clear()
            for player in game.players:
                self.unplayed[player].append(game)
                self.unplayed[player].sort(key=lambda each: each.number)
            for player in self.withdrawn.intersection(game.players):
                self._forfeit(game, player)

    def _score(self, game: Game, scores: tuple[float, ...] | None, how: Decided | None) -> None:
        game.scores, game.decided = scores, how
        for player in game.players:
            if game in self.unplayed[player]:
                self.unplayed[player].remove(game)

    def _unlink(self, game: Game) -> None:
        if game.match is not None:
            self.running.pop(game.match, None)
            game.match = None
