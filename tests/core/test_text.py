"""Text from people and clients."""

from hypothesis import given, strategies
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text import decode, escaped, fold
from boardsvc.core.text.names import read_name

DOTLESS = "\N{LATIN SMALL LETTER DOTLESS I}"


class TextTests(SynchronousTestCase):
    def test_every_unicode_encoding_gives_the_same_text(self):
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"):
            self.assertEqual(decode("a = 'ğ'".encode(encoding)), "a = 'ğ'")

    def test_turkish_case_folds_like_english(self):
        self.assertEqual({fold(word) for word in ("Join", f"jo{DOTLESS}n", "JOİN")}, {"join"})


class NameTests(SynchronousTestCase):
    PERSIAN = "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627"

    def test_joiners_are_kept(self):
        sinhala, pilot = "\u0dc1\u0dca\u200d\u0dbb\u0dd3", "\U0001f469\u200d\u2708\ufe0f"
        wales = "\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
        for name in (self.PERSIAN, sinhala, pilot, wales, "a\u2060b", "\u1828\u180e\u1820"):
            self.assertEqual((read_name(name), escaped(name)), (name, name))

    def test_name_that_hides_or_reorders_is_refused(self):
        for name in ("a\u202eb", "a\u200bb", "a\x1b", "\u200c", "\u200d \u200c"):
            self.assertRaises(Refusal, read_name, name)

    def test_joiner_does_not_make_another_name(self):
        self.assertEqual(fold("A\u200dda"), fold("ada"))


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
