"""A sensor board's readings, and the recogniser that makes moves of them."""

import chess

from boardsvc.core.http.body import read_fields
from boardsvc.games.chessrobot.rules import occupancy, recogniser, trail
from boardsvc.games.chessrobot.rules.events import Colour, TakenBack
from boardsvc.games.chessrobot.rules.occupancy import Occupancy, square_names
from boardsvc.games.chessrobot.rules.recogniser import BoardState
from boardsvc.games.chessrobot.wire import requests
from tests.fuzz.parsers.chess import BOARDS
from tests.fuzz.target import Target, unless_refused
from tests.games.chessrobot.hand import Bench

#: What the top two bits of a byte ask for. The rest is a square, a time or a move.
QUICKLY, SLOWLY, WAIT, ELSE = (kind << 6 for kind in range(4))
RESTART, TAKE_BACK = 62, 63
ONE_BOARD, DEAD_SENSORS, COLOURS, KINDS, BLACK = (1 << bit for bit in range(2, 7))


def check_reading(data):
    fields = unless_refused(read_fields, data)
    if fields and (sense := unless_refused(requests.read_sense, fields)):
        again = {"occupancy": sense.occupancy.marks(), "ignore": square_names(sense.ignore)}
        read = requests.read_sense(again)
        assert (read.occupancy.marks(), read.ignore) == (again["occupancy"], sense.ignore)
        if move := unless_refused(occupancy.sense_move, BOARDS[0], sense.occupancy):
            assert not sense.occupancy.mismatch(trail.Change(BOARDS[0], move, chess.BB_ALL).after)


class _Table(Bench):
    """Real pieces. The last that was lifted is the next to be put down."""

    def __init__(self, choice, repeats):
        self._choice, self._repeats = choice, repeats
        fen = BOARDS[choice % len(BOARDS)].fen()
        self._pieces, self._lifted = chess.Board(fen), []
        dead = chess.BB_E4 | chess.BB_H1 if choice & DEAD_SENSORS else 0
        person = Colour.BLACK if choice & BLACK else Colour.WHITE
        super().__init__(fen, person, bool(choice & ONE_BOARD), dead)

    def act(self, byte):
        kind, value = byte & ELSE, byte & ~ELSE
        if kind in (QUICKLY, SLOWLY):
            self.wait(0.2 if kind == SLOWLY else 0.01)
            self._touch(value)
        elif kind == WAIT:
            self.wait(value / 16)
        elif value == RESTART:
            self.restart()
        elif value == TAKE_BACK and self.game.ply:
            self.happen(TakenBack(self.game.ply - 1, self.game.fen_at(self.game.ply - 1)))
        elif not self.game.terms.one_board and self.game.turn is not self.person:
            moves = list(self.game.board().legal_moves)
            self.opponent_plays(moves[value % len(moves)])

    def _touch(self, square):
        if piece := self._pieces.remove_piece_at(square):
            self._lifted.append(piece)
        else:
            piece = self._lifted.pop() if self._lifted else chess.Piece.from_symbol("Q")
            self._pieces.set_piece_at(square, piece)
        for _ in range(self._repeats):
            self.send()

    def send(self):
        seen = Occupancy.of(self._pieces)
        if not self._choice & KINDS:
            seen = Occupancy(seen.occupied, seen.white if self._choice & COLOURS else None)
        super().send(seen)

    def look(self):
        played = len(self.recognised)
        super().look()
        verdict = self.verdict
        assert verdict.expires is None or verdict.expires >= 0, verdict
        is_shown = not self.recogniser.occupancy.mismatch(self.game.board()) & ~self.ignore
        assert is_shown or verdict.state is not BoardState.READY, "ready, with pieces astray"
        # At one board, the next move may have been begun.
        if len(self.recognised) > played and not self.game.terms.one_board:
            assert is_shown, f"{self.recognised[-1]} is not what the board shows"


def _recognised(data, repeats=1):
    """The first byte chooses the position and the kind of board, and each other is an act."""
    table = _Table(data[0] if data else 0, repeats)
    for byte in data[1:]:
        if table.game.end is None:
            table.act(byte)
    table.wait(60)
    assert table.verdict.expires is None, "it never comes to rest"
    return table.recognised


def check_recogniser(data):
    _recognised(data)


def check_recogniser_thoroughly(data):
    assert _recognised(data, repeats=2) == _recognised(data), "a repeated reading changed a move"


def _acts(choice, text):
    named = {"wait": WAIT | 40, "reply": ELSE, "restart": ELSE | RESTART, "undo": ELSE | TAKE_BACK}
    acts = (named.get(word) or SLOWLY | chess.parse_square(word) for word in text.split())
    return bytes([choice, *acts])


_AFTER_E4 = Occupancy.of(chess.Board("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR"))

READING = Target(
    check_reading,
    (
        b"occupancy=%s&ignore=a1,H3" % Occupancy(_AFTER_E4.occupied).marks().encode(),
        b"occupancy=%s" % Occupancy(_AFTER_E4.occupied, _AFTER_E4.white).marks().encode(),
        b"occupancy=%s&promotion=knight" % _AFTER_E4.marks().encode(),
        b'{"occupancy":"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b","ignore":["a1",2]}',
    ),
    (requests.read_sense, requests._occupancy, requests._dead_squares, occupancy),
    longest=100,
)
RECOGNISER = Target(
    check_recogniser,
    (
        _acts(0, "e2 e4 wait reply g8 h6 d2 d4 wait undo d4 d2"),
        _acts(ONE_BOARD, "e2 e4 d7 d5 d5 e4 d5 d8"),
        _acts(DEAD_SENSORS, "e2 e4 wait restart reply"),
        _acts(1, "h1 f1 e1 g1 wait reply restart"),
        _acts(1 | COLOURS, "d5 e5 d6 wait reply"),
        _acts(1 | KINDS, "a8 b7 a8 wait"),
        _acts(1, "a4 b5 b5 wait restart c3"),
        _acts(2 | BLACK, "e8 c8 a8 d8 wait"),
        _acts(3 | ONE_BOARD, "b5 b6 e8 restart f8"),
    ),
    (recogniser, trail),
    check_recogniser_thoroughly,
    longest=20,
    slow=True,
)
