"""A saved episode is a match like any other to a server on that data folder."""

import json
from pathlib import Path

from twisted.trial.unittest import TestCase

from boardsvc.envs import SaveError, einstein, okey, zappy
from boardsvc.games.einstein import plugin as einstein_plugin
from boardsvc.games.okey import plugin as okey_plugin
from boardsvc.games.zappy import plugin as zappy_plugin
from boardsvc.lab.gui_lines import parse_line
from boardsvc.lab.gui_world import SeenWorld
from tests.envs.policies import recorders, run_turns, run_zappy
from tests.support.checkout import ROOT
from tests.support.live import LiveServer

GAMES = [einstein_plugin.GAME, okey_plugin.GAME, zappy_plugin.GAME]


class SavingTests(TestCase):
    def setUp(self):
        self.data = self.mktemp()

    async def served(self, match_id):
        """The match's description and its export."""
        server = await LiveServer.start(self, GAMES, data=self.data)
        export = await server.request("GET", f"/api/v1/matches/{match_id}/export")
        answers = await server.get(f"/api/v1/matches/{match_id}"), await export.content()
        await server.stop()
        return answers

    async def test_einstein(self):
        env = einstein.env(bots=["player_1"])
        env.reset(seed=0)
        run_turns(env, recorders(env))
        match, export = await self.served(env.save(self.data))
        self.assertEqual(match["winner"], env.game_state.ending.side)
        self.assertEqual(match["view"]["cells"], list(env.game_state.cells))
        self.assertEqual([each["bot"] for each in match["participants"]], [False, True])
        kinds = [json.loads(line)["type"] for line in export.splitlines()]
        self.assertEqual(kinds.count("moved"), env.game_state.move_count)

    async def test_unfinished_okey_is_stored_as_interrupted_and_can_go_on(self):
        env = okey.env(bots=["player_0"])
        env.reset(seed=0)
        match, _ = await self.served(env.save(self.data))
        self.assertEqual((match["state"], match["stopped"]), ("finished", "interrupted"))
        run_turns(env, recorders(env))
        later, _ = await self.served(env.save(self.data))
        self.assertGreater(later["id"], match["id"])
        self.assertEqual((later["stopped"], later["winner"]), (None, "player 1"))

    async def test_zappy_record_leads_to_the_world_that_the_episode_left(self):
        env = zappy.parallel_env(players=4, bots=["blue"], width=8, height=8, max_ticks=1400)
        run_zappy(env, recorders(env), seed=0)
        world = env.world
        self.assertLess(len(world.teams["red"].players), 4)
        match, export = await self.served(env.save(self.data))
        self.assertEqual([each["bot"] for each in match["participants"]], [False, True])
        replayed = SeenWorld()
        for line in export.decode().splitlines():
            replayed.apply(parse_line(line))
        piles = {world.grid.position(tile): pile for tile, pile in enumerate(world.floor.piles)}
        self.assertEqual(replayed.tiles, piles)
        self.assertEqual(
            {n: (each.position, each.inventory) for n, each in replayed.players.items()},
            {n: (world.grid.position(p.tile), (*p.inventory,)) for n, p in world.players.items()},
        )

    async def test_zappy_victory(self):
        env = zappy.parallel_env(
            players={"red": 6}, scenario=ROOT / "examples/zappy/last-ritual.toml"
        )
        env.reset(seed=0)
        env.step(dict.fromkeys(env.agents, zappy.ACTIONS.index("Incantation")))
        match, export = await self.served(env.save(self.data))
        self.assertEqual((match["winner"], export[-8:]), ("red", b"seg red\n"))

    async def test_folder_that_cannot_be_used_is_named(self):
        env = einstein.env()
        env.reset()
        await LiveServer.start(self, GAMES, data=self.data)
        self.assertRaisesRegex(SaveError, "^another boardsvc is using ", env.save, self.data)
        file = Path(self.mktemp())
        file.touch()
        self.assertRaisesRegex(SaveError, "is not a folder", env.save, file)
