"""The judge, against cases from the rules and against an independent brute force."""

from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Refusal
from boardsvc.games.okey.rules.melds import check, judge, points
from boardsvc.games.okey.rules.tiles import ALL_TILES, FALSE_JOKER, NUMBERED, okey_for
from tests.games.okey.hands import WINNING, tile, tiles

OKEY = tile("yellow13")
ELEVEN = "blue4 blue5 blue6 black7 black8 black9 black10 red9 blue9 black9 yellow9"
SIX_PAIRS = "red1 red1 red5 red5 blue2 blue2 blue9 blue9 black4 black4 yellow7 yellow7"


class JudgeTests(SynchronousTestCase):
    def assertWins(self, names):
        self.assertIsNotNone(judge(tiles(names), OKEY), names)

    def assertLoses(self, names):
        self.assertIsNone(judge(tiles(names), OKEY), names)

    def test_the_okey_follows_the_indicator_and_1_follows_13(self):
        self.assertEqual(okey_for(tile("red5")), tile("red6"))
        self.assertEqual(okey_for(tile("blue13")), tile("blue1"))

    def test_sets_and_runs_win(self):
        self.assertWins(WINNING)

    def test_a_set_needs_different_colours(self):
        self.assertWins(f"{ELEVEN} red2 blue2 black2")
        self.assertLoses(f"{ELEVEN} red2 blue2 blue2")

    def test_a_run_needs_one_colour(self):
        self.assertLoses(f"{ELEVEN} red1 red2 black3")

    def test_a_1_may_follow_13_and_ends_the_run(self):
        self.assertWins(f"{ELEVEN} red12 red13 red1")
        self.assertLoses(f"{ELEVEN} red13 red1 red2")

    def test_one_run_may_hold_the_whole_hand(self):
        self.assertWins(" ".join(f"red{number}" for number in (*range(1, 14), 1)))

    def test_an_okey_stands_for_any_tile_and_is_shown_in_its_place(self):
        layout = judge(tiles(f"{ELEVEN} red1 yellow13 red3"), OKEY)
        self.assertIn(tiles("red1 yellow13 red3"), layout.melds)

    def test_two_okeys_and_any_tile_are_a_meld(self):
        self.assertWins(f"{ELEVEN} red2 yellow13 yellow13")

    def test_a_set_has_no_fifth_place_for_an_okey(self):
        fours = " ".join(f"{c}{n}" for n in (2, 5, 8) for c in ("red", "blue", "black", "yellow"))
        self.assertLoses(f"{fours} yellow13 red11")

    def test_a_false_joker_is_the_okeys_face_and_not_wild(self):
        self.assertWins(f"{ELEVEN} yellow11 yellow12 joker")
        self.assertWins(f"{ELEVEN} red13 blue13 joker")
        self.assertLoses(f"{ELEVEN} red1 joker red3")

    def test_seven_pairs_of_identical_tiles_win(self):
        self.assertWins(f"{SIX_PAIRS} red8 red8")
        self.assertWins(f"{SIX_PAIRS} joker joker")
        self.assertLoses(f"{SIX_PAIRS} red8 blue8")

    def test_an_okey_pairs_with_anything(self):
        for pair in ("red8 yellow13", "joker yellow13", "yellow13 yellow13"):
            self.assertWins(f"{SIX_PAIRS} {pair}")

    def test_a_hand_that_wins_both_ways_counts_as_pairs(self):
        self.assertTrue(judge(tiles("red1 red2 red3 red4 red5 red6 red7 " * 2), OKEY).is_pairs)

    def test_pairs_and_a_thrown_okey_each_double_the_points(self):
        layouts = judge(tiles(WINNING), OKEY), judge(tiles(f"{SIX_PAIRS} red8 red8"), OKEY)
        scores = [points(each, thrown, OKEY) for each in layouts for thrown in (FALSE_JOKER, OKEY)]
        self.assertEqual(scores, [2, 4, 4, 8])

    def test_check_refuses_what_no_deal_could_make(self):
        for hand, indicator, reason in [
            (ELEVEN, "red5", "the rack has 11 tiles; it needs 14"),
            (f"{ELEVEN} red2 red2 red2", "red5", "the rack has 3 of red2; there are only 2"),
            (WINNING, "joker", "the indicator is a false joker; it must be a numbered tile"),
        ]:
            refusal = self.assertRaises(Refusal, check, tiles(hand), tile(indicator))
            self.assertEqual(refusal.reason, reason)

    def test_agrees_with_brute_force_on_wins_and_near_misses(self):
        rng, verdicts = Random(2), Counter()
        for _ in range(200):
            okey = rng.choice(NUMBERED)
            hand = _nearly_winning(rng, okey)
            layout = judge(hand, okey)
            self.assertEqual(layout is not None, _wins_by_brute_force(hand, okey), (hand, okey))
            verdicts[layout is not None] += 1
            if layout is not None:
                self.assertCountEqual([one for meld in layout.melds for one in meld], hand)
                is_legal = _is_pair if layout.is_pairs else _is_meld
                self.assertTrue(all(is_legal(meld, okey) for meld in layout.melds), layout)
        self.assertGreater(min(verdicts[True], verdicts[False]), 40)


def _faces(group, okey):
    return [okey if one == FALSE_JOKER else one for one in group if one != okey]


def _is_pair(group, okey):
    return len(group) == 2 and len(set(_faces(group, okey))) <= 1


def _is_meld(group, okey):
    faces = _faces(group, okey)
    colors, numbers = [one.color for one in faces], [one.number for one in faces]
    if len(group) < 3:
        return False
    if len(group) <= 4 and len(set(numbers)) == 1 and len(set(colors)) == len(faces):
        return True
    runs = ([(start + n) % 13 + 1 for n in range(len(group))] for start in range(15 - len(group)))
    return (
        len(set(colors)) == 1
        and len(set(numbers)) >= len(numbers) - (len(group) == 14)  # only then is 1 at both ends
        and any(Counter(numbers) <= Counter(run) for run in runs if set(numbers) <= set(run))
    )


def _wins_by_brute_force(hand, okey):
    """Try every way to split the hand into groups."""

    @cache
    def splits(left, is_legal):
        return not left or any(
            is_legal([hand[at] for at in (left[0], *others)], okey)
            and splits(tuple(at for at in left[1:] if at not in others), is_legal)
            for count in range(1, len(left))
            for others in combinations([at for at in left[1:] if akin(left[0], at)], count)
        )

    def akin(*places):
        faces = _faces([hand[at] for at in places], okey)
        return len(faces) < 2 or faces[0].color == faces[1].color or faces[0][1] == faces[1][1]

    hand = sorted(hand, key=lambda one: one == okey)
    return splits(tuple(range(14)), _is_meld) or splits(tuple(range(14)), _is_pair)


def _nearly_winning(rng, okey):
    """Groups that look right, some running on past 1, with a few tiles swapped."""
    while True:
        hand = []
        for size in rng.choice([(3, 3, 4, 4), (3, 3, 3, 5), (4, 4, 6), (3, 11), (2,) * 7]):
            first = rng.choice(NUMBERED)
            if size == 2:
                hand += [first, first]
            elif size <= 4 and rng.random() < 0.5:
                hand += rng.sample([one for one in NUMBERED if one.number == first.number], size)
            else:
                hand += [first._replace(number=(first.number + n) % 13 + 1) for n in range(size)]
        hand = [FALSE_JOKER if one == okey else one for one in hand]
        for at in rng.sample(range(14), rng.randrange(4)):
            hand[at] = rng.choice([okey, okey, rng.choice(ALL_TILES)])
        if max(Counter(hand).values()) <= 2:
            return hand
