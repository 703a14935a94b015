"""The lobby and Okey are in Turkish for a Turkish browser."""

# ruff: noqa: RUF001

import re
from importlib.resources import files

from playwright.sync_api import expect
from twisted.trial.unittest import SynchronousTestCase

from tests.console.harness import PHONE, ConsoleCase, agree, button
from tests.console.test_okey import SCREEN

ENTRY = re.compile(r'^  (?:"([^"]+)"|(\w+)):\s+"([^"]+)",$', re.MULTILINE)
USE = re.compile(r'\bt\(\s*"([^"]+)"')
BLANK = re.compile(r"\{\w+\}")
WORD_A_PROBLEM = """async (said) => {
    const { name } = performance.getEntriesByType("resource").find(
        (each) => each.name.endsWith("okey/problems.js"));
    return (await import(name)).problemOf(said);
}"""
GAME_TITLES = {"Chess robots"}


class DictionaryTests(SynchronousTestCase):
    def test_each_text_has_a_translation_with_the_same_blanks_and_none_is_unused(self):
        for package in ("boardsvc.web", "boardsvc.games.okey"):
            folder = files(package) / "static"
            entries = ENTRY.findall((folder / "turkish.js").read_text("utf-8"))
            turkish = {quoted or bare: text for quoted, bare, text in entries}
            sources = (each for each in folder.iterdir() if each.name.endswith(".js"))
            used = {text for each in sources for text in USE.findall(each.read_text("utf-8"))}
            self.assertEqual(set(turkish) - GAME_TITLES, used)
            for english, text in turkish.items():
                self.assertCountEqual(BLANK.findall(english), BLANK.findall(text), english)


class TurkishTests(ConsoleCase):
    def test_no_refusal_of_okey_is_in_the_server_s_english(self):
        self.serve()
        page = self.browse("/play/okey", locale="tr-TR")
        page.get_by_label("Adın").fill("Ay\u202eşe")
        button(page, "Üç botla oyna").click()
        expect(page.get_by_role("alert")).to_contain_text("görünmeyen bir karakter")
        said = page.evaluate(WORD_A_PROBLEM, {"code": "rare", "error": "in English"})
        self.assertEqual(said, "Sunucu bunu kabul etmedi (rare).")

    def test_okey_is_played_from_the_lobby_and_another_page_stays_in_english(self):
        self.serve("--bot-level", "easy", "--okey-bot-pace", "0")
        page = self.browse("/", locale="tr-TR", viewport=PHONE)
        page.locator("[data-key=okey]").get_by_role("link", name="Oyna").click()
        page.get_by_label("Adın").fill("Şükrü")
        page.get_by_label("Bitişimi kendim açarım").check()
        page.get_by_role("combobox").select_option(label="20 puandan düşmeli")
        self.look(page, "okey-entry-tr", ".ways")
        button(page, "Üç botla oyna").click()
        button(page, "Çek").click()
        expect(page.locator(".status")).to_have_text("Bir taş seç ve at")
        expect(page.locator("html")).to_have_attribute("lang", "tr")
        button(page, "Çift diz").click()
        self.look(page, "okey-tr", *SCREEN)
        button(page, "Ayrıl").click()
        agree(page, "Ayrıl")
        expect(page.locator(".status")).to_have_text("Oyundan ayrıldın.")
        page.get_by_role("link", name="Geçmiş").click()
        expect(page.locator(".row .finished")).to_have_text("Abandoned")
        expect(page.locator("html")).to_have_attribute("lang", "en")
