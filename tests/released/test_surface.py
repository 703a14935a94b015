"""All that the last release listed as public is still listed, and takes the same arguments."""

from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tests.test_surface import table

RELEASED = (Path(__file__).parent / "surface.md").read_text()


def extends(listed, released):
    """Whether it is the same name, with at most some more optional parameters at its end."""
    if not listed.startswith(start := released.removesuffix(")")):
        return False
    added = [each for each in listed[len(start) :].rstrip(")").split(", ") if each not in ("", "*")]
    return listed == released or (start != released and all(each[-1] == "=" for each in added))


class ReleasedSurfaceTests(SynchronousTestCase):
    def test_nothing_has_gone(self):
        for heading in ("Python", "JavaScript", "Commands", "The server's flags", "Routes"):
            today = table(heading)
            for owner, names in table(heading, RELEASED).items():
                for name in names:
                    kept = any(extends(listed, name) for listed in today[owner])
                    self.assertTrue(kept, f"{owner}: {name}")
