"""A plain install has all that the package imports. The tests' own extra would hide a gap."""

import ast
import sys
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions, requires
from pathlib import Path

import grimp
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from twisted.trial.unittest import SynchronousTestCase

import boardsvc

PACKAGE = Path(boardsvc.__file__).parent
#: Where an extra's libraries may be imported.
EXTRAS = {"envs": "learn", "cluster": "postgres", "storage": "postgres"}


def installed_with(name, extra=""):
    for needed in map(Requirement, requires(name) or ()):
        if needed.marker is None or needed.marker.evaluate({"extra": extra}):
            yield canonicalize_name(needed.name)
            for each in needed.extras or [""]:
                yield from installed_with(needed.name, each)


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (each.name.partition(".")[0] for each in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


class DependencyTests(SynchronousTestCase):
    def test_every_import_is_installed_with_the_package(self):
        providers, missing = packages_distributions(), set()
        have = {extra: {*installed_with("boardsvc", extra)} for extra in ("", *EXTRAS.values())}
        for path in PACKAGE.rglob("*.py"):
            part = path.relative_to(PACKAGE).parts[0]
            for name in set(imported_by(path)) - sys.stdlib_module_names - {"boardsvc"}:
                # What this system has no use for, such as pywin32, has no provider here.
                found = set(map(canonicalize_name, providers.get(name, ())))
                if found and part != "kits" and not found & have[EXTRAS.get(part, "")]:
                    missing.add((path.relative_to(PACKAGE).as_posix(), name))
        self.assertEqual(missing, set())

    def test_no_module_imports_itself_by_way_of_others(self):
        graph = grimp.build_graph("boardsvc", cache_dir=None)
        imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
        self.assertCountEqual(TopologicalSorter(imports).static_order(), graph.modules)
