"""Registered players and their tournaments, as a game sees them. `boardsvc.tournaments` keeps them.

A name is a label, which any client may give itself. A player is proven, by a key or an address.
"""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from attrs import frozen

from boardsvc.core.refusal import Refusal
from boardsvc.core.roster import Roster
from boardsvc.core.strategy import BotLevel


@frozen
class Player:
    id: int
    name: str
    level: BotLevel | None = None  # if it is a bot


@frozen
class Fixture:
    """Which game of which tournament."""

    title: str
    round: int
    game: int


@frozen
class Entrant:
    """One seat of a tournament's game."""

    player: Player
    #: What was given to `Players.wait`. None for a bot, and for a player who is not here.
    client: Any = None
    fixture: Fixture | None = None


@frozen(kw_only=True)
class TournamentGame:
    """How a game plays a tournament's pairings. Results are read from its participants."""

    roster: Roster[Any]
    #: As `Participant.seat` has them.
    seats: Sequence[str]
    #: Gets a match just opened, and an entrant for each seat. It commits the match's first events,
    #: or raises a Refusal, and the pairing is tried again later.
    begin: Callable[[Any, Sequence[Entrant]], Awaitable[object]]
    #: Whether two bots can play each other.
    bots_alone: bool = True
    #: Called when a tournament has begun, as a client that is waiting may now be an entrant.
    look_again: Callable[[], None] = lambda: None
    #: Gets the ids of a match and a player, whose seat a bot takes so that a table of more than
    #: two plays on. It may raise a Refusal.
    substitute: Callable[[int, int], Awaitable[object]] | None = None


class Players:
    """With no tournaments behind it, it knows nobody."""

    def offer(self, game: TournamentGame) -> None:
        """Let tournaments of that game be held."""

    def identify(self, address: str, key: str | None = None) -> Player | None:
        """The player with that key or, with no key, at that address.

        It raises a Refusal for a key that is nobody's, and after too many such from one address.
        """
        return None

    def has_key(self, player_id: int) -> bool:
        return False

    def is_entrant(self, kind: str, player: Player | None) -> bool:
        """Whether it is in a tournament that is on, and so plays no other game of that kind."""
        return False

    def awaits_keys(self, kind: str) -> bool:
        """Whether a tournament that is on has an entrant who is known by a key."""
        return False

    def game_of(self, kind: str, player: Player) -> int | None:
        """The id of the unfinished match that a tournament has given it."""
        return None

    def wait(
        self,
        kind: str,
        player: Player,
        client: Any,
        release: Callable[[], None],
        seconds: float | None = None,
    ) -> None:
        """An entrant is here and free, until it is paired, `stop_waiting`, or `seconds` are over.

        `release` is called if it stops being an entrant meanwhile. An earlier client of the same
        player is forgotten.
        """

    def stop_waiting(self, kind: str, player: Player, client: Any) -> None:
        pass

    async def next_game(self, kind: str, player: Player) -> int:
        """In place of `wait`, for a wire whose clients wait in a room: the id of the match of an
        entrant's next game, which is begun if need be. It raises a Refusal if there is none yet."""
        raise Refusal("no-pairing", "you are in no tournament")
