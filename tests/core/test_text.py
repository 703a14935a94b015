"""Text from people and clients."""

from hypothesis import given, strategies
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import quote
from boardsvc.core.text import decode, fold

DOTLESS = "\N{LATIN SMALL LETTER DOTLESS I}"


class TextTests(SynchronousTestCase):
    def test_every_unicode_encoding_gives_the_same_text(self):
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"):
            self.assertEqual(decode("a = 'ğ'".encode(encoding)), "a = 'ğ'")

    def test_turkish_case_folds_like_english(self):
        self.assertEqual({fold(word) for word in ("Join", f"jo{DOTLESS}n", "JOİN")}, {"join"})


class QuoteTests(SynchronousTestCase):
    def test_letters_of_any_alphabet_stay_letters(self):
        for text in (f"wh{DOTLESS}te", f"wh{DOTLESS}te".encode()):
            self.assertEqual(quote(text), f"`wh{DOTLESS}te`")

    def test_what_would_not_show_is_escaped(self):
        self.assertEqual(quote("a\0\x1b\xa0\u202e\\'"), r"`a\x00\x1b\xa0\u202e\\'`")
        self.assertEqual(quote(b"a\xff\xef\xbb\xbf"), r"`a\xff\ufeff`")

    @given(strategies.binary() | strategies.text(strategies.characters()))
    def test_anything_becomes_printable(self, text):
        self.assertTrue(quote(text).isprintable())
