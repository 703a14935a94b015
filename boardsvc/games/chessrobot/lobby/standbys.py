"""A robot stands by: whether it is the one that has its `sn`, and which game it is given."""

from collections.abc import Sequence

from attrs import frozen

from boardsvc.core.clock import IClock
from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.games.chessrobot.lobby.cluster_presence import ClusterPresence
from boardsvc.games.chessrobot.lobby.entrants import Entrants, Explain, Identity
from boardsvc.games.chessrobot.lobby.games import Games, Seat, new_token
from boardsvc.games.chessrobot.lobby.robots import Robots
from boardsvc.games.chessrobot.match import ChessMatch
from boardsvc.games.chessrobot.record import RECORD, STAGED_SECONDS
from boardsvc.games.chessrobot.rules.commands import Standby
from boardsvc.games.chessrobot.rules.events import Colour, Reseated

#: For this long after its last event, a game in play keeps its robot.
IN_PLAY_SECONDS = 600.0
#: A robot whose standby is answered within this time is taken to be there for the reply.
PROMPT_SECONDS = 1.0

_NOT_THE_ENTRANT = (
    "a tournament's game waits on that `sn` for another player; "
    "send that player's `player_key`, or give this robot an `sn` of its own"
)
_SN_IN_USE = "a robot at another address has that `sn`; give each robot its own"
_FAIR_PLAY = "that robot's game is on Lichess, where only a person may make the moves"


@frozen
class _Claimant:
    """A robot's key proves it. An address only tells it from robots at other addresses."""

    sn: str
    address: str
    has_key: bool
    who: Identity

    def objection_to(self, seat: Seat) -> Refusal | None:
        terms = seat.match.state.terms
        holder = terms.seating.people[seat.side]
        if terms.pairing is not None:
            is_entrant = self.who.takes(holder.player, seat.side in terms.pairing.keyed)
            return None if is_entrant else Refusal("not-the-entrant", _NOT_THE_ENTRANT)
        is_own = self.has_key or holder.address in ("", self.address)
        return None if is_own else Refusal("sn-in-use", _SN_IN_USE)


class Standbys:
    def __init__(
        self, games: Games, robots: Robots | ClusterPresence, entrants: Entrants, clock: IClock
    ) -> None:
        self._games = games
        self._robots = robots
        self._entrants = entrants
        self._clock = clock

    async def recover(self) -> None:
        """Learn which robots have games, so that no plain standby has to ask the journal."""
        waiting, playing = [
            await self._games.roster.stored(phase) for phase in (Phase.WAITING, Phase.PLAYING)
        ]
        for row in sorted(playing, key=lambda row: row.updated) + waiting:
            self.game_changed(row)
        spawn(self._games.start_clocks(playing + waiting))

    def game_changed(self, row: MatchRow, events: Sequence[object] = ()) -> None:
        self._robots.game_changed(row)

    async def stand_by(
        self, standby: Standby, address: str, has_key: bool, explain: Explain
    ) -> Seat | None:
        """The robot's staged game, or one in play that it may resume. Else it is available.

        A robot is given its game only on its person's turn, as it then asks for a move.
        """
        arrived = self._clock.seconds()
        who = self._entrants.identify(address, standby.who)
        if (own := self._entrants.game_of(who)) is not None:
            await self._bring_seat(own, _Claimant(standby.sn, address, has_key, who))
        who = self._entrants.identify_robot(who, standby, explain)
        robot = _Claimant(standby.sn, address, has_key, who)
        deadline = arrived + standby.wait
        seat = await self._resume(robot) if standby.resume else None
        objection = None if seat else await self._bind(robot, standby.wait)
        if seat is None and objection is None:
            seat = await self._await_game(robot, standby.wait, explain)
            objection = robot.objection_to(seat) if seat else None
        if seat and standby.automatic and seat.match.state.terms.lichess:
            objection = Refusal("fair-play", _FAIR_PLAY)
        if objection:
            explain(objection)
            # Or a robot that relies on `wait` would ask again at once, for ever.
            await self._games.sleep(deadline - self._clock.seconds())
            return None
        if seat is None:
            return None
        seat = await self._await_turn(seat, deadline - self._clock.seconds())
        is_due = seat.has_turn and (standby.resume or seat.match.phase is Phase.WAITING)
        if not (is_due and seat.is_at(robot.sn)):
            return None
        await seat.match.name(seat.side, who.naming(seat.side))
        is_prompt = self._clock.seconds() - arrived < PROMPT_SECONDS
        await seat.match.note_collection(seat.side, certain=is_prompt)
        return seat if seat.is_at(robot.sn) else None

    async def make_way(self, sn: str) -> None:
        """A robot that stands by is not kept from a new game by a friend who has not come."""
        match = await self.current_game(sn)
        if match and self._is_overdue(match) and await self._robots.address_of(sn):
            await _lapse(match)
            await self._robots.stand_by(sn)

    async def current_game(self, sn: str) -> ChessMatch | None:
        """The game that is staged on that robot, or that it is in the middle of."""
        if (row := await self._robots.game_of(sn)) is None:
            return None
        if row.phase is Phase.WAITING:
            match = await self._still_staged(row.id)
            return match if match and match.is_on(sn) else None
        is_recent = self._games.quiet_for(row) < IN_PLAY_SECONDS
        return await self._games.readable(row.id) if is_recent else None

    async def collect(self, sn: str, available: bool) -> Seat | None:
        while (game_id := await self._robots.stand_by(sn, available)) is not None:
            if match := await self._still_staged(game_id):
                return Seat.at(match, sn) if match.is_on(sn) else None
            await self._robots.withdraw(game_id)
        return None

    async def _bind(self, robot: _Claimant, wait: float) -> Refusal | None:
        match = await self.current_game(robot.sn)
        if match and (objection := robot.objection_to(Seat.at(match, robot.sn))):
            if not self._is_overdue(match) or await self._robots.address_of(robot.sn):
                return objection
            await _lapse(match)  # or a robot with a new address would be locked out for a day
            match = None
        is_proven = robot.has_key or match is not None
        if await self._robots.bind(robot.sn, robot.address, wait, force=is_proven):
            return None
        return Refusal("sn-in-use", _SN_IN_USE)

    async def _bring_seat(self, game_id: int, robot: _Claimant) -> None:
        """Before its first move, an entrant's seat comes to this robot from one that has gone
        without collecting it. A key also takes it from one that had only the address."""
        match, claim = await self._games.readable(game_id), robot.who.claim
        if match is None or claim is None or (pairing := match.state.terms.pairing) is None:
            return
        game, robots = match.state, match.state.terms.robots
        side = next((each for each in robots if not robot.objection_to(Seat(match, each))), None)
        if side is None:
            return
        if not match.is_on(robot.sn) and side not in game.begun:
            outranks = claim.by_key and side not in pairing.keyed
            if (outranks or await self._has_gone(match, side)) and await self._is_free(robot):
                moved = Reseated(side, robot.sn, new_token(), outranks)
                await match.submit(lambda: [moved] if match.state is game and not game.end else [])
        if Seat(match, side).is_at(robot.sn):
            self._entrants.place(claim, robot.sn)

    async def _has_gone(self, match: ChessMatch, side: Colour) -> bool:
        return (
            side not in match.state.terms.collected
            # A restart forgets who stood by, so the robot gets the time to do so again.
            and self._games.quiet_for(match.row) >= self._entrants.standby_seconds
            and await self._robots.address_of(match.state.terms.robots[side]) is None
        )

    async def _is_free(self, robot: _Claimant) -> bool:
        is_own = await self._robots.address_of(robot.sn) in (None, robot.address)
        is_real = robot.sn not in self._robots.simulated
        return is_own and is_real and await self.current_game(robot.sn) is None

    async def _resume(self, robot: _Claimant) -> Seat | None:
        """An entrant goes back only to its tournament's game."""
        is_entrant, own = self._entrants.includes(robot.who), self._entrants.game_of(robot.who)

        def fits(seat: Seat) -> bool:
            if robot.objection_to(seat):
                return False
            if is_entrant:
                return seat.match.id == own
            # A simulated robot's game has no address, and so no robot to go back to.
            return robot.has_key or bool(seat.match.state.terms.seating.people[seat.side].address)

        match = await self._games.newest(robot.sn, fits)
        if match is None or match.phase is not Phase.PLAYING:
            return None
        match.touch()
        await self._robots.resume(robot.sn, match.row)
        return Seat.at(match, robot.sn)

    async def _await_game(self, robot: _Claimant, wait: float, explain: Explain) -> Seat | None:
        available = not self._entrants.includes(robot.who)
        seat = await self.collect(robot.sn, available)
        if seat and not (available or seat.has_turn or seat.match.state.terms.pairing):
            await _lapse(seat.match)  # or its tournament would wait for a friend who never comes
            seat = await self.collect(robot.sn, available)
        if seat is None and robot.who.claim and not available:
            self._entrants.stand_by(robot.who.claim, robot.sn, wait, explain)
        if seat is None and wait:
            await self._robots.wait_for_game(robot.sn, wait, available)
            seat = await self.collect(robot.sn, available)
        return seat

    async def _await_turn(self, seat: Seat, seconds: float) -> Seat:
        if seat.has_turn or seconds <= 0:
            return seat
        match = await self._games.watch(
            seat.match.id, seconds, lambda game: game.end or seat.has_turn_in(game)
        )
        return Seat(match, seat.side)

    async def _still_staged(self, game_id: int) -> ChessMatch | None:
        match = await self._games.readable(game_id)
        if match is None or match.phase is not Phase.WAITING:
            return None
        # Standbys keep the match loaded, but must not keep it from lapsing.
        if self._games.quiet_for(match.row) >= RECORD.idle_limit(match.state) and not match.busy:
            await _lapse(match)
            return None
        return match

    def _is_overdue(self, match: ChessMatch) -> bool:
        """Whether it waits for a friend, past the time at which another staged game lapses."""
        is_invitation = match.phase is Phase.WAITING and match.state.terms.invites_friend
        return is_invitation and self._games.quiet_for(match.row) >= STAGED_SECONDS


async def _lapse(match: ChessMatch) -> None:
    lapsed = Stopped(StopReason.ABANDONED)
    await match.submit(lambda: [lapsed] if match.phase is Phase.WAITING else [])
