"""Write a kit's files into a folder, ready to run as its guide says. No file is overwritten."""

import os
import shutil
from argparse import Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import boardsvc
from boardsvc.cli.common.arguments import CommandError, Parser


class Kit(NamedTuple):
    about: str
    guide: str
    #: Each file or folder under examples/, and its place in the kit.
    parts: Mapping[str, str]


KITS = {
    "arduino": Kit(
        "the Arduino library for EinStein", "guide-arduino", {"arduino/EinStein": "EinStein"}
    ),
    "unity": Kit("the C# client for Okey", "guide-unity", {"unity": "."}),
    "robot": Kit(
        "a chess robot, in Python and for an ESP32",
        "guide-robot",
        {"robot": ".", "arduino/ChessRobot": "ChessRobot"},
    ),
    "zappy": Kit("a Zappy AI", "guide-zappy", {"zappy": "."}),
    "game": Kit("Nim, to make a game of your own from", "guide-new-game", {"nim": "."}),
    "learn": Kit("scripts that train a Zappy player", "learn-example", {"learn": "."}),
    "deploy": Kit("the files for one server on the internet", "deploying", {"deploy": "."}),
    "cluster": Kit(
        "the files for a cluster",
        "cluster",
        {"cluster": ".", "deploy/boardsvc.service": "boardsvc.service"},
    ),
}
# What running or installing an example leaves beside it.
_LEFT_BEHIND = ("__pycache__", "build", "*.egg-info", "dropin.cache")


def configure(parser: Parser) -> None:
    kinds = "; ".join(f"{name}: {kit.about}" for name, kit in KITS.items())
    parser.add_argument("name", choices=KITS, metavar="|".join(KITS), help=kinds)
    parser.add_argument("folder", type=Path, metavar="DIR", help="it is made if need be")


def run(arguments: Namespace) -> None:
    kit, folder = KITS[arguments.name], arguments.folder
    copies = {
        folder / place / file.relative_to(_examples() / part): file
        for part, place in kit.parts.items()
        for file in _files(_examples() / part)
    }
    if taken := next(filter(os.path.lexists, copies), None):
        raise CommandError(f"{taken} exists already, so nothing was written")
    try:
        for target, file in copies.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, target)
    except OSError as error:
        raise CommandError(f"cannot write to {folder}: {error.strerror}") from None
    guide = f"Its guide is docs/{kit.guide}.md, in boardsvc's repository."
    print(*copies, f"You now have {kit.about}. {guide}", sep="\n")


def _examples() -> Path:
    """A wheel has the checkout's examples/ inside the package."""
    package = Path(boardsvc.__file__).parent
    return package / "kits" if (package / "kits").is_dir() else package.parent / "examples"


def _files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif not path.is_dir():
        raise CommandError(f"{path} is missing; install boardsvc again")
    else:
        for each in sorted(path.iterdir()):
            if not any(map(each.match, _LEFT_BEHIND)):
                yield from _files(each)
