"""Registering players, and their classes, keys and names."""

from pathlib import Path
from types import SimpleNamespace

from boardsvc.games.einstein.plugin import GAME
from boardsvc.storage.folder import DataFolder
from boardsvc.tournaments.keys import WORDS
from tests.support.memory import OPERATOR, MemoryServer
from tests.tournaments.boards import Board, play_out
from tests.tournaments.school.case import NO_GAPS, SchoolCase
from tests.tournaments.served import begin, operate, points
from tests.tournaments.test_class_list import workbook


class RegisterCase(SchoolCase):
    def send(self, text, query="", action="csv"):
        data = text if isinstance(text, bytes) else text.encode()
        return operate(self.server, f"players/{action}?{query}", data)

    def register(self):
        listed = operate(self.server, "players", method="GET").json()["players"]
        return [(each["id"], each["name"], each["class"]) for each in listed]

    def owner(self, key):
        return self.own_page(key).json().get("id")


class ListTests(RegisterCase):
    def test_a_form_with_a_workbook_of_ten_thousand(self):
        data = workbook(["Name"], *([f"Pupil {number}"] for number in range(10_000)))
        part = b'--x\r\nContent-Disposition: form-data; name="%s"%s\r\n\r\n%s\r\n'
        body = part % (b"class", b"", b"9b") + part % (b"list", b'; filename="9b.xlsx"', data)
        body += b"--x--\r\n"
        headers = {**OPERATOR, "Content-Type": "multipart/form-data; boundary=x"}
        response = self.server.request("POST", "/api/v1/operator/players/csv", body, headers)
        self.assertEqual(len({each["key"] for each in response.json()["players"]}), 10_000)
        page = self.server.get("/api/v1/players?class=9B&search=pupil+99&offset=1&limit=2")
        names = [each["name"] for each in page["players"]]
        self.assertEqual((names, page["total"]), (["Pupil 990", "Pupil 991"], 111))
        self.assertIn("at most 10,000", self.send("One More").json()["error"])

    def test_other_work_goes_on_while_a_long_list_is_taken_in_but_no_page_shows_a_part(self):
        self.server.commits.hold()
        sent = self.send("\n".join(f"Pupil {number}" for number in range(1000)))
        state, pages = self.server.tournaments.state, []

        def meanwhile():
            pages.append((len(state.players), self.server.request("GET", "/api/v1/players")))

        self.server.commits.release()
        self.server.clock.callLater(0, meanwhile)
        self.server.settle()
        [(taken_in, page)] = pages
        self.assertTrue(0 < taken_in < 1000, taken_in)
        self.assertEqual((sent.status, page.json()["total"]), (200, 1000))

    def test_classes_are_counted_whatever_their_case(self):
        self.send("name,class\nAda,9b\nBo,9A\nCy,9B\nDi,\nEd,9B\nFay,10")
        self.do("players/6/erase")
        self.assertEqual(
            operate(self.server, "players?limit=1", method="GET").json()["classes"],
            [{"name": "9A", "players": 1}, {"name": "9B", "players": 3}],
        )

    def test_a_preview_registers_nobody_and_marks_who_is_new(self):
        self.send("name,key,class\nAda,k1,9a\nBo,k2,9b")
        found = self.send("name,key\nAda,\nBo,\nCy,k1\nDi,\n,k5", "class=9b", "preview").json()
        self.assertEqual(
            [(each["line"], each["status"], each["code"]) for each in found["players"]],
            [
                *((2, "namesake", ""), (3, "known", ""), (4, "refused", "key-taken")),
                *((5, "new", ""), (6, "refused", "bad-player")),
            ],
        )
        self.assertEqual((found["columns"], len(self.register())), (["name", "key"], 2))

    def test_a_preview_shows_the_names_in_each_code_page_and_picks_none(self):
        data = "Ad;Soyad\nZoë;Öz\nŞule;Ak\n".encode("cp1254")
        found = self.send(data, action="preview").json()
        names = {each["encoding"]: each["names"] for each in found["encodings"]}
        self.assertEqual(
            (names["windows-1252"][0], names["windows-1254"][0]), ("Þule Ak", "Şule Ak")
        )
        self.assertEqual((found["players"], self.send(data).status), ([], 400))
        self.send(data, "encoding=windows-1254")
        self.assertEqual(self.register(), [(1, "Zoë Öz", ""), (2, "Şule Ak", "")])


class IdentityTests(RegisterCase):
    def setUp(self):
        super().setUp()
        self.begin(2)
        self.do("tournaments/1/finish")

    def test_a_new_pupil_does_not_take_over_a_namesakes_record(self):
        for text in ("Pupil 1", "name,key\npupil 1,another"):
            self.assertIn("is registered already", self.send(text).json()["error"])
        self.send("name,key\nPupil 1,another", "class=10a")
        self.assertEqual((self.owner("key 1"), self.owner("another")), (1, 3))
        self.assertIn(
            "give its `class`",
            self.refused("tournaments", kind="einstein", players=["Pupil 1", "Pupil 2"]),
        )
        begin(self.server, "einstein", [{"name": "Pupil 1", "class": "10a"}, "Pupil 2"])
        self.assertEqual(len(self.own_page("another").json()["tournaments"]), 1)

    def test_the_same_list_again_changes_nothing_and_an_update_is_asked_for(self):
        again = self.send("name,key\nPupil 1,key 1").json()["players"]
        self.assertEqual([(each["id"], each["new"]) for each in again], [(1, False)])
        self.send("name,key\nPupil 1,another", "update=true&class=10a")
        self.assertEqual((self.owner("key 1"), self.owner("another")), (None, 1))
        self.assertEqual(self.register()[0], (1, "Pupil 1", "10a"))

    def test_a_key_leaves_its_owner_only_when_that_is_asked_for(self):
        self.assertIn("has the key of `Pupil 1`", self.send("name,key\nCy,key 1").json()["error"])
        self.assertEqual(self.owner("key 1"), 1)
        self.send("name,key\nCy,key 1\nPupil 1,", "reassign=true&update=true")
        self.assertEqual(self.owner("key 1"), 3)

    def test_keys_are_made_for_those_who_have_none_and_go_on_cards(self):
        ada, bo, _ = self.send("name,ip,bot\nAda\nBo,10.0.0.7\nHouse,,easy", "class=9b").json()[
            "players"
        ]
        self.assertRegex(ada["key"], r"^[a-z]+(-[a-z]+){3}$")
        self.assertEqual((self.owner(ada["key"]), bo["key"], len(set(WORDS))), (3, None, 256))
        [bo] = self.do("players/keys", **{"class": "9b"})["players"]
        [new] = self.do("players/3/key")["players"]
        self.assertEqual([self.owner(each["key"]) for each in (ada, new, bo)], [None, 3, 4])
        [card] = self.do("players/cards", players=[{"name": "Ada", "key": "a b"}])["cards"]
        self.assertEqual(card["link"], "http://localhost/#/me/a%20b")
        self.assertTrue(card["path"].startswith("M4 4h7v1h-7z"))


class NameTests(RegisterCase):
    def setUp(self):
        self.path = Path(self.mktemp())
        folder = DataFolder(self.path)
        store, reader = folder.open_stores()
        for clean_up in (folder.release, store.close, reader.close):
            self.addCleanup(clean_up)
        self.server = MemoryServer(GAME, *NO_GAPS, disk=SimpleNamespace(store=store))
        self.send("name,key,class\nZoë Otter,key 1,Robotics\nBo Heron,key 2,Physics")
        begin(self.server, "einstein", ["Zoë Otter", "Bo Heron"])
        self.play(1, 2)

    def everywhere(self):
        pages = ["players", "players/1", "players/2", "matches", "matches/1", "matches/1/export"]
        files = ["", "/games.csv", "/standings.csv", "/report.trf"]
        return b"".join(map(self.body, [*pages, *(f"tournaments/1{each}" for each in files)]))

    def stored(self):
        return b"".join(file.read_bytes() for file in self.path.glob("journal*")).lower()

    def test_a_new_name_is_in_the_stored_games_too(self):
        self.do("players/1/rename", name="Zoe Stoat")
        self.assertNotIn(b"Otter", self.everywhere())
        self.assertIn(b"Zoe Stoat", self.body("matches/1/export"))
        self.assertEqual(len(self.server.get("/api/v1/matches?name=stoat")["matches"]), 1)
        self.assertIn("played with it", self.refused("players/1/rename", name="bo heron"))

    def test_an_erased_class_is_gone_from_every_page_and_file_and_its_games_stay(self):
        before = sorted(points(self.server).values())
        play_out(Board(self.server, says="name,ZOë OTTER,"), Board(self.server))
        self.board(1), Board(self.server)  # this game is still on
        self.do("players/1/rename", name="Zoe Stoat")
        for name in (b"otter", b"stoat", b"robotics"):
            self.assertIn(name, self.stored())
        self.do("players/erase", **{"class": "robotics"})
        for _ in range(2):
            for name in (b"otter", b"stoat", b"robotics"):
                self.assertNotIn(name, self.stored() + self.everywhere().lower())
            self.server = self.server.restart()
        self.assertEqual(
            (self.register(), self.owner("key 1")), ([(2, "Bo Heron", "Physics")], None)
        )
        self.assertEqual(sorted(points(self.server).values()), before)
        self.assertIn("Former player 1", points(self.server))
        self.assertIn(b"Bo Heron", self.body("matches/1/export"))

    def test_a_title_keeps_longer_words_and_the_name_of_its_own_entrant(self):
        self.send("name,class\nBo,Art\nBo Heron,Art")
        begin(self.server, "einstein", [{"id": 1}, {"id": 2}], title="Bo Heron, bo and Bob")
        self.do("players/erase", **{"class": "Art"})
        title = self.server.get("/api/v1/tournaments/2")["title"]
        self.assertEqual(title, "Bo Heron, Former player 3 and Bob")

    def test_the_inspector_keeps_no_erased_name(self):
        def inspected():
            clients = operate(self.server, "clients", method="GET")
            paths = [f"clients/{each['id']}" for each in clients.json()["clients"]]
            bodies = [operate(self.server, path, method="GET").body for path in paths]
            return b"".join([clients.body, *bodies]).lower()

        self.refused("players/2/rename", name="Zoë Otter")
        Board(self.server, says="name,Zoë Otter,Otter,")
        self.assertIn(b"otter", inspected())
        self.do("players/1/erase")
        self.assertNotIn(b"otter", inspected())

    def test_a_crash_after_any_step_of_erasing_only_delays_the_rest(self):
        for steps in range(1, 5):
            self.setUp()
            self.server.commits.hold()
            operate(self.server, "players/1/erase")
            for _ in range(steps):
                self.server.commits.release_one()
                self.server.settle()
            self.server = self.server.restart()
            self.server.advance(11)
            self.assertNotIn(b"otter", self.stored(), steps)

    def test_an_entrant_is_withdrawn_first(self):
        begin(self.server, "einstein", ["Zoë Otter", "Bo Heron"])
        self.assertIn("withdraw it", self.refused("players/1/erase"))
