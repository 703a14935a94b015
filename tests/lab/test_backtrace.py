"""Where a crash happened, from what real programs say as they die."""

import shutil
import subprocess
import sys
from pathlib import Path

from twisted.trial.unittest import SkipTest, SynchronousTestCase

from boardsvc.lab.common.backtrace import place_of_crash

# Each fails in a library, from a function of its own at line 2.
PYTHON = "import json\ndef parse(text): return json.loads(text)\nparse('ko')\n"
NODE = "\nconst parse = (text) => require('node:path').join(text);\nparse(1);\n"
JAVA = """Exception in thread "main" java.lang.NumberFormatException: For input string: "ko"
    at java.base/java.lang.Integer.parseInt(Integer.java:668)
    at Ai.parse(Ai.java:2)
    at Ai.main(Ai.java:3)"""
CSHARP = """Unhandled Exception:
System.FormatException: Input string was not in a correct format.
  at System.Int32.Parse (System.String s) [0x00019] in <0>:0
  at Ai.Parse (System.String text) [0x00000] in <1>:0
  at Ai.Main () [0x00000] in <1>:0"""
RUST = """thread 'main' panicked at src/main.rs:2:41:
called `Result::unwrap()` on an `Err` value: ParseIntError { kind: InvalidDigit }
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace"""
GO = """panic: runtime error: index out of range [1] with length 1

goroutine 1 [running]:
main.parse(...)
    /ai/main.go:2
main.main()
    /ai/main.go:3 +0x1d"""


class PlaceTests(SynchronousTestCase):
    def place_in(self, interpreter, name, source):
        folder = Path(self.mktemp()).absolute()
        folder.mkdir()
        (folder / name).write_text(source)
        ended = subprocess.run([interpreter, folder / name], capture_output=True, text=True)
        return place_of_crash(ended.stderr)

    def test_python(self):
        self.assertRegex(self.place_in(sys.executable, "ai.py", PYTHON), r'ai\.py", line 2$')

    def test_node(self):
        if not (node := shutil.which("node")):
            raise SkipTest("needs Node.js")
        self.assertIn("ai.cjs:2:", self.place_in(node, "ai.cjs", NODE))

    def test_compiled_languages(self):
        for output, place in (
            (JAVA, "at Ai.parse(Ai.java:2)"),
            (CSHARP, "at Ai.Parse (System.String text) [0x00000] in <1>:0"),
            (RUST, "src/main.rs:2"),
            (GO, "/ai/main.go:2"),
        ):
            self.assertEqual(place_of_crash(output), place)

    def test_an_error_that_was_logged_earlier_is_not_the_place(self):
        earlier = JAVA.replace("Ai.parse(Ai.java:2)", "Ai.look(Ai.java:9)")
        self.assertEqual(place_of_crash(f"{earlier}\n{JAVA}"), "at Ai.parse(Ai.java:2)")

    def test_a_log_has_none(self):
        self.assertEqual(place_of_crash("connected\nlooking at main.go:3"), "")
