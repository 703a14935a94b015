"""Rulings and erasures in a journal in PostgreSQL."""

from boardsvc.games.einstein.plugin import GAME
from tests.support.memory import MemoryServer
from tests.support.postgres import MISSING, PostgresDisk
from tests.tournaments.school.case import NO_GAPS, SchoolCase


class PostgresTests(SchoolCase):
    skip = MISSING

    def test_the_stored_match_has_the_ruling_and_no_erased_name(self):
        disk = PostgresDisk(self)
        self.server = MemoryServer(GAME, *NO_GAPS, disk=disk)
        self.begin(2)
        self.play(1, 2)
        self.do("tournaments/1/games/1/result", scores=[0.5, 0.5])
        self.do("players/1/erase")
        seats = self.server.restart().get("/api/v1/matches/1")["participants"]
        self.assertEqual(
            {each["name"]: each["score"] for each in seats},
            {"Former player 1": 0.5, "Pupil 2": 0.5},
        )
        for table in ("matches", "events", "tournament_events"):
            stored = repr(disk.sql(f"SELECT * FROM boardsvc.{table}").fetchall()).lower()
            self.assertEqual(("pupil 1" in stored, "pupil 2" in stored), (False, True), table)
