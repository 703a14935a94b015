"""The Protocol/Factory pair that boards talk to."""

from collections.abc import Awaitable

from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Factory

from boardsvc.core.commands import SILENCE, CommandConnection
from boardsvc.core.host import Host
from boardsvc.core.interfaces.journal import LeaseLost
from boardsvc.core.lifecycle import Phase, Stopped
from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms import Arrival, Client, Leaving, Player, Rooms
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.games.einstein import options, rules, wire
from boardsvc.games.einstein.introduction import Key, KeyMask, Name
from boardsvc.games.einstein.match import EinsteinMatch
from boardsvc.games.einstein.record import RECORD
from boardsvc.games.einstein.rules import Aborted, Dropped, Event, Game, Side, Victory

#: For the rest of a move that has begun. Sketches often give a modem a second between writes.
REST_OF_MOVE_WITHIN = 2.0
KEY_WITHIN = 1.0


class BoardProtocol(CommandConnection[wire.Command], Client):
    kind = "einstein"
    unterminated_cure = "end each word and number with a comma"

    def __init__(self, host: Host, rooms: Rooms[EinsteinMatch]) -> None:
        self._tokens = wire.TokenParser()
        super().__init__(host.connections, self._tokens, gap=host.settings[options.GAP])
        self._rooms = rooms
        # A node that has died may have left a game that awaits a key.
        self._may_be_awaited = host.registry.cluster.shared and host.settings[options.GRACE]
        self._name = ""
        self._key: Key | None = None
        self._key_mask = KeyMask()
        self._wait_for_key = Timer(self.clock, self.look_again)
        self._arrival: Arrival | None = None
        self._match: EinsteinMatch | None = None
        self._side = Side.RED
        self._viewpoint = rules.UPRIGHT
        self._turned_away = True  # until it is known to be within the limits
        self._told_to_wait = False
        self._wants_bot = self._wants_reasons = False
        self._has_spoken = self._has_moved = False
        self._ask_again = Timer(self.clock, self._ask_after_damage)
        self._answered = False  # whether the last bytes to come have had a reply
        self._asked_inside_move = False
        self._pauses_inside_moves = False

    def opened(self) -> None:
        self.write_through()
        self._turned_away = False
        if self._may_be_awaited or self._rooms.awaits_keys:
            self._wait_for_key.start(KEY_WITHIN)
        else:
            self.look_again()

    def look_again(self) -> None:
        spawn(self._find_game())

    def identified(self, player: Player | None) -> None:
        self.trace.player = player.id if player else None
        self.trace.name = player.name if player else self._name

    def keep_waiting(self) -> None:
        self.engage("waiting for its next game in a tournament")
        self._say_wait()

    def remind(self) -> None:
        """With any open prompt, as a sketch may take an `update` for the end of its turn."""
        if self._match is None:
            self._say_wait(again=True)
        else:
            self._send_state(self._match.state)

    def move_refused(self) -> None:
        """The wire has no word for an error. Being asked again is the nearest thing."""
        self.remind()

    def without_secrets(self, data: bytes) -> bytes:
        return self._key_mask.mask(data)

    def seated(self, match: EinsteinMatch, seat: Side) -> None:
        self._match, self._side, self._viewpoint = match, seat, match.viewpoint(seat)
        self.engage(seat.value, match.id)
        if match.phase is Phase.PLAYING:
            self._send_state(match.state)
        elif len(match.clients) == 1:
            self._say_wait()
            if self._wants_bot:
                match.fill_with_bots()

    def unseated(self, refusal: Refusal) -> None:
        self._leave()
        if isinstance(refusal, LeaseLost):  # the game goes on, so it must not hear `abort,`
            self.refuse(refusal)
            self.close()
        else:
            self.expel(refusal)

    def received(self, data: bytes) -> None:
        self._ask_again.cancel()
        self._answered = False
        super().received(data)
        if self._tokens.is_between_commands:
            return
        if self._answered:
            self._tokens.forget_skipped()
        elif self._tokens.inside_a_move:
            if not self._pauses_inside_moves:
                self._ask_again.start(REST_OF_MOVE_WITHIN)
        elif self._tokens.skipped_a_move:
            self._ask_again.start(SILENCE)

    def handle(self, command: wire.Command) -> Awaitable[object] | None:
        match command:
            case rules.Move() | wire.MalformedMove():
                return self._move(command)
            case Name() | Key():
                return self._introduce(command)
            case wire.Explain():
                self._wants_reasons = True
            case wire.Start():
                if self._has_spoken:  # the first was answered on connecting
                    self.remind()
                self._has_spoken = True
            case wire.CallBot():
                self._wants_bot = True
                if self._match is not None and self._match.free_seats:
                    self._match.fill_with_bots()
            case wire.Abort():
                self._leave(Leaving.RESIGNED)
                self.close()
        return None

    def _move(self, move: rules.Move | wire.MalformedMove) -> Awaitable[object]:
        self._has_spoken = True
        if self._match is None or self._arrival is None:
            self._say_wait(again=True)
            raise rules.OutOfTurn()
        self._has_moved = True
        if self._asked_inside_move:
            # If it has finished the move that seemed cut off, it is only slow. More prompts
            # would make it answer old positions.
            self._pauses_inside_moves |= type(move) is rules.Move
            self._asked_inside_move = False
        return self._match.move(self._arrival, move)

    def explain(self, refusal: Refusal) -> None:
        if refusal.code == "unfinished-move":
            self._asked_inside_move = False
        if self._wants_reasons:
            self.send(wire.explanation(refusal))
        if self._turned_away:
            self.send(wire.ABORT)

    def expel(self, refusal: Refusal) -> None:
        self._leave(refusal=refusal)
        self._turned_away = True
        super().expel(refusal)

    def departed(self) -> None:
        self._leave()

    def say_goodbye(self) -> None:
        if self._match is None or not RECORD.can_resume(self._match.row):
            self.send(wire.ABORT)

    def tell(self, event: Event, game: Game) -> None:
        match event:
            case rules.Rolled():  # one follows the start, and each move but the last
                self._send_state(game)
            case rules.Won(side, by):
                if by in (Victory.GOAL, Victory.CAPTURE):
                    self._send_state(game)
                self.send(wire.WIN if side is self._side else wire.LOSE)
                self.close()
            case Aborted() | Dropped() | Stopped():
                self.send(wire.ABORT)
                self.close()

    def frames(self, data: bytes) -> tuple[bytes, ...]:
        update, word, piece = data.partition(b"move,")
        return (update, word + piece) if word and update.startswith(b"update,") else (data,)

    async def _introduce(self, said: Name | Key) -> None:
        if self._has_moved or (self._name if isinstance(said, Name) else self._key):
            raise Refusal("late-name", "send one `name` and one `key`, before the first move")
        if isinstance(said, Key):
            self._key = said
            await self._find_game()
            return
        self._name = said.text
        if (arrival := self._arrival) is not None:
            arrival.name = said.text
            if self._match is not None:
                self._match.note_identity(arrival)
        self.identified(arrival.player if arrival else None)

    async def _find_game(self) -> None:
        """A board that has a seat keeps it, unless it turns out to be expected elsewhere."""
        self._wait_for_key.cancel()
        if self.closing:
            return
        former, arrival = self._arrival, self._identify()
        try:
            if former is not None and await self._rooms.stays(former, arrival):
                return
            if self.closing or self._arrival is not former:
                return
            self._arrival, self._match = arrival, None
            if not await self._rooms.take_own_place(arrival):
                await self._rooms.join_any(arrival)
        except Refusal as refusal:
            if not self.closing:
                self.expel(refusal)

    def _identify(self) -> Arrival:
        """With a wrong key it plays as a guest, as its sketch may be from another day."""
        try:
            return self._rooms.identify(
                self, self._key.text if self._key else None, name=self._name
            )
        except Refusal as refusal:
            self.refuse(refusal)
        self.identified(None)
        return Arrival(self, name=self._name)

    def _say_wait(self, again: bool = False) -> None:
        if again or not self._told_to_wait:
            self._told_to_wait = True
            self.send(wire.WAIT)

    def _leave(self, how: Leaving = Leaving.DROPPED, refusal: Refusal | None = None) -> None:
        self._ask_again.close()
        self._wait_for_key.close()
        arrival, self._arrival, self._match = self._arrival, None, None
        if arrival is not None:
            self._rooms.leave(arrival, how, refusal)

    def _ask_after_damage(self) -> None:
        inside = self._tokens.inside_a_move
        damaged = (inside or self._tokens.skipped_a_move) and self.caught_up
        self._tokens.forget_skipped()
        if damaged and self._match is not None and self._match.state.turn is self._side:
            self._asked_inside_move = inside
            self._send_state(self._match.state)

    def _send_state(self, game: Game) -> None:
        self._answered = True
        self._ask_again.cancel()
        if not game.started:
            self.send(wire.WAIT)
            return
        update = wire.update(self._viewpoint.cells(game.cells))
        if game.roll is None or game.roll.side is not self._side:
            self.send(update)
            return
        prompt = wire.prompt(self._viewpoint.piece(rules.movable(game.cells, game.roll)[0]))
        apart = self.send_queue.gap
        if apart:
            self.send(update)
        self.send(prompt if apart else update + prompt)


class BoardFactory(Factory[BoardProtocol]):
    def __init__(self, host: Host, rooms: Rooms[EinsteinMatch]) -> None:
        self._host = host
        self._rooms = rooms

    def buildProtocol(self, addr: IAddress | None) -> BoardProtocol:
        return BoardProtocol(self._host, self._rooms)
