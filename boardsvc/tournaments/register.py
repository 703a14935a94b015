"""What the operator may do to the register of players. Nothing here changes the state."""

import secrets
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen
from msgspec.structs import replace

from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text import fold
from boardsvc.tournaments.entries import Entry, bad_player
from boardsvc.tournaments.events import Erased, Event, Registered, Salted
from boardsvc.tournaments.state import State, hash_key

MAX_PLAYERS = 10_000


@frozen(kw_only=True)
class Consent:
    """What a list may do only if the operator asks for it."""

    #: A name that is registered already is that player, whose key, address and class it replaces.
    update: bool = False
    #: A key or an address that another player has is taken from that player.
    reassign: bool = False


class Enrolment:
    """One list being added to the register.

    One of `keys` goes to each person who would be known by nothing or, with `rekey`, to everyone.
    """

    def __init__(
        self, state: State, consent: Consent, keys: Iterator[str] | None = None, rekey: bool = False
    ) -> None:
        self.players: list[Registered] = []
        #: By player.
        self.made: dict[int, str] = {}
        self._keys = keys
        self._rekey = rekey
        self._state = state
        self._consent = consent
        self._salt = state.salt or secrets.token_hex(16)
        self._last_id = len(state.players)
        self._seen: dict[tuple[str, object], Registered] = {}

    def add(self, entry: Entry) -> Registered:
        """The player that an entry stands for, as the entry leaves it, or a Refusal."""
        key_hash = entry.key and hash_key(self._salt, entry.key)
        old = self._find(entry, key_hash)
        if old is None and self._last_id - len(self._state.erased) >= MAX_PLAYERS:
            raise Refusal("too-many-players", f"the server keeps at most {MAX_PLAYERS:,} players")
        old = old or Registered(self._last_id + 1, entry.name, entry.level)
        if (self._rekey or not entry.is_bare) and bool(old.level) != bool(entry.level):
            kind = "bot" if old.level else "person"
            raise bad_player(f"{quote(old.name)} is registered as a {kind}")
        new = Registered(
            old.player,
            old.name,
            entry.level or old.level,
            entry.address or old.address,
            key_hash or old.key_hash,
            entry.group or old.group,
        )
        require_own_name(self._state, new)
        self._require_free(new, "address", self._state.by_address.get(entry.address or ""))
        self._require_free(new, "key", self._state.by_key_hash.get(key_hash or ""))
        self._require_distinct(new, entry)
        if self._keys and (self._rekey or not (new.level or new.address or new.key_hash)):
            key = self.made[new.player] = next(self._keys)
            new = replace(new, key_hash=hash_key(self._salt, key))
        self._last_id = max(self._last_id, new.player)
        self.players.append(new)
        return new

    def events(self) -> list[Event]:
        changed = []
        for player in self.players:
            # What one entry takes from another of the same list must not go back to that one.
            if self._seen.get(("address", player.address), player).player != player.player:
                player = replace(player, address=None)
            if self._seen.get(("key", player.key_hash), player).player != player.player:
                player = replace(player, key_hash=None)
            if player != self._state.players.get(player.player):
                changed.append(player)
        return [*([] if self._state.salt or not changed else [Salted(self._salt)]), *changed]

    def _find(self, entry: Entry, key_hash: str | None) -> Registered | None:
        if entry.player is not None:
            return find_player(self._state, entry.player)
        namesakes = self._state.named(entry.name)
        proven = [
            each
            for each in namesakes
            if (key_hash and key_hash == each.key_hash)
            or (entry.level and each.level)
            or (entry.address and entry.address == each.address and not entry.group)
        ]
        classmates = [each for each in namesakes if fold(each.group) == fold(entry.group)]
        anywhere = namesakes if self._consent.update or not entry.group else []
        if not (found := classmates or proven or anywhere):
            return None
        old = _only(found, entry.name)
        replaces = any(
            had and given and had != given
            for had, given in ((old.key_hash, key_hash), (old.address, entry.address))
        )
        is_same = old in proven or entry.group or not self._state.has_record(old.player)
        if self._consent.update or (is_same and not replaces):
            return old
        raise Refusal(
            "name-taken",
            f"{quote(old.name)} is registered already{_in_class(old)}"
            f"{', with another key or address' * replaces}; if this is the same player, ask for "
            "`update`, and if not, give it another name or `class`",
        )

    def _require_free(self, player: Registered, what: str, holder: int | None) -> None:
        if holder is None or holder == player.player:
            return
        other = self._state.players[holder]
        clash = f"{quote(player.name)} has the {what} of {quote(other.name)}{_in_class(other)}"
        if self._state.is_playing(holder):
            raise Refusal("player-busy", f"{clash}, who is playing")
        if not self._consent.reassign:
            raise Refusal(f"{what}-taken", f"{clash}; give it another, or ask to `reassign` it")

    def _require_distinct(self, player: Registered, entry: Entry) -> None:
        marks = [
            ("name", (fold(player.name), fold(player.group))),
            *([("address", player.address)] if entry.address else []),
            *([("key", player.key_hash)] if entry.key else []),
        ]
        for what, value in marks:
            if first := self._seen.get((what, value)):
                both = f"{quote(first.name)} and {quote(player.name)}"
                raise bad_player(f"{both} have the same {what}")
        self._seen.update(dict.fromkeys(marks, player))


def enrol(state: State, entries: Sequence[Entry], consent: Consent) -> Enrolment:
    enrolment = Enrolment(state, consent)
    for entry in entries:
        enrolment.add(entry)
    return enrolment


def referring(state: State, entry: Entry) -> Entry:
    """Where a tournament's list has only a name, it means the player of that name."""
    if entry.player is not None or not entry.is_bare:
        return entry
    namesakes = state.named(entry.name)
    found = [each for each in namesakes if fold(entry.group) in ("", fold(each.group))]
    if not found:
        cure = "check the name, or give a `key` or an `address`"
        raise bad_player(f"no registered player is called {quote(entry.name)}; {cure}")
    return evolve(entry, player=_only(found, entry.name).player)


def edit(state: State, player_id: int, name: str | None, group: str | None) -> list[Event]:
    old = find_player(state, player_id)
    new = replace(old, name=name or old.name, group=old.group if group is None else group)
    require_own_name(state, new)
    for tournament in state.tournaments_of.get(player_id, ()):
        for other in state.named(new.name):
            if other.player != player_id and other.player in tournament.entrants:
                reason = f"another {quote(other.name)} played with it in tournament {tournament.id}"
                raise Refusal("name-taken", reason)
    return [] if new == old else [new]


def erase(state: State, players: Sequence[Registered]) -> list[Event]:
    for each in players:
        if state.is_playing(each.player):
            reason = f"{quote(each.name)} is in a tournament that is on; withdraw it, or end that"
            raise Refusal("player-busy", reason)
    return [Erased(tuple(each.player for each in players))] if players else []


def find_player(state: State, player_id: int) -> Registered:
    if player_id not in state.players or player_id in state.erased:
        raise Refusal("no-player", "there is no player with that id")
    return state.players[player_id]


def find_class(state: State, group: str) -> list[Registered]:
    if not (group and (players := state.listed(group))):
        raise Refusal("no-class", f"no player is in a class called {quote(group)}")
    return players


def require_own_name(state: State, player: Registered) -> None:
    for other in state.named(player.name):
        if other.player != player.player and fold(other.group) == fold(player.group):
            reason = f"another {quote(other.name)} is registered already{_in_class(other)}"
            raise Refusal("name-taken", reason)


def _only(namesakes: Sequence[Registered], name: str) -> Registered:
    if len(namesakes) > 1:
        classes = ", ".join(quote(each.group) if each.group else "none" for each in namesakes)
        raise bad_player(f"several players are called {quote(name)}; give its `class`: {classes}")
    return namesakes[0]


def _in_class(player: Registered) -> str:
    return f" in class {quote(player.group)}" if player.group else ""
