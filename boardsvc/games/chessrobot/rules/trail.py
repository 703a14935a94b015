"""The readings of a board's sensors over time, and the moves that they are evidence of."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

import chess
from attrs import frozen

from boardsvc.games.chessrobot.rules.occupancy import Occupancy

#: A change that is undone sooner than this is a sensor's flicker or bounce.
FLICKER_SECONDS = 0.05
#: No hand captures this quickly, so such readings came in a bunch, and their times mean nothing.
BUNCH_SECONDS = 0.15


@frozen
class Reading:
    at: float
    occupancy: Occupancy


Trail: TypeAlias = Sequence[Reading]


def undoes_flicker(trail: Trail, reading: Reading) -> bool:
    """Whether the last of the trail was only a flicker, which `reading` ends."""
    if len(trail) < 2 or reading.occupancy != trail[-2].occupancy:
        return False
    if reading.at - trail[-1].at >= FLICKER_SECONDS:
        return False
    if len(trail) < 3 or reading.at - trail[-2].at >= BUNCH_SECONDS:
        return True
    before, steady, blink = (each.occupancy.occupied for each in trail[-3:])
    return not before & ~steady & ~(steady ^ blink)  # in a bunch, another piece was just lifted


@frozen(slots=False)
class Change:
    """What a move does to a board, as the `live` sensors can see it."""

    before: chess.Board
    move: chess.Move
    live: chess.Bitboard

    @cached_property
    def after(self) -> chess.Board:
        board = self.before.copy(stack=False)
        board.push(self.move)
        return board

    @cached_property
    def origin(self) -> chess.Bitboard:
        return chess.BB_SQUARES[self.move.from_square]

    @cached_property
    def target(self) -> chess.Bitboard:
        return chess.BB_SQUARES[self.move.to_square]

    @cached_property
    def squares(self) -> chess.Bitboard:
        if self.before.is_castling(self.move) or self.before.is_en_passant(self.move):
            return self.before.occupied ^ self.after.occupied
        return self.origin | self.target

    @property
    def path(self) -> chess.Bitboard:
        """The squares that a piece may be slid over."""
        origin, target = self.move.from_square, self.move.to_square
        if self.before.is_castling(self.move):
            return chess.between(origin, target & ~7 | (7 if target > origin else 0))
        if self.before.knights & self.origin:
            return chess.BB_KING_ATTACKS[origin] & chess.BB_KING_ATTACKS[target]
        return chess.between(origin, target)

    def is_swap(self, occupancy: Occupancy) -> bool:
        """Whether it is a capture that, to these sensors, looks the same as a lifted piece."""
        return occupancy.white is None and bool(self.target & self.before.occupied & self.live)

    def is_shown(self, occupancy: Occupancy) -> bool:
        """On its own squares, whatever the others show."""
        return not occupancy.mismatch(self.after) & self.squares & self.live

    def landings(self, trail: Trail) -> Iterator[int]:
        """Each reading by which the target has been filled since the origin was last left."""
        landed = was_empty = False
        for index, reading in enumerate(trail):
            occupied = reading.occupancy.occupied
            is_full = bool(occupied & self.target)
            landed = (landed or was_empty) and is_full and not occupied & self.origin & self.live
            was_empty = not is_full
            if landed:
                yield index

    def has_landed(self, trail: Trail) -> bool:
        return len(trail) - 1 in self.landings(trail)

    def made_at(self, trail: Trail) -> int | None:
        """The first reading by which the move was made."""
        is_swap = self.is_swap(trail[-1].occupancy)
        indexes = self.landings(trail) if is_swap else range(len(trail))
        return next((index for index in indexes if self.is_shown(trail[index].occupancy)), None)

    def follows(self, earlier: "Change", trail: Trail) -> bool:
        """Whether it began while the `earlier` move's piece stood still, and did not slide on."""
        wanted = (self.origin | earlier.target) & self.live
        stood = any(each.occupancy.occupied & wanted == earlier.target & wanted for each in trail)
        return stood or self.target == earlier.target or self.before.is_en_passant(self.move)

    def can_be_sensed(self, occupancy: Occupancy) -> bool:
        """Not if a dead sensor makes it look like a piece that is lifted, or is set up again."""
        if self.is_swap(occupancy):
            return bool(self.origin & self.live)
        return bool(self.squares & self.after.occupied & self.live)

    @property
    def could_begin_castling(self) -> bool:
        rights, beside_king = self.before.clean_castling_rights(), chess.BB_FILE_D | chess.BB_FILE_F
        if not (self.origin & rights and self.target & beside_king):
            return False
        return any(self.before.generate_castling_moves(to_mask=self.origin))

    @property
    def could_slide_on(self) -> bool:
        """Whether its piece could be only passing over the target."""
        others = (
            each for each in self.before.generate_legal_moves(self.origin) if each != self.move
        )
        return any(Change(self.before, each, self.live).path & self.target for each in others)


def unexplained(run: Sequence[Change], trail: Trail) -> set[chess.Square]:
    """The squares whose sensors changed, though those moves neither touch nor pass over them."""
    changed = chess.BB_EMPTY
    for reading in trail:
        changed |= (reading.occupancy.occupied ^ run[0].before.occupied) & run[0].live
    for change in run:
        changed &= ~change.squares & ~(change.path & ~change.before.occupied)
    return set(chess.SquareSet(changed))
