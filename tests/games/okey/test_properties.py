"""What holds throughout any match, with no I/O."""

from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Refusal
from boardsvc.games.okey.record import RECORD
from boardsvc.games.okey.rules.classic import RULES
from boardsvc.games.okey.rules.events import Choices, Dealt, Drew, Opened, Seated, Showed, Won
from boardsvc.games.okey.rules.seats import SEATS
from boardsvc.games.okey.rules.table import Table, after
from boardsvc.games.okey.rules.tiles import ALL_TILES
from boardsvc.games.okey.rules.turns import Draw, Show, Take, Throw, shuffle_and_deal
from boardsvc.games.okey.wire.dialect import Dialect
from tests.games.okey.hands import WINNING, stacked

PAIRS = "red1 red1 red5 red5 blue2 blue2 blue9 blue9 black4 black4 yellow7 yellow7 red9 red9"

matches = given(st.integers(0, 2**32), st.integers(1, 6), st.booleans())
few = settings(max_examples=15, deadline=None)


def lucky_deal(rng):
    """Random play hardly ever wins, so most deals give some seat a winning hand."""
    if rng.random() < 0.25:
        return shuffle_and_deal(rng)
    deal, turn = stacked(rng.choice([WINNING, PAIRS]), top="yellow13"), rng.randrange(4)
    return Dealt(deal.indicator, deal.hands[turn:] + deal.hands[:turn], deal.stock)


def steps(seed, points, partners):
    """Each event of a random match, with the table before it and after it."""
    rng = Random(seed)
    people = [Seated(s, f"token{s}", "", declare=rng.random() < 0.5, extended=True) for s in SEATS]
    table = after(Table(), [Opened(7, False, Choices(points, partners)), *people])
    while table.ending is None:
        if table.turn is None:
            events = [lucky_deal(rng)]
        else:
            seat = rng.choice([seat for seat in SEATS if RULES.legal_moves(table, seat)])
            moves = RULES.legal_moves(table, seat)
            last = isinstance(moves[0], Throw) and rng.random() < 0.7
            events = RULES.play(table, seat, moves[-1] if last else rng.choice(moves), rng)
        for event in events:
            before, table = table, RULES.apply(table, event)
            yield before, event, table


def with_hidden_tiles_shuffled(table, seat, rng):
    """Another table that this seat, or with None a spectator, cannot tell from the real one."""
    deal = table.deal
    others = [other for other in SEATS if other != seat]
    secret_pickup = isinstance(deal.pickup, Drew) and deal.turn != seat
    hidden = [tile for other in others for tile in deal.rack(other) if tile]
    hidden += [*deal.stock, *[deal.pickup.tile] * secret_pickup] if deal.pickup else deal.stock
    rng.shuffle(hidden)
    racks = tuple(
        tuple(tile and hidden.pop() for tile in deal.rack(each))
        if each in others
        else deal.rack(each)
        for each in SEATS
    )
    pickup = Drew(deal.turn, hidden.pop()) if secret_pickup else deal.pickup
    return table._replace(deal=deal._replace(racks=racks, pickup=pickup, stock=tuple(hidden)))


def answers(table, seat):
    """The refusal, if any, of each move that reveals no tile."""
    for move in (Draw(), Take(), Show()):
        try:
            RULES.play(table, seat, move, Random())
        except Refusal as refusal:
            yield move, refusal.reason


class MatchProperties(SynchronousTestCase):
    @few
    @matches
    def test_there_are_always_106_tiles(self, seed, points, partners):
        for _, _, table in steps(seed, points, partners):
            deal = table.deal
            places = [[deal.indicator], deal.stock, *deal.piles, *map(deal.hand, SEATS)]
            self.assertEqual(Counter(one for place in places for one in place), Counter(ALL_TILES))

    @few
    @matches
    def test_scores_fall_only_by_the_rules_and_0_ends_the_match(self, seed, points, partners):
        for before, event, table in steps(seed, points, partners):
            value = 1 if isinstance(event, Showed) else 0
            if isinstance(event, Won):
                thrown = table.deal.piles[event.seat - 1][-1]
                value = 2 * (1 + (len(event.melds) == 7)) * (1 + (thrown == table.deal.okey))
            for seat in SEATS:
                spared = value and (seat - event.seat) % (2 if partners else 4) == 0
                fall = before.sheet.scores[seat - 1] - table.sheet.scores[seat - 1]
                self.assertEqual(fall, 0 if spared else value)
            self.assertEqual(table.ending is not None, min(table.sheet.scores) <= 0)
        for seat, score in RULES.result(table).items():
            above = sum(other > table.sheet.scores[seat - 1] for other in table.sheet.scores)
            self.assertEqual(score, int(above < 2))

    @few
    @matches
    def test_nothing_said_to_a_seat_depends_on_a_tile_hidden_from_it(self, seed, points, partners):
        rng, dialect = Random(seed), Dialect()

        def said(event, table, seat):
            if seat is None:
                return RECORD.view(table), RECORD.summary(table), RECORD.public(event, False)
            view = RULES.view_for(table, seat)
            welcome = dialect.welcome(view, "token", 9, with_state=True)
            return view, dialect.report(event, view, 9), welcome, list(answers(table, seat))

        for _, event, table in steps(seed, points, partners):
            if table.turn is not None:
                seat = rng.choice([*SEATS, None])
                other = with_hidden_tiles_shuffled(table, seat, rng)
                twin = other.deal.pickup if isinstance(event, Drew) else event
                self.assertEqual(said(twin, other, seat), said(event, table, seat))
