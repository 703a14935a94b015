"""Runs the state machine from a seed. An error in the server's log is a failure too."""

from unittest.mock import patch

import hypothesis
from hypothesis import Phase
from hypothesis.stateful import invariant, run_state_machine_as_test
from twisted.logger import formatEvent, globalLogPublisher

from tests.simulation.clients import is_acknowledged
from tests.simulation.machine import Simulation


def simulate(seed, runs, steps, kinds=Simulation.kinds, shrink=False):
    errors = []

    def note(event):
        if "log_failure" in event:
            errors.append(f"{formatEvent(event)}\n{event['log_failure'].getTraceback()}")

    @hypothesis.seed(seed)
    class Seeded(Simulation):
        @invariant()
        def nothing_has_crashed(self):
            found, errors[:] = errors[:], []
            assert not found, found[0]

    Seeded.kinds = kinds
    settings = hypothesis.settings(
        max_examples=runs,
        stateful_step_count=steps,
        derandomize=False,
        phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
        report_multiple_bugs=False,
    )
    globalLogPublisher.addObserver(note)
    try:
        with patch("boardsvc.core.commands.is_acknowledged", is_acknowledged):
            run_state_machine_as_test(Seeded, settings=settings)
    finally:
        globalLogPublisher.removeObserver(note)
