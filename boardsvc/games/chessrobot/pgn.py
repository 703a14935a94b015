"""A game as PGN, with or without its review."""

from datetime import UTC, datetime

import chess
import chess.engine
import chess.pgn

from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Stopped
from boardsvc.games.chessrobot.engines.engine import MATE
from boardsvc.games.chessrobot.rules.events import Colour, Ending
from boardsvc.games.chessrobot.rules.game import Game
from boardsvc.games.chessrobot.rules.review import Review, Severity
from boardsvc.games.chessrobot.rules.turns import RULES

_RESULTS = {Colour.WHITE: "1-0", Colour.BLACK: "0-1", None: "1/2-1/2"}
_NAGS = {
    Severity.INACCURACY: chess.pgn.NAG_DUBIOUS_MOVE,
    Severity.MISTAKE: chess.pgn.NAG_MISTAKE,
    Severity.BLUNDER: chess.pgn.NAG_BLUNDER,
}


def write_pgn(row: MatchRow, game: Game, review: Review | None = None) -> bytes:
    pgn = chess.pgn.Game()
    pgn.setup(game.terms.setup.fen)
    pgn.headers.update(_headers(row, game))
    pgn.add_line(chess.Move.from_uci(moved.uci) for moved in game.moves)
    if review is not None:
        _annotate(pgn, review)
    return f"{pgn.accept(chess.pgn.StringExporter())}\n\n".encode()


def _headers(row: MatchRow, game: Game) -> dict[str, str]:
    headers = {
        "Event": f"boardsvc game {row.id}",
        "Date": f"{datetime.fromtimestamp(row.started, UTC):%Y.%m.%d}",
        "Round": "-",
        "White": "Person",
        "Black": "Person",
        "Result": _RESULTS[game.winner] if RULES.result(game) else "*",
    }
    for side in sorted(game.terms.seating.bots, reverse=True):
        headers |= {side.title(): "Robot", f"{side.title()}Elo": str(game.terms.elo)}
    for side, holder in game.terms.seating.holders.items():
        if holder is not None and holder.name:
            headers[side.title()] = holder.name
    if control := game.terms.setup.control:
        headers["TimeControl"] = f"{control.base:g}+{control.increment:g}"
    return headers | {"Termination": _termination(game)}


def _termination(game: Game) -> str:
    if isinstance(game.end, Stopped) or game.ending is Ending.ABORT:
        return "abandoned"
    if game.ending is Ending.TIME:
        return "time forfeit"
    return "normal" if game.end else "unterminated"


def _annotate(pgn: chess.pgn.Game, review: Review) -> None:
    nodes = list(pgn.mainline())
    for node, score in zip(nodes, review.scores[1:], strict=False):
        node.set_eval(chess.engine.PovScore(_score(score), chess.WHITE))
    for mistake in review.mistakes:
        node = nodes[mistake.ply]
        node.nags.add(_NAGS[mistake.severity])
        node.parent.add_variation(mistake.better)


def _score(score: int) -> chess.engine.Score:
    if abs(score) <= MATE // 2:
        return chess.engine.Cp(score)
    moves = (MATE - abs(score) + 1) // 2
    return chess.engine.Mate(moves if score > 0 else -moves)
