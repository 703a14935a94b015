"""How each world of a server is run."""

from enum import Enum, auto
from typing import Protocol

from attrs import frozen

from boardsvc.core.refusal import Refusal
from boardsvc.core.strategy import BotLevel
from boardsvc.games.zappy.match.clocks import ClockKind
from boardsvc.games.zappy.rules.entities import Player
from boardsvc.games.zappy.rules.settings import Settings
from boardsvc.games.zappy.variants import Variant, variant_named
from boardsvc.games.zappy.wire.dialect import Dialect


class Keep(Enum):
    """Which worlds are stored."""

    NONE = auto()
    VISITED = auto()  # by an AI other than the server's own bots
    ALL = auto()


class Observer(Protocol):
    """Told of all that happens, before the world moves on."""

    def saw(self, tick: int, lines: bytes) -> None:
        """Some of the GUI stream, in the `table` dialect."""

    def refused(self, tick: int, player: Player, refusal: Refusal) -> None: ...

    def left(self, tick: int, player: Player, fate: str, post_mortem: str) -> None:
        """`fate` is "starved", "killed", "dropped" or "disconnected"."""


@frozen(kw_only=True)
class Lab:
    """What `boardsvc zappy` and the arena choose, and no flag of the server does."""

    keep: Keep = Keep.VISITED
    paused: bool = False  # as each world begins
    observer: Observer | None = None
    obeys_any_gui: bool = False  # in its `sst`, as the reference does


@frozen(kw_only=True)
class Setup:
    world: Settings
    freq: int
    lock_freq: bool
    #: If not, a world begins only when it is asked for, so that none waits in the lobby.
    has_port: bool
    like: str | None
    #: Only if a flag has chosen it.
    given_dialect: Dialect | None
    clock: ClockKind
    think_limit: float
    bot_teams: tuple[str, ...]
    bot_level: BotLevel
    lab: Lab

    @property
    def variant(self) -> Variant:
        return variant_named(self.like)

    @property
    def dialect(self) -> Dialect:
        return self.given_dialect or self.variant.dialect
