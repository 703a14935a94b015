"""Class lists, as spreadsheets save them and people paste them."""

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Refusal
from boardsvc.core.strategy import BotLevel
from boardsvc.tournaments.class_list import read_class_list
from boardsvc.tournaments.entries import Entry

CLEAN = 'name,address,key,bot\n"Öz, Ada",10.0.0.7,,\nTeam 2,,007,\nHouse,,,easy\n'
ENTRIES = [
    Entry("Öz, Ada", address="10.0.0.7"),
    Entry("Team 2", key="007"),
    Entry("House", level=BotLevel.EASY),
]


class ClassListTests(SynchronousTestCase):
    def refusal(self, data):
        return self.assertRaises(Refusal, read_class_list, data).reason

    def test_every_way_of_saving_it_gives_the_same_players(self):
        semicolons = CLEAN.replace(",", ";").replace('"Öz; Ada"', "Öz, Ada")
        for text in (
            CLEAN,
            semicolons,
            semicolons.replace(";", "\t"),
            f"sep=;\n{semicolons}",
            f"Class 9b,,,\n,,,\n{CLEAN},,,\n\n",
            CLEAN.replace("name,address,key,bot", "Team Name, IP address ,KEY,Bot,Notes"),
            CLEAN.replace("Team 2", " Team\xa02 ").replace("Ö", "O\u0308"),
            CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r"),
        ):
            for encoding in ("utf-8", "utf-8-sig", "utf-16"):
                self.assertEqual(read_class_list(text.encode(encoding)), ENTRIES, text)

    def test_pasted_names_need_no_header(self):
        entries = read_class_list(b"Team 1\t10.0.0.7\nTeam 2\n")
        self.assertEqual(entries, [Entry("Team 1", "10.0.0.7"), Entry("Team 2")])

    def test_what_is_ambiguous_names_its_cause(self):
        self.assertIn("begin with a header", self.refusal(b"Smith, Ada\n"))
        self.assertIn("line 2 has more cells", self.refusal(b"name,key\nSmith, Ada,k\n"))
        self.assertIn("save the list as CSV UTF-8", self.refusal(CLEAN.encode("cp1252")))
        self.assertIn("rounded the key on line 2", self.refusal(b"name,key\nA,1.23E+11\n"))
        self.assertIn("on line 2, the address of `A`", self.refusal(b"name,ip\nA,10.0.0.256\n"))
        self.assertIn("names no player", self.refusal(b""))
