"""Connections to PostgreSQL after a failure."""

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.storage import session
from boardsvc.storage.store import StoreError
from tests.support import postgres


class FollowerTests(SynchronousTestCase):
    skip = postgres.MISSING

    def test_a_reader_that_failed_tries_again_as_soon_as_the_writer_is_back(self):
        self.patch(session, "RECONNECT_AFTER", 3600)
        url = postgres.shared_postgres().new_database()
        writer, reader = session.Session(url), session.Session(url)
        self.addCleanup(writer.close)
        self.addCleanup(reader.close)
        reader.follow(writer)
        self.assertRaises(StoreError, reader.execute, "SELECT no_such_column")
        self.assertRaises(StoreError, reader.execute, "SELECT 1")
        writer.execute("SELECT 1")
        self.assertEqual(reader.execute("SELECT 1"), [(1,)])
