"""Players as the operator lists them, and the events that register them."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from ipaddress import ip_address
from typing import Any

from attrs import field, frozen

from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.strategy import BotLevel
from boardsvc.core.text import fold
from boardsvc.core.text.names import read_name
from boardsvc.tournaments.events import Event, Registered, Salted
from boardsvc.tournaments.state import State, hash_key

MAX_PLAYERS = 10_000
MAX_KEY = 64


@frozen
class Entry:
    """With only a name, it stands for the player of that name as it is."""

    name: str
    address: str | None = field(default=None, repr=False)
    key: str | None = field(default=None, repr=False)
    level: BotLevel | None = None


def read_entry(fields: Mapping[str, Any] | str) -> Entry:
    fields = {"name": fields} if isinstance(fields, str) else fields
    if not isinstance(fields, Mapping):
        raise _bad('a player is a name, or an object such as {"name":"Team 1","key":"..."}')
    name, address, key, bot = (_text(fields, each) for each in ("name", "address", "key", "bot"))
    if not (name := read_name(name)):
        raise _bad("a player has no `name`")
    if bot and (address or key):
        raise _bad(f"{quote(name)} is a bot, and so has no address or key")
    if "," in key or len(key.encode(errors="replace")) > MAX_KEY or not key.isprintable():
        raise _bad(f"the key of {quote(name)} must be at most {MAX_KEY} bytes, with no comma")
    if bot and fold(bot) not in list(BotLevel):
        raise _bad(f"`bot` must be easy, normal or hard, not {quote(bot)}")
    level = BotLevel(fold(bot)) if bot else None
    return Entry(name, _address(name, address) if address else None, key or None, level)


def register(state: State, entries: Sequence[Entry]) -> tuple[list[Event], list[Registered]]:
    """The events that make the register agree with a list, and the list's players after them."""
    _require_distinct(entries)
    salt = state.salt or secrets.token_hex(16)
    players, last_id = [], max(state.players, default=0)
    for entry in entries:
        old = state.named(entry.name)
        if old is None:
            old = Registered(last_id := last_id + 1, entry.name, entry.level)
        players.append(_updated(state, old, entry, salt))
    if last_id > MAX_PLAYERS:
        raise Refusal("too-many-players", f"the server keeps at most {MAX_PLAYERS:,} players")
    # One that this list names without its address or key must not take that back from another.
    taken = {each for entry in entries for each in (entry.address, _hash(salt, entry.key))}
    players = [_without(taken, entry, each) for entry, each in zip(entries, players, strict=True)]
    changed = [each for each in players if each != state.players.get(each.player)]
    return [*([] if state.salt else [Salted(salt)]), *changed], players


def _updated(state: State, old: Registered, entry: Entry, salt: str) -> Registered:
    if (entry.level or entry.address or entry.key) and bool(old.level) != bool(entry.level):
        raise _bad(f"{quote(old.name)} is registered as a {'bot' if old.level else 'person'}")
    key_hash = _hash(salt, entry.key)
    for holder in (
        state.by_address.get(entry.address or ""),
        state.by_key_hash.get(key_hash or ""),
    ):
        if holder not in (None, old.player) and _is_playing(state, holder):
            other = state.players[holder or 0].name
            reason = f"{quote(entry.name)} has the address or key of {quote(other)}, who is playing"
            raise Refusal("player-busy", reason)
    return Registered(
        old.player,
        old.name,
        entry.level or old.level,
        entry.address or old.address,
        key_hash or old.key_hash,
    )


def _without(taken: set[str | None], entry: Entry, player: Registered) -> Registered:
    address = None if player.address in taken and not entry.address else player.address
    key_hash = None if player.key_hash in taken and not entry.key else player.key_hash
    return Registered(player.player, player.name, player.level, address, key_hash)


def _is_playing(state: State, player: int | None) -> bool:
    return any(player in tournament.active for tournament in state.unfinished.values())


def _hash(salt: str, key: str | None) -> str | None:
    return None if key is None else hash_key(salt, key)


def _require_distinct(entries: Sequence[Entry]) -> None:
    def require(what: str, values: Iterable[str | None]) -> None:
        seen: dict[str, Entry] = {}
        for entry, value in zip(entries, values, strict=True):
            if value is not None and (first := seen.setdefault(value, entry)) is not entry:
                raise _bad(f"{quote(first.name)} and {quote(entry.name)} have the same {what}")

    require("name", (fold(entry.name) for entry in entries))
    require("address", (entry.address for entry in entries))
    require("key", (entry.key for entry in entries))


def _text(fields: Mapping[str, Any], name: str) -> str:
    value = fields.get(name) or ""
    if type(value) not in (str, int):
        raise _bad(f"a player's `{name}` must be text")
    return str(value).strip()


def _address(name: str, text: str) -> str:
    try:
        address = ip_address(text)
    except ValueError:
        reason = f"the address of {quote(name)} must be one like 10.0.0.7, not {quote(text)}"
        raise _bad(reason) from None
    return str(getattr(address, "ipv4_mapped", None) or address)


def _bad(reason: str) -> Refusal:
    return Refusal("bad-player", reason)
