from pathlib import Path

from twisted.logger import capturedLogs, formatEvent
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.flags import StartupError
from boardsvc.core.refusal import Refusal
from boardsvc.games.chessrobot.api.keys import read_keys
from tests.games.chessrobot.conversation import NOT_AVAILABLE, Conversation

KEY = "s3cret-of-one"
FILE = f'# the hall\n1 = "{KEY}"\n"A4:CF" = "20240101"\n'


def saved(test, data):
    path = Path(test.mktemp())
    path.write_bytes(data)
    return path


class Files(SynchronousTestCase):
    def test_a_file_is_read_as_any_editor_saves_it(self):
        for text in FILE, FILE.replace("\n", "\r\n"), f"\n \"1 \"\t=' {KEY} '  # by the door":
            for encoding in "utf-8", "utf-8-sig", "utf-16":
                keys = read_keys(saved(self, text.encode(encoding)))
                self.assertIsNone(keys.admit("1", KEY))
                self.assertRaises(Refusal, keys.admit, "1", KEY[:-1])

    def test_a_fault_names_the_flag_and_never_the_key(self):
        for text, saying in [
            (f"1 = {KEY}", "line 1"),
            (f"1 {KEY}", "line 1"),
            (f'1 = "{KEY}"\n" 1" = "other"', "comes twice"),
            (f'[robots]\n1 = "{KEY}"', "is a table"),
            (f'1.2 = "{KEY}"', "a dot"),
            (f'1 = "{KEY} é"', "ASCII"),
            (f'"" = "{KEY}"', "an sn must be"),
            ('1 = ""', "the key of `1`"),
            ("1 = 1234", "in quotes"),
            ("# nobody", "no robot"),
        ]:
            error = str(self.assertRaises(StartupError, read_keys, saved(self, text.encode())))
            self.assertIn(saying, error)
            self.assertIn("--chess-robot-keys", error)
            self.assertIn('"7" = "its-key"', error)
            self.assertNotIn(KEY, error)


class Keyed(Conversation):
    def setUp(self):
        self.flags = ("--chess-robot-keys", saved(self, FILE.encode()))
        super().setUp()

    def stand_by(self, sn=1, **fields):
        return self.post("/api/robots/", sn=sn, key=KEY, **fields).json()


class Standbys(Keyed):
    def test_the_key_comes_in_a_header_or_in_the_body(self):
        game = {**self.begin(), "move": None}
        for scheme in "Bearer", "bearer ":
            headers = {"Authorization": f"{scheme} {KEY}"}
            self.assertEqual(
                self.server.request("POST", "/api/robots/", b"sn=1", headers).json(), game
            )
        self.assertEqual(self.stand_by(), game)
        self.assertEqual(self.post("/api/robots/", sn="A4:CF", key=20240101).body, b"{}")

    def test_a_stranger_collects_no_token(self):
        self.begin()
        self.assert_error(self.post("/api/robots/", sn=1), 403, "needs the robot's key")
        for key in "guess", "20240101", "clé":
            self.assert_error(self.post("/api/robots/", sn=1, key=key), 403, "not the key")

    def test_a_robot_that_is_not_in_the_file_is_refused_in_the_same_words(self):
        unknown, wrong = (
            self.post("/api/robots/", sn=2, key=KEY),
            self.post("/api/robots/", sn=1, key="x"),
        )
        self.assertEqual((unknown.status, unknown.body), (403, wrong.body))
        self.assertEqual([self.start(sn=sn).json() for sn in (1, 2)], [NOT_AVAILABLE] * 2)

    def test_no_key_reaches_the_log_or_the_inspector_however_it_is_sent(self):
        bodies = [
            f'{{"sn": 1, "key": "{KEY}"}}',
            f'{{"sn": 1, "key": ["{KEY}"]}}',
            f'{{"sn": 1, "Key": "{KEY}"}}',
            f'{{"sn": 1, "key": "{KEY}"',
            f'"{KEY}"',
            f"sn=1&key={KEY}",
        ]
        with capturedLogs() as events:
            for path in "/api/robots/", "/api/games/play":
                for body in bodies:
                    self.server.request("POST", path, body.encode())
        notes = [note for trace in self.server.inspector.traces.values() for note in trace.notes]
        shown = repr(notes) + "".join(map(formatEvent, events))
        self.assertIn('{"sn":1}', shown)
        self.assertIn("Refused chess client", shown)
        self.assertNotIn(KEY, shown)


class Resuming(Keyed):
    def test_a_robot_gets_its_game_back_though_the_server_restarted_too(self):
        self.engine_plays("e7e5")
        game = self.begin()
        self.play("e2e4")
        self.restart()
        self.assertEqual(self.stand_by(), {})
        expected = {**game, "move": "e7e5", "fen": self.fen(), "ply": 2}
        self.assertEqual([self.stand_by(resume=True) for _ in range(2)], [expected] * 2)
        self.assertEqual(self.start().json(), NOT_AVAILABLE)

    def test_it_gets_its_newest_game_and_a_staged_one_has_a_fen_too(self):
        self.play_through("e4 e5", "white")
        game = self.begin()
        expected = {**game, "move": None, "fen": self.fen(), "ply": 0}
        self.assertEqual(self.stand_by(resume=True), expected)

    def test_with_nothing_to_resume_it_is_available(self):
        self.play_through("e4 e5", "white")
        self.resign()
        self.assertEqual(self.stand_by(resume=True), {})
        self.assertEqual(self.start().json()["id"], 2)

    def test_it_never_gets_another_robots_game(self):
        self.play_through("e4 e5", "white")
        self.assertEqual(
            self.post("/api/robots/", sn="A4:CF", key="20240101", resume=1).body, b"{}"
        )


class WithoutKeys(Conversation):
    def test_a_key_is_not_needed_to_resume_and_stays_out_of_the_inspector(self):
        self.play_through("e4 e5", "white")
        self.assertEqual(self.post("/api/robots/", sn=1, key=KEY, resume=True).json()["ply"], 2)
        self.assertNotIn(
            KEY, repr([trace.notes for trace in self.server.inspector.traces.values()])
        )
