"""A chess game as it is stored, shown to spectators, and exported as PGN."""

from datetime import UTC, datetime

import chess
import chess.pgn

from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.jsontext import JSONObject
from boardsvc.core.lifecycle import Phase, Stopped
from boardsvc.core.record import Entry, RecordFormat, Summary
from boardsvc.games.chessrobot.rules.game import (
    Colour,
    Ended,
    Event,
    Game,
    Moved,
    Staged,
    TakenBack,
    apply,
)

STAGED_SECONDS = 30 * 60.0
IDLE_SECONDS = 24 * 3600.0

_SCORES = {Colour.WHITE: "1-0", Colour.BLACK: "0-1", None: "1/2-1/2"}


class ChessRecord(RecordFormat[Game, Event]):
    kind = "chess"
    events = {"staged": Staged, "moved": Moved, "taken-back": TakenBack, "ended": Ended}
    secrets = {"sn", "token", "nonce"}
    resumable = True
    leased = False
    export_suffix = "pgn"
    export_type = "application/x-chess-pgn"

    def initial(self) -> Game:
        return Game()

    def apply(self, state: Game, event: Event) -> Game:
        return apply(state, event)

    def phase(self, state: Game) -> Phase:
        return state.phase

    def summary(self, state: Game) -> Summary:
        progress = state.ending or f"move {state.ply // 2 + 1}"
        return Summary(f"{state.person.title()} against elo {state.elo}: {progress}", state.winner)

    def view(self, state: Game) -> JSONObject:
        board = chess.Board(state.fen)
        return {
            "elo": state.elo,
            "person": state.person,
            "fen": state.fen,
            "turn": state.turn,
            "moves": [{"uci": moved.uci, "san": moved.san} for moved in state.moves],
            "legal": [] if state.end else [move.uci() for move in board.legal_moves],
            "check": board.is_check(),
            "ending": state.ending,
            "winner": state.winner,
        }

    def key(self, state: Game) -> str | None:
        """Its robot, which may have other unfinished games."""
        return state.sn or None

    def idle_limit(self, state: Game) -> float:
        return STAGED_SECONDS if state.phase is Phase.WAITING else IDLE_SECONDS

    def export_entry(self, row: MatchRow, entry: Entry[Game, Event]) -> bytes:
        return b""  # PGN gives the result before the moves.

    def export_end(self, row: MatchRow, state: Game) -> bytes:
        person, robot = state.person.title(), state.person.other.title()
        pgn = chess.pgn.Game()
        pgn.headers.update(
            {
                "Event": f"boardsvc game {row.id}",
                "Date": f"{datetime.fromtimestamp(row.started, UTC):%Y.%m.%d}",
                "Round": "-",
                person: "Person",
                robot: "Robot",
                f"{robot}Elo": str(state.elo),
                "Result": _SCORES[state.winner] if isinstance(state.end, Ended) else "*",
                "Termination": _termination(state),
            }
        )
        pgn.add_line(chess.Move.from_uci(moved.uci) for moved in state.moves)
        return f"{pgn.accept(chess.pgn.StringExporter())}\n\n".encode()


def _termination(game: Game) -> str:
    if isinstance(game.end, Stopped):
        return "abandoned"
    return "normal" if game.end else "unterminated"


RECORD = ChessRecord()
