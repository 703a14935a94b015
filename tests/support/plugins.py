"""A game from outside, installed as pip would install it."""

import atexit
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path


@cache
def installed(project):
    """The environment of a process that has that project's wheel installed."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    source = shutil.copytree(project, folder / "source")
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    pip = [sys.executable, "-m", "pip", "install", *offline, "--target", folder / "site", source]
    subprocess.run(pip, check=True, capture_output=True)
    return {"PYTHONPATH": str(folder / "site")}
