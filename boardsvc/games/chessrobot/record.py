"""A chess game as it is stored, listed, shown to spectators, and exported."""

from boardsvc.core.interfaces.rows import MatchRow, Participant
from boardsvc.core.lifecycle import NO_WINNER, Phase
from boardsvc.core.record import Entry, RecordFormat, Summary
from boardsvc.core.text.json import JSONObject
from boardsvc.core.turnrecord.seating import Named
from boardsvc.games.chessrobot.pgn import write_pgn
from boardsvc.games.chessrobot.rules import events
from boardsvc.games.chessrobot.rules.events import Colour, Ended, Ending, Event
from boardsvc.games.chessrobot.rules.game import Game
from boardsvc.games.chessrobot.rules.turns import RULES

STAGED_SECONDS = 30 * 60.0
IDLE_SECONDS = 24 * 3600.0


class ChessRecord(RecordFormat[Game, Event]):
    kind = "chess"
    events = {
        "staged": events.Staged,
        "configured": events.Configured,
        "opponent-seated": events.OpponentSeated,
        "moved": events.Moved,
        "taken-back": events.TakenBack,
        "reopened": events.Reopened,
        "timed": events.Timed,
        "followed": events.Followed,
        "offered": events.Offered,
        "declined": events.Declined,
        "ended": events.Ended,
        "named": Named,
        "paired": events.Paired,
    }
    secrets = {"sn", "token", "nonce", "player"}
    resumable = True
    leased = False
    export_suffix = "pgn"
    export_type = "application/x-chess-pgn"

    def initial(self) -> Game:
        return RULES.initial()

    def apply(self, state: Game, event: Event) -> Game:
        return RULES.apply(state, event)

    def phase(self, state: Game) -> Phase:
        return state.phase

    def summary(self, state: Game) -> Summary:
        return Summary(_headline(state), state.winner)

    def view(self, state: Game) -> JSONObject:
        return RULES.view_for(state, None)

    def participants(self, state: Game) -> tuple[Participant, ...]:
        return state.terms.seating.scored(RULES.result(state))

    def key(self, state: Game) -> str | None:
        return _robot(state, state.terms.starter)

    def second_key(self, state: Game) -> str | None:
        return _robot(state, state.terms.starter.other)

    def idle_limit(self, state: Game) -> float:
        return STAGED_SECONDS if state.phase is Phase.WAITING else IDLE_SECONDS

    def export_entry(self, row: MatchRow, entry: Entry[Game, Event]) -> bytes:
        return b""  # PGN gives the result before the moves.

    def export_end(self, row: MatchRow, state: Game) -> bytes:
        return write_pgn(row, state)


def _robot(game: Game, side: Colour) -> str | None:
    """A waiting game is staged on the robots that are its keys, so one that has moved is not."""
    if side in game.begun and game.phase is Phase.WAITING:
        return None
    return game.terms.robots.get(side)


def _headline(game: Game) -> str:
    terms = game.terms
    players = f"{terms.starter.title()} against elo {terms.elo}"
    if terms.between_people:
        players = "Two people"
    match game.end:
        case None:
            return f"{players}: move {game.fen.rpartition(' ')[2]}"
        case Ended(Ending.ABORT):
            return f"{players}: aborted with no winner"
        case Ended(ending, winner):
            how = "on time" if ending is Ending.TIME else f"by {ending.replace('-', ' ')}"
            return f"{players}: {f'{winner.title()} won' if winner else 'drawn'} {how}"
    return f"{players}: {NO_WINNER.lower()}"


RECORD = ChessRecord()
