from twisted.logger import capturedLogs, formatEvent
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.connection.inspector import (
    KEEP_IDLE,
    LOG_BURST,
    MAX_EXCERPTS,
    MAX_GONE,
    MAX_NOTES,
    Inspector,
)
from boardsvc.core.refusal import Refusal
from boardsvc.web.traces import notes_since
from tests.support.clock import Clock

BUDGET = 1_000_000


class InspectorTests(SynchronousTestCase):
    def setUp(self):
        self.clock = Clock()
        self.inspector = Inspector(self.clock, BUDGET)

    def connected(self):
        trace = self.inspector.open("counter", "192.0.2.1:1")
        trace.unparsed = bytes
        return trace

    def test_trace_keeps_its_newest_notes(self):
        trace = self.connected()
        for number in range(MAX_NOTES + 5):
            trace.received(b"%d" % number)
        self.assertEqual((len(trace.notes), trace.notes[0][2]), (MAX_NOTES, b"5"))

    def test_budget_holds_and_those_who_have_gone_are_forgotten_first(self):
        gone, quiet = self.inspector.open("counter", "gone"), self.connected()
        quiet.received(b"hello")
        for _ in range(20):
            loud = self.connected()
            for _ in range(100):
                loud.sent(bytes(10_000))
                loud.refused(Refusal("no", "no"))
                self.assertLessEqual(self.inspector.used, BUDGET)
        self.assertEqual(self.inspector.used, sum(t.cost for t in self.inspector.traces.values()))
        self.assertNotIn(gone.id, self.inspector.traces)
        self.assertEqual(quiet.notes[0][2], b"hello")

    def test_trace_is_never_charged_less_than_it_holds(self):
        trace = self.connected()
        for size in (1, 100, 101, 300, 5000, 0):
            for _ in range(MAX_NOTES + 1):
                trace.sent(bytes(size))
                self.assertGreaterEqual(trace.cost, sum(150 + len(note[2]) for note in trace.notes))

    def test_budget_holds_against_clients_that_only_connect(self):
        for _ in range(5000):
            self.inspector.open("counter", "passer-by")
        self.assertLessEqual(self.inspector.used, BUDGET)

    def test_trace_outlives_its_connection_for_a_while(self):
        gone, staying = self.inspector.named("counter", "gone"), self.connected()
        self.clock.advance(KEEP_IDLE)
        self.inspector.forget_idle()
        self.assertIs(self.inspector.named("counter", "gone"), gone)
        self.clock.advance(1)
        self.inspector.forget_idle()
        self.assertEqual(list(self.inspector.traces), [staying.id])

    def test_client_that_keeps_reconnecting_pushes_out_only_its_own_traces(self):
        def visit(address):
            trace = self.connected()
            trace.address = address
            trace.left()
            return trace.id

        neighbour, staying = visit("192.0.2.2"), self.connected()
        staying.address = "192.0.2.1"
        visits = [visit("192.0.2.1") for _ in range(3 * MAX_GONE)]
        self.assertEqual(list(self.inspector.traces), [neighbour, staying.id, *visits[-MAX_GONE:]])
        self.assertEqual(self.inspector.used, sum(t.cost for t in self.inspector.traces.values()))

    def test_refusals_cannot_fill_the_log(self):
        trace = self.connected()
        with capturedLogs() as events:
            for _ in range(LOG_BURST + 50):
                trace.refused(Refusal("no", "{braces} stay text"))
            self.clock.advance(1)
            trace.refused(Refusal("no", "again"))
        self.assertEqual(len(events), LOG_BURST + 1)
        self.assertIn("{braces} stay text", formatEvent(events[0]))
        self.assertIn("after 50 not logged", formatEvent(events[-1]))
        self.assertEqual(self.inspector.refusals["counter", "no"], LOG_BURST + 51)

    def test_refusal_and_what_led_to_it_outlast_any_traffic(self):
        trace = self.connected()
        trace.received(b"Lok")
        trace.refused(Refusal("rare", "did you mean Look?"))
        for _ in range(MAX_NOTES):
            trace.refused(Refusal("frequent", "no"))
        for _ in range(MAX_NOTES):
            trace.refused(Refusal("part-of-play", "no"), logged=False)
        notes = notes_since(trace, 0)
        self.assertEqual([note["text"] for note in notes[:2]], ["Lok", "did you mean Look?"])
        numbers = [note["number"] for note in notes]
        self.assertEqual(numbers, sorted(set(numbers)))
        kept = {code: len(excerpts) for code, excerpts in trace.excerpts.items()}
        self.assertEqual(kept, {"rare": 1, "frequent": MAX_EXCERPTS})

    def test_warning_is_given_once_and_is_no_refusal(self):
        trace = self.connected()
        with capturedLogs() as events:
            trace.warn("two-words", "another server refuses this")
            trace.warn("two-words", "another server refuses this")
        self.assertEqual(
            [formatEvent(event) for event in events],
            ["Warned counter client 1: two-words: another server refuses this"],
        )
        self.assertEqual([note["type"] for note in notes_since(trace, 0)], ["warning"])
        self.assertEqual((trace.refusal_count, self.inspector.refusals), (0, {}))
