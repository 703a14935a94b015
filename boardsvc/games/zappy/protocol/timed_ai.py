"""The seat of an AI that counts on when each write comes, as Epitech's French server timed them."""

from collections.abc import Sequence

from boardsvc.core.connection import Connection
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.games.zappy.match.clocks import ClockKind
from boardsvc.games.zappy.match.live import LiveWorld
from boardsvc.games.zappy.protocol.ai import AI
from boardsvc.games.zappy.rules.commands import Command

# Long enough for an AI to have read the slots before the map's size comes.
ADMISSION_GAP = 0.05
# No timer is as fine as this.
NEGLIGIBLE = 0.0002


class TimedAI(AI):
    """A command begins with its tick, which was before it came. That server had no ticks, and AIs
    time a reply to learn its speed. So replies are held back by that part of a tick."""

    def __init__(self, connection: Connection, live: LiveWorld, team: str) -> None:
        self._now = connection.clock.seconds
        self._lag = 0.0
        self._held: list[bytes] = []
        self._timer: Timer | None = None
        self._send_now = connection.send_queue.send
        super().__init__(connection, live, team)
        self._submit_now = self.submit
        self.send, self.submit = self._send_in_time, self._submit_in_time

    def admit(self, lines: bytes) -> None:
        slots, size = lines.splitlines(keepends=True)
        self._send_now(slots)
        self._hold(ADMISSION_GAP)
        self._held.append(size)

    def _send_in_time(self, message: bytes) -> None:
        if self._timer is None and self._lag:
            self._hold(self.live.pace.time_of(self.live.world.tick) + self._lag - self._now())
        if self._timer is None:
            self._send_now(message)
        else:
            self._held.append(message)

    def _submit_in_time(self, commands: Sequence[Command]) -> None:
        if not self.player.is_busy and self.live.clock.kind is ClockKind.REAL:
            pace, now = self.live.pace, self._now()
            self._lag = now - pace.time_of(pace.tick_at(now))
        self._submit_now(commands)

    def explain(self, refusal: Refusal) -> None:
        self._hold_no_more()
        super().explain(refusal)

    def say_goodbye(self) -> None:
        self._hold_no_more()
        super().say_goodbye()

    def leave(self) -> None:
        self._hold_no_more()
        super().leave()

    def close(self) -> None:
        self._hold_no_more()
        super().close()

    def _hold(self, seconds: float) -> None:
        if seconds > NEGLIGIBLE:
            self._timer = Timer(self._connection.clock, self._release)
            self._timer.start(seconds)

    def _release(self) -> None:
        if self._timer is not None:
            self._timer.close()
            held, self._held, self._timer = self._held, [], None
            self._send_now(b"".join(held))

    def _hold_no_more(self) -> None:
        self.send, self.submit = self._send_now, self._submit_now
        self._release()
