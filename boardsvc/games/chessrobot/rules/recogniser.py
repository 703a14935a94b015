"""Works out, from each change of a board's sensors, when a move is over and which it was."""

from collections.abc import Iterator
from enum import StrEnum

import chess
from attrs import evolve, frozen

from boardsvc.games.chessrobot.rules.commands import Sense
from boardsvc.games.chessrobot.rules.events import Colour, Moved, TakenBack
from boardsvc.games.chessrobot.rules.game import Game
from boardsvc.games.chessrobot.rules.occupancy import Occupancy, misalignment
from boardsvc.games.chessrobot.rules.positions import board_at
from boardsvc.games.chessrobot.rules.sensor_time import SensorTime
from boardsvc.games.chessrobot.rules.trail import (
    Change,
    Reading,
    Trail,
    undoes_flicker,
    unexplained,
)

QUIET_SECONDS = 0.3
#: For what could be half of something else, such as a rook's move that could begin castling.
DOUBT_SECONDS = 2.0
WRONG_SECONDS = 3.0
#: Two people at one board may make this many moves with no quiet between them.
LONGEST_RUN = 4
READINGS_KEPT = 64
#: For one verdict. Readings that no hands gave could otherwise take seconds to search.
MOST_MOVES_TRIED = 400


class BoardState(StrEnum):
    READY = "ready"
    MOVING = "moving"
    OPPONENT = "opponent"
    WRONG = "wrong"


@frozen
class Verdict:
    state: BoardState
    differs: chess.Bitboard
    #: The move to play now.
    move: chess.Move | None = None
    #: The seconds after which the verdict may change with no new reading.
    expires: float | None = None
    reason: str | None = None


@frozen
class _Progress:
    """How far the pieces have followed the game, and the readings since."""

    trail: tuple[Reading, ...] = ()
    #: The game's moves that the board has yet to show, each with the position before it.
    owed: tuple[tuple[str, chess.Move], ...] = ()
    #: The state until the board has shown the position exactly. Pieces that are being set up or
    #: put back pass through what looks like moves.
    until_exact: BoardState | None = None
    #: Whether nothing is known of what led to the trail's first reading.
    blind: bool = True

    def since(self, index: int) -> "_Progress":
        return evolve(self, trail=self.trail[index:], blind=self.blind and index == 0)


class Recogniser:
    """Of the board at which `side` plays. It is told the time, and does no I/O."""

    def __init__(self, game: Game, side: Colour) -> None:
        self._side = side
        self.live = chess.BB_ALL
        self._promotion: chess.PieceType | None = None
        self._progress = _Progress()
        self._time = SensorTime()
        self._followed = self._tried = 0
        self.follow(game)

    @property
    def occupancy(self) -> Occupancy:
        return self._progress.trail[-1].occupancy

    def follow(self, game: Game) -> None:
        """Take in what has happened in the game, whether at this board or not."""
        progress = self._progress
        for entry in game.history[self._followed :]:
            if isinstance(entry.event, Moved):
                move = entry.fen_before, chess.Move.from_uci(entry.event.uci)
                # Of a past that these sensors never saw, only the last move can be unfinished.
                earlier = progress if progress.trail else _Progress()
                progress = evolve(earlier, owed=(*earlier.owed, move))
                self._promotion = None
            elif isinstance(entry.event, TakenBack):
                progress = _Progress(progress.trail[-1:], (), BoardState.OPPONENT)
        self._game, self._board = game, board_at(game.fen)
        self._progress, self._followed = progress, len(game.history)

    def read(self, sense: Sense, now: float) -> None:
        now = self._time.advance(sense.millis, now)
        self.live = chess.BB_ALL & ~sense.ignore
        self._promotion = sense.promotion or self._promotion
        reading, trail = Reading(now, sense.occupancy.within(self.live)), self._progress.trail
        if not trail:
            self._progress = self._begin(reading)
        elif undoes_flicker(trail, reading):
            self._progress = evolve(self._progress, trail=trail[:-1])
        elif reading.occupancy != self.occupancy:
            # Only now is the last reading known to be more than a flicker.
            progress = self._caught_up(now)
            progress = progress.since(max(len(progress.trail) + 1 - READINGS_KEPT, 0))
            self._progress = evolve(progress, trail=(*progress.trail, reading))

    def judge(self, now: float) -> Verdict:
        verdict = self._judge(self._time.at(now))
        return evolve(verdict, expires=None) if self._time.is_the_boards else verdict

    def _judge(self, now: float) -> Verdict:
        progress = self._caught_up(now)
        differs = self._mismatch(self.occupancy, self._board)
        quiet, self._tried = now - progress.trail[-1].at, 0
        if not (differs or progress.owed):
            return Verdict(BoardState.READY, differs)
        runs = self._runs(progress)
        if len(runs) == 1:
            [run] = runs
            left = self._quiet_needed(run, progress) - quiet
            if left > 0:
                return Verdict(BoardState.MOVING, differs, expires=left)
            return Verdict(BoardState.MOVING, differs, run[0].move)
        if runs and quiet < QUIET_SECONDS:
            return Verdict(BoardState.MOVING, differs, expires=QUIET_SECONDS - quiet)
        if runs:
            # Forget the evidence, so that putting the piece down again settles it.
            self._progress = evolve(progress, trail=progress.trail[-1:], blind=True)
            return _undecided(differs, [run[0] for run in runs])
        if progress.owed or progress.until_exact is BoardState.OPPONENT:
            return self._behind(progress, differs, quiet)
        if progress.blind and len(progress.trail) == 1 and (swaps := self._unseen_swaps()):
            return _undecided(differs, swaps)
        return self._astray(progress, differs, now)

    def _begin(self, reading: Reading) -> _Progress:
        progress = evolve(self._progress, trail=(reading,))
        if progress.owed and self._change(progress.owed[0]).is_shown(reading.occupancy):
            progress = evolve(progress, owed=())
        if progress.until_exact or self._is_on_its_way(reading.occupancy):
            return progress
        if progress.owed:
            owed = self._change(progress.owed[0])
            if not self._mismatch(reading.occupancy, self._board) & ~owed.squares & ~owed.path:
                return progress
        return evolve(progress, until_exact=BoardState.WRONG)

    def _caught_up(self, now: float) -> _Progress:
        progress = self._progress
        while progress.owed:
            if (index := self._change(progress.owed[0]).made_at(progress.trail)) is None:
                break
            progress = evolve(progress.since(index), owed=progress.owed[1:])
        last = progress.trail[-1]
        if self._mismatch(last.occupancy, self._board):
            return progress
        # The capturing piece may only be in the air. Or nobody sensed while the arm moved.
        in_doubt = self._unseen_capture(progress) and now - last.at < DOUBT_SECONDS
        return _Progress((last,), progress.owed[-1:] if in_doubt else (), blind=False)

    def _runs(self, progress: _Progress) -> list[list[Change]]:
        """Each way in which legal moves explain the board, and the readings that led to it."""
        if not self._has_turn or progress.until_exact or len(progress.owed) > 1:
            return []
        runs = [[change] for change in self._finished(self._board, progress.trail)]
        if owed := self._unseen_capture(progress):
            return [
                [change]
                for [change] in runs
                if change.target != owed.target and change.has_landed(progress.trail)
            ]
        if runs or progress.owed or not self._game.terms.one_board:
            return runs
        runs = self._quick_runs(progress.trail, progress.blind)
        return runs if self._tried <= MOST_MOVES_TRIED else []

    def _quick_runs(self, trail: Trail, blind: bool) -> list[list[Change]]:
        """At one board, where the other person may begin before a move has settled."""
        if runs := list(self._longer_runs([], trail)):
            # A piece that slid on was not taken where it passed: that leaves more unexplained.
            left = [unexplained(run, trail) for run in runs]
            return [
                run for run, own in zip(runs, left, strict=True) if not any(x < own for x in left)
            ]
        if any(any(self._made([first], rest)) for first, rest in self._made([], trail)):
            return []  # Two moves may be over, and the piece in the air a third's.
        # With a past that was lost, the same is so of a move that no reading has seen land.
        return [
            [change]
            for change in self._before_answer()
            if change.has_landed(trail) or not (blind or change.is_swap(self.occupancy))
        ]

    def _before_answer(self) -> Iterator[Change]:
        """The moves that the board shows, but for a piece that the other person has lifted."""
        empty = ~self.occupancy.occupied
        for change in self._changes(self._board, self._progress.trail[-1:]):
            differs = self._mismatch(self.occupancy, change.after)
            if (
                differs.bit_count() == 1
                and differs & empty & change.after.occupied_co[change.after.turn]
            ):
                yield change

    def _finished(self, board: chess.Board, trail: Trail) -> Iterator[Change]:
        occupancy = trail[-1].occupancy
        for change in self._fitting(board):
            if not change.is_swap(occupancy) or change.has_landed(trail):
                yield change

    def _longer_runs(self, run: list[Change], trail: Trail) -> Iterator[list[Change]]:
        for change, rest in self._made(run, trail):
            longer = [*run, change]
            last = [each for each in self._finished(change.after, rest) if each.made_at(rest)]
            yield from ([*longer, each] for each in last)
            if not last and len(longer) + 1 < LONGEST_RUN:
                yield from self._longer_runs(longer, rest)

    def _made(self, run: list[Change], trail: Trail) -> Iterator[tuple[Change, Trail]]:
        """Each move that the readings since `run` show at some point, with those from then on."""
        for change in self._changes(run[-1].after if run else self._board, trail):
            index = change.made_at(trail)
            if not index or trail[index].occupancy.occupied & ~change.after.occupied:
                continue  # If a piece stood anywhere else, what landed was another move's.
            if not run or change.follows(run[-1], trail[: index + 1]):
                yield change, trail[index:]

    def _fitting(self, board: chess.Board) -> Iterator[Change]:
        for change in self._changes(board, self._progress.trail[-1:]):
            if not self._mismatch(self.occupancy, change.after):
                yield change

    def _changes(self, board: chess.Board, trail: Trail) -> Iterator[Change]:
        """The legal moves from a square that those readings show empty to one shown full."""
        occupancy, promotions = self.occupancy, (None, self._promotion or chess.QUEEN)
        # python-chess finds castling by its rook's square.
        origins, targets = chess.BB_EMPTY, ~self.live | board.castling_rights
        for reading in trail:
            origins |= ~reading.occupancy.occupied
            targets |= reading.occupancy.occupied
        for move in board.generate_legal_moves(origins & chess.BB_ALL, targets & chess.BB_ALL):
            self._tried += 1
            if self._tried > MOST_MOVES_TRIED:
                return
            change = Change(board, move, self.live)
            if (occupancy.kinds or move.promotion in promotions) and change.can_be_sensed(
                occupancy
            ):
                yield change

    def _unseen_swaps(self) -> list[Change]:
        answered = self._before_answer() if self._game.terms.one_board else ()
        return [*self._fitting(self._board), *answered] if self._has_turn else []

    def _unseen_capture(self, progress: _Progress) -> Change | None:
        """The opponent's, which to the sensors may be made already."""
        owed = self._change(progress.owed[-1]) if progress.owed else None
        return owed if owed and owed.is_swap(self.occupancy) else None

    def _quiet_needed(self, run: list[Change], progress: _Progress) -> float:
        change = run[-1]
        hidden = change.squares & ~self.live or self._unseen_capture(progress)
        reach = change.before.attacks_mask(change.move.from_square)
        lifted = self._mismatch(self.occupancy, change.after)
        could_be_victim = reach & lifted
        # With no stamps, the quiet may be the network's, unless the answer has begun.
        is_proven = self._time.is_the_boards or lifted or len(run) > 1
        could_be_passing = not is_proven and change.could_slide_on
        in_doubt = hidden or could_be_victim or could_be_passing or change.could_begin_castling
        return DOUBT_SECONDS if in_doubt else QUIET_SECONDS

    def _behind(self, progress: _Progress, differs: chess.Bitboard, quiet: float) -> Verdict:
        capture = self._unseen_capture(progress)
        return Verdict(
            BoardState.OPPONENT,
            differs | (capture.target if capture else chess.BB_EMPTY),
            expires=None if differs else DOUBT_SECONDS - quiet,
            reason=misalignment(self._board, self.occupancy) if differs else None,
        )

    def _astray(self, progress: _Progress, differs: chess.Bitboard, now: float) -> Verdict:
        """The board shows no move. It is wrong once it has not been on its way to one for long."""
        since = now
        for reading in reversed(progress.trail):
            if now - since >= WRONG_SECONDS:
                break
            if not progress.until_exact and self._is_on_its_way(reading.occupancy):
                break
            since = reading.at
        if now - since >= WRONG_SECONDS:
            reason = misalignment(self._board, self.occupancy)
            return Verdict(BoardState.WRONG, differs, reason=reason)
        on_its_way = not progress.until_exact and self._is_on_its_way(self.occupancy)
        left = None if on_its_way else WRONG_SECONDS - (now - since)
        return Verdict(BoardState.MOVING, differs, expires=left)

    def _is_on_its_way(self, occupancy: Occupancy) -> bool:
        differs = self._mismatch(occupancy, self._board)
        if not differs:
            return True
        origins = differs & self._board.occupied_co[self._board.turn]
        if not origins or origins & self._board.rooks:  # which may be castling
            origins = chess.BB_ALL
        moves = self._board.generate_legal_moves(origins) if self._has_turn else ()
        changes = (Change(self._board, move, self.live) for move in moves)
        return any(
            not differs & ~change.squares & ~(change.path & ~self._board.occupied)
            for change in changes
        )

    @property
    def _has_turn(self) -> bool:
        game = self._game
        return game.end is None and (game.terms.one_board or game.turn is self._side)

    def _change(self, owed: tuple[str, chess.Move]) -> Change:
        return Change(board_at(owed[0]), owed[1], self.live)

    def _mismatch(self, occupancy: Occupancy, board: chess.Board) -> chess.Bitboard:
        return occupancy.mismatch(board) & self.live


def _undecided(differs: chess.Bitboard, changes: list[Change]) -> Verdict:
    for change in changes:
        differs |= change.target
    moves = " or ".join(change.move.uci() for change in changes)
    reason = f"the sensors fit {moves}, but did not see it; lift the piece and put it down again"
    return Verdict(BoardState.WRONG, differs, reason=reason)
