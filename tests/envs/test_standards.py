"""The checks that PettingZoo and Gymnasium publish, and what the package imports."""

import io
import subprocess
import sys
import warnings
from contextlib import redirect_stdout
from functools import partial

import gymnasium
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.envs import einstein, okey, zappy

SMALL_WORLD = {"players": 2, "width": 6, "height": 6, "max_ticks": 1500}


class LibraryChecks(SynchronousTestCase):
    def setUp(self):
        self.enterContext(redirect_stdout(io.StringIO()))
        self.warned = self.enterContext(warnings.catch_warnings(record=True))
        warnings.simplefilter("always")

    def tearDown(self):
        # PettingZoo says these of any masked game, and exempts its own by name.
        usual = ("should be gymnasium.spaces.box", "all zeros (no legal actions)")
        said = {str(each.message) for each in self.warned}
        self.assertEqual([text for text in said if not any(map(text.__contains__, usual))], [])

    def test_turn_based_games_pass_pettingzoo(self):
        for make in (
            einstein.env,
            partial(einstein.env, layout="random", bots=["player_0"]),
            okey.env,
            partial(okey.env, bots=["player_1", "player_2"], bot_level="easy"),
        ):
            api_test(make(), num_cycles=100)
            seed_test(make, num_cycles=100)

    def test_zappy_passes_pettingzoo(self):
        for options in (SMALL_WORLD, {"bots": ["blue"], "like": "42", "max_ticks": 200}):
            parallel_api_test(zappy.parallel_env(**options), num_cycles=2000)
            parallel_seed_test(partial(zappy.parallel_env, **options))

    def test_every_game_passes_gymnasium(self):
        for name in ("Einstein", "Okey", "Zappy"):
            check_env(gymnasium.make(f"boardsvc/{name}-v0").unwrapped)


class ImportTests(SynchronousTestCase):
    def python(self, program):
        done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
        return done.stdout + done.stderr

    def test_playing_and_saving_import_no_twisted(self):
        program = f"""if True:
            import sys
            sys.modules["twisted"] = None
            from boardsvc.envs import einstein, okey, zappy
            for game in (einstein, okey, zappy):
                env = game.gym_env()
                env.reset()
                env.step(0)
                print(env.save({self.mktemp()!r}))
        """
        self.assertEqual(self.python(program), "1\n2\n3\n")

    def test_server_loads_without_the_extra_and_envs_names_it(self):
        program = """if True:
            import sys
            sys.modules.update(numpy=None, gymnasium=None, pettingzoo=None)
            import boardsvc.tap
            from boardsvc.core.game import find_games
            print(*sorted(game.record.kind for game in find_games()))
            import boardsvc.envs
        """
        output = self.python(program)
        self.assertRegex(output, "^chess.* einstein.* okey.* zappy\n")
        self.assertIn("needs gymnasium; install boardsvc with its `learn` extra", output)
