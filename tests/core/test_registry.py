"""Which matches are in memory, and what becomes of the others."""

from twisted.internet.defer import ensureDeferred
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.lifecycle import Phase, StopReason
from boardsvc.core.record import UnreadableMatch
from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.core.roster import EVICT_AFTER
from tests.support.counter_game import COUNTER, IDLE_LIMIT, Added
from tests.support.memory import MemoryServer


class RegistryTests(SynchronousTestCase):
    def setUp(self):
        self.use(MemoryServer(COUNTER, "--max-matches", "3", "--max-matches-per-address", "2"))

    def use(self, server):
        self.server, self.roster = server, server.game.roster

    def opened(self, name="", amount=1):
        match = self.roster.open()
        match.add(amount, name)
        return match

    def row(self, match):
        return self.successResultOf(self.server.registry.row(match.id))

    def test_ids_count_up_past_restarts_and_deletions(self):
        self.opened()
        self.roster.discard(self.opened())
        self.use(self.server.restart())
        self.assertGreater(self.roster.open().id, 2)

    def test_finished_match_leaves_memory_but_can_be_read(self):
        match = self.opened(amount=100)
        self.assertEqual(self.successResultOf(self.roster.get(match.id)).state.total, 100)
        self.assertEqual(self.roster.live, {})

    def test_idle_match_leaves_memory_and_comes_back_by_id_or_key(self):
        first, second = self.opened(), self.opened("secret", 7)
        self.server.advance(EVICT_AFTER + 10)
        self.assertEqual(self.roster.live, {})
        self.assertEqual(self.successResultOf(self.roster.get(first.id)).state, first.state)
        self.assertEqual(self.successResultOf(self.roster.find("secret")).state, second.state)
        self.assertIsNone(self.successResultOf(self.roster.find("guess")))

    def test_two_loads_at_once_give_one_match(self):
        match = self.opened()
        self.use(self.server.restart())
        self.server.reads.hold()
        loads = [ensureDeferred(self.roster.get(match.id)) for _ in range(2)]
        self.server.reads.release()
        self.assertIs(*map(self.successResultOf, loads))

    def test_match_in_use_stays_however_quiet(self):
        match = self.opened()
        match.in_use = True
        self.server.advance(2 * IDLE_LIMIT)
        self.assertIs(self.server.registry.live(match.id), match)

    def test_match_is_abandoned_that_long_after_its_last_use_even_out_of_memory(self):
        match = self.opened("secret")
        self.server.advance(500)
        match.touch()
        self.server.advance(IDLE_LIMIT - 10)
        self.assertEqual(self.row(match).phase, Phase.PLAYING)
        self.server.advance(20)
        self.assertEqual(self.row(match).stopped, "abandoned")
        self.assertIsNone(self.successResultOf(self.roster.find("secret")))
        self.assertTrue(self.successResultOf(self.roster.get(match.id)).state.stopped)

    def test_limits_hold_in_all_and_for_each_address_but_loopback(self):
        first, _ = self.roster.open("192.0.2.1"), self.roster.open("192.0.2.1")
        refusal = self.assertRaises(Unavailable, self.roster.open, "192.0.2.1")
        self.assertEqual(refusal.code, "address-full")
        self.roster.open("::1")
        self.assertEqual(self.assertRaises(Unavailable, self.roster.open).code, "server-full")
        first.add(100)
        self.roster.open("192.0.2.1")

    def test_unrecorded_matches_count_toward_no_limit(self):
        demos = [self.roster.open(recorded=False) for _ in range(4)]
        for _ in range(3):
            self.opened()
        demos[0].add(100)
        self.assertRaises(Unavailable, self.roster.open)
        self.assertIn(self.roster.open(recorded=False).id, self.roster.live)

    def test_match_is_stopped_whether_or_not_it_is_in_memory_and_only_once(self):
        stored = self.opened()
        self.use(self.server.restart())
        for match in (stored, self.opened()) * 2:
            self.successResultOf(self.server.registry.stop(match.id, StopReason.OPERATOR))
            self.assertEqual(
                (self.row(match).stopped, self.row(match).event_count), ("operator", 2)
            )
        missing = self.failureResultOf(self.server.registry.stop(9, StopReason.OPERATOR), Refusal)
        self.assertEqual(missing.value.code, "no-match")

    def test_stored_match_is_loaded_into_a_full_server_in_place_of_the_idlest(self):
        old = self.opened()
        self.use(self.server.restart())
        idlest = self.opened()
        self.server.advance(1)
        others = [self.opened().id, self.opened().id]
        self.successResultOf(self.roster.get(old.id))
        self.assertEqual(set(self.roster.live), {old.id, *others})
        self.assertEqual(self.row(idlest).phase, Phase.PLAYING)

    def test_unreadable_match_harms_no_other(self):
        for damage in (
            "UPDATE events SET body = '{\"type\":' WHERE match_id = 1",
            "UPDATE events SET body = x'00ff' WHERE match_id = 1",
            "UPDATE events SET body = CAST(x'ff' AS TEXT) WHERE match_id = 1",
            "UPDATE events SET version = 2 WHERE match_id = 1",
            "DELETE FROM events WHERE match_id = 1 AND number = 0",
            "DELETE FROM events WHERE match_id = 1 AND number = 1",
        ):
            self.setUp()
            damaged, sound = self.opened(), self.opened()
            damaged.add(1)
            self.server.disk.sql(damage)
            self.use(self.server.restart())
            self.failureResultOf(self.roster.get(damaged.id), UnreadableMatch)
            self.assertEqual(self.successResultOf(self.roster.get(sound.id)).state.total, 1)

    def test_subscribers_hear_of_committed_events_until_they_leave(self):
        match, heard = self.opened(), []
        leave = self.server.registry.subscribe(lambda row, events: heard.extend(events), match.id)
        match.add(2)
        self.opened()
        leave()
        match.add(3)
        self.assertEqual(heard, [Added(2)])

    def test_seed_repeats_each_match_s_random_numbers(self):
        def draws(*arguments):
            roster = MemoryServer(COUNTER, *arguments).game.roster
            return [roster.open().random.random() for _ in range(2)]

        self.assertEqual(draws("--seed", "5"), draws("--seed", "5"))
        self.assertEqual(len({*draws("--seed", "5"), *draws("--seed", "6")}), 4)
