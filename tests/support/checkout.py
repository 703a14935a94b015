"""Where the README, the docs and the examples are, also when tox runs the tests elsewhere."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
