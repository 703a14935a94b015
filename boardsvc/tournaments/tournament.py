"""One tournament: its games, and how each event changes them."""

from collections import defaultdict
from collections.abc import Collection
from enum import StrEnum
from itertools import takewhile

from attrs import define

from boardsvc.core.turnrules import LOSS, WIN
from boardsvc.tournaments.events import (
    Closed,
    Corrected,
    Created,
    Entered,
    Forfeited,
    Paired,
    Paused,
    Returned,
    TournamentEvent,
    Withdrew,
)
from boardsvc.tournaments.standings import Format, ScoreSheet

# Nearly all games share it. Empty sets of their own would take most of their memory.
NOBODY: frozenset[int] = frozenset()


class Decided(StrEnum):
    PLAYED = "played"
    FORFEIT = "forfeit"
    CORRECTED = "corrected"


@define(eq=False)
class Game:
    number: int  # from 1
    round: int
    players: tuple[int, ...]  # by seat
    #: The tournament's `version` when it last changed.
    version: int = 0
    match: int | None = None
    #: The match that the operator broke off by giving a result. It has that result, unrated.
    adjudicated: int | None = None
    scores: tuple[float, ...] | None = None
    decided: Decided | None = None
    #: Those who forfeit it. At a table of more than two, a bot plays in their place.
    absent: frozenset[int] = NOBODY
    #: Those of them who had a seat in its match.
    unseated: frozenset[int] = NOBODY


class Tournament:
    """It is mutable, as a copy for each event would cost as much as all of its games."""

    def __init__(self, created: Created, version: int = 0) -> None:
        self.id, self.kind, self.terms = created.tournament, created.kind, created
        #: The count of all stored events when it last changed, and when its results last did.
        self.version = self.results_version = version
        #: Each entrant's games, in the order of entry, which is also that of seeding.
        self.entrants: dict[int, list[Game]] = {player: [] for player in created.entrants}
        self.games: list[Game] = []
        self.round = 0  # the last that has been paired
        #: By round. Only a Swiss has them.
        self.byes: dict[int, tuple[int, ...]] = {}
        #: By round, the `version` that paired it.
        self.paired_at: dict[int, int] = {}
        #: The rounds that FIDE's rules could not pair.
        self.relaxed: list[int] = []
        #: Each with the games that its withdrawal cost it, and whether it had won them by forfeit.
        self.withdrawn: dict[int, list[tuple[Game, bool]]] = {}
        self.paused = self.closed = False
        #: By the ids of their matches.
        self.running: dict[int, Game] = {}
        #: Each player's games that have no result, in order.
        self.unplayed: defaultdict[int, list[Game]] = defaultdict(list)
        #: The wins by forfeit of each player who was away too, and has not played since.
        self._unclaimed: defaultdict[int, list[Game]] = defaultdict(list)
        #: A game for each time that one has changed, in that order.
        self._changes: list[Game] = []

    @property
    def is_swiss(self) -> bool:
        return self.terms.format is Format.SWISS

    @property
    def rounds(self) -> int:
        return self.terms.rounds if self.is_swiss else self.round

    @property
    def active(self) -> list[int]:
        return [player for player in self.entrants if player not in self.withdrawn]

    def has(self, player: int | None) -> bool:
        return player in self.entrants and player not in self.withdrawn

    @property
    def round_due(self) -> bool:
        """Whether every game has its result, and another round is to be paired."""
        enough = len(self.entrants) - len(self.withdrawn) >= len(self.terms.seats)
        more = enough and self.round < self.rounds and not self.closed
        return more and not any(self.unplayed.values())

    @property
    def finished(self) -> bool:
        return self.closed or not (any(self.unplayed.values()) or self.round_due)

    @property
    def state(self) -> str:
        return "finished" if self.finished else "paused" if self.paused else "playing"

    def may_pair(self, player: int) -> bool:
        """Whether that player has a game to play, or may get one in a later round."""
        return self.has(player) and bool(self.unplayed[player] or self.round < self.rounds)

    def changed_since(self, version: int) -> set[int]:
        """The numbers of those games. It does not look at the others."""
        recent = takewhile(lambda game: game.version > version, reversed(self._changes))
        return {game.number for game in recent}

    def score_sheet(self) -> ScoreSheet:
        terms, forfeit = self.terms, Decided.FORFEIT
        return ScoreSheet(
            format=terms.format,
            seats=len(terms.seats),
            games_a_pairing=terms.games,
            rounds=self.rounds,
            players=list(self.entrants),
            games=[
                (game.round, game.players, game.scores, game.decided is forfeit)
                for game in self.games
            ],
            byes=dict(self.byes),
            withdrawn=set(self.withdrawn),
            finished=self.finished,
        )

    def apply(self, event: TournamentEvent, version: int) -> None:
        self.version = self.results_version = version
        match event:
            case Paired():
                self._add_round(event)
            case Entered():
                self._enter(event)
            case Forfeited(_, number, player, present):
                self._forfeit(self.games[number - 1], player, present)
            case Corrected(_, number, scores):
                self._correct(self.games[number - 1], scores)
            case Withdrew(_, player, present):
                self._withdraw(player, present)
            case Returned(_, player):
                self._return(player)
            case Paused(_, paused):
                self.paused = paused
            case Closed(_, without_bye):
                self._close(without_bye)

    def begin_game(self, number: int, match: int, version: int) -> Game:
        game = self.running[match] = self.games[number - 1]
        self.version, game.match, game.unseated = version, match, NOBODY
        self._touch(game)
        return game

    def end_game(self, match: int, scores: tuple[float, ...] | None, version: int) -> None:
        """With no scores, it is played again."""
        self.version = self.results_version = version
        game = self.running[match]
        if scores is None:
            self._unlink(game)
            return
        del self.running[match]
        self._score(game, scores, Decided.PLAYED)
        for player in game.players:
            self._unclaimed.pop(player, None)

    def _add_round(self, paired: Paired) -> None:
        self.round += 1
        self.paired_at[self.round] = self.version
        if self.is_swiss and paired.byes:
            self.byes[self.round] = paired.byes
        if paired.relaxed:
            self.relaxed.append(self.round)
        for table in paired.tables:
            self._add_game(self.round, table)

    def _add_game(self, round: int, table: tuple[int, ...]) -> Game:
        self.games.append(game := Game(len(self.games) + 1, round, table))
        self._touch(game)
        for player in table:
            self.entrants[player].append(game)
            self.unplayed[player].append(game)
        return game

    def _enter(self, entered: Entered) -> None:
        del self.games[entered.kept :]
        for games in (*self.entrants.values(), *self.unplayed.values(), self._changes):
            games[:] = [game for game in games if game.number <= entered.kept]
        for lost in self.withdrawn.values():
            lost[:] = [each for each in lost if each[0].number <= entered.kept]
        self.entrants[entered.player] = []
        for round, table in entered.games:
            self._excuse_withdrawn(self._add_game(round, table))
        self.round = max((game.round for game in self.games), default=0)

    def _withdraw(self, player: int, present: Collection[int] | None) -> None:
        lost = [(game, False) for game in self.unplayed[player]]
        if present is not None and player not in present:
            unclaimed = self._unclaimed.pop(player, ())
            lost += [(game, True) for game in unclaimed if self._won_by_forfeit(game, player)]
        self.withdrawn[player] = lost
        for game, _ in lost:
            self._forfeit(game, player, present)

    def _return(self, player: int) -> None:
        for game, had_won in self.withdrawn.pop(player):
            # A later round of a Swiss was paired on that result.
            is_open = had_won or not self.is_swiss or game.round == self.round
            untouched = game.match is None and game.decided in (None, Decided.FORFEIT)
            if is_open and untouched and player in game.absent:
                game.absent -= {player}
                self._settle(game)
                if game.scores is None:  # it may have been won by one who has withdrawn since
                    self._excuse_withdrawn(game)

    def _close(self, without_bye: bool) -> None:
        self.closed = True
        if without_bye:
            self.byes.pop(self.round, None)
        for game in list(self.running.values()):
            self._unlink(game)

    def _forfeit(self, game: Game, player: int, present: Collection[int] | None) -> None:
        game.absent |= {player}
        game.unseated |= {player}
        if present is None:
            self._unlink(game)
        self._settle(game, present)

    def _won_by_forfeit(self, game: Game, player: int) -> bool:
        return game.decided is Decided.FORFEIT and player not in game.absent

    def _settle(self, game: Game, present: Collection[int] | None = ()) -> None:
        """It is played if at least two are left for it."""
        if len(game.players) - len(game.absent) > 1:
            self._score(game, None, None)
        else:
            self._unlink(game)
            scores = tuple(LOSS if each in game.absent else WIN for each in game.players)
            self._score(game, scores, Decided.FORFEIT)
            for winner in () if present is None else {*game.players} - game.absent - {*present}:
                self._unclaimed[winner].append(game)

    def _correct(self, game: Game, scores: tuple[float, ...] | None) -> None:
        if game.match in self.running:
            game.adjudicated = game.match
            self._unlink(game)
        if scores is None:
            game.adjudicated = None
            self._unlink(game)
            game.absent = NOBODY
            self._settle(game)
            self._excuse_withdrawn(game)
        else:
            self._score(game, scores, Decided.CORRECTED)

    def _excuse_withdrawn(self, game: Game) -> None:
        for player in game.players:
            if player in self.withdrawn and player not in game.absent:
                self.withdrawn[player].append((game, False))
                self._forfeit(game, player, present=())

    def _score(self, game: Game, scores: tuple[float, ...] | None, how: Decided | None) -> None:
        game.scores, game.decided = scores, how
        self._touch(game)
        for player in game.players:
            unplayed = self.unplayed[player]
            if game in unplayed:
                unplayed.remove(game)
            if scores is None and player not in game.absent:
                unplayed.append(game)
                unplayed.sort(key=lambda each: each.number)

    def _unlink(self, game: Game) -> None:
        if game.match is not None:
            self.running.pop(game.match, None)
            game.match = None
            self._touch(game)

    def _touch(self, game: Game) -> None:
        game.version = self.version
        self._changes.append(game)
