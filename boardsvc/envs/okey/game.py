"""Okey's observations and actions."""

from collections.abc import Collection, Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from boardsvc.core.turnrecord.seating import BotSeated
from boardsvc.envs.picture import PAPER, Picture
from boardsvc.envs.turn_game import TurnGame
from boardsvc.games.okey.bot.brain import STRATEGY
from boardsvc.games.okey.record import RECORD
from boardsvc.games.okey.rules.classic import RULES
from boardsvc.games.okey.rules.events import Event, Opened, Seated
from boardsvc.games.okey.rules.rack import tiles_in
from boardsvc.games.okey.rules.seat_view import DealView
from boardsvc.games.okey.rules.seats import SEATS
from boardsvc.games.okey.rules.table import Table
from boardsvc.games.okey.rules.tiles import COLORS, COPIES, FALSE_JOKER, NUMBERS, Color, Tile
from boardsvc.games.okey.rules.turns import Draw, Move, Take, throwing

#: The columns of an observation. Action number i throws tile number i.
TILES = (*(Tile(color, number) for color in COLORS for number in NUMBERS), FALSE_JOKER)
DRAW, TAKE = len(TILES), len(TILES) + 1
ACTION_COUNT = len(TILES) + 2

# The hand, four single tiles, the piles, and the stock.
_HIGHEST = np.array([[most] * len(TILES) for most in (COPIES, *[1] * 4, *[COPIES] * len(SEATS), 1)])
_INKS = dict(zip(Color, ("#202020", "#2f62c8", "#c8372d", "#b07d00", "#2e8b57"), strict=True))
_COLUMNS = {tile: column for column, tile in enumerate(TILES)}


class Hand(NamedTuple):
    """A Position."""

    seat: int
    deal: DealView

    def features(self) -> NDArray[np.int8]:
        deal, own = self.deal, SEATS.index(self.seat)
        rows = [
            deal.hand,
            [deal.pickup.tile if deal.pickup else None],
            [deal.offered if deal.turn == self.seat else None],
            [deal.indicator],
            [deal.okey],
            *deal.piles[own:],
            *deal.piles[:own],
        ]
        counts = bytearray(len(rows) * len(TILES))
        for row, tiles in enumerate(rows):
            for tile in tiles_in(tiles):
                counts[row * len(TILES) + _COLUMNS[tile]] += 1
        counts += (b"\1" * deal.stock).ljust(len(TILES), b"\0")
        return np.ndarray(_HIGHEST.shape, np.int8, counts)

    def actions(self) -> Collection[int]:
        deal = self.deal
        if deal.turn != self.seat:
            return ()
        if deal.pickup is not None:
            return {_COLUMNS[tile] for tile in deal.hand}
        return (DRAW, TAKE) if deal.offered else (DRAW,)

    def move(self, action: int) -> Move:
        if action < len(TILES):
            return throwing(self.deal, TILES[action])
        return Draw() if action == DRAW else Take()


class Okey(TurnGame):
    record = RECORD
    strategy = STRATEGY
    action_count = ACTION_COUNT
    space = spaces.Box(0, _HIGHEST.astype(np.int8), dtype=np.int8)

    def opening(self, bots: Collection[int], random: Random) -> Sequence[Event]:
        seated = [BotSeated(seat) if seat in bots else Seated(seat, "", "") for seat in SEATS]
        return [Opened(0, public=False), *seated, *RULES.start(RULES.initial(), random)]

    def position(self, state: Table, seat: int) -> Hand:
        return Hand(seat, RULES.view_for(state, seat).dealt)

    def text(self, state: Table) -> str:
        deal = state.dealt
        lines = [f"Indicator {deal.indicator}, okey {deal.okey}"]
        for seat, pile in zip(SEATS, deal.piles, strict=True):
            thrown = f" | threw {pile[-1]}" if pile else ""
            lines.append(f"Player {seat}: {_names(sorted(deal.hand(seat)))}{thrown}")
        return "\n".join([*lines, RECORD.summary(state).headline])

    def picture(self, state: Table) -> Picture:
        """A row for each hand, and at its end the tile that was last thrown."""
        deal, picture = state.dealt, Picture(17, len(SEATS) + 2, 32)
        picture.line(0, f"Indicator {deal.indicator}, okey {deal.okey}")
        for seat, pile in zip(SEATS, deal.piles, strict=True):
            for column, tile in (
                *enumerate(sorted(deal.hand(seat))),
                *((16, t) for t in pile[-1:]),
            ):
                picture.tile(column, seat, PAPER, str(tile.number or "*"), _INKS[tile.color])
        picture.line(len(SEATS) + 1, RECORD.summary(state).headline)
        return picture


def _names(tiles: Iterable[Tile]) -> str:
    return " ".join(map(str, tiles))
