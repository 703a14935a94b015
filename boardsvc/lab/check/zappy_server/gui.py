"""The checker's GUI, from which it learns what is true in the server's world."""

from collections.abc import Callable
from itertools import islice

from attrs import frozen
from twisted.internet.defer import DeferredLock

from boardsvc.lab.check.backlog import Backlog
from boardsvc.lab.check.connection import Connection
from boardsvc.lab.check.verdicts import Failure, Silence, Unconfirmed, quoted, shown
from boardsvc.lab.gui_lines import Line, Unreadable, form_of, parse_line
from boardsvc.lab.gui_world import Contradiction, Pile, Position, SeenWorld

MAX_FLAWS = 100
REFUSALS = ("suc", "sbp")


@frozen
class Flaw:
    """A line that is unreadable, or that contradicts those before it."""

    name: str
    text: str
    reason: str


class Gui:
    """A mark is a count of lines, and stands for that moment in the stream."""

    def __init__(self, connection: Connection, max_bytes: int = 1 << 20) -> None:
        """Of the lines that have come, it keeps the newest that fit `max_bytes` of memory."""
        self.connection = connection
        self.world = SeenWorld()
        self.flaws: list[Flaw] = []
        self.mark = 0
        #: `#` if the server writes that before a new player's number. Requests do as it does.
        self.prefix = "#"
        self._lines: Backlog[Line | Unreadable] = Backlog(max_bytes)
        self._asking = DeferredLock()
        connection.on_line = self._receive

    async def introduce(self) -> None:
        """Say `GRAPHIC`, and wait for the end of what a new GUI is sent, which may be nothing."""
        connection = self.connection
        connection.send("GRAPHIC")
        # Some servers lose a request that shares a read with that line.
        await connection.within(connection.patience / 3, lambda: self.mark or None)
        told_size = self.since(0, "msz")
        await self.catch_up()
        if not told_size:  # then that `msz` may have come unasked, with the reply still to follow
            mark = self.mark
            connection.write("hello\n")
            await connection.within(
                connection.patience, lambda: self.since(mark, *REFUSALS, "msz") or None
            )

    def since(self, mark: int, *names: str) -> list[Line]:
        """The readable lines of those names that have come since."""
        lines = (line for _, line in self._after(mark))
        return [line for line in lines if isinstance(line, Line) and line.name in names]

    def note(self, line: Line) -> None:
        """Put a line in the transcript, which has only those that a verdict rests on."""
        self.connection.note_heard(str(line))

    async def event(
        self, mark: int, name: str, *numbers: int, after: str, due_in: float = 0
    ) -> Line:
        """The first such line since `mark`, which must begin with `numbers`."""
        wanted = " ".join([name, *map(str, numbers), *form_of(name).split()[1 + len(numbers) :]])
        expected = f"`{wanted}` after {after}"

        def matches(line: Line) -> bool:
            return line.numbers[: len(numbers)] == numbers

        try:
            return await self._first(mark, (name,), matches, expected, due_in)
        except Silence:
            if others := self.since(mark, name):
                self.note(others[0])
                raise Failure(expected, quoted(str(others[0])), cause=name) from None
            raise

    async def ask(self, request: str, *names: str) -> Line:
        """The first line after a request that has one of those names, or is a refusal."""
        async with self._asking:
            await self._catch_up()
            mark = self.mark
            self.connection.send(request)
            forms = " or ".join(f"`{form_of(name)}`" for name in names)
            expected = f"{forms} in reply to {quoted(request)}"
            about = [word.removeprefix("#") for word in request.split()[1:]]

            def is_about_it(line: Line) -> bool:
                if line.name in (*REFUSALS, "sgt", "sst"):
                    return True
                return list(map(str, line.numbers[: len(about)])) == about

            try:
                return await self._first(mark, (*names, *REFUSALS), is_about_it, expected)
            except Silence:
                # A server may repeat the map at any time, so a `bct` is not taken for the reply.
                if (others := self.since(mark, *names)) and names != ("bct",):
                    self.note(others[0])
                    got = f"{quoted(str(others[0]))}, which is about another player"
                    raise Unconfirmed(expected, got, attempts=2) from None
                raise

    async def answer(self, request: str, *names: str) -> Line:
        """The same, where any other reply is a failure."""
        line = await self.ask(request, *names)
        if line.name not in names:
            expected = f"`{form_of(names[0])}` in reply to {quoted(request)}"
            raise Failure(expected, quoted(str(line)), cause=names[0])
        return line

    async def about_player(self, name: str, number: int) -> Line:
        """Ask `ppo`, `plv` or `pin`, in whichever spelling the server takes."""
        line = await self.ask(f"{name} {self.prefix}{number}", name)
        if line.name == name:
            return line
        self.prefix = "" if self.prefix else "#"
        return await self.answer(f"{name} {self.prefix}{number}", name)

    async def catch_up(self) -> None:
        """Wait for all that the server has told GUIs so far."""
        async with self._asking:
            await self._catch_up()

    async def whole_map(self) -> dict[Position, Pile]:
        async with self._asking:
            await self._catch_up()
            assert self.world.size is not None
            size, mark = self.world.size[0] * self.world.size[1], self.mark
            expected = f"a `bct` line for each of the {size} tiles in reply to `mct`"
            self.connection.send("mct")
            tiles: dict[Position, Pile] = {}

            def complete() -> dict[Position, Pile] | None:
                nonlocal mark
                for text, line in self._after(mark):
                    if line.name == "bct" and isinstance(line, Line):
                        tiles[line.numbers[0], line.numbers[1]] = line.numbers[2:]
                    elif line.name in ("bct", *REFUSALS):
                        raise Failure(expected, quoted(text), cause="mct")
                mark = self.mark
                return tiles if len(tiles) >= size else None

            try:
                await self.connection.until(complete, expected, size / 10_000)
            except Silence:
                raise Silence(expected, f"{len(tiles)} tiles", cause="mct") from None
            if tiles.keys() != {divmod(n, self.world.size[1]) for n in range(size)}:
                raise Failure(expected, "tiles that are off the map", cause="mct")
            return tiles

    async def _catch_up(self) -> None:
        """The reply to `msz` comes after whatever was sent before it."""
        mark = self.mark
        self.connection.write("msz\n")
        expected = "`msz X Y` in reply to `msz`"
        try:
            await self._first(mark, ("msz",), lambda line: True, expected, noted=False)
        except Silence as silence:
            self.connection.transcript.add(f"{self.connection.label}> msz")
            raise Silence(expected, silence.got, cause="msz") from None

    async def _first(
        self,
        mark: int,
        names: tuple[str, ...],
        matches: Callable[[Line], bool],
        expected: str,
        due_in: float = 0,
        noted: bool = True,
    ) -> Line:
        def find() -> Line | None:
            nonlocal mark
            for text, line in self._after(mark):
                if line.name in names and (isinstance(line, Unreadable) or matches(line)):
                    if noted or isinstance(line, Unreadable):
                        self.connection.transcript.add(f"{self.connection.label}< {text}")
                    if isinstance(line, Unreadable):
                        raise Failure(expected, f"{quoted(text)}: {line.reason}", cause=line.name)
                    return line
            mark = self.mark
            return None

        return await self.connection.until(find, expected, due_in)

    def _after(self, mark: int) -> list[tuple[str, Line | Unreadable]]:
        return list(islice(reversed(self._lines), self.mark - mark))[::-1]

    def _receive(self, text: str) -> None:
        line = parse_line(text)
        self._lines.append(text, line)
        self.mark += 1
        if isinstance(line, Unreadable):
            self._note(line.name, text, line.reason)
            return
        if line.name == "pnw":
            self.prefix = "#" if text.split()[1].startswith("#") else ""
        try:
            self.world.apply(line)
        except Contradiction as contradiction:
            self._note(line.name, text, str(contradiction))

    def _note(self, name: str, text: str, reason: str) -> None:
        if len(self.flaws) < MAX_FLAWS:
            self.flaws.append(Flaw(shown(name), shown(text), reason))
