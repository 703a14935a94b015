"""Each target's check, over its seeds and a few seeded changes to them."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from tests.fuzz.targets import TARGETS

CHANGES = 40


def changed(target, random):
    seed = random.choice(target.seeds)
    start = random.randrange(len(seed))
    return seed[:start] + random.choice(target.words) + seed[start + random.randrange(4) :]


class Targets(SynchronousTestCase):
    def survives(self, name):
        target, random = TARGETS[name], Random(name)
        for data in [*target.seeds, *(changed(target, random) for _ in range(CHANGES))]:
            try:
                target.run(data)
            except AssertionError as error:
                self.fail(f"on {data}: {error}")


for _name in TARGETS:
    setattr(Targets, f"test_{_name.replace('-', '_')}", lambda self, n=_name: self.survives(n))
