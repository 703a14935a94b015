"""One set of fields, however a client encodes them."""

import contextlib

from hypothesis import given, seed
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.http.body import read_fields
from boardsvc.core.refusal import Refusal

JSON = '{"sn": "Şah 7", "player": "black"}'
MULTIPART = (
    '--x\r\nContent-Disposition: form-data; name="sn"\r\n\r\nŞah 7\r\n'
    "--x\r\nContent-Type: text/plain\r\nContent-Disposition: form-data; name=player\r\n\r\n"
    "black\r\n--x--\r\n"
).encode()


class BodyTests(SynchronousTestCase):
    def refusal(self, body, keyed=False):
        return self.assertRaises(Refusal, read_fields, body, keyed)

    def test_every_encoding_gives_the_same_fields(self):
        for body in [
            *(JSON.encode(codec) for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be")),
            f"\r\n{JSON}\r\n\0\0".encode(),
            b"sn=%C5%9Eah+7&player=black",
            "sn=Şah 7&player%5B%5D=black&elo=\n".encode("utf-8-sig"),
            "sn=Şah 7&player=black\r\n".encode("utf-16"),
            b"%7b%22sn%22%3a+%22%c5%9eah+7%22%2c+%22player%22%3a%20%22black%22%7d=",
            b"{%22sn%22:%22%C5%9Eah%207%22,%22player%22:%22black%22}",
            MULTIPART,
            b"\r\n" + MULTIPART.replace(b"\r\n", b"\n"),
            MULTIPART.removesuffix(b"--\r\n"),
        ]:
            self.assertEqual(read_fields(body), {"sn": "Şah 7", "player": "black"}, body)

    def test_percent_signs_inside_plain_json_are_left_alone(self):
        self.assertEqual(read_fields(b'{"sn": "a%20b+c=d"}'), {"sn": "a%20b+c=d"})

    def test_form_field_that_comes_twice_is_a_list(self):
        self.assertEqual(read_fields(b"player=white&player=black"), {"player": ["white", "black"]})

    def test_what_cannot_be_read_is_refused(self):
        for body, code in [
            (b'{"sn": 1', "malformed-json"),
            (b"\xff\xfe\xfd", "malformed-json"),
            (b'{"sn": "\xfc"}', "malformed-json"),
            (b"[1]", "not-an-object"),
            (b'{"a":' * 17 + b"1" + b"}" * 17, "too-deep"),
            (b"sn=".ljust(8193, b"%"), "malformed-form"),
            (b"%7B".ljust(8193, b"+"), "malformed-form"),
            (b"a=1&" * 65, "malformed-form"),
            (MULTIPART.removesuffix(b"--x--\r\n") * 33 + b"--x--", "malformed-form"),
            (b"--x\r\nrubbish", "malformed-form"),
            (b"--", "malformed-form"),
        ]:
            self.assertEqual(self.refusal(body).code, code, body)

    def test_what_a_windows_shell_made_of_json_is_shown_and_explained(self):
        for body in ("'{sn:demo}'", "{sn:demo}", "'{sn:", '\'{"sn":"demo"}\'', r"{\"sn\":1}"):
            reason = self.refusal(body.encode()).reason
            self.assertIn(body.replace("\\", "\\\\"), reason)
            self.assertRegex(reason, "Windows shell .*quot.*-d name=value")

    def test_no_reason_repeats_a_secret(self):
        for body, keyed in [
            (b"{sn:1,key:hunter2}", False),
            (b"'{token:hunter2}'", False),
            (b"{sn:1,kye:hunter2}", True),
            (rb'"{\"token\": \"hunter2\"}"', False),
            (b'"hunter2"', True),
        ]:
            self.assertNotIn("hunter2", self.refusal(body, keyed).reason)

    @seed(1)
    @given(st.sampled_from([b"", b"--", b"%7B", b"sn=", b'{"sn":', MULTIPART[:50]]), st.binary())
    def test_any_bytes_are_fields_or_a_refusal(self, start, rest):
        with contextlib.suppress(Refusal):
            self.assertIsInstance(read_fields(start + rest), dict)
