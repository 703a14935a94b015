"""Sorting an Okey rack finds its melds, and leaves gaps between them."""

from collections import Counter
from itertools import groupby
from random import Random

from tests.console.harness import ConsoleCase

COLOURS = ("black", "blue", "red", "yellow")
OKEY = "red6"
BOX = Counter([*(f"{colour}{n}" for colour in COLOURS for n in range(1, 14)), "joker"] * 2)
SORT = """async ([hands, okey, how]) => {
    const melds = await import("/static/okey/melds.js");
    const { layOut } = await import("/static/okey/rack.js");
    return hands.map((hand) => layOut(melds[how](hand, okey)).slots);
}"""


def meld(random, length):
    if length <= len(COLOURS) and random.random() < 0.5:
        number = random.randint(1, 13)
        return [f"{colour}{number}" for colour in random.sample(COLOURS, length)]
    colour, first = random.choice(COLOURS), random.randint(0, 14 - length)
    return [f"{colour}{(first + step) % 13 + 1}" for step in range(length)]


def winning_hand(random):
    while True:
        lengths = random.choice([(3, 3, 4, 4), (3, 3, 3, 5), (4, 5, 5), (3, 11)])
        faces = [face for length in lengths for face in meld(random, length)]
        hand = ["joker" if face == OKEY else face for face in faces]
        for place in random.sample(range(14), random.randint(0, 2)):
            hand[place] = OKEY
        if Counter(hand) <= BOX:
            return random.sample(hand, 14)


def groups(slots):
    rows = slots[:12], slots[12:]
    return [list(tiles) for row in rows for full, tiles in groupby(row, bool) if full]


def is_meld(tiles):
    faces = [
        (at, OKEY if name == "joker" else name) for at, name in enumerate(tiles) if name != OKEY
    ]
    places = [
        (at, face.rstrip("0123456789"), int(face.lstrip("blackuerdyow"))) for at, face in faces
    ]
    colours, numbers = [c for _, c, _ in places], {n for _, _, n in places}
    is_set = len(numbers) == 1 and len(set(colours)) == len(colours) and len(tiles) <= 4
    starts = {(14 if n == 1 and at else n) - at for at, _, n in places}
    is_run = len(set(colours)) == len(starts) == 1
    return len(tiles) >= 3 and (is_set or is_run)


class SortingTests(ConsoleCase):
    def sort(self, hands, how):
        racks = self.page.evaluate(SORT, [hands, OKEY, how])
        for hand, slots in zip(hands, racks, strict=True):
            self.assertCountEqual(filter(None, slots), hand)
        return [groups(slots) for slots in racks]

    def test_winning_hand_is_laid_out_in_melds_and_no_hand_loses_a_tile(self):
        self.serve()
        self.page, random = self.browse("/history"), Random(1)
        for laid_out in self.sort([winning_hand(random) for _ in range(300)], "inMelds"):
            self.assertTrue(all(map(is_meld, laid_out)), laid_out)
        dealt = [random.sample(list(BOX.elements()), 15) for _ in range(100)]
        full = [[*winning_hand(random), "joker"] for _ in range(100)]
        for how in ("inMelds", "inPairs"):
            self.sort(dealt + full, how)
        pairs = [f"blue{number}" for number in range(1, 7)] * 2 + ["red1", OKEY, "black9"]
        [laid_out] = self.sort([pairs], "inPairs")
        self.assertEqual(sorted(map(len, laid_out)), [1] + [2] * 7)
