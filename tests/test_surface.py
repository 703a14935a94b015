"""docs/surface.md is the public surface. To change one, change the other."""

import inspect
import re
from argparse import _SubParsersAction
from importlib import import_module
from importlib.resources import files

from attrs import fields
from twisted.application.service import IServiceMaker
from twisted.plugin import getPlugins
from twisted.python.reflect import namedAny
from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.cli.common.arguments import Parser
from boardsvc.cli.main import SUBCOMMANDS
from boardsvc.core.game import find_games, is_bundled
from boardsvc.options import flag_groups
from boardsvc.storage.store import FORMAT_VERSION
from tests.support.checkout import ROOT
from tests.support.live import LiveServer

PAGE = (ROOT / "docs/surface.md").read_text()
GAMES = [game for game in find_games() if is_bundled(game)]


def table(heading, page=PAGE):
    """Each row's first cell, with what is in backticks in its second."""
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = [line.split("|")[1:3] for line in section.splitlines() if line.startswith("|")][2:]
    return {key.strip(" `"): re.findall("`([^`]+)`", listed) for key, listed in rows}


def commands(name, parser):
    """A command's flags, or those of each command under it."""
    for action in parser._actions:
        if isinstance(action, _SubParsersAction):
            for word, inner in action.choices.items():
                yield from commands(f"{name} {word}", inner)
            return
    spellings = [each for action in parser._actions for each in action.option_strings]
    yield name, [each for each in spellings if each not in ("-h", "--help")]


def parameters(function):
    """As the page writes them: `*` before the keyword-only ones, `=` after an optional one."""
    written = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.KEYWORD_ONLY and not any("*" in each for each in written):
            written.append("*")
        star = "*" if parameter.kind is parameter.VAR_POSITIONAL else ""
        if name != "self":
            written.append(star + name + ("" if parameter.default is parameter.empty else "="))
    return ", ".join(written)


def has_member(owner, name):
    if hasattr(owner, name):
        return True
    sources = [inspect.getsource(each) for each in owner.__mro__ if "boardsvc" in each.__module__]
    return re.search(rf"(self\.|\n    ){name}(:| =)", "".join(sources)) is not None


class SurfaceTests(SynchronousTestCase):
    maxDiff = None

    def test_python_names_exist_with_these_parameters(self):
        for owner_name, members in table("Python").items():
            owner = namedAny(f"boardsvc.core.{owner_name}")
            for member in members:
                name, called, listed = member.removesuffix(")").partition("(")
                self.assertTrue(has_member(owner, name), f"{owner_name}.{name}")
                if called:
                    self.assertEqual((name, parameters(getattr(owner, name))), (name, listed))

    def test_javascript_names_are_exported(self):
        for module, names in table("JavaScript").items():
            source = (files("boardsvc.web") / "static" / module).read_text()
            exported = re.findall(r"^export (?:async )?\w+ (\w+)", source, re.MULTILINE)
            self.assertEqual(set(names) - set(exported), set())

    def test_server_flags(self):
        flags = {title: list(map(str, group)) for title, group in flag_groups(GAMES).items()}
        self.assertEqual(table("The server's flags"), flags)

    def test_commands_and_their_flags(self):
        found = {}
        for name in (name for group in SUBCOMMANDS.values() for name in group):
            parser = Parser()
            import_module(f"boardsvc.cli.{name}").configure(parser)
            found.update(commands(f"boardsvc {name}", parser))
        ours = [each for each in getPlugins(IServiceMaker) if "boardsvc" in type(each).__module__]
        found["twistd"] = sorted(plugin.tapname for plugin in ours)
        self.assertEqual(table("Commands"), found)

    def test_stored_events_and_their_versions(self):
        stored = {
            f"{game.record.kind} {game.record.version}": [
                f"{name}({', '.join(field.name for field in fields(event))})"
                for name, event in game.record.events.items()
            ]
            for game in GAMES
        }
        self.assertEqual(table("Stored format"), stored)
        self.assertIn(f"[format {FORMAT_VERSION}]", PAGE)


class RouteTests(TestCase):
    maxDiff = None

    async def test_routes(self):
        server = await LiveServer.start(self, GAMES)
        described = (await server.get("/api/v1/openapi.json"))["paths"]
        routes = {
            f"{method.upper()} {path}"
            for path, operations in described.items()
            for method in operations.keys() - {"parameters"}
        }
        listed = {
            route.replace(" ", f" {prefix.rstrip('/')}")
            for prefix, group in table("Routes").items()
            for route in group
        }
        self.assertEqual(listed, routes)
