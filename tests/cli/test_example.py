"""`boardsvc example`, from the installed package and from a wheel."""

import os
import shutil
import subprocess
import sys
import zipfile
from argparse import Namespace
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.cli import example
from boardsvc.cli.common.arguments import CommandError
from tests.support.checkout import ROOT

LEFT_BEHIND = shutil.ignore_patterns(*example._LEFT_BEHIND)


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


def write(name, folder):
    with redirect_stdout(StringIO()):
        example.run(Namespace(name=name, folder=Path(folder)))
    return contents(folder)


class ExampleTests(SynchronousTestCase):
    def test_every_example_is_in_a_kit_and_every_kit_has_its_guide(self):
        written = {each for name in example.KITS for each in write(name, self.mktemp()).values()}
        examples = contents(shutil.copytree(ROOT / "examples", self.mktemp(), ignore=LEFT_BEHIND))
        self.assertEqual([path for path, text in examples.items() if text not in written], [])
        for kit in example.KITS.values():
            self.assertTrue((ROOT / "docs" / f"{kit.guide}.md").is_file(), kit.guide)

    def test_nothing_is_written_if_anything_would_be_overwritten(self):
        folder = Path(self.mktemp())
        folder.mkdir()
        (folder / "OkeyWebSocket.jslib").write_text("mine")
        with self.assertRaisesRegex(CommandError, "OkeyWebSocket.jslib exists already"):
            write("unity", folder)
        self.assertEqual(list(contents(folder).values()), [b"mine"])
        with self.assertRaisesRegex(CommandError, "cannot write to"):
            write("unity", folder / "OkeyWebSocket.jslib")

    def test_wheel_alone_gives_the_same_kits(self):
        home = Path(self.mktemp()).absolute()
        source, site = home / "source", home / "site"
        for name in ("boardsvc", "twisted", "examples"):
            shutil.copytree(ROOT / name, source / name, ignore=LEFT_BEHIND)
        for name in ("setup.py", "setup.cfg", "pyproject.toml", "README.md"):
            shutil.copy(ROOT / name, source)
        offline = ["--no-index", "--no-deps", "--no-build-isolation"]
        build = [sys.executable, "-m", "pip", "wheel", *offline, "--wheel-dir", home, source]
        subprocess.run(build, check=True, capture_output=True)
        with zipfile.ZipFile(next(home.glob("*.whl"))) as wheel:
            wheel.extractall(site)
        shutil.rmtree(source)
        program = f"""if True:
            import boardsvc.cli.main as cli
            assert cli.__file__.startswith({str(site)!r})
            for name in {list(example.KITS)}:
                cli.main(["example", name, name])
        """
        options = {"cwd": home, "env": {**os.environ, "PYTHONPATH": str(site)}}
        subprocess.run([sys.executable, "-c", program], check=True, capture_output=True, **options)
        for name in example.KITS:
            self.assertEqual(contents(home / name), write(name, self.mktemp()))
