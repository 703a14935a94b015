"""Every registered player and every tournament, as a fold of the stored events. No I/O."""

import hmac
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from boardsvc.core.host.players import Player
from boardsvc.core.text import fold
from boardsvc.tournaments.events import (
    Began,
    Corrected,
    Created,
    Entered,
    Erased,
    Event,
    Played,
    Registered,
    Relabelled,
    Salted,
    TournamentEvent,
)
from boardsvc.tournaments.titles import Words, without_names, words_of
from boardsvc.tournaments.tournament import Game, Tournament


class State:
    def __init__(self) -> None:
        #: How many events there are, and how many there were at the last change of a name.
        self.version = self.names_version = 0
        self.salt = ""
        self.players: dict[int, Registered] = {}
        self.erased: set[int] = set()
        self.by_name: dict[str, list[int]] = {}  # folded. Namesakes are in different classes.
        self.by_address: dict[str, int] = {}
        self.by_key_hash: dict[str, int] = {}
        self.tournaments: dict[int, Tournament] = {}
        self.unfinished: dict[int, Tournament] = {}
        self.tournaments_of: defaultdict[int, list[Tournament]] = defaultdict(list)
        #: By match id, and in the order in which they ended.
        self.played: dict[int, Played] = {}
        self.results: list[Played] = []
        #: Each player's matches outside tournaments, each with the version that brought it.
        self.friendlies: defaultdict[int, list[tuple[int, Played]]] = defaultdict(list)
        #: The game that each match was begun for. It counts only while that game still names it.
        self.begun: dict[int, tuple[Tournament, Game]] = {}
        #: The finished matches whose result has been corrected, in that order.
        self.corrected: list[int] = []
        #: The players whose old names may still be stored, with the version that changed each.
        self.misnamed: dict[int, int] = {}
        self._earlier_names: defaultdict[int, set[str]] = defaultdict(set)

    def player(self, player_id: int) -> Player:
        registered = self.players[player_id]
        return Player(player_id, registered.name, registered.level)

    def listed(self, group: str | None = None) -> list[Registered]:
        """Those who have not been erased: all, or those of one class."""
        wanted = None if group is None else fold(group)
        return [
            each
            for each in self.players.values()
            if each.player not in self.erased and (wanted is None or fold(each.group) == wanted)
        ]

    def named(self, name: str) -> list[Registered]:
        return [self.players[each] for each in self.by_name.get(fold(name), ())]

    def has_record(self, player_id: int) -> bool:
        return bool(self.tournaments_of.get(player_id) or self.friendlies.get(player_id))

    def tournament_of(self, kind: str, player_id: int) -> Tournament | None:
        for each in self.unfinished.values():
            if each.kind == kind and each.has(player_id):
                return each
        return None

    def is_playing(self, player_id: int) -> bool:
        return any(each.has(player_id) for each in self.unfinished.values())

    def scores(self, played: Played) -> tuple[float, ...] | None:
        """A match's scores as they count now, after any correction."""
        if played.match not in self.begun or played.scores is None:
            return played.scores
        _, game = self.begun[played.match]
        return game.scores if game.match == played.match else None

    def apply(self, event: Event) -> None:
        """`version` has counted it already."""
        match event:
            case Began():  # this and the next are nearly all of them
                tournament = self.tournaments[event.tournament]
                game = tournament.begin_game(event.game, event.match, self.version)
                self.begun[event.match] = tournament, game
            case Played():
                self._add_match(event)
            case Salted(salt):
                self.salt = salt
            case Registered():
                self._register(event)
            case Erased(players):
                self._erase_all(players)
            case Relabelled(until):
                self.misnamed = {who: at for who, at in self.misnamed.items() if at > until}
            case Created():
                self.tournaments[event.tournament] = tournament = Tournament(event, self.version)
                for player in event.entrants:
                    self.tournaments_of[player].append(tournament)
            case _:
                self._change(self.tournaments[event.tournament], event)

    def _change(self, tournament: Tournament, event: TournamentEvent) -> None:
        if isinstance(event, Corrected):
            game = tournament.games[event.game - 1]
            match = game.match or game.adjudicated
            self.corrected += [match] if match is not None and match in self.played else []
        tournament.apply(event, self.version)
        if isinstance(event, Entered):
            self.tournaments_of[event.player].append(tournament)
        self._file(tournament)

    def _add_match(self, played: Played) -> None:
        self.played[played.match] = played
        self.results.append(played)
        if played.match not in self.begun:
            for player in set(filter(None, played.players)):
                self.friendlies[player].append((self.version, played))
            return
        tournament, game = self.begun[played.match]
        if played.match in tournament.running:
            tournament.end_game(played.match, played.scores, self.version)
            self._file(tournament)
        ruled = played.overruled or played.match == game.adjudicated
        if ruled or self.scores(played) != played.scores:
            self.corrected.append(played.match)

    def _file(self, tournament: Tournament) -> None:
        if tournament.finished:
            self.unfinished.pop(tournament.id, None)
        else:
            self.unfinished[tournament.id] = tournament

    def _register(self, new: Registered) -> None:
        if old := self.players.get(new.player):
            self._unlist(old)
            if old.name != new.name:
                self._earlier_names[new.player].add(old.name)
                self.misnamed[new.player] = self.names_version = self.version
        self.players[new.player] = new
        self.by_name.setdefault(fold(new.name), []).append(new.player)
        if new.address is not None:
            if holder := self.by_address.get(new.address):
                self.players[holder] = replace(self.players[holder], address=None)
            self.by_address[new.address] = new.player
        if new.key_hash is not None:
            if holder := self.by_key_hash.get(new.key_hash):
                self.players[holder] = replace(self.players[holder], key_hash=None)
            self.by_key_hash[new.key_hash] = new.player

    def _erase_all(self, players: Sequence[int]) -> None:
        labels: dict[Words, str] = {}
        for player in players:
            names = {self.players[player].name, *self._earlier_names.pop(player, ())}
            self._erase(player)
            labels |= dict.fromkeys(map(words_of, names), self.players[player].name)
        for tournament in self.tournaments.values():
            if without_names(title := tournament.terms.title, labels) != title:
                # Where an entrant has the same name, the title is taken to mean that entrant.
                kept = (self.players[each].name for each in tournament.entrants)
                title = without_names(title, labels, kept)
                tournament.terms = replace(tournament.terms, title=title)

    def _erase(self, player: int) -> None:
        old = self.players[player]
        self._unlist(old)
        self.players[player] = Registered(player, f"Former player {player}", old.level)
        self.erased.add(player)
        self.misnamed[player] = self.names_version = self.version

    def _unlist(self, old: Registered) -> None:
        namesakes = self.by_name[fold(old.name)]
        namesakes.remove(old.player)
        if not namesakes:
            del self.by_name[fold(old.name)]
        self.by_address.pop(old.address or "", None)
        self.by_key_hash.pop(old.key_hash or "", None)


def hash_key(salt: str, key: str) -> str:
    """It is quick, as a client shows only its key, and a robot does so with every standby."""
    return hmac.new(salt.encode(), key.strip().encode(errors="replace"), "sha256").hexdigest()
