"""`boardsvc tournament`, beyond what the teacher's guide runs."""

from twisted.trial.unittest import TestCase

from tests.support.process import Daemon, run


class StartTests(TestCase):
    async def test_names_may_follow_a_flag_and_a_mistyped_one_is_named(self):
        server = await Daemon(self).start()
        listed = server.folder / "class.csv"
        listed.write_text("name,key\nAnn,one\nBo,two\n")
        await run("boardsvc", "tournament", "players", "--data", server.data, listed)
        start = ["boardsvc", "tournament", "start", "einstein", "--data", server.data, "Ann"]
        self.assertIn("no registered player is called `Bob`", (await run(*start, "Bob")).stderr)
        self.assertEqual((await run(*start, "Bo")).stdout, "1\n")
