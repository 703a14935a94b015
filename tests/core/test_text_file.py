from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.flags import StartupError
from boardsvc.core.flags.server import CONFIG
from boardsvc.core.flags.text_file import MAX_FILE, read_toml

TEXT = 'a = 1\nteam = "rôti"\n'


class TOMLTests(SynchronousTestCase):
    def read(self, data):
        path = Path(self.mktemp())
        path.write_bytes(data)
        return read_toml(path, CONFIG)

    def fault(self, data):
        return str(self.assertRaises(StartupError, self.read, data))

    def test_encodings_line_ends_and_stray_spaces_make_no_difference(self):
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"):
            for end in ("\n", "\r\n", "\r", " \t\n\n  "):
                data = TEXT.replace("\n", end).encode(encoding)
                self.assertEqual(self.read(data), {"a": 1, "team": "rôti"})

    def test_code_page_is_not_guessed_at(self):
        self.assertIn("at byte 15; save it as UTF-8", self.fault(TEXT.encode("cp1252")))

    def test_character_that_only_looks_right_is_named(self):
        for line, ending in (
            ("b =\N{NO-BREAK SPACE}2", "(at line 2, column 4); that is a no-break space"),
            ("b = “c”", "(at line 2, column 5); that is a left double quotation mark"),
            ("b = c", "(at line 2, column 5)"),
            ("b = ", "(at line 2, column 5)"),
        ):
            self.assertTrue(self.fault(f"a = 1\n{line}\n".encode()).endswith(ending), line)

    def test_size_is_limited(self):
        self.assertEqual(self.read(b"#".ljust(MAX_FILE)), {})
        self.assertIn("larger than 16 MiB", self.fault(b"#".ljust(MAX_FILE + 1)))
