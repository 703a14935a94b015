"""The laws of chess, in the form that every game played in turns has."""

from collections.abc import Mapping, Sequence
from random import Random

import chess

from boardsvc.core.text.json import JSONObject
from boardsvc.core.turnrules import Score, TurnRules
from boardsvc.games.chessrobot.rules import clock, objections
from boardsvc.games.chessrobot.rules.commands import GameOver, NotYourTurn
from boardsvc.games.chessrobot.rules.events import (
    AUTOMATIC_ENDINGS,
    Colour,
    Ended,
    Ending,
    Event,
    Moved,
)
from boardsvc.games.chessrobot.rules.game import Game, apply
from boardsvc.games.chessrobot.rules.objections import IllegalMove
from boardsvc.games.chessrobot.rules.positions import board_at, fen_after
from boardsvc.games.chessrobot.rules.rating import is_rated

_PLIES_TO_FIVEFOLD = 16


class ChessRules(TurnRules[Game, Colour, chess.Move, Event, JSONObject]):
    seats = tuple(Colour)

    def initial(self) -> Game:
        return Game()

    def apply(self, state: Game, event: Event) -> Game:
        return apply(state, event)

    def start(self, state: Game, random: Random) -> Sequence[Event]:
        return []  # Nothing is dealt: staging a game has set its pieces up.

    def to_move(self, state: Game) -> Colour | None:
        return state.turn if state.end is None and state.terms.robots else None

    def legal_moves(self, state: Game, seat: Colour) -> Sequence[chess.Move]:
        return list(board_at(state.fen).legal_moves) if seat is self.to_move(state) else []

    def play(self, state: Game, seat: Colour, move: chess.Move, random: Random) -> list[Event]:
        if state.ending is not None:
            raise GameOver(state.ending)
        if seat is not state.turn:
            raise NotYourTurn(seat)
        board = board_at(state.fen)
        if not board.is_legal(move):
            raise IllegalMove("illegal-move", objections.to_move(board, move))
        san = board.san_and_push(move)
        moved = Moved(move.uci(), san, fen_after(state.fen, move, board))
        if outcome := board.outcome():
            ending = AUTOMATIC_ENDINGS[outcome.termination]
            return [moved, Ended(ending, None if outcome.winner is None else seat)]
        if board.halfmove_clock >= _PLIES_TO_FIVEFOLD and _occurrences(state, moved.fen) >= 4:
            return [moved, Ended(Ending.FIVEFOLD_REPETITION, None)]
        return [moved]

    def view_for(self, state: Game, seat: Colour | None) -> JSONObject:
        """Chess hides nothing but who holds the seats, so every seat's view is a spectator's."""
        terms = state.terms
        return {
            "elo": terms.elo,
            "person": terms.starter,
            "opponent": terms.opponent,
            "tournament": terms.in_tournament,
            "rated": is_rated(terms),
            "lichess": terms.lichess,
            "paused": state.paused,
            "start": terms.setup.fen,
            "fen": state.fen,
            "turn": state.turn,
            "moves": [{"uci": moved.uci, "san": moved.san} for moved in state.moves],
            "legal": [move.uci() for move in self.legal_moves(state, state.turn)],
            "check": board_at(state.fen).is_check(),
            "offers": [
                {"side": offer.side, "what": offer.what, "by_hand": offer.by_hand}
                for offer in state.offers
            ],
            "followers": [side for side in Colour if side in terms.followers],
            "clock": clock.reading(state, waited=0),
            "ending": state.ending,
            "winner": state.winner,
        }

    def result(self, state: Game) -> Mapping[Colour, Score] | None:
        if isinstance(state.end, Ended) and state.end.ending is not Ending.ABORT:
            return self.won_by(state.winner)
        return None


def _occurrences(game: Game, fen: str) -> int:
    """A FEN names an en passant square only if it can be used, so equal FENs are repetitions."""
    position = fen.rsplit(" ", 2)[0] + " "
    plies = range(game.repeatable_from(), game.ply + 1)
    return sum(game.fen_at(ply).startswith(position) for ply in plies)


RULES = ChessRules()
