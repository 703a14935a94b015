"""A game as PGN, with or without its review."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import chess
import chess.engine
import chess.pgn

from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Stopped
from boardsvc.core.record import is_corrected
from boardsvc.games.chessrobot.engines.engine import MATE
from boardsvc.games.chessrobot.rules.events import Colour, Ending, Paired, Timed
from boardsvc.games.chessrobot.rules.game import Game
from boardsvc.games.chessrobot.rules.review import Review, Severity
from boardsvc.games.chessrobot.rules.turns import RULES

_RESULTS: dict[tuple[float | None, ...], str] = {
    (1, 0): "1-0",
    (0, 1): "0-1",
    (0.5, 0.5): "1/2-1/2",
}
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
    if control := game.terms.setup.control:
        for node, entry in zip(pgn.mainline(), game.line(), strict=True):
            is_white = node.turn() == chess.BLACK
            timed = entry.timed or Timed(control.base, control.base, row.started)
            node.set_clock(round(timed.white if is_white else timed.black, 1))
    if review is not None:
        _annotate(pgn, review)
    return f"{pgn.accept(chess.pgn.StringExporter())}\n\n".encode()


def _headers(row: MatchRow, game: Game) -> dict[str, str]:
    pairing = game.terms.pairing or Paired()
    headers = {
        "Event": pairing.title or f"boardsvc game {row.id}",
        "Date": f"{datetime.fromtimestamp(row.started, UTC):%Y.%m.%d}",
        "Round": str(pairing.round or "-"),
        "White": "Person",
        "Black": "Person",
        "Result": _result(row, game),
    }
    for side in sorted(game.terms.seating.bots, reverse=True):
        headers |= {side.title(): "Robot", f"{side.title()}Elo": str(game.terms.elo)}
    for side, holder in game.terms.seating.holders.items():
        if holder is not None and holder.name:
            headers[side.title()] = holder.name
    if control := game.terms.setup.control:
        headers["TimeControl"] = f"{control.base:g}+{control.increment:g}"
    if game.terms.lichess:
        headers["Site"] = f"https://lichess.org/{game.terms.lichess}"
    return headers | {"Termination": "adjudication" if is_corrected(row) else _termination(game)}


def _result(row: MatchRow, game: Game) -> str:
    """PGN has no result for a game that both have lost."""
    scores: Mapping[Any, float | None] = RULES.result(game) or {}
    if is_corrected(row):
        scores = {each.seat: each.score for each in row.participants or ()}
    return _RESULTS.get(tuple(scores.get(side) for side in Colour), "*")


def _termination(game: Game) -> str:
    if isinstance(game.end, Stopped) or game.ending in (Ending.ABORT, Ending.FORFEIT):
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
