"""How a board's game went, as far as the wire shows: it has no word for why one is lost."""

from twisted.internet.interfaces import IReactorTime

from boardsvc.games.einstein import wire
from boardsvc.games.einstein.rules import DEAD, LAST_CELL, START, Move

_PIECES = len(START)
_RED, _BLUE = range(_PIECES // 2), range(_PIECES // 2, _PIECES)


class Story:
    def __init__(self, clock: IReactorTime) -> None:
        #: Once the server has said that the game is over.
        self.outcome = ""
        self._clock = clock
        self._board = wire.TokenParser()
        self._token = self._word = b""
        self._numbers: list[int] = []
        self._cells = self._asked_on = [*START]
        self._piece: int | None = None  # of the last prompt
        self._asked_at = 0.0
        self._repeats = 0
        self._answer = ""
        self._gave_up = False

    @property
    def is_mid_token(self) -> bool:
        return bool(self._token)

    def board_said(self, data: bytes) -> None:
        for command in self._board.feed(data):
            match command:
                case Move(piece, cell):
                    self._answer = f"`move,{piece},{cell},`"
                case wire.MalformedMove(reason):
                    self._answer = f"malformed: {reason}"
                case wire.Abort():
                    self._gave_up = True

    def server_said(self, data: bytes) -> None:
        *tokens, rest = wire.SEPARATOR.split(self._token + data)
        self._token = rest[: wire.MAX_TOKEN]
        for token in filter(None, tokens):
            if len(token) < wire.MAX_TOKEN and wire.NUMBER.fullmatch(token):
                self._number(int(token))
            else:
                self._word, self._numbers = token[: wire.MAX_TOKEN], []
                self.outcome = self._outcome(token)

    def _number(self, number: int) -> None:
        self._numbers = [*self._numbers[-_PIECES:], number]
        if self._word == b"update" and len(self._numbers) == _PIECES:
            self._cells = self._numbers
        elif self._word == b"move" and len(self._numbers) == 1:
            if (number, self._cells) == (self._piece, self._asked_on):
                self._repeats += 1
            else:
                self._piece, self._asked_on = number, self._cells
                self._asked_at, self._repeats, self._answer = self._clock.seconds(), 0, ""

    def _outcome(self, word: bytes) -> str:
        match word:
            case b"win":
                return "the board won"
            case b"lose":
                return f"the board lost{f': {why}' if (why := self._why_lost()) else ''}"
            case b"abort":
                return "the game was aborted" + ", by the board" * self._gave_up
        return ""

    def _why_lost(self) -> str:
        if self._gave_up:
            return "it sent `abort,`"
        if self._piece is None:
            return ""
        own, others, goal = (_RED, _BLUE, 0) if self._piece in _RED else (_BLUE, _RED, LAST_CELL)
        if arrived := [piece for piece in others if self._cells[piece] == goal]:
            return f"the opponent's piece {arrived[0]} reached cell {goal}"
        if all(self._cells[piece] == DEAD for piece in own):
            return "all its pieces were captured"
        if self._cells != self._asked_on or self._piece not in own:
            return ""
        prompt = f"`move,{self._piece},`"
        if self._repeats:
            last = f"; the last was {self._answer}" if self._answer else ""
            place = f"with that piece on cell {self._cells[self._piece]}"
            return f"{self._repeats} of its answers to {prompt}, {place}, were refused{last}"
        seconds = self._clock.seconds() - self._asked_at
        return f"its time ran out, {seconds:.0f} s after {prompt}"
