"""What `boardsvc zappy -v` logs: each player's life, and what went wrong in it."""

from twisted.logger import Logger

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.rules.entities import Player
from boardsvc.games.zappy.rules.refusals import RITUAL_FAILURES

_FATES = {"killed": "was killed by the operator", "dropped": "was dropped by the operator"}

log = Logger()


class Narrator:
    """A world's Observer."""

    def __init__(self) -> None:
        self._names: dict[bytes, str] = {}

    def saw(self, tick: int, lines: bytes) -> None:
        for line in lines.split(b"\n"):
            match line.split(b" "):
                case b"pnw", number, x, y, _, _, team:
                    name = self._names[number[1:]] = f"player {int(number[1:])} of {team.decode()}"
                    _say(tick, f"{name} joined at ({int(x)}, {int(y)})")
                case b"plv", number, level:
                    _say(tick, f"{self._names[number]} is at level {int(level)}")
                case b"pdi", number:
                    self._names.pop(number, None)
                case b"seg", team:
                    _say(tick, f"team {team.decode()} won")

    def refused(self, tick: int, player: Player, refusal: Refusal) -> None:
        """The inspector logs the mistakes on the wire."""
        if refusal.code in RITUAL_FAILURES:
            _say(tick, f"{player} failed in a ritual: {refusal.code}: {refusal.reason}")

    def left(self, tick: int, player: Player, fate: str, post_mortem: str) -> None:
        _say(tick, f"{player} {_FATES.get(fate, fate)} at level {player.level}; {post_mortem}")


def _say(tick: int, text: str) -> None:
    log.info("tick {tick}: {text}", tick=tick, text=text)
