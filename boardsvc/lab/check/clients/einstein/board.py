"""An EinStein board as the server sees it, in a game whose dice and opponent a check chooses."""

from collections.abc import Awaitable, Callable, Mapping
from random import Random
from typing import Any

from boardsvc.core.refusal import Refusal
from boardsvc.games.einstein import wire
from boardsvc.games.einstein.rules import Move
from boardsvc.lab.check.attempt import SETTLE_SECONDS
from boardsvc.lab.check.clients.stage import Stage
from boardsvc.lab.check.connection import Conversation
from boardsvc.lab.check.verdicts import Failure, quoted, shown

# The rules are written out again here, so that a mistake in the server's shows up.
SIDE = 5
DEAD = -1
RED, BLUE = "red", "blue"
START = (0, 1, 2, 5, 6, 10, 14, 18, 19, 22, 23, 24)
PIECES = {RED: range(6), BLUE: range(6, 12)}
GOAL = {RED: 24, BLUE: 0}
OTHER = {RED: BLUE, BLUE: RED}

LAST_COMMA_WITHIN = 0.5
ASKS_AGAIN = "start,"


def colour_of(piece: int) -> str:
    return RED if piece in PIECES[RED] else BLUE


def steps(piece: int, cell: int) -> list[int]:
    way = 1 if colour_of(piece) == RED else -1
    row, column = divmod(cell, SIDE)
    ends = ((row, column + way), (row + way, column), (row + way, column + way))
    return [SIDE * row + column for row, column in ends if 0 <= row < SIDE and 0 <= column < SIDE]


class Tokens(Conversation):
    """It reads as leniently as the server does. A name or a key is passed over."""

    def connectionMade(self) -> None:
        super().connectionMade()
        self._parser = wire.TokenParser()
        self._silence: Any = None

    def dataReceived(self, data: bytes) -> None:
        if self._silence is not None and self._silence.active():
            self._silence.cancel()
        self._hear(self._parser.feed(data))
        if self._parser.unparsed:
            self.leftover = f"only {quoted(self._parser.unparsed.decode('latin-1'))}"
            self._silence = self.clock.callLater(
                LAST_COMMA_WITHIN, lambda: self._hear(self._parser.flush())
            )

    def _hear(self, commands: Any) -> None:
        for command in commands:
            match command:
                case Move(piece, cell):
                    self.on_line(f"move,{piece},{cell},")
                case wire.MalformedMove(reason):
                    self.on_line(f"move, in which {reason}")
                case wire.Abort():
                    self.on_line("abort,")
                case wire.Start():
                    self.on_line(ASKS_AGAIN)
                case Refusal():
                    self.leftover = shown(f"no instruction: {command.reason}")
                    self.transcript.add(f"({self.label}: {command.reason})")
        self.news.wake()


class Board:
    def __init__(self, stage: Stage, connection: Tokens, colour: str) -> None:
        self.connection = connection
        self.colour = colour
        self.cells = list(START)
        self.say: Callable[..., Awaitable[None]] = stage.say
        self._stage = stage
        self._random = Random(1)
        self._has_spoken = False
        stage.farewell = self._abort

    @classmethod
    async def seated(cls, stage: Stage, colour: str, *, in_pieces: bool = False) -> "Board":
        board = cls(stage, await stage.meet(Tokens), colour)
        if in_pieces:
            stage.transcript.add("(all is sent byte by byte)")
            board.say = stage.say_in_pieces
        await board.greet()
        return board

    async def greet(self) -> None:
        """Only red, which came first, has had to wait."""
        if self.colour == RED:
            await self.say(self.connection, "wait,")

    @property
    def update(self) -> str:
        return f"update,{','.join(map(str, self.cells))},"

    @property
    def winner(self) -> str | None:
        for colour, pieces in PIECES.items():
            arrived = any(self.cells[piece] == GOAL[colour] for piece in pieces)
            if arrived or not self.living(OTHER[colour]):
                return colour
        return None

    def living(self, colour: str) -> list[int]:
        return [piece for piece in PIECES[colour] if self.cells[piece] != DEAD]

    def set_up(self, cells: Mapping[int, int]) -> None:
        """The pieces that are left out are dead."""
        self.cells = [cells.get(piece, DEAD) for piece in range(len(START))]

    def movable(self, colour: str, die: int) -> list[int]:
        """The first is the one that the wire names."""
        rolled, living = PIECES[colour][die - 1], self.living(colour)
        below = [piece for piece in living if piece <= rolled][-1:]
        above = [piece for piece in living if piece >= rolled][:1]
        return sorted({*below, *above}, key=lambda piece: (abs(piece - rolled), piece))

    async def play(self, turns: int = 100) -> None:
        """A seeded game from the start, for so many turns of the board's or until it is won."""
        if self.colour == BLUE:
            await self.opponents_turn()
        for _ in range(turns):
            for turn in (self.turn, self.opponents_turn):
                if self.winner:
                    return
                await turn()

    async def opponents_turn(self) -> None:
        await self.say(self.connection, self.update)
        piece = self.movable(OTHER[self.colour], self._random.randint(1, 6))[0]
        self._move(piece, self._random.choice(steps(piece, self.cells[piece])))

    async def turn(self, die: int = 0) -> None:
        self._move(*await self.ask(die or self._random.randint(1, 6)))

    async def ask(self, die: int) -> tuple[int, int]:
        """The board's answer to that roll, which must be legal. It is not played."""
        self.require_silence("before its prompt")
        movable = self.movable(self.colour, die)
        prompt = (self.update, f"move,{movable[0]},")
        await self.say(self.connection, *prompt)
        legal = {
            f"move,{piece},{cell},": (piece, cell)
            for piece in movable
            for cell in steps(piece, self.cells[piece])
        }
        where = f"{self.colour}'s piece {movable[0]} on cell {self.cells[movable[0]]}"
        named = (quoted(text) for text, (piece, _) in legal.items() if piece == movable[0])
        expected = f"{' or '.join(named)} for {where}"
        while (answer := await self.connection.line(expected)) == ASKS_AGAIN:
            if self._has_spoken:  # the first was answered on connecting
                await self.say(self.connection, *prompt)
            self._has_spoken = True
        self._has_spoken = True
        if answer not in legal:
            raise Failure(expected, quoted(answer) + self._why_illegal(answer, movable))
        return legal[answer]

    def require_silence(self, when: str) -> None:
        if said := self.connection.take(lambda line: line != ASKS_AGAIN):
            raise Failure(f"no instruction {when}", quoted(said), cause="out of turn")

    async def end(self, word: str) -> None:
        await self.say(self.connection, *([] if word == "abort," else [self.update]), word)
        await self._stage.pause(SETTLE_SECONDS)
        if said := self.connection.take(lambda line: line.startswith("move")):
            raise Failure(f"no move after `{word}`", quoted(said))
        self._stage.farewell = None
        await self._stage.hang_up(self.connection)

    def _move(self, piece: int, cell: int) -> None:
        self.cells = [DEAD if each == cell else each for each in self.cells]
        self.cells[piece] = cell

    def _why_illegal(self, answer: str, movable: list[int]) -> str:
        numbers = answer.split(",")[1:3]
        if not (numbers and all(each.removeprefix("-").isdecimal() for each in numbers)):
            return ""
        piece, cell = map(int, numbers)
        if piece not in movable:
            return ", which is not the piece that was named"
        step, way = cell - self.cells[piece], 1 if self.colour == RED else -1
        if self.colour == BLUE and step in (1, SIDE, SIDE + 1):
            return ", a step of red's; a sketch that plays only red needs --arduino-view mirrored"
        if not 0 <= cell < SIDE * SIDE:
            return ", which is off the board"
        if way * step in (1, SIDE + 1):
            return ", which wraps round the edge"
        return ", which is not one step towards its goal"

    async def _abort(self) -> None:
        if not self.connection.closed:
            self.connection.write("abort,")
