"""The training example, for a few steps. It needs PyTorch, so only `tox -e train` runs it."""

from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from twisted.trial.unittest import TestCase

from boardsvc.envs import zappy
from boardsvc.games.zappy.plugin import GAME
from tests.support.checkout import ROOT
from tests.support.live import LiveServer
from tests.support.process import run


class TrainingTests(TestCase):
    timeout = 600

    async def example(self, name, *arguments):
        done = await run("python", ROOT / "examples/learn" / name, *arguments, timeout=280)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def test_stable_baselines_accepts_the_environment(self):
        check_env(zappy.gym_env())
        self.assertEqual(self.flushWarnings(), [])

    def test_every_game_trains_and_is_drawn_in_a_vector_made_from_its_id(self):
        for name in ("Einstein", "Okey", "Zappy"):
            envs = make_vec_env(f"boardsvc/{name}-v0", n_envs=2)
            policy = "MlpPolicy" if name == "Zappy" else "MultiInputPolicy"
            trained = PPO(policy, envs, n_steps=32, n_epochs=1).learn(64)
            self.assertEqual((trained.num_timesteps, envs.render().shape[2]), (64, 3))

    async def test_what_is_trained_plays_on_a_server(self):
        player = f"{self.mktemp()}.zip"
        few_steps = ("--rounds", 1, "--updates", 2, "--lives", 1)
        trained = await self.example("train.py", *few_steps, "--output", player)
        self.assertRegex(trained, r"\n +4,096 steps: lives +[\d,]+ ticks, level 2 in [01] of 1\n")

        server = await LiveServer.start(self, [GAME], "--zappy-clock", "turbo")
        place = ("--host", "127.0.0.1", "--port", server.ports["zappy"])
        played = await self.example("play.py", player, *place, "--max-ticks", 50)
        self.assertRegex(played, r"^Still alive after \d+ ticks, at level [12]\.\n$")
