"""An arena's game whose record outgrew one match."""

from contextlib import closing
from pathlib import Path

from twisted.internet import reactor
from twisted.trial.unittest import TestCase

from boardsvc.core.flags import Settings
from boardsvc.games.zappy import options
from boardsvc.games.zappy.match import recording
from boardsvc.games.zappy.match.clocks import ClockKind
from boardsvc.lab.arena import referee
from boardsvc.lab.arena.archive import archive
from boardsvc.lab.arena.plan import Plan
from boardsvc.lab.common import zappy_server
from boardsvc.lab.common.teams import Entrant
from boardsvc.storage.folder import DataFolder, open_to_read


class ArchiveTests(TestCase):
    async def test_every_part_is_stored_and_names_its_neighbours_by_their_new_ids(self):
        self.patch(recording, "MAX_RECORDING", 20_000)
        self.patch(recording, "MAX_BATCH", 2000)
        for name in ("keep_steady", "tune_interpreter"):  # they would change this process
            self.patch(zappy_server, name, lambda *reactor: None)
        world = Settings({options.TEAMS.name: ("A",), options.CLOCK.name: ClockKind.TURBO})
        plan = Plan(2, 1, world, [Entrant.parse("A=builtin")], None, False, 1000, forfeits=False)
        data = Path(self.mktemp())
        with archive(data, games=10) as kept:
            outcome = kept.keep(await referee._play(reactor, plan, kept.scratch(plan.number)))
        first, second, *_ = outcome.matches
        self.assertEqual((first, second), (3, 11))
        with closing(open_to_read(DataFolder(data).journal_path)) as store:
            headlines = [store.row(match).headline for match in outcome.matches]
            self.assertIn(b'"match":11', store.events(3, store.row(3).event_count - 1)[0].body)
        self.assertTrue(headlines[0].startswith("Goes on in match 11: "), headlines)
        self.assertTrue(headlines[1].endswith("continued from match 3"), headlines)
        self.assertTrue(headlines[-1].startswith("No winner in 1,000 ticks"), headlines)
