import tracemalloc

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text.json import decode_json, encode_json


class EncodeTests(SynchronousTestCase):
    def test_a_kept_message_holds_little_more_than_its_length(self):
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        kept = [encode_json({"number": number}) for number in range(1000)]
        held, _ = tracemalloc.get_traced_memory()
        self.assertLess(held, sum(len(message) + 100 for message in kept))


class DecodeTests(SynchronousTestCase):
    def code(self, data):
        return self.assertRaises(Refusal, decode_json, data).code

    def test_every_unicode_encoding_is_read(self):
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"):
            self.assertEqual(decode_json('{"a": "ü"}\r\n'.encode(encoding)), {"a": "ü"})

    def test_sixteen_levels_are_allowed_and_no_more(self):
        self.assertTrue(decode_json("[" * 16 + '"[[["' + "]" * 16))
        self.assertEqual(self.code('[{"a":"},{"},{"b":' * 8 + "[]" + "}]" * 8), "too-deep")
        self.assertEqual(self.code("[" * 17 + "]" * 17), "too-deep")
        self.assertIn(self.code("[" * 30_000 + "]" * 30_000), ("too-deep", "malformed-json"))

    def test_what_could_not_be_stored_or_sent_on_is_refused(self):
        for data in (b"", b"{", b"NaN", b"1e999", b'"\\ud800"', b'"\xfc"', b"9" * 5000):
            self.assertEqual(self.code(data), "malformed-json", data)


class QuoteTests(SynchronousTestCase):
    def test_quoted_text_is_one_short_printable_line(self):
        self.assertEqual(quote(b"a\r\n\x1b\xff"), r"`a\r\n\x1b\xff`")
        self.assertEqual(quote("x" * 41), f"`{'x' * 40}...`")
