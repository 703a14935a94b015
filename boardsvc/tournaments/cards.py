"""The QR code on a player's card."""

import re
from collections.abc import Sequence

import segno

QUIET_ZONE = 4
# Trying all eight masks takes five times as long. For our links this one is best on average, by
# the standard's own score, and a code names its mask, so every reader takes any.
MASK = 2


def qr_codes(links: Sequence[str]) -> list[tuple[int, str]]:
    """Each code's width in modules, and its dark ones as an SVG path. For a worker."""
    return [_code(link) for link in links]


def _code(link: str) -> tuple[int, str]:
    rows = [bytes(row) for row in segno.make_qr(link, mask=MASK).matrix_iter(border=QUIET_ZONE)]
    return len(rows), "".join(
        f"M{run.start()} {y}h{len(run[0])}v1h-{len(run[0])}z"
        for y, row in enumerate(rows)
        for run in re.finditer(b"\x01+", row)
    )
