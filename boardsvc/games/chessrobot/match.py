"""One running game. A person's move and the engine's reply are decided, and kept, together."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from random import Random
from typing import TypeAlias

import chess
from attrs import frozen

from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.lifecycle import Phase
from boardsvc.core.match import Match, MatchContext
from boardsvc.core.refusal import Unavailable
from boardsvc.core.scheduling.shared_result import SharedResult
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.core.text.json import JSONObject
from boardsvc.core.turnclock import Uptime
from boardsvc.games.chessrobot.engines.engine import Engine, Position
from boardsvc.games.chessrobot.rules import clock, offers, referee
from boardsvc.games.chessrobot.rules.commands import (
    Ask,
    GameOver,
    NotInATournament,
    OutOfStep,
    Play,
)
from boardsvc.games.chessrobot.rules.events import (
    Colour,
    Ended,
    Event,
    Hinted,
    Offered,
    Paused,
    Proposal,
    Refused,
    Resumed,
    TakenBack,
    Timed,
)
from boardsvc.games.chessrobot.rules.game import Game
from boardsvc.games.chessrobot.rules.offers import Outcome, Ruling
from boardsvc.games.chessrobot.rules.turns import RULES

#: How soon to try again to record that a flag has fallen.
FLAG_RETRY_SECONDS = 1.0
MOST_REFUSALS_NOTED = 100

#: Asks Lichess for what our own rules would have done in a match.
AskLichess: TypeAlias = Callable[["ChessMatch", Event], Awaitable[Outcome]]


@frozen
class _Thinking:
    """The person has made `move` in `game`, and the engine's answer is on the way."""

    game: Game
    move: chess.Move
    shared: SharedResult[Game]


async def engine_move(engine: Engine, game: Game, random: Random) -> list[Event]:
    move = await engine.choose(Position.of_game(game), game.terms.elo)
    return RULES.play(game, game.turn, move, random)


class ChessMatch(Match[Game, Event]):
    """Each command gives the game as it left it, from which a retry gets the same reply.

    Any node of a cluster may hold a copy, so the only timer is one that any copy may act on.
    """

    def __init__(
        self,
        context: MatchContext[Game, Event],
        engine: Engine,
        uptime: Uptime,
        ask_lichess: AskLichess,
    ) -> None:
        super().__init__(context)
        self._engine = engine
        self._uptime = uptime
        self._ask_lichess = ask_lichess
        self._thinking: _Thinking | None = None
        self._turn_began = self._moment_of(self.state.timed)
        self._released = False
        self._flag_timer = Timer(self.clock, lambda: spawn(self._watch_flag()))
        self._set_flag_timer()

    @property
    def in_use(self) -> bool:
        return clock.flag_can_fall(self.state)

    def announce(self, event: Event) -> None:
        if isinstance(event, Timed):
            self._turn_began = self._moment_of(event)
        if self.state.terms.setup.control:
            self._set_flag_timer()

    def release(self) -> None:
        self._released = True
        self._flag_timer.cancel()

    def is_on(self, sn: str) -> bool:
        return sn in self.state.terms.robots.values()

    def clock_reading(self) -> JSONObject | None:
        return clock.reading(self.state, self._waited())

    async def play(self, side: Colour, play: Play) -> Game:
        if not self.state.terms.between_people:
            return await self._play_engine(side, play)

        def decide() -> Sequence[Event]:
            move = referee.judge(self.state, side, play)
            if move is None:
                return []
            events = RULES.play(self.state, self.state.turn, move, self.random)
            if self.state.terms.lichess:
                return self._pressing(events[:1], self._waited())  # Only Lichess ends its game.
            return self._pressing(events, self._waited())

        await self._drop_fallen_flag()
        await self.submit(decide)
        return self.state

    async def resign(self, side: Colour) -> Game:
        await self._rule(lambda: Ruling(Outcome.DONE, referee.resign(self.state, side)))
        return self.state

    async def abort(self, side: Colour) -> Game:
        await self._rule(lambda: Ruling(Outcome.DONE, referee.abort(self.state, side)))
        return self.state

    async def take_back(self, side: Colour, ask: Ask) -> Outcome:
        self._require_engine_idle()
        return await self._rule(lambda: offers.take_back(self.state, side, ask))

    async def put_back(self, side: Colour, ply: int) -> Outcome:
        """Offer a takeback, as that side's sensors showed the position before at that `ply`."""

        def rule() -> Ruling:
            still_so = self.state.end is None and self.state.ply == ply
            return offers.put_back(self.state, side) if still_so else Ruling(Outcome.DECLINED)

        return await self._rule(rule)

    async def pause(self, side: Colour, ask: Ask, what: Proposal) -> Outcome:
        return await self._rule(lambda: offers.pause(self.state, side, ask, what))

    async def note_refusal(self, side: Colour) -> None:
        def decide() -> Sequence[Event]:
            terms = self.state.terms
            has_room = terms.refusals.count(side) < MOST_REFUSALS_NOTED
            return (
                [Refused(side)] if terms.in_tournament and has_room and not self.state.end else []
            )

        if decide():
            with suppress(JournalFailure):
                await self.submit(decide)

    async def draw(self, side: Colour, ask: Ask) -> Outcome:
        async def rule() -> Ruling:
            game = self.state
            ruling = offers.draw(game, side, ask)
            match ruling.events:
                case [Offered() as offer] if not game.terms.between_people:
                    analysis = await self._engine.analyse(Position.of_game(game))
                    return offers.engines_answer(game, offer, -analysis.score)
            return ruling

        self._require_engine_idle()
        return await self._rule(rule)

    async def follow(self, side: Colour) -> None:
        if offers.follow(self.state, side):
            await self.submit(lambda: offers.follow(self.state, side))

    async def note_collection(self, side: Colour, certain: bool) -> None:
        def decide() -> Sequence[Event]:
            return clock.collect(self.state, side, certain, self.clock.date())

        if self.state.terms.in_tournament and decide():
            with suppress(JournalFailure):  # The entrant is then awaited, which costs it nothing.
                await self.submit(decide)

    async def name(self, side: Colour, naming: Sequence[Event]) -> None:
        """Say who has a seat, unless the start has. Later, only games going well would be owned."""

        def decide() -> Sequence[Event]:
            is_named = self.state.terms.seating.people[side].name
            return [] if is_named or self.state.end or side in self.state.begun else naming

        if decide():
            await self.submit(decide)

    async def hint(self) -> chess.Move:
        if self.state.terms.in_tournament:
            raise NotInATournament("hints")
        if self.state.terms.between_people:
            raise OutOfStep("no-hints", "there are no hints in a game between people")
        if self.state.ending is not None:
            raise GameOver(self.state.ending)
        self._require_engine_idle()

        def note_hint() -> Sequence[Event]:
            if self.state.ending is not None:
                raise GameOver(self.state.ending)
            return [] if self.state.terms.helped else [Hinted()]

        async def best() -> chess.Move:
            move = (await self._engine.analyse(Position.of_game(self.state))).move
            await self.submit(note_hint)
            return move

        return await SharedResult[chess.Move]().run(best())

    async def move_by_engine(self) -> None:
        """Make one half-move for whichever side has the turn, in a game that only bots play."""
        await self.submit(
            lambda: [] if self.state.end else engine_move(self._engine, self.state, self.random)
        )

    async def _play_engine(self, side: Colour, play: Play) -> Game:
        self.touch()
        if self._thinking is None and self._flag_has_fallen():
            await self._drop_fallen_flag()
        if thinking := self._thinking:
            if referee.plays(thinking.game, side, play, thinking.move):
                return await thinking.shared.outcome()
            raise OutOfStep(
                "engine-thinking",
                f"the reply to {thinking.move} is on its way; send that move again to wait for it",
            )
        move = referee.judge(self.state, side, play)
        if move is None:
            return self.state
        self._thinking = _Thinking(self.state, move, SharedResult())
        return await self._thinking.shared.run(self._answer(side, self._thinking))

    async def _answer(self, side: Colour, thinking: _Thinking) -> Game:
        waited = self._waited()
        try:
            await self.submit(lambda: self._exchange(side, thinking, waited))
        finally:
            self._thinking = None
        return self.state

    async def _exchange(self, side: Colour, thinking: _Thinking, waited: float) -> Sequence[Event]:
        game, move = self.state, thinking.move
        # Another command or node got in first, or a commit that seemed to fail had not.
        if game is not thinking.game and not referee.judge(
            game, side, Play(move.uci(), thinking.game.ply)
        ):
            return []
        events = RULES.play(game, side, move, self.random)
        if isinstance(events[-1], Ended):
            return self._pressing(events, waited)
        asked = self._uptime.seconds()
        try:
            events += await engine_move(self._engine, RULES.apply(game, events[0]), self.random)
        except Unavailable:
            self._turn_began += self._uptime.seconds() - asked
            raise
        return self._pressing(events, waited, self._uptime.seconds() - asked)

    async def _rule(self, rule: Callable[[], Ruling | Awaitable[Ruling]]) -> Outcome:
        outcome = Outcome.DONE
        wanted: Event | None = None

        async def decide() -> Sequence[Event]:
            nonlocal outcome, wanted
            ruling = rule()
            ruling = ruling if isinstance(ruling, Ruling) else await ruling
            outcome, events = ruling.outcome, ruling.events
            if events and self.state.terms.lichess:
                wanted = events[-1]
                return []
            ends_turn = events and isinstance(events[-1], TakenBack | Ended | Paused | Resumed)
            has_begun = self.phase is Phase.PLAYING or clock.is_running(self.state)
            if ends_turn and self.state.timed and has_begun:
                return [clock.interrupt(self.state, self._waited(), self.clock.date()), *events]
            return events

        await self._drop_fallen_flag()
        await self.submit(decide)
        return outcome if wanted is None else await self._ask_lichess(self, wanted)

    def _require_engine_idle(self) -> None:
        if thinking := self._thinking:
            raise OutOfStep(
                "engine-thinking", f"the reply to {thinking.move} is on its way; wait for it first"
            )

    def _pressing(
        self, events: list[Event], waited: float, engine_took: float | None = None
    ) -> list[Event]:
        if self.state.paused:  # A move ends a pause that needed no consent.
            events = [Resumed(), *events]
        if self.state.terms.setup.control is None:
            return events
        return [clock.press(self.state, waited, self.clock.date(), engine_took), *events]

    def _moment_of(self, timed: Timed | None) -> float:
        """When its turn began, by this node's playing time. It may have begun at another."""
        return self._uptime.seconds() - (self._uptime.since(timed.began) if timed else 0)

    def _waited(self) -> float:
        """The seconds of this turn for which a move could have been taken."""
        return self._uptime.seconds() - self._turn_began if self.state.timed else 0.0

    def _flag_has_fallen(self) -> bool:
        return (
            clock.flag_can_fall(self.state)
            and clock.seconds_to_flag(self.state, self._waited()) <= 0
        )

    async def _drop_fallen_flag(self) -> None:
        if self._flag_has_fallen():
            await self.submit(
                lambda: clock.fall_of_flag(self.state, self._waited(), self.clock.date())
            )

    def _set_flag_timer(self, at_least: float = 0.0) -> None:
        self._flag_timer.cancel()
        if clock.flag_can_fall(self.state) and not self._released:
            left = clock.seconds_to_flag(self.state, self._waited())
            self._flag_timer.start(max(left + 0.001, at_least))

    async def _watch_flag(self) -> None:
        with suppress(JournalFailure):
            await self._drop_fallen_flag()
        stuck = self._flag_has_fallen() or not self.journal.writable
        self._set_flag_timer(FLAG_RETRY_SECONDS if stuck else 0.0)
