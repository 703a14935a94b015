"""A game as an immutable value, and how events advance it."""

from collections.abc import Mapping
from typing import TypeAlias

import chess
from attrs import evolve, field, frozen

from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.turnrecord.seating import Bot, Named, Person, Seating
from boardsvc.games.chessrobot.rules.commands import Opponent
from boardsvc.games.chessrobot.rules.events import (
    Collected,
    Colour,
    Configured,
    Declined,
    Ended,
    Ending,
    Event,
    Followed,
    Hinted,
    Linked,
    Moved,
    Offered,
    OneBoard,
    OpponentSeated,
    Paired,
    Paused,
    Proposal,
    Refused,
    Relayed,
    Reopened,
    Reseated,
    Resumed,
    Staged,
    TakenBack,
    Timed,
)
from boardsvc.games.chessrobot.rules.positions import board_at

#: What the players are told of, though it neither changes the board nor ends the game.
Aside: TypeAlias = Offered | Declined | Paused | Resumed
Visible: TypeAlias = Moved | TakenBack | Aside | Ended | Stopped


@frozen
class Terms:
    """Who plays, and how. `starter` is the colour of the person for whom the game was started."""

    seating: Seating = field(factory=lambda: Seating.empty(Colour))
    robots: Mapping[Colour, str] = field(factory=dict, repr=False)  # their serial numbers
    starter: Colour = Colour.WHITE
    elo: int = 0
    nonce: str | None = field(default=None, repr=False)
    origin: str = field(default="", repr=False)  # the address that started the game
    setup: Configured = field(factory=Configured)
    reopens: int | None = None
    pairing: Paired | None = None
    #: The entrants to whom the game was sent, and whether it is certain to have arrived.
    collected: Mapping[Colour, bool] = field(factory=dict)
    one_board: bool = False
    lichess: str | None = None  # the game's id there
    relayed: int = 0  # the half-moves that Lichess is known to have
    #: Whether there has been a hint, a takeback or a pause.
    helped: bool = False
    refusals: tuple[Colour, ...] = ()
    #: The sides that have read the game's events.
    followers: frozenset[Colour] = frozenset()

    @property
    def between_people(self) -> bool:
        return len(self.seating.people) == 2

    @property
    def in_tournament(self) -> bool:
        return self.pairing is not None

    @property
    def invites_friend(self) -> bool:
        return self.opponent is Opponent.PERSON and self.starter.other not in self.robots

    @property
    def opponent(self) -> Opponent:
        if not self.between_people:
            return Opponent.ENGINE
        if self.one_board:
            return Opponent.BOARD
        return Opponent.LICHESS if self.lichess else Opponent.PERSON


@frozen
class HistoryEntry:
    """Something that the players' devices are told of, with the game as it left it."""

    event: Visible
    ply: int
    fen: str
    timed: Timed | None
    fen_before: str
    #: For a takeback: the moves, and the side that had put its pieces back itself.
    undone: tuple[Moved, ...] = ()
    put_back_by: Colour | None = None


@frozen
class Game:
    terms: Terms = field(factory=Terms)
    #: The present line. Moves that were taken back are only in `history`.
    moves: tuple[Moved, ...] = ()
    history: tuple[HistoryEntry, ...] = ()
    #: The sides that have moved, and so must have received the game.
    begun: frozenset[Colour] = frozenset()
    offers: tuple[Offered, ...] = ()
    timed: Timed | None = None
    end: Ended | Stopped | None = None
    paused: bool = False

    @property
    def phase(self) -> Phase:
        if self.end is not None:
            return Phase.FINISHED
        everyone = self.begun and self.begun.issuperset(self.terms.seating.people)
        return Phase.PLAYING if everyone else Phase.WAITING

    @property
    def ply(self) -> int:
        return len(self.moves)

    @property
    def fen(self) -> str:
        return self.moves[-1].fen if self.moves else self.terms.setup.fen

    @property
    def turn(self) -> Colour:
        return Colour.to_move_in(self.fen)

    @property
    def ending(self) -> Ending | StopReason | None:
        if isinstance(self.end, Stopped):
            return self.end.reason
        return self.end.ending if self.end else None

    @property
    def winner(self) -> Colour | None:
        return self.end.winner if isinstance(self.end, Ended) else None

    @property
    def last_takeback(self) -> HistoryEntry | None:
        """If no move has followed it."""
        for entry in reversed(self.history):
            if isinstance(entry.event, Moved | TakenBack):
                return entry if entry.undone else None
        return None

    def line(self) -> list[HistoryEntry]:
        """The entries of the present line's moves."""
        line: list[HistoryEntry] = []
        for entry in self.history:
            if isinstance(entry.event, Moved):
                line[entry.ply - 1 :] = [entry]
        return line[: self.ply]

    def last_mover(self, side: Colour) -> Colour:
        """Whose last move the token of `side` repeats or takes back."""
        return self.turn.other if self.terms.one_board else side

    def last_ply_of(self, side: Colour) -> int:
        """How many half-moves of the line come before that side's last; negative with none."""
        return self.ply - (2 if self.turn is side else 1)

    def fen_at(self, ply: int) -> str:
        return self.moves[ply - 1].fen if ply else self.terms.setup.fen

    def repeatable_from(self) -> int:
        """The first ply whose position could still occur again."""
        return max(self.ply - int(self.fen.rsplit(" ", 2)[1]), 0)

    def board(self) -> chess.Board:
        """The position, with as much of its past as could still be repeated."""
        start = self.repeatable_from()
        board = board_at(self.fen_at(start))
        for moved in self.moves[start:]:
            board.push(chess.Move.from_uci(moved.uci))
        return board

    def winner_over(self, loser: Colour) -> Colour | None:
        """If `loser` resigns or runs out of time. A side that could never mate only draws."""
        could_not_mate = board_at(self.fen).has_insufficient_material(loser is Colour.BLACK)
        return None if could_not_mate else loser.other

    def offer_of(self, what: Proposal) -> Offered | None:
        return next((offer for offer in self.offers if offer.what is what), None)


def apply(game: Game, event: Event) -> Game:
    match event:
        case Moved():
            return _after_move(game, event)
        case TakenBack():
            return _after_takeback(game, event)
        case Reopened(earlier):
            return evolve(game, terms=evolve(game.terms, reopens=earlier), begun=frozenset())
        case Timed():
            return evolve(game, timed=event)
        case Offered(what=what) | Declined(what=what):
            offers = tuple(offer for offer in game.offers if offer.what is not what)
            offers += (event,) if isinstance(event, Offered) else ()
            return evolve(game, history=_noting(game, event), offers=offers)
        case Paused() | Resumed():
            terms, paused = evolve(game.terms, helped=True), isinstance(event, Paused)
            return evolve(game, terms=terms, history=_noting(game, event), offers=(), paused=paused)
        case Ended() | Stopped():
            if game.end is not None:
                return game
            return evolve(game, history=_noting(game, event), offers=(), end=event, paused=False)
    return evolve(game, terms=_terms_after(game.terms, event))


def _terms_after(terms: Terms, event: Event) -> Terms:
    match event:
        case Configured():
            return evolve(terms, setup=event)
        case Paired():
            return evolve(terms, pairing=event)
        case Collected(side, certain):
            return evolve(terms, collected={**terms.collected, side: certain})
        case Relayed(ply):
            return evolve(terms, relayed=ply)
        case Refused(side):
            return evolve(terms, refusals=(*terms.refusals, side))
        case Hinted():
            return evolve(terms, helped=True)
        case Followed(side):
            return evolve(terms, followers=terms.followers | {side})
    return _after_seating(terms, event)


def _after_seating(terms: Terms, event: Event) -> Terms:
    second = terms.starter.other
    match event:
        case Staged(sn, token, elo, person, nonce, address, origin):
            seating = terms.seating.holding(person, Person(token, address) if token else Bot())
            seating = seating.holding(person.other, Bot())
            return Terms(seating, {person: sn}, person, elo, nonce, origin)
        case OpponentSeated(sn, token, address):
            robots = terms.robots if sn is None else {**terms.robots, second: sn}
            seating = terms.seating.holding(second, Person(token, address))
            return evolve(terms, seating=seating, robots=robots)
        case OneBoard():
            return evolve(terms, seating=terms.seating.holding(second, Person()), one_board=True)
        case Linked(game):
            return evolve(terms, seating=terms.seating.holding(second, Person()), lichess=game)
        case Reseated(side, sn, token, keyed) if terms.pairing:
            holder = evolve(terms.seating.people[side], token=token)
            return evolve(
                terms,
                seating=terms.seating.holding(side, holder),
                robots={**terms.robots, side: sn},
                pairing=evolve(terms.pairing, keyed=terms.pairing.keyed + (side,) * keyed),
                followers=terms.followers - {side},
            )
        case Named():
            return evolve(terms, seating=terms.seating.after(event))
    raise TypeError(event)


def _after_move(game: Game, moved: Moved) -> Game:
    side = moved.side
    entry = HistoryEntry(moved, game.ply + 1, moved.fen, game.timed, game.fen)
    # A move turns down the opponent's offer of a draw, and outdates any takeback.
    offers = game.offers and tuple(
        offer for offer in game.offers if offer == Offered(side, Proposal.DRAW)
    )
    moves, history = (*game.moves, moved), (*game.history, entry)
    begun = frozenset(Colour) if game.terms.one_board else game.begun | {side}
    return Game(game.terms, moves, history, begun, offers, game.timed, game.end)


def _after_takeback(game: Game, event: TakenBack) -> Game:
    offer = game.offer_of(Proposal.TAKEBACK)
    put_back_by = offer.side if offer and offer.by_hand else None
    kept, undone = game.moves[: event.ply], game.moves[event.ply :]
    entry = HistoryEntry(event, event.ply, event.fen, game.timed, game.fen, undone, put_back_by)
    terms = evolve(game.terms, helped=True, relayed=min(game.terms.relayed, event.ply))
    return evolve(game, terms=terms, moves=kept, history=(*game.history, entry), offers=())


def _noting(game: Game, event: Visible) -> tuple[HistoryEntry, ...]:
    return (*game.history, HistoryEntry(event, game.ply, game.fen, game.timed, game.fen))
