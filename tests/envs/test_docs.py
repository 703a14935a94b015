"""docs/learn.md is the environments' public surface."""

import io
import re
from contextlib import chdir, redirect_stdout
from inspect import signature
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.envs import any_game, einstein, okey, zappy
from boardsvc.envs.turns import TurnEnv
from boardsvc.envs.zappy.setup import make_setup
from tests.core import test_turnmatch  # noqa: F401  (it finds the Nim example)
from tests.support.checkout import ROOT

PAGE = (ROOT / "docs/learn.md").read_text("utf-8")


class PageTests(SynchronousTestCase):
    def test_examples_run(self):
        folder = Path(self.mktemp())
        folder.mkdir()
        with chdir(folder), redirect_stdout(io.StringIO()) as output:
            for program in re.findall("```python\n(.*?)```", PAGE, re.DOTALL):
                exec(program, {})
        printed = r"^Reward -?1\.0, saved as match 1\n\[12\.\]\n\{'tick': 15, 'level': 4\}\n$"
        self.assertRegex(output.getvalue(), printed)

    def test_every_option_is_described(self):
        functions = (make_setup, TurnEnv, any_game.env, einstein.env, einstein.gym_env)
        functions += (okey.play, zappy.play)
        options = {
            name
            for function in functions
            for name, parameter in signature(function).parameters.items()
            if parameter.kind is parameter.KEYWORD_ONLY
        }
        self.assertEqual(
            {name for name in options if not re.search(rf"[` ]{name}[`=]", PAGE)}, set()
        )

    def test_every_part_of_a_zappy_observation_is_described_once(self):
        table = PAGE.partition("names its indices and slices")[2].partition("\n## ")[0]
        names = re.findall("[A-Z_]{4,}", "".join(re.findall(r"^\|[^|]*", table, re.MULTILINE)))
        covered = []
        for part in map(vars(zappy.layout).get, names):
            covered += [part] if isinstance(part, int) else range(part.start, part.stop)
        self.assertEqual(sorted(covered), list(range(zappy.layout.SIZE)))
