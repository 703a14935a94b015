"""A policy sees the same over a real socket as in the environment, in the same game."""

import socket
import threading
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from twisted.internet.defer import gatherResults
from twisted.internet.threads import deferToThread
from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.interfaces.rows import Query
from boardsvc.core.record.reader import RecordReader
from boardsvc.envs import ServerError, einstein, okey, zappy
from boardsvc.envs.zappy import layout
from boardsvc.games.einstein import plugin as einstein_plugin
from boardsvc.games.einstein.rules import Rolled, Started
from boardsvc.games.okey import plugin as okey_plugin
from boardsvc.games.okey.rules.events import Dealt
from boardsvc.games.zappy import plugin as zappy_plugin
from boardsvc.games.zappy.variants import VARIANTS
from tests.envs.policies import Recorder, recorders, run_turns, run_zappy
from tests.support.live import LiveServer
from tests.support.process import eventually

HOST = "127.0.0.1"


async def play_in_order(server, clients):
    """Each joins only once the one before it has, so that all get their agents' seats."""
    [kind] = server.ports.keys() - {"http"}
    running = []

    def all_are_seated():
        roles = [each.trace.role for each in server.service.host.connections.open]
        return sum("in match" in role for role in roles) == len(running)

    for client in clients:
        await eventually(all_are_seated)
        running.append(deferToThread(client, HOST, server.ports[kind], timeout=30))
    return await gatherResults(running, consumeErrors=True)


async def latest_events(server, record):
    journal = server.service.journal
    [row] = await journal.rows(Query(limit=1))
    return [entry.event async for entry in RecordReader(record, row.id).read(journal)]


class SameLuck:
    """These rules, but with the dice that a server has rolled."""

    def __init__(self, rules, rolls):
        self._rules, self._rolls = rules, iter(rolls)

    def __getattr__(self, name):
        return getattr(self._rules, name)

    def play(self, *arguments):
        events = self._rules.play(*arguments)
        return [next(self._rolls) if isinstance(each, Rolled) else each for each in events]


class TurnTests(TestCase):
    async def compare(self, game, module, flags, reset_as):
        server, env = await LiveServer.start(self, [game], *flags), module.env()
        on_wire, in_env = recorders(env), recorders(env)
        outcomes = await play_in_order(
            server, [partial(module.play, policy) for policy in on_wire.values()]
        )
        reset_as(env, await latest_events(server, game.record))
        rewards = run_turns(env, in_env)
        self.assertEqual(outcomes, [rewards[agent] for agent in on_wire])
        for agent, policy in on_wire.items():
            self.assertGreater(len(policy.seen), 3)
            self.assertEqual(policy.seen, in_env[agent].seen)

    async def test_einstein(self):
        def reset_as(env, events):
            started, first, *rolls = [each for each in events if isinstance(each, Started | Rolled)]
            env.rules = SameLuck(env.rules, rolls)
            with patch("boardsvc.envs.einstein.game.decide_start", return_value=[started, first]):
                env.reset()

        for flags in ((), ("--arduino-view", "mirrored"), ("--arduino-layout", "random")):
            await self.compare(
                einstein_plugin.GAME, einstein, ("--arduino-gap", 0, *flags), reset_as
            )

    async def test_okey(self):
        def reset_as(env, events):
            [dealt] = [each for each in events if isinstance(each, Dealt)]
            with patch("boardsvc.games.okey.rules.seating.shuffle_and_deal", return_value=dealt):
                env.reset()

        for flags in ((), ("--okey-hand", "flat", "--okey-broadcasts", "wrapped")):
            await self.compare(okey_plugin.GAME, okey, ("--okey-gap", 0, *flags), reset_as)

    async def test_okey_in_a_room_with_bots_and_in_one_that_does_not_exist(self):
        server = await LiveServer.start(self, [okey_plugin.GAME], "--okey-gap", 0)
        play = partial(
            deferToThread, okey.play, Recorder(0), HOST, server.ports["okey"], timeout=30
        )
        self.assertEqual(await play(bots=3), -1)
        error = await self.assertFailure(play(game_id=5), ServerError)
        self.assertIn("Game id not exist", str(error))


# Crowded and well stocked, so that a random policy holds rituals, and is pushed out of some.
CROWD = """
[[tile]]
x = 0
y = 0
linemate = 9
deraumere = 9
sibur = 9
[[player]]
team = "red"
count = 2
x = 0
y = 0
level = 2
[[player]]
team = "blue"
x = 1
y = 1
inventory = { food = 2 }
"""


class ZappyTests(TestCase):
    TICKS = 1100

    async def compare(self, like, seed):
        """Returns every observation that was compared."""
        scenario = Path(self.mktemp())
        scenario.write_text(CROWD)
        options = {"width": 2, "height": 3, "slots": 2, "scenario": scenario}
        env = zappy.parallel_env(
            players=2, like=like, max_ticks=self.TICKS, look_eggs=True, **options
        )
        on_wire, in_env = recorders(env), recorders(env)
        run_zappy(env, in_env, seed)

        flags = [part for name, value in options.items() for part in (f"--zappy-{name}", value)]
        flags += ["--zappy-clock", "lockstep", "--zappy-think-limit", 30, "--zappy-look-eggs"]
        flags += ["--seed", seed, *(["--zappy-like", like] if like else [])]
        # They stay on a little, since one that leaves changes the game for the rest.
        play = partial(zappy.play, like=like, max_ticks=self.TICKS + 50)
        lives = await play_in_order(
            await LiveServer.start(self, [zappy_plugin.GAME], *flags),
            [partial(play, policy, team=agent[:-2]) for agent, policy in on_wire.items()],
        )
        survivors = {player.number for player in env.world.players.values()}
        self.assertEqual({number for number in range(4) if not lives[number].died}, survivors)
        for agent, policy in in_env.items():
            self.assertEqual(on_wire[agent].seen[: len(policy.seen)], policy.seen)
        return np.array([each for policy in in_env.values() for each in policy.seen])

    async def test_every_variant(self):
        seen = np.vstack([await self.compare(like, n) for n, like in enumerate([None, *VARIANTS])])
        self.assertGreater(len(seen), 1000)
        self.assertEqual(set(seen[:, layout.LEVEL]), {1, 2, 3})
        for part in (layout.FAILED, layout.FREE_SLOTS, layout.PUSHED, layout.HEARD):
            self.assertTrue(seen[:, part].any(), part)
        self.assertTrue(seen[:, layout.LAST_ACTION].any(axis=0).all())
        self.assertTrue(seen[:, layout.SIGHT].reshape(-1, layout.TILE_SIZE).any(axis=0).all())


class BadServerTests(SynchronousTestCase):
    def against(self, script, play, policy=None):
        """Play against a server that says this and no more."""

        def serve():
            with listener.accept()[0] as client:
                client.sendall(script)
                client.shutdown(socket.SHUT_WR)
                while client.recv(4096):
                    pass

        with socket.create_server((HOST, 0)) as listener:
            server = threading.Thread(target=serve)
            server.start()
            try:
                return play(policy or Recorder(0), *listener.getsockname(), timeout=10)
            finally:
                server.join()

    def test_what_went_wrong_is_named(self):
        for play, script, text in (
            (zappy.play, b"HTTP/1.1 400\n", "greeting was `HTTP/1.1 400`, not `WELCOME`"),
            (zappy.play, b"WELCOME\nko\n", "team red is full or unknown"),
            (zappy.play, b"WELCOME\n", "before the player had joined"),
            (einstein.play, b"wait,", "closed the connection before the game ended"),
            (einstein.play, b"move,12,", "sent `12` for a piece"),
            (einstein.play, b"update,-1,1,2,5,6,10,14,18,19,22,23,24,move,0,", "asked for piece 0"),
            (okey.play, b"WELCOME\n{}", "something unreadable"),
            (okey.play, b'{"reply":1,"action":"get","hand":[]}', "the rack has 0 tiles"),
            (okey.play, b"{}", "closed the connection before the game ended"),
        ):
            self.assertRaisesRegex(ServerError, text, self.against, script, play)

    def test_masked_action_is_not_sent(self):
        with self.assertRaisesRegex(ValueError, r"action 5 is not legal now; .* \[0, 1, 2\]"):
            self.against(b"move,0,", einstein.play, lambda observation: 5)

    def test_french_server_is_known_by_its_greeting(self):
        life = self.against(b"BIENVENUE\r\n1\r\n9 9\r\nmort\r\n", zappy.play)
        self.assertEqual(life, zappy.Life(level=1, ticks=0, died=True))
