"""A GUI that is told a script, line by line, and the search for the line that it dies of."""

from collections.abc import Sequence

from boardsvc.games.zappy.variants import variant_named
from boardsvc.games.zappy.wire.dialect import Dialect
from boardsvc.games.zappy.wire.parser import greeting, parse_hello
from boardsvc.lab.check.attempt import POLL_SECONDS
from boardsvc.lab.check.clients.stage import GAP, Stage, pieces
from boardsvc.lab.check.connection import Connection
from boardsvc.lab.check.verdicts import Crash, Failure, Silence, quoted

LINGER = 1.5  # seconds for a GUI to act on what it has read
MAX_REPLIES = 20_000  # lines; past them a GUI that asks without end gets no more

#: How many numbers after its name say what a line is about.
_SUBJECTS = {"msz": 0, "sgt": 0, "bct": 2, "ppo": 1, "plv": 1, "pin": 1}
_DIALECT_FLAG = "--zappy-dialect "


def flag_for(dialect: str) -> str:
    return _DIALECT_FLAG + dialect


def dialect_of(stage: Stage) -> Dialect:
    if stage.like:
        return variant_named(stage.like).dialect
    return Dialect(stage.dialect.removeprefix(_DIALECT_FLAG))


class Viewer:
    """A step of a script is one write: a line or several, in the `table` dialect."""

    def __init__(self, stage: Stage, connection: Connection, dialect: Dialect) -> None:
        self.connection = connection
        #: The first request that the protocol does not have.
        self.strange: str | None = None
        #: Whether it asks about players, so that it may die of a reply.
        self.polls = False
        self._stage = stage
        self._dialect = dialect
        self._facts: dict[tuple[str, ...], str] = {}
        self._teams: list[str] = []
        self._replies = 0
        self._is_mid_line = False

    @classmethod
    async def met(
        cls, stage: Stage, dialect: Dialect | None = None, *, in_pieces: bool = False
    ) -> "Viewer":
        dialect = dialect or dialect_of(stage)
        connection = await stage.meet(Connection)
        say = stage.say_in_pieces if in_pieces else stage.say
        await say(connection, greeting(dialect).decode().rstrip())
        # It may open its window first.
        await stage.await_work(lambda: connection.unread or connection.closed or None)
        name = await connection.line("`GRAPHIC`, and a line feed")
        if not parse_hello(name.encode("latin-1")).is_gui(dialect):
            raise Failure("`GRAPHIC`", quoted(name))
        return cls(stage, connection, dialect)

    @property
    def is_gone(self) -> bool:
        return self.connection.closed or bool(self._stage.has_failed())

    async def show(self, steps: Sequence[str], *, in_pieces: bool = False) -> int | None:
        """None if the GUI outlives them, and else how many it had been sent."""
        for number, step in enumerate(steps):
            if self.is_gone:
                return number
            await self._send(step, in_pieces=in_pieces)
        await self.connection.within(LINGER, lambda: self._stage.has_failed() or None)
        return len(steps) if self.is_gone else None

    def spelt(self, step: str) -> list[str]:
        return self._dialect.spell(f"{step}\n".encode("latin-1")).decode("latin-1").split("\n")[:-1]

    async def _send(self, step: str, *, in_pieces: bool) -> None:
        connection, lines = self.connection, self.spelt(step)
        for line in step.split("\n"):
            self._remember(line)
        text = "".join(f"{line}\n" for line in lines)
        connection.note_sent(*lines[:3])
        if more := lines[3:]:
            connection.transcript.add(f"(and {len(more):,} more lines in the same write)")
        if in_pieces:
            self._is_mid_line = True
            await self._stage.trickle(connection, pieces(text, short=0))
            self._is_mid_line = False
        else:
            connection.write(text)
        connection.on_line = self._asked
        while request := connection.take():
            self._asked(request)
        await self._let_it_read()

    async def _let_it_read(self) -> None:
        """For as long as it gets on, which may be one line in each frame."""
        stage, least = self._stage, None
        await stage.pause(GAP)
        while not self.is_gone and (unread := stage.client.unread(self.connection.transport)):
            if least is None or unread < least:
                least, since = unread, stage.clock.seconds()
            if stage.clock.seconds() - since > 3 * stage.patience:
                got = f"it read nothing for {3 * stage.patience:.0f} s after "
                raise Silence("the GUI to go on reading", got + stage.transcript.last_input)
            if self._replies and unread > least:  # its own requests keep the queue full
                return
            await stage.pause(POLL_SECONDS)

    def _remember(self, line: str) -> None:
        name, *words = line.replace("#", "").split()
        if name == "tna":
            self._teams.append(line)
        elif name == "pnw":
            number, x, y, facing, level, _ = words
            for fact in (f"ppo {number} {x} {y} {facing}", f"plv {number} {level}"):
                self._remember(fact)
            self._remember(f"pin {number} {x} {y} 9 0 0 0 0 0 0")
        elif name == "pdi":
            for each in ("ppo", "plv", "pin"):
                del self._facts[each, words[0]]
        elif name in _SUBJECTS:
            self._facts[name, *words[: _SUBJECTS[name]]] = line

    def _asked(self, request: str) -> None:
        if self._is_mid_line:  # a reply must not land inside a line
            self.connection.unread.append(request, 0)
        elif self._replies < MAX_REPLIES:
            reply = self._reply_to(request)
            self._replies += len(reply)
            self.polls |= any(line.startswith("p") for line in reply)
            self.connection.write("".join(f"{line}\n" for line in self.spelt("\n".join(reply))))

    def _reply_to(self, request: str) -> list[str]:
        match request.replace("#", "").split():
            case ["mct"]:
                return [line for key, line in self._facts.items() if key[0] == "bct"]
            case ["tna"]:
                return self._teams
            case ["sst", speed] if speed.isdecimal() and len(speed) < 6:
                self._remember(f"sgt {speed}")
                return [f"sst {speed}"]
            case words if tuple(words) in self._facts:
                return [self._facts[tuple(words)]]
            case [name, *words] if len(words) == _SUBJECTS.get(name):  # such as a dead player
                return ["sbp"]
        self.strange = self.strange or request
        return ["suc"]


async def outlives(
    stage: Stage, steps: Sequence[str], dialect: Dialect | None = None, *, in_pieces: bool = False
) -> Viewer:
    """Raises a Failure that names the step that it dies of.

    A GUI may die some time after the line at fault. So it is started again on fewer of the steps,
    until it is known to outlive all that come before one.
    """
    viewer = await Viewer.met(stage, dialect, in_pieces=in_pieces)
    if (fatal := await viewer.show(steps, in_pieces=in_pieces)) is None:
        return viewer
    exit = await stage.await_exit()
    stage.note_last_words()
    transcript, harmless, trial = stage.set_transcript_aside(), -1, fatal - 1
    while stage.fresh and harmless < trial < fatal:
        again = await Viewer.met(stage, dialect, in_pieces=in_pieces)
        if (sent := await again.show(steps[:trial], in_pieces=in_pieces)) is None:
            harmless = trial
        else:
            fatal = sent
        trial = (harmless + fatal) // 2
    stage.transcript = transcript
    how = str(exit) if exit else "closed the connection"
    if not fatal:
        raise Crash("the GUI to go on", f"it {how}, even with no line after the greeting", "", exit)
    lines = viewer.spelt(steps[fatal - 1])
    culprit = quoted(lines[0]) + f", or one of the {len(lines) - 1:,} after it" * bool(lines[1:])
    got = f"it {how}; the line that it dies of is {culprit}" + ", in pieces" * in_pieces
    got += ", or else a reply to what it asked after that" * viewer.polls
    raise Crash("the GUI to go on", got, lines[0].split()[0], exit)
