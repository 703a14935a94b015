"""Who the people at the robots are, and the games that a tournament gives them."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeAlias

from attrs import frozen

from boardsvc.core.host.players import Entrant, Player, Players, TournamentGame
from boardsvc.core.refusal import Refusal
from boardsvc.core.roster import Roster
from boardsvc.core.text.names import read_name
from boardsvc.core.turnrecord.seating import Named
from boardsvc.games.chessrobot.lobby.robots import NotAvailable
from boardsvc.games.chessrobot.match import ChessMatch
from boardsvc.games.chessrobot.record import RECORD
from boardsvc.games.chessrobot.rules.commands import Introduction
from boardsvc.games.chessrobot.rules.events import (
    Colour,
    Configured,
    Event,
    OpponentSeated,
    Paired,
    Staged,
    TimeControl,
)
from boardsvc.games.chessrobot.rules.rating import ELO_OF_LEVEL
from boardsvc.games.chessrobot.wire.requests import DEFAULT_ELO

#: Tells a client why a reply that has status 200 is not the one that it hoped for.
Explain: TypeAlias = Callable[[Refusal], None]

_SHARED_SN = "another entrant has that `sn` too; give each robot its own"
_HAS_A_GAME = (
    "you have a tournament game already; stand by with its `sn` and `resume`, "
    "or ask the operator to replay it"
)


@frozen
class Identity:
    """A registered `player`, if the client proved to be one, and the name to show."""

    name: str = ""
    player: Player | None = None

    def naming(self, side: Colour) -> list[Event]:
        player = self.player.id if self.player else None
        return [Named(side, self.name, player)] if self.name else []


class Entrants:
    def __init__(
        self, players: Players, standby_seconds: float, control: TimeControl | None
    ) -> None:
        self._players = players
        self._standby_seconds = standby_seconds
        self._control = control
        self._robots: dict[Player, str] = {}  # where each entrant last stood by

    def offer_games(
        self,
        roster: Roster[ChessMatch],
        begin: Callable[[ChessMatch, Sequence[Entrant]], Awaitable[object]],
    ) -> None:
        self._players.offer(
            TournamentGame(roster=roster, seats=tuple(Colour), begin=begin, bots_alone=False)
        )

    def identify(self, address: str, introduction: Introduction) -> Identity:
        player = self._players.identify(address, introduction.player_key)
        return Identity(player.name if player else read_name(introduction.name), player)

    def includes(self, who: Identity) -> bool:
        return self._players.is_entrant(RECORD.kind, who.player)

    def game_of(self, who: Identity) -> int | None:
        return self._players.game_of(RECORD.kind, who.player) if who.player else None

    def stand_by(self, player: Player, sn: str, wait: float, explain: Explain) -> None:
        """A robot has one person, so of two entrants with one `sn`, only the later waits."""
        for other, robot in list(self._robots.items()):
            if robot == sn and other != player:
                del self._robots[other]
                self._players.stop_waiting(RECORD.kind, other, sn)
                if self._players.is_entrant(RECORD.kind, other):
                    explain(Refusal("shared-sn", _SHARED_SN))
        self._robots[player] = sn
        if self._players.game_of(RECORD.kind, player) is None:
            seconds = max(wait, self._standby_seconds)
            self._players.wait(RECORD.kind, player, sn, lambda: None, seconds)
        else:
            explain(Refusal("has-a-game", _HAS_A_GAME))

    def require_free(self, sn: str) -> None:
        """Refuse a robot that an entrant is at."""
        for player, robot in list(self._robots.items()):
            if not self._players.is_entrant(RECORD.kind, player):
                del self._robots[player]
            elif robot == sn:
                raise NotAvailable("that robot is in a tournament, which gives it its games")

    def pairing_events(
        self, entrants: Sequence[Entrant], new_token: Callable[[], str]
    ) -> list[Event]:
        """Stage a game on the robot of each person. White's entrant comes first."""
        seats = dict(zip(Colour, entrants, strict=True))
        robots = {side: each.client for side, each in seats.items() if each.player.level is None}
        if None in robots.values() or len(set(robots.values())) < len(robots):
            raise NotAvailable("each person needs a robot of their own that is standing by")
        (starter, sn), *others = robots.items()
        level, fixture = seats[starter.other].player.level, entrants[0].fixture
        return [
            Staged(sn, new_token(), ELO_OF_LEVEL[level] if level else DEFAULT_ELO, starter),
            *([Configured(control=self._control)] if self._control else []),
            *(OpponentSeated(other, new_token()) for _, other in others),
            *(Named(side, e.player.name, e.player.id, e.player.level) for side, e in seats.items()),
            Paired(fixture.title, fixture.round) if fixture else Paired(),
        ]
