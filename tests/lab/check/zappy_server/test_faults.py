"""Each fault, injected alone, fails the check that is meant to catch it."""

import re

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.lab.check.verdicts import Verdict
from tests.lab.check.zappy_server.faults import FAULTS
from tests.lab.check.zappy_server.simulation import Simulation


class FaultTests(SynchronousTestCase):
    def assert_caught(self, fault, name, explanation):
        result = Simulation(fault).check(name)[name]
        self.assertEqual(result.verdict, Verdict.FAIL, result)
        self.assertIn(explanation, f"{result.expected} {result.got}")
        self.assertTrue(result.transcript.startswith("$ zappy_server -x "), result.transcript)


for title, case in FAULTS.items():
    setattr(
        FaultTests,
        "test_" + re.sub(r"\W+", "_", title).lower(),
        lambda self, case=case: self.assert_caught(*case),
    )
