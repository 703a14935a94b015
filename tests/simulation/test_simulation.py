"""The simulation's quick mode."""

from twisted.trial.unittest import SynchronousTestCase

from tests.simulation.run import simulate


class SimulationTests(SynchronousTestCase):
    def test_einstein(self):
        simulate(1, runs=20, steps=25, kinds=["einstein"])

    def test_okey(self):
        simulate(2, runs=8, steps=25, kinds=["okey"])

    def test_a_plugin(self):
        simulate(3, runs=20, steps=25, kinds=["nim"])

    def test_chess(self):
        simulate(4, runs=8, steps=25, kinds=["chess"])

    def test_all_games_at_once(self):
        simulate(5, runs=8, steps=40)
