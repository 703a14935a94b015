"""Who the people at the robots are, and the games that a tournament gives them."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeAlias

from attrs import frozen

from boardsvc.core.clock import IClock
from boardsvc.core.host.players import Entrant, Player, Players, TournamentGame
from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms.admission import Claim, Ruling, identify, rule_on
from boardsvc.core.roster import Roster
from boardsvc.core.text.names import read_name
from boardsvc.core.turnrecord.seating import Named
from boardsvc.games.chessrobot.lobby.robots import NotAvailable
from boardsvc.games.chessrobot.match import ChessMatch
from boardsvc.games.chessrobot.record import RECORD
from boardsvc.games.chessrobot.rules.commands import Introduction, Standby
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
_ELSEWHERE = "the entrant of this address is at another robot, or showed a key; you are a guest"
_HAS_A_GAME = (
    "you have a tournament game already; stand by with its `sn` and `resume`, "
    "or ask the operator to replay it"
)


@frozen
class Identity:
    """The name to show, and the client's `claim` if it is a registered player."""

    name: str = ""
    claim: Claim | None = None

    @property
    def player(self) -> Player | None:
        return self.claim.player if self.claim else None

    def naming(self, side: Colour) -> list[Event]:
        player = self.player.id if self.player else None
        return [Named(side, self.name, player)] if self.name else []

    def takes(self, player_id: int | None, taken_with_key: bool) -> bool:
        """Whether it gets that player's seat. No connection holds a seat in chess."""
        if self.claim is None or self.claim.player.id != player_id:
            return False
        return rule_on(self.claim, held=False, taken_with_key=taken_with_key) is Ruling.GRANTED


@frozen
class _Place:
    """Where an entrant last stood by, and until when that holds."""

    sn: str
    by_key: bool
    until: float


class Entrants:
    def __init__(
        self, players: Players, clock: IClock, standby_seconds: float, control: TimeControl | None
    ) -> None:
        self._players = players
        self._clock = clock
        self.standby_seconds = standby_seconds
        self._control = control
        self._places: dict[Player, _Place] = {}

    def offer_games(
        self,
        roster: Roster[ChessMatch],
        begin: Callable[[ChessMatch, Sequence[Entrant]], Awaitable[object]],
    ) -> None:
        self._players.offer(
            TournamentGame(roster=roster, seats=tuple(Colour), begin=begin, bots_alone=False)
        )

    def identify(self, address: str, introduction: Introduction) -> Identity:
        claim = identify(self._players, address, introduction.player_key)
        return Identity(claim.player.name if claim else read_name(introduction.name), claim)

    def identify_robot(self, who: Identity, standby: Standby, explain: Explain) -> Identity:
        """A second robot at an entrant's address is a guest while the first is there."""
        place = self._places.get(who.claim.player) if who.claim and self.includes(who) else None
        if who.claim is None or place is None:
            return who
        is_there = place.until >= self._clock.seconds() or self.game_of(who) is not None
        held, with_key = is_there and place.sn != standby.sn, is_there and place.by_key
        if rule_on(who.claim, held=held, taken_with_key=with_key) is Ruling.GRANTED:
            return who
        explain(Refusal("entrant-is-elsewhere", _ELSEWHERE))
        return Identity(read_name(standby.who.name))

    def includes(self, who: Identity) -> bool:
        return self._players.is_entrant(RECORD.kind, who.player)

    def game_of(self, who: Identity) -> int | None:
        return self._players.game_of(RECORD.kind, who.player) if who.player else None

    def stand_by(self, claim: Claim, sn: str, wait: float, explain: Explain) -> None:
        """A robot has one person, so of two entrants with one `sn`, only the later waits."""
        player, seconds = claim.player, max(wait, self.standby_seconds)
        for other, place in list(self._places.items()):
            if place.sn == sn and other != player:
                del self._places[other]
                self._players.stop_waiting(RECORD.kind, other, sn)
                if self._players.is_entrant(RECORD.kind, other):
                    explain(Refusal("shared-sn", _SHARED_SN))
        self._places[player] = _Place(sn, claim.by_key, self._clock.seconds() + seconds)
        if self._players.game_of(RECORD.kind, player) is None:
            self._players.wait(RECORD.kind, player, sn, lambda: None, seconds)
        else:
            explain(Refusal("has-a-game", _HAS_A_GAME))

    def place(self, claim: Claim, sn: str) -> None:
        """The entrant's game is on that robot, to which its seat may have moved."""
        if (place := self._places.get(claim.player)) and place.sn != sn:
            until = self._clock.seconds() + self.standby_seconds
            self._places[claim.player] = _Place(sn, claim.by_key, until)

    def require_free(self, sn: str) -> None:
        """Refuse a robot that an entrant is at."""
        for player, place in list(self._places.items()):
            if not self._players.is_entrant(RECORD.kind, player):
                del self._places[player]
            elif place.sn == sn:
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
        places = {side: self._places.get(each.player) for side, each in seats.items()}
        keyed = tuple(side for side, place in places.items() if place and place.by_key)
        return [
            Staged(sn, new_token(), ELO_OF_LEVEL[level] if level else DEFAULT_ELO, starter),
            *([Configured(control=self._control)] if self._control else []),
            *(OpponentSeated(other, new_token()) for _, other in others),
            *(Named(side, e.player.name, e.player.id, e.player.level) for side, e in seats.items()),
            Paired(fixture.title, fixture.round, keyed) if fixture else Paired(keyed=keyed),
        ]
