"""The commands in the README and the guides give what those pages say."""

import re
import shutil

from twisted.trial.unittest import FailTest, TestCase

from tests.support.checkout import ROOT
from tests.support.guide import Reader, Run, Save, fits, steps_of

PAGES = [ROOT / "README.md", ROOT / "docs/zappy-lab.md", *sorted(ROOT.glob("docs/guide-*.md"))]
SYSTEM_PROGRAMS = ("arduino-builder", "curl", "mcs", "mono", "nc")


class Guides(TestCase):
    """One test for each page."""

    timeout = 600


def following(page):
    async def test(self):
        text = page.read_text()
        commands = "\n".join(step.command for step in steps_of(text) if isinstance(step, Run))
        for program in SYSTEM_PROGRAMS:
            if program in commands.split() and not shutil.which(program):
                self.skipTest(f"needs {program}")
        await Reader(self, text).follow()

    return test


for page in PAGES:
    setattr(Guides, f"test_{re.sub(r'[^a-z]', '_', page.stem.lower())}", following(page))


class ReaderTests(TestCase):
    def test_page_is_read_as_files_and_commands(self):
        page = (
            "<!-- not run: needs a robot -->\n```sh\nflash\n```\n"
            "<!-- file: a/b.py -->\n```python\nx = 1\n```\n"
            "```json\n{}\n```\n"
            "1. Then:\n   ```console\n   $ one \\\n     two\n   out\n   $ three\n   ```\n"
        )
        self.assertEqual(
            list(steps_of(page)),
            [Save("a/b.py", "x = 1\n"), Run("one \\\n  two", "out\n"), Run("three", "")],
        )

    def test_commands_cannot_be_left_out_without_a_reason(self):
        self.assertRaises(AssertionError, list, steps_of("```sh\nflash\n```\n"))

    def test_only_dots_are_wild(self):
        for shown in ("a b c", "a ... c", "...", "...b...", "a\n...\n...c"):
            self.assertTrue(fits(shown, "a  b\nc\n"), shown)
        for shown in ("a b", "b ...", "... b", "a . c", "...c...a...", "a b...b c"):
            self.assertFalse(fits(shown, "a  b\nc\n"), shown)

    async def test_page_that_is_wrong_fails(self):
        await Reader(self, "```console\n$ echo yes\nyes\n```").follow()
        for wrong in ("$ echo no\nyes", "$ false", "$ echo no &\nyes", "$ twistd -n okey --no"):
            with self.assertRaises((AssertionError, FailTest)):
                await Reader(self, f"```console\n{wrong}\n```").follow()
