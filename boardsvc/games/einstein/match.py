"""What an EinStein match adds to core's: forfeits, and what follows when a board goes."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Protocol, cast

from boardsvc.core.host import Host
from boardsvc.core.host.players import Player
from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.match import MatchContext
from boardsvc.core.refusal import Refusal
from boardsvc.core.turnclock import TurnClock
from boardsvc.core.turnmatch import Client, TurnMatch
from boardsvc.core.turnrecord.seating import Named
from boardsvc.games.einstein import options, rules
from boardsvc.games.einstein.bot.brain import STRATEGY
from boardsvc.games.einstein.rules import (
    Aborted,
    Dropped,
    Event,
    Game,
    Move,
    Moved,
    Side,
    Terms,
    Victory,
    Won,
)
from boardsvc.games.einstein.wire import MalformedMove

MAX_ILLEGAL_MOVES = 100


class Board(Client, Protocol):
    address: str
    name: str  # a label, or nothing
    player: Player | None

    def await_pairing(self) -> None:
        """It is an entrant, and has no opponent yet."""

    def find_game(self) -> None:
        """Look again at who it is, and so at where it belongs."""


class EinsteinMatch(TurnMatch[Game, Event]):
    """It stores nothing until both seats are taken. Only a registered player's board can come
    back to it, and only within the grace."""

    def __init__(
        self,
        context: MatchContext[Game, Event],
        host: Host,
        with_grace: dict[int, "EinsteinMatch"],
    ) -> None:
        super().__init__(context, host, STRATEGY, host.settings[options.TURN_TIMEOUT])
        self._layout = host.settings[options.LAYOUT]
        self._view = host.settings[options.VIEW]
        self._grace = host.settings[options.GRACE]
        self._with_grace = with_grace
        self._illegal_moves = 0
        self._grace_clocks: dict[Side, TurnClock[Event]] = {}
        self._cut_off = set(self.seating.people)  # by the server's own restart
        if self.phase is Phase.PLAYING:
            self._enter_with_grace()
            self.await_absent()

    @property
    def boards(self) -> dict[Side, Board]:
        return cast(dict[Side, Board], dict(self.clients))

    @property
    def absent_players(self) -> list[int]:
        people = self.seating.people
        return [player for side in self._grace_clocks if (player := people[side].player)]

    @property
    def in_use(self) -> bool:
        return super().in_use or bool(self._grace_clocks)

    def side_of(self, player: Player) -> Side | None:
        people = self.seating.people
        return next((side for side in people if people[side].player == player.id), None)

    def viewpoint(self, side: Side) -> rules.Viewpoint:
        mirrored = side is Side.BLUE and self._view is options.View.MIRRORED
        return rules.MIRRORED if mirrored else rules.UPRIGHT

    def decide_start(self, state: Game, bots: Sequence[Side]) -> Sequence[Event]:
        started, rolled = rules.decide_start(self._layout, self.random, tuple(bots))
        terms = [Terms(self._grace)] if self._grace else []
        return [started, *self._decide_names(rules.apply(state, started)), *terms, rolled]

    def decide_tournament_start(self, players: Mapping[Side, Player]) -> Sequence[Event]:
        bots = tuple(side for side in Side if players[side].level)
        started, rolled = rules.decide_start(self._layout, self.random, bots)
        names = [Named(side, each.name, each.id, each.level) for side, each in players.items()]
        grace = options.TOURNAMENT_GRACE if self._grace is None else self._grace
        return [started, *names, Terms(grace, tournament=True), rolled]

    def decide_move(self, seat: Side, move: Move | MalformedMove) -> Sequence[Event]:
        rules.open_roll(self.state, seat)
        try:
            if isinstance(move, MalformedMove):
                raise Refusal("malformed-move", move.reason)
            return rules.decide_move(self.state, seat, move, self.random, self.viewpoint(seat))
        except Refusal:
            self._illegal_moves += 1
            if self._illegal_moves < MAX_ILLEGAL_MOVES:
                raise
            return [Won(seat.opponent, Victory.ILLEGAL_MOVES)]

    def decide_timeout(self) -> Sequence[Event]:
        turn = self.state.turn
        return [Won(turn.opponent, Victory.TIMEOUT)] if turn else []

    def turn_changed(self, seat: Side | None) -> None:
        self._illegal_moves = 0

    def announce(self, event: Event) -> None:
        if type(event) is Moved:  # boards hear of it with the roll or the win that follows
            return
        if type(event) is Terms or type(event) is Named:
            self._enter_with_grace()
        super().announce(event)

    def arrived(self, seat: Side) -> None:
        self._cut_off.discard(seat)
        if seat in self._grace_clocks:
            self._grace_clocks.pop(seat).stop()

    def release(self) -> None:
        super().release()
        if self._with_grace.get(self.id) is self:
            del self._with_grace[self.id]
        while self._grace_clocks:
            self._grace_clocks.popitem()[1].stop()

    def note_names(self) -> None:
        """A board has said who it is, which may be after the start."""
        self.insist(lambda: self._decide_names(self.state) if self.phase is Phase.PLAYING else [])

    def give_up(self, board: Board, side: Side) -> None:
        """With `abort,` a board asks for no grace."""
        self.leave(board)
        lost = Won(side.opponent, Victory.RESIGNATION)
        ending: Won | Aborted = lost if self.state.terms.tournament else Aborted(side)
        self.insist(lambda: [] if self.phase is Phase.FINISHED else [ending])

    def break_off(self, board: Board, ending: Aborted | Dropped) -> None:
        def decide() -> Sequence[Event]:
            if self.phase is Phase.FINISHED:
                return []
            person, terms = self.seating.people.get(ending.side), self.state.terms
            if not (terms.tournament or (terms.grace and person and person.player)):
                return [ending]
            self.await_absent()
            return []

        self.leave(board)
        self.insist(decide)

    def await_absent(self) -> None:
        """Begin the grace of each registered player whose board is not here."""
        for side, person in self.seating.people.items():
            if self.released or not person.player or side in (*self.clients, *self._grace_clocks):
                continue
            decide = partial(self._decide_absence, side)
            if grace := self.state.terms.grace:
                self._grace_clocks[side] = TurnClock(self, grace, decide)
                self._grace_clocks[side].start()
            else:
                self.insist(decide)

    def _decide_absence(self, side: Side) -> Sequence[Event]:
        if self.phase is not Phase.PLAYING or side in self.clients:
            return []
        if side in self._cut_off and self.state.terms.tournament:
            return [Stopped(StopReason.INTERRUPTED)]  # so it is played again, and costs no point
        if side.opponent not in (*self.clients, *self.seating.bots):
            return [Stopped(StopReason.ABANDONED)]
        return [Won(side.opponent, Victory.ABSENCE)]

    def _decide_names(self, state: Game) -> list[Named]:
        names = []
        for side, board in self.boards.items():
            player, person = board.player, state.seating.people[side]
            named = Named(side, player.name, player.id) if player else Named(side, board.name)
            if (named.name, named.player) != (person.name, person.player):
                names.append(named)
        return names

    def _enter_with_grace(self) -> None:
        has_player = any(person.player for person in self.seating.people.values())
        if has_player and self.state.terms.grace and not self.released:
            self._with_grace[self.id] = self
