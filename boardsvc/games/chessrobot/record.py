"""A chess game as it is stored, listed, shown to spectators, and exported."""

from collections import Counter
from collections.abc import Mapping

from boardsvc.core.interfaces.rows import MatchRow, Participant
from boardsvc.core.lifecycle import NO_WINNER, Phase
from boardsvc.core.record import Entry, RecordFormat, Summary
from boardsvc.core.strategy import BotLevel
from boardsvc.core.text.json import JSONObject
from boardsvc.core.turnrecord.seating import Named
from boardsvc.games.chessrobot.pgn import write_pgn
from boardsvc.games.chessrobot.rules import clock, events
from boardsvc.games.chessrobot.rules.commands import Opponent
from boardsvc.games.chessrobot.rules.events import Ended, Ending, Event
from boardsvc.games.chessrobot.rules.game import Game
from boardsvc.games.chessrobot.rules.rating import LEVEL_OF_ELO, is_fair_test
from boardsvc.games.chessrobot.rules.turns import RULES

STAGED_SECONDS = 30 * 60.0
IDLE_SECONDS = 24 * 3600.0
PAUSED_SECONDS = 30 * IDLE_SECONDS

_PLAYERS = {
    Opponent.PERSON: "Two people",
    Opponent.BOARD: "Two people at one board",
    Opponent.LICHESS: "On Lichess",
}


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
        "collected": events.Collected,
        "reseated": events.Reseated,
        "hinted": events.Hinted,
        "refused": events.Refused,
        "paused": events.Paused,
        "resumed": events.Resumed,
        "one-board": events.OneBoard,
        "linked": events.Linked,
        "relayed": events.Relayed,
    }
    secrets = {"sn", "token", "nonce", "player", "address", "origin", "keyed"}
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
        return state.terms.robots.get(state.terms.starter)

    def second_key(self, state: Game) -> str | None:
        return state.terms.robots.get(state.terms.starter.other)

    def tokens(self, state: Game) -> list[str]:
        return [person.token for person in state.terms.seating.people.values() if person.token]

    def cause(self, state: Game) -> str:
        return state.ending or ""

    def to_move(self, state: Game) -> str | None:
        return RULES.to_move(state)

    def illegal_moves(self, state: Game) -> Mapping[str, int]:
        return Counter(state.terms.refusals)

    def rated(self, state: Game) -> bool:
        return is_fair_test(state.terms)

    def level(self, state: Game) -> BotLevel | None:
        return LEVEL_OF_ELO.get(state.terms.elo)

    def idle_limit(self, state: Game) -> float:
        if state.phase is Phase.WAITING and not (
            state.terms.invites_friend or clock.is_running(state)
        ):
            return STAGED_SECONDS
        return PAUSED_SECONDS if state.paused else IDLE_SECONDS

    def export_entry(self, row: MatchRow, entry: Entry[Game, Event]) -> bytes:
        return b""  # PGN gives the result before the moves.

    def export_end(self, row: MatchRow, state: Game) -> bytes:
        return write_pgn(row, state)


def _headline(game: Game) -> str:
    terms = game.terms
    players = _PLAYERS.get(terms.opponent) or f"{terms.starter.title()} against elo {terms.elo}"
    match game.end:
        case None:
            return f"{players}: {'paused at ' * game.paused}move {game.fen.rpartition(' ')[2]}"
        case Ended(Ending.ABORT):
            return f"{players}: aborted with no winner"
        case Ended(ending, winner):
            how = "on time" if ending is Ending.TIME else f"by {ending.replace('-', ' ')}"
            return f"{players}: {f'{winner.title()} won' if winner else 'drawn'} {how}"
    return f"{players}: {NO_WINNER.lower()}"


RECORD = ChessRecord()
