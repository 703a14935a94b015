"""The follower reads what the server writes, in every vocabulary."""

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.zappy.rules import commands
from boardsvc.games.zappy.variants import DEFAULT, VARIANTS
from boardsvc.games.zappy.wire import replies
from tests.games.zappy.served import ONE_TILE, ZappyServer


class FollowerTests(SynchronousTestCase):
    def test_every_variant_tells_the_same_life(self):
        for like, variant in VARIANTS.items():
            server = ZappyServer("--zappy-like", like, *ONE_TILE)
            ai, other = server.connect(), server.ai("blue")
            ai.read()
            ai.send("red\n")
            for client, command, ticks in [
                (ai, commands.Look(), 7),
                (ai, commands.Inventory(), 1),
                (other, commands.Broadcast(b"[9]"), 7),
                (other, commands.Eject(), 7),
                (ai, commands.Set(6), 7),
                (ai, commands.Incantation(), 1260),
            ]:
                client.send(variant.parser.spell(command) + b"\n")
                server.tick(ticks)
            follower = replies.Follower(variant.vocabulary)
            slots, size, saw, carries, heard, pushed, *rest = map(
                follower.read, ai.read().splitlines()
            )
            self.assertEqual(
                [slots, size, saw.tiles[0], len(saw.tiles), carries, heard, type(pushed), *rest],
                [
                    *[replies.FreeSlots(5), replies.MapSize(1, 1), (2, 0, (1,) * 7), 4],
                    *[replies.Carries((9, *[0] * 6)), replies.Heard(0, b"[9]"), replies.Pushed],
                    *[replies.Ko(), replies.RitualBegan(), replies.Rose(2), replies.Died()],
                ],
                like,
            )

    def test_spaces_may_be_missing_and_other_lines_are_none(self):
        read = replies.Follower(DEFAULT.vocabulary).read
        self.assertEqual(read(b"eject:3\r"), replies.Pushed(3))
        self.assertEqual(read(b"[food 2,sibur 1]"), replies.Carries((2, 0, 0, 1, 0, 0, 0)))
        for line in (b"", b"hello", b"Current level: 9", b"message 9, x", b"1 2 3"):
            self.assertIsNone(read(line))
