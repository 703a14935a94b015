"""A game as PGN, with or without its review."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from itertools import zip_longest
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
    """The exporter is given the stored SAN. Given a tree of moves, it would play the game again."""
    start = chess.pgn.Game()
    start.setup(game.terms.setup.fen)
    start.headers.update(_headers(row, game))
    pgn = chess.pgn.StringExporter()
    for name, value in start.headers.items():
        pgn.visit_header(name, value)
    pgn.end_headers()
    scores = review.scores[1:] if review else ()
    mistakes = {mistake.ply: mistake for mistake in review.mistakes} if review else {}
    for ply, (moved, seconds, score) in enumerate(zip_longest(game.moves, _clocks(game), scores)):
        _write_move(pgn, game.fen_at(ply), moved.san)
        if mistake := mistakes.get(ply):
            pgn.visit_nag(_NAGS[mistake.severity])
        if seconds is not None or score is not None:
            pgn.visit_comment(_comments(seconds, score))
        if mistake:
            pgn.begin_variation()
            _write_move(pgn, game.fen_at(ply), mistake.better_san)
            pgn.end_variation()
    pgn.visit_result(start.headers["Result"])
    pgn.end_game()
    return f"{pgn.result()}\n\n".encode()


def _write_move(pgn: chess.pgn.StringExporter, fen_before: str, san: str) -> None:
    number = fen_before.rpartition(" ")[2]
    if Colour.to_move_in(fen_before) is Colour.WHITE:
        pgn.write_token(f"{number}. ")
    elif pgn.force_movenumber:
        pgn.write_token(f"{number}... ")
    pgn.write_token(f"{san} ")
    pgn.force_movenumber = False


def _clocks(game: Game) -> Iterator[float]:
    """The seconds that each move left to its side, in a game with a clock."""
    if control := game.terms.setup.control:
        for moved, entry in zip(game.moves, game.line(), strict=True):
            timed = entry.timed or Timed(control.base, control.base, 0)
            yield round(timed.white if moved.side is Colour.WHITE else timed.black, 1)


def _comments(seconds: float | None, score: int | None) -> list[str]:
    node = chess.pgn.Game()  # only a node knows how they are spelt
    if seconds is not None:
        node.set_clock(seconds)
    if score is not None:
        node.set_eval(chess.engine.PovScore(_score(score), chess.WHITE))
    return node.comments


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


def _score(score: int) -> chess.engine.Score:
    if abs(score) <= MATE // 2:
        return chess.engine.Cp(score)
    moves = (MATE - abs(score) + 1) // 2
    return chess.engine.Mate(moves if score > 0 else -moves)
