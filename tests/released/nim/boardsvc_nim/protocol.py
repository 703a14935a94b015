"""The wire: `new`, `join ROOM SEAT` and `take N`, a line each."""

from secrets import token_hex

from boardsvc.core.commands import CommandConnection
from boardsvc.core.connection import Connections
from boardsvc.core.lines import LineParser
from boardsvc.core.refusal import Refusal
from boardsvc.core.roster import Roster
from boardsvc.core.seats import SeatedMatch
from boardsvc_nim.rules import Opened, Pile, take


class NimProtocol(CommandConnection[list[str]]):
    kind = "nim"

    def __init__(self, connections: Connections, roster: Roster[SeatedMatch]) -> None:
        words = LineParser(lambda line: line.decode("ascii", "replace").split(), limit=100)
        super().__init__(connections, words)
        self.roster = roster
        self.match: SeatedMatch | None = None

    async def handle(self, command: list[str]) -> None:
        match command, self.match:
            case ["new"], None:
                self.sit(await self.roster.begin(self.address, Opened(token_hex(8))), 1)
            case ["join", room, ("1" | "2") as seat], None:
                if (found := await self.roster.find(room)) is None:
                    raise Refusal("no-room", "there is no such room; say `new` to open one")
                self.sit(found, int(seat))
            case ["take", count], SeatedMatch() as game if count.isdigit():
                await game.submit(lambda: take(game.state, self.seat, int(count)))
            case _:
                raise Refusal("bad-command", "say `new` or `join ROOM 1|2`, and then `take N`")

    def sit(self, match: SeatedMatch, seat: int) -> None:
        match.sit(seat, self)
        self.match, self.seat = match, seat
        self.send(f"room {match.state.room} seat {seat}\n".encode())
        self.tell(None, match.state)

    def tell(self, event: object, pile: Pile) -> None:
        self.send(f"{self.roster.record.summary(pile).headline}\n".encode())

    def explain(self, refusal: Refusal) -> None:
        self.send(f"error: {refusal.reason}\n".encode())

    def departed(self) -> None:
        if self.match is not None:
            self.match.stand(self.seat)
