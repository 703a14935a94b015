"""When a GUI on another machine may set a world's speed. A fast world starves the AIs in it."""

from collections.abc import Iterable

from boardsvc.core.ports.quota import LOCAL
from boardsvc.core.refusal import Refusal

# Not all of 127.0.0.0/8: tunnels and proxies use its other addresses to stand for other machines.
ALWAYS_OBEYED = frozenset({"127.0.0.1", "::1", LOCAL})


class SpeedRights:
    """The speed is lent to an address for as long as every AI is there."""

    def __init__(self) -> None:
        self._borrower: str | None = None
        self._freq_before = 0

    def lend(self, address: str, ais: Iterable[str | None], freq: int) -> None:
        """Or raise a Refusal. `ais` are the living AIs' addresses, and `freq` the present speed."""
        if any(each not in (None, address) for each in ais):
            raise Refusal(
                "freq-not-yours",
                "AIs at other addresses are playing, so only a GUI at 127.0.0.1 or ::1, or the "
                "operator, may change the speed",
            )
        if self._borrower is None:
            self._freq_before = freq
        self._borrower = address

    def settle(self) -> None:
        """Somebody with the right to has chosen the speed, so there is nothing to undo."""
        self._borrower = None

    def freq_to_restore_for(self, newcomer: str | None) -> int | None:
        is_lent_to_another = newcomer is not None and self._borrower not in (None, newcomer)
        return self._freq_before if is_lent_to_another else None
