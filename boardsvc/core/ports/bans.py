"""The addresses that the operator has shut out for a time."""

import math

from attrs import frozen

from boardsvc.core.clock import IClock
from boardsvc.core.refusal import Refusal

MAX_BANS = 10_000


class Banned(Refusal):
    def __init__(self, seconds: float) -> None:
        reason = f"the operator has banned your address for {math.ceil(seconds)} s more"
        super().__init__("banned", reason)


@frozen
class Ban:
    deadline: float
    #: The same moment as a date, to be shown.
    until: float


class Bans:
    def __init__(self, clock: IClock) -> None:
        self._clock = clock
        self._bans: dict[str, Ban] = {}

    def current(self) -> dict[str, Ban]:
        now = self._clock.seconds()
        self._bans = {address: ban for address, ban in self._bans.items() if ban.deadline > now}
        return self._bans

    def add(self, address: str, seconds: float) -> None:
        if len(self._bans) >= MAX_BANS and len(self.current().keys() - {address}) >= MAX_BANS:
            raise Refusal("too-many-bans", f"{MAX_BANS} addresses are banned; lift some first")
        self._bans[address] = Ban(self._clock.seconds() + seconds, self._clock.date() + seconds)

    def lift(self, address: str) -> None:
        if self.current().pop(address, None) is None:
            raise Refusal("no-ban", "that address is not banned")

    def check(self, address: str) -> None:
        if (ban := self._bans.get(address)) and (left := ban.deadline - self._clock.seconds()) > 0:
            raise Banned(left)
