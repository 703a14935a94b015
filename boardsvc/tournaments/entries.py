"""A player as the operator lists it."""

import unicodedata

from attrs import field, frozen

from boardsvc.core.ports.addresses import read_address
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.strategy import BotLevel
from boardsvc.core.text import fold, is_readable
from boardsvc.core.text.names import read_name

MAX_KEY = 64
MAX_CLASS = 100


@frozen
class Entry:
    name: str
    address: str | None = field(default=None, repr=False)
    key: str | None = field(default=None, repr=False)
    level: BotLevel | None = None
    group: str = ""  # its class
    #: The registered player that it is, if the operator has said so.
    player: int | None = None

    @property
    def is_bare(self) -> bool:
        return not (self.address or self.key or self.level)


def read_entry(
    name: str = "",
    address: str = "",
    key: str = "",
    bot: str = "",
    group: str = "",
    player: int | None = None,
) -> Entry:
    address, key, bot = address.strip(), key.strip(), bot.strip()
    if not (name := read_name(name)) and player is None:
        raise bad_player("a player has no `name`")
    if bot and (address or key):
        raise bad_player(f"{quote(name)} is a bot, and so has no address or key")
    if "," in key or len(key.encode(errors="replace")) > MAX_KEY or not is_readable(key):
        raise bad_player(f"the key of {quote(name)} must be at most {MAX_KEY} bytes, with no comma")
    if bot and fold(bot) not in list(BotLevel):
        raise bad_player(f"`bot` must be easy, normal or hard, not {quote(bot)}")
    level = BotLevel(fold(bot)) if bot else None
    known_at = _address(name, address) if address else None
    return Entry(name, known_at, key or None, level, read_class(group), player)


def read_class(text: str) -> str:
    group = " ".join(map(read_name, text.split()))
    if len(group) > MAX_CLASS:
        raise bad_player(f"the class {quote(group)} is over {MAX_CLASS} characters")
    return group


def searchable(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFD", fold(text))
    return "".join(each for each in parts if not unicodedata.combining(each))


def _address(name: str, text: str) -> str:
    try:
        return read_address(text)
    except ValueError:
        reason = f"the address of {quote(name)} must be one like 10.0.0.7, not {quote(text)}"
        raise bad_player(reason) from None


def bad_player(reason: str) -> Refusal:
    return Refusal("bad-player", reason)
