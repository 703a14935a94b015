"""Class lists, as schools' systems export them, spreadsheets save them and people paste them."""

import io
import zipfile

import openpyxl
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Refusal
from boardsvc.core.strategy import BotLevel
from boardsvc.tournaments.class_list import Choices, Role, read_entries
from boardsvc.tournaments.entries import Entry

CLEAN = 'name,address,key,bot\n"Öz, Ada",10.0.0.7,,\nTeam 2,,007,\nHouse,,,easy\n'
ENTRIES = [
    Entry("Öz, Ada", address="10.0.0.7"),
    Entry("Team 2", key="007"),
    Entry("House", level=BotLevel.EASY),
]
DOTLESS = "\N{LATIN SMALL LETTER DOTLESS I}"
CANVAS = """Student,ID,SIS User ID,Section,Quiz (12)
,,,,Manual Posting
    Points Possible,,,,10.00
"Otter, Ada",17,s17,Robotics 1,9.00
"Student, Test",99,,Robotics 1,
"""


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Exported on Monday"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


class ClassListTests(SynchronousTestCase):
    def refusal(self, data, **choices):
        return self.assertRaises(Refusal, read_entries, data, Choices(**choices)).reason

    def test_every_way_of_saving_it_gives_the_same_players(self):
        semicolons = CLEAN.replace(",", ";").replace('"Öz; Ada"', "Öz, Ada")
        for text in (
            CLEAN,
            semicolons,
            semicolons.replace(";", "\t"),
            f"sep=;\n{semicolons}",
            f"Class 9b,,,\n,,,\n{CLEAN},,,\n\n",
            f"```csv\n{CLEAN}```\n",
            CLEAN.replace("name,address,key,bot", "Team Name, IP address ,KEY,Bot,Notes"),
            CLEAN.replace("Team 2", " Team\xa02 ").replace("Ö", "O\u0308"),
            CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r"),
        ):
            for encoding in ("utf-8", "utf-8-sig", "utf-16"):
                self.assertEqual(read_entries(text.encode(encoding)), ENTRIES, text)

    def test_numbers_bullets_and_postal_addresses_are_left_out(self):
        for text in (
            "1. Ada Otter\n2) Bo Heron",
            "Name\n- Ada Otter\n\N{BULLET} Bo Heron",
            "Name,Address\nAda Otter,12 High Street\nBo Heron,",
        ):
            self.assertEqual(read_entries(text.encode()), [Entry("Ada Otter"), Entry("Bo Heron")])
        self.assertEqual(read_entries(b"1. FC Otter\nBo")[0].name, "1. FC Otter")
        self.assertIn("line 3", self.refusal(b"Name,Address\nAda,10.0.0.7\nBo,not known"))

    def test_the_lists_that_teachers_have(self):
        moodle = '"First name","Last name","Email address",Groups\nEd,Stoat,ed@school.test,9b'
        for text, entry in {
            moodle: Entry("Ed Stoat", group="9b"),
            CANVAS: Entry("Otter, Ada", group="Robotics 1"),
            "Name,Surname,Key\nIda,Newt,k1": Entry("Ida Newt", key="k1"),
            "Full name\nGus Pike": Entry("Gus Pike"),
            "Nom\nGus Pike": Entry("Gus Pike"),
            f"Ad{DOTLESS} Soyad{DOTLESS}\nGus Pike": Entry("Gus Pike"),
            "ADI;SOYADI\nGus;Pike": Entry("Gus Pike"),
            "```\nGus Pike\n```": Entry("Gus Pike"),
            "| Name | Key |\n|---|---|\n| Gus Pike | k1 |": Entry("Gus Pike", key="k1"),
            "Nom;Prénom\nPike;Gus": Entry("Gus Pike"),
            "Name;Vorname\nPike;Gus": Entry("Gus Pike"),
            "Gus\tPike": Entry("Gus Pike"),
            "1\tGus\tPike": Entry("Gus Pike"),
            "Smith, Mary": Entry("Smith, Mary"),
            "Name\nSmith, Mary": Entry("Smith, Mary"),
        }.items():
            self.assertEqual(read_entries(text.encode()), [entry], text)

    def test_pasted_names_need_no_header(self):
        entries = read_entries(b"Team 1\t10.0.0.7\nTeam 2\n")
        self.assertEqual(entries, [Entry("Team 1", "10.0.0.7"), Entry("Team 2")])

    def test_a_workbook(self):
        data = workbook(["Class 9b"], [], ["First name", "Last name", "Key"], ["Zoë", "Öz", 4711])
        self.assertEqual(read_entries(data), [Entry("Zoë Öz", key="4711")])
        self.assertIn("no .xlsx workbook", self.refusal(data[:200]))

    def test_a_workbook_s_column_with_no_heading_is_unused_as_in_its_csv(self):
        for data in workbook(["Name"], ["Ada", "absent"], ["Bo"]), b"Name,\nAda,absent\nBo,":
            self.assertEqual(read_entries(data), [Entry("Ada"), Entry("Bo")])

    def test_a_row_past_a_sheet_s_last_is_refused_and_not_counted_up_to(self):
        sound, damaged = zipfile.ZipFile(io.BytesIO(workbook(["Name"], ["Ada"]))), io.BytesIO()
        with zipfile.ZipFile(damaged, "w") as book:
            for name in sound.namelist():
                book.writestr(name, sound.read(name).replace(b'<row r="2"', b'<row r="9999999"'))
        self.assertIn("no .xlsx workbook", self.refusal(damaged.getvalue()))

    def test_an_address_s_zone_is_an_interface_s_name(self):
        self.assertEqual(read_entries(b"name,ip\nA,fe80::1%en0"), [Entry("A", "fe80::1%en0")])
        self.assertIn("the address of `A`", self.refusal(b"name,ip\nA,fe80::1%\x1b[2J"))

    def test_the_operator_says_what_the_list_does_not(self):
        data = "Wer;Nr;Wort\nŞule;7;k1\n".encode("cp1254")
        columns = [Role.NAME, Role.UNUSED, Role.KEY]
        choices = Choices(encoding="windows-1254", columns=columns, first_line=2, group="9b")
        self.assertEqual(read_entries(data, choices), [Entry("Şule", key="k1", group="9b")])
        self.assertIn("give its `encoding`", self.refusal(data))
        self.assertIn("line 1 has `Wer`, `Nr`, `Wort`", self.refusal(data, encoding="cp1254"))
        self.assertIn("no `encoding` called `rot13`", self.refusal(data, encoding="rot13"))

    def test_what_is_ambiguous_names_its_cause(self):
        self.assertIn("begin with a header", self.refusal(b"Otters,blue-pebble\n"))
        self.assertIn("line 2, there are more cells", self.refusal(b"name,key\nSmith, Ada,k\n"))
        self.assertIn("line 2, the spreadsheet rounded", self.refusal(b"name,key\nA,1.23E+11\n"))
        self.assertIn("on line 2, the address of `A`", self.refusal(b"name,ip\nA,10.0.0.256\n"))
        self.assertIn("`first-line`: 3 if it is a title", self.refusal(b"9b\n\nAda\nBo\nCy"))
        self.assertIn("names no player", self.refusal(b""))
