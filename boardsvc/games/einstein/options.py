"""EinStein's flags."""

from enum import StrEnum

from boardsvc.core import flags
from boardsvc.games.einstein.rules import Layout


class View(StrEnum):
    SHARED = "shared"
    MIRRORED = "mirrored"


DEFAULT_PORT = 5005

PORT = flags.port("arduino-port", DEFAULT_PORT, "where boards connect")
LAYOUT = flags.choice("arduino-layout", Layout.FIXED, "`random` shuffles each side's pieces")
VIEW = flags.choice("arduino-view", View.SHARED, "`mirrored` lets blue see itself as red")
TURN_TIMEOUT = flags.duration("arduino-turn-timeout", 600, "a slower board loses; 0 is never")
TOURNAMENT_GRACE = 60.0
GRACE = flags.Flag[float | None](
    "arduino-grace",
    flags.seconds,
    None,
    f"for a registered board to reconnect (default: 0; in a tournament {TOURNAMENT_GRACE:g})",
    "SECONDS",
)
GAP = flags.duration("arduino-gap", 0.05, "between two instructions to one board; 0 is off")

OPTIONS = (LAYOUT, VIEW, TURN_TIMEOUT, GRACE, GAP)
