"""Where a teammate's places are, for a player who is never told where it is itself.

Each player counts its steps from its birth, so each has a map of its own. A place on one is a
complex number: 1 is a step the way that the player first faced, and 1j a step to the left of that.
"""

import cmath
from math import lcm, pi, remainder

from attrs import frozen

QUARTER_TURNS = (1, 1j, -1, -1j)

# Servers differ about the edges of a sound's sector, so allow twice the half of one.
_BEARING_TOLERANCE = pi / 4 + 0.01


@frozen
class Torus:
    """A player knows the world's two sides, but not along which of them it faces."""

    width: int
    height: int

    @property
    def shorter_side(self) -> int:
        return min(self.width, self.height)

    @property
    def lap(self) -> int:
        """So many steps in any direction lead back to the same tile."""
        return lcm(self.width, self.height) or 1

    def shorten(self, way: complex) -> complex:
        return complex(remainder(way.real, self.lap), remainder(way.imag, self.lap))


@frozen
class _Overlay:
    """One way that their map may lie on ours."""

    turn: complex
    shift: complex

    def ours(self, theirs: complex) -> complex:
        return theirs * self.turn + self.shift


class Alignment:
    """Finds how one teammate's map lies on ours, from where its broadcasts are heard.

    One that is heard on our own tile leaves four ways, and the bearings of later ones tell which.
    """

    def __init__(self, torus: Torus) -> None:
        self._torus = torus
        self._overlays: list[_Overlay] = []

    @property
    def is_known(self) -> bool:
        return len(self._overlays) == 1

    def ours(self, theirs: complex) -> complex:
        return self._overlays[0].ours(theirs)

    def observe(self, spoken_at: complex, heard_at: complex, bearing: int | None) -> None:
        self._overlays = [
            overlay
            for overlay in self._overlays
            if self._fits(self._torus.shorten(overlay.ours(spoken_at) - heard_at), bearing)
        ]
        if bearing is None and not self._overlays:
            self._overlays = [_Overlay(turn, heard_at - spoken_at * turn) for turn in QUARTER_TURNS]

    def _fits(self, way: complex, bearing: int | None) -> bool:
        if bearing is None or not way:
            return bearing is None and not way
        if 2 * max(abs(way.real), abs(way.imag)) >= self._torus.shorter_side:
            return True  # the sound may have come the other way round the world
        return abs(remainder(cmath.phase(way) - bearing * pi / 4, 2 * pi)) <= _BEARING_TOLERANCE
