"""Taking back a move that walked into mate. A finished game stays so: a new one has its moves."""

from boardsvc.core.turnrecord.seating import Named
from boardsvc.games.chessrobot.rules.commands import NotInATournament, OutOfStep
from boardsvc.games.chessrobot.rules.events import (
    Colour,
    Ended,
    Ending,
    Event,
    Reopened,
    Staged,
    TakenBack,
)
from boardsvc.games.chessrobot.rules.game import Game


def reopen(game_id: int, game: Game, side: Colour, token: str, origin: str) -> list[Event]:
    """The first events of the new game. It ends on a takeback, whose steps restore the board."""
    terms, kept = game.terms, game.last_ply_of(side)
    if terms.in_tournament:
        raise NotInATournament("takebacks")
    if terms.between_people or game.end != Ended(Ending.CHECKMATE, side.other) or kept < 0:
        raise OutOfStep("cannot-reopen", "only a game in which the engine has mated is reopened")
    person = terms.seating.people[side]
    return [
        Staged(terms.robots[side], token, terms.elo, side, None, person.address, origin),
        terms.setup,
        *([Named(side, person.name)] if person.name else []),
        *(event for entry in game.line() for event in (entry.timed, entry.event) if event),
        TakenBack(kept, game.fen_at(kept)),
        Reopened(game_id),
    ]
