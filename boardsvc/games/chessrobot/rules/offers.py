"""Takebacks, draws and pauses: which a person may simply have, and which need consent."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import takewhile

from attrs import frozen

from boardsvc.games.chessrobot.rules.commands import (
    Ask,
    GameOver,
    NotInATournament,
    Opponent,
    OutOfStep,
    PlyNeeded,
    WrongPly,
)
from boardsvc.games.chessrobot.rules.events import (
    Colour,
    Declined,
    Ended,
    Ending,
    Event,
    Followed,
    Moved,
    Offered,
    Paused,
    Proposal,
    Resumed,
    TakenBack,
)
from boardsvc.games.chessrobot.rules.game import Game
from boardsvc.games.chessrobot.rules.positions import board_at
from boardsvc.games.chessrobot.rules.rating import is_rated

_DRAWS_ASKED_FOR = (Ending.AGREEMENT, Ending.THREEFOLD_REPETITION, Ending.FIFTY_MOVES)

# The engine takes a draw when it is this far behind, or from that move on when not clearly ahead.
_ENGINE_LOSING, _ENGINE_AHEAD, _LATE_MOVE = -150, 30, 30


class Outcome(Enum):
    DONE = auto()
    OFFERED = auto()
    DECLINED = auto()


@frozen
class Ruling:
    outcome: Outcome
    events: Sequence[Event] = ()


def follow(game: Game, side: Colour) -> list[Event]:
    """Note the first time that a side reads the events, where an offer could depend on it."""
    matters = game.end is None and game.terms.opponent is Opponent.PERSON
    return [Followed(side)] if matters and side not in game.terms.followers else []


def take_back(game: Game, side: Colour, ask: Ask) -> Ruling:
    """Undo a side's last move, and any answer. Only its `ply` can mark a takeback as a retry."""
    if game.terms.in_tournament:
        raise NotInATournament("takebacks")
    if (last := game.last_takeback) and ask.ply == last.ply + len(last.undone) and not ask.decline:
        return Ruling(Outcome.DONE)
    _require_in_step(game, ask, "the takeback")
    if ask.decline:
        return _decline(game, side, Proposal.TAKEBACK)
    offer = game.offer_of(Proposal.TAKEBACK)
    asker = offer.side if offer else game.last_mover(side)
    if (kept := game.last_ply_of(asker)) < 0:
        raise OutOfStep("nothing-to-take-back", "there is no move to take back")
    if last and ask.ply is None and offer is None:
        raise PlyNeeded("the takeback", last.ply + len(last.undone), game.ply)
    if asker is side and _needs_consent(game):
        return _offer(game, ask, Offered(side, Proposal.TAKEBACK))
    return Ruling(Outcome.DONE, [TakenBack(kept, game.fen_at(kept))])


def put_back(game: Game, side: Colour) -> Ruling:
    """That side's pieces stand as before its last move."""
    offer = Offered(side, Proposal.TAKEBACK, by_hand=True)
    if game.terms.one_board:
        return Ruling(Outcome.DONE, [offer, TakenBack(game.ply - 1, game.fen_at(game.ply - 1))])
    standing = game.offer_of(Proposal.TAKEBACK)
    if not _can_be_told(game, side.other) or (standing and standing.side is not side):
        return Ruling(Outcome.DECLINED)
    return _offer(game, Ask(), offer)


def draw(game: Game, side: Colour, ask: Ask) -> Ruling:
    """Claim a draw if the laws give one. Otherwise accept the opponent's offer, or make one."""
    if game.ending in _DRAWS_ASKED_FOR and not ask.decline:
        return Ruling(Outcome.DONE)
    _require_in_step(game, ask, "the draw")
    if ask.decline:
        return _decline(game, side, Proposal.DRAW)
    ending = _claimable(game, side)
    if ending is None and (game.terms.one_board or _is_offered_to(game, side, Proposal.DRAW)):
        ending = Ending.AGREEMENT
    if ending is None:
        return _offer(game, ask, Offered(side, Proposal.DRAW))
    return Ruling(Outcome.DONE, [Ended(ending, None)])


def pause(game: Game, side: Colour, ask: Ask, what: Proposal) -> Ruling:
    """Pause or resume. Both need consent, or a clock could be started on someone who is away."""
    _require_in_step(game, ask, f"the {what}")
    if ask.decline:
        return _decline(game, side, what)
    if game.paused == (what is Proposal.PAUSE):
        return Ruling(Outcome.DONE)
    if game.terms.in_tournament:
        raise NotInATournament("pauses")
    if game.terms.lichess or is_rated(game.terms):
        kind = "game on Lichess" if game.terms.lichess else "rated game"
        raise OutOfStep("cannot-pause", f"a {kind} cannot be paused")
    if _needs_consent(game) and not _is_offered_to(game, side, what):
        return _offer(game, ask, Offered(side, what))
    return Ruling(Outcome.DONE, [Resumed() if game.paused else Paused()])


def engines_answer(game: Game, offer: Offered, engines_score: int) -> Ruling:
    """To an offer of a draw."""
    late = board_at(game.fen).fullmove_number >= _LATE_MOVE
    if engines_score <= (_ENGINE_AHEAD if late else _ENGINE_LOSING):
        return Ruling(Outcome.DONE, [offer, Ended(Ending.AGREEMENT, None)])
    return Ruling(Outcome.DECLINED, [offer, Declined(offer.side.other, Proposal.DRAW)])


def _claimable(game: Game, side: Colour) -> Ending | None:
    """The side to move may also claim on the strength of a move that it could make."""
    board, to_move = game.board(), game.turn is side
    if board.can_claim_threefold_repetition() if to_move else board.is_repetition():
        return Ending.THREEFOLD_REPETITION
    if board.can_claim_fifty_moves() if to_move else board.is_fifty_moves():
        return Ending.FIFTY_MOVES
    return None


def _offer(game: Game, ask: Ask, offer: Offered) -> Ruling:
    """A side makes each offer once in a position. So a retry is safe, and nobody is pestered."""
    if ask.accept:
        raise OutOfStep("no-offer", f"your opponent's offer of a {offer.what} does not stand")
    if not _can_be_told(game, offer.side.other):
        raise OutOfStep("opponent-cannot-answer", _why_not_told(game, offer.side.other))
    standing = game.offer_of(offer.what)
    if standing is not None and standing.by_hand >= offer.by_hand:
        return Ruling(Outcome.OFFERED)
    events = (entry.event for entry in reversed(game.history))
    earlier = takewhile(lambda event: not isinstance(event, Moved | TakenBack | Resumed), events)
    if offer.what is not Proposal.RESUME and offer in earlier:  # else a pause could never end
        return Ruling(Outcome.DECLINED)
    return Ruling(Outcome.OFFERED, [offer])


def _decline(game: Game, side: Colour, what: Proposal) -> Ruling:
    """The side that made the offer may withdraw it in this way too."""
    return Ruling(Outcome.DECLINED, [Declined(side, what)] if game.offer_of(what) else [])


def _needs_consent(game: Game) -> bool:
    return game.terms.opponent in (Opponent.PERSON, Opponent.LICHESS)


def _is_offered_to(game: Game, side: Colour, what: Proposal) -> bool:
    offer = game.offer_of(what)
    return offer is not None and offer.side is not side


def _can_be_told(game: Game, side: Colour) -> bool:
    return game.terms.opponent is not Opponent.PERSON or side in game.terms.followers


def _why_not_told(game: Game, side: Colour) -> str:
    if side in game.terms.robots:
        return "your opponent's board does not show offers, as it does not read the game's events"
    if side in game.begun:
        return "your friend's app does not show offers, as it does not read the game's events"
    return "your friend has not opened the link yet"


def _require_in_step(game: Game, ask: Ask, sent: str) -> None:
    if game.ending is not None:
        raise GameOver(game.ending)
    if ask.ply not in (None, game.ply):
        raise WrongPly(sent, ask.ply, game.ply)
