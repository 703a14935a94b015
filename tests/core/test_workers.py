"""The pool, with real processes."""

import os
import signal

from twisted.internet import defer, reactor, task
from twisted.trial.unittest import TestCase

from boardsvc.core.workers import HUNG_AFTER, MAX_QUEUED, WorkerFailure, WorkerPool


class WorkerPoolTests(TestCase):
    def setUp(self):
        self.clock = task.Clock()
        self.clock.spawnProcess = reactor.spawnProcess
        self.pool = WorkerPool(self.clock, size=1)
        self.pool.startService()
        self.addCleanup(self.pool.stopService)

    def pid(self, timeout=60):
        return self.pool.run(os.getpid, timeout=timeout)

    async def test_calls_share_a_worker_that_is_another_process(self):
        first, second = await defer.gatherResults([self.pid(), self.pid()])
        self.assertEqual(first, second)
        self.assertNotEqual(first, os.getpid())

    async def test_large_values_and_stray_prints_do_not_confuse_it(self):
        await self.pool.run(print, "noise", timeout=60)
        self.assertEqual(await self.pool.run(bytes.upper, b"a" * 10**6, timeout=60), b"A" * 10**6)

    async def test_call_that_raises_fails_and_leaves_its_worker(self):
        before = await self.pid()
        await self.assertFailure(self.pool.run(int, "x", timeout=60), WorkerFailure)
        self.assertEqual(await self.pid(), before)

    async def test_dead_worker_is_replaced(self):
        before = await self.pid()
        dying, queued = self.pool.run(os._exit, 1, timeout=60), self.pid()
        await self.assertFailure(dying, WorkerFailure)
        self.assertNotEqual(await queued, before)

    async def test_late_call_fails_at_its_deadline_and_a_hung_worker_is_replaced(self):
        before = await self.pid()
        hung = self.pool.run(signal.pause, timeout=1)
        self.clock.advance(1)
        self.failureResultOf(hung, WorkerFailure)
        self.clock.advance(HUNG_AFTER)
        self.assertNotEqual(await self.pid(), before)

    def test_queue_is_bounded_and_late_calls_leave_it(self):
        calls = [self.pid(timeout=1) for _ in range(MAX_QUEUED + 1)]
        self.failureResultOf(self.pid(), WorkerFailure)
        self.clock.advance(1)
        for call in calls:
            self.failureResultOf(call, WorkerFailure)
        self.assertEqual(self.pool.queued, 0)
