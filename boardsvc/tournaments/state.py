"""Every registered player and every tournament, as a fold of the stored events. No I/O."""

import hmac
from collections import defaultdict

from attrs import evolve

from boardsvc.core.host.players import Player
from boardsvc.core.text import fold
from boardsvc.tournaments.events import (
    Began,
    Corrected,
    Created,
    Event,
    Played,
    Registered,
    Salted,
)
from boardsvc.tournaments.tournament import Game, Tournament


class State:
    def __init__(self) -> None:
        self.salt = ""
        self.players: dict[int, Registered] = {}
        self.by_name: dict[str, int] = {}  # folded
        self.by_address: dict[str, int] = {}
        self.by_key_hash: dict[str, int] = {}
        self.tournaments: dict[int, Tournament] = {}
        self.unfinished: dict[int, Tournament] = {}
        #: By match id, in the order in which they ended.
        self.played: dict[int, Played] = {}
        self.matches_of: defaultdict[int, list[int]] = defaultdict(list)
        #: The game that each match was begun for. It counts only while that game still names it.
        self.begun: dict[int, tuple[Tournament, Game]] = {}
        #: Goes up when a result that was counted changes, so that ratings are worked out anew.
        self.corrections = 0

    def player(self, player_id: int) -> Player:
        registered = self.players[player_id]
        return Player(player_id, registered.name, registered.level)

    def named(self, name: str) -> Registered | None:
        return self.players.get(self.by_name.get(fold(name), 0))

    def tournament_of(self, kind: str, player_id: int) -> Tournament | None:
        for each in self.unfinished.values():
            entered = each.kind == kind and player_id in each.terms.entrants
            if entered and player_id not in each.withdrawn:
                return each
        return None

    def scores(self, played: Played) -> tuple[float, ...] | None:
        """A match's scores as they count now, after any correction."""
        if played.match not in self.begun or played.scores is None:
            return played.scores
        _, game = self.begun[played.match]
        return game.scores if game.match == played.match else None

    def apply(self, event: Event) -> None:
        match event:
            case Salted(salt):
                self.salt = salt
            case Registered():
                self._register(event)
            case Created():
                self.tournaments[event.tournament] = Tournament(event)
            case Played():
                self._add_match(event)
            case _:
                tournament = self.tournaments[event.tournament]
                tournament.apply(event)
                if isinstance(event, Began):
                    self.begun[event.match] = tournament, tournament.running[event.match]
                self.corrections += isinstance(event, Corrected)
                self._file(tournament)

    def _add_match(self, played: Played) -> None:
        self.played[played.match] = played
        for player in set(played.players) - {None}:
            self.matches_of[player or 0].append(played.match)
        if played.match in self.begun:
            tournament, _ = self.begun[played.match]
            if played.match in tournament.running:
                tournament.end_game(played.match, played.scores)
                self._file(tournament)

    def _file(self, tournament: Tournament) -> None:
        if tournament.finished:
            self.unfinished.pop(tournament.id, None)
        else:
            self.unfinished[tournament.id] = tournament

    def _register(self, new: Registered) -> None:
        if old := self.players.get(new.player):
            del self.by_name[fold(old.name)]
            self.by_address.pop(old.address or "", None)
            self.by_key_hash.pop(old.key_hash or "", None)
        self.players[new.player] = new
        self.by_name[fold(new.name)] = new.player
        if new.address is not None:
            if holder := self.by_address.get(new.address):
                self.players[holder] = evolve(self.players[holder], address=None)
            self.by_address[new.address] = new.player
        if new.key_hash is not None:
            if holder := self.by_key_hash.get(new.key_hash):
                self.players[holder] = evolve(self.players[holder], key_hash=None)
            self.by_key_hash[new.key_hash] = new.player


def hash_key(salt: str, key: str) -> str:
    """It is quick, as a client shows only its key, and a robot does so with every standby."""
    return hmac.new(salt.encode(), key.strip().encode(errors="replace"), "sha256").hexdigest()
