"""`boardsvc check okey`, on our own bot with and without faults."""

import json

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.strategy import BotLevel
from boardsvc.games.okey.client import BOT
from boardsvc.lab.check.verdicts import Verdict
from tests.lab.check.clients.simulation import (
    SEGFAULT,
    Answers,
    Crashes,
    Fault,
    NeverEnds,
    Reads,
    Simulation,
    Writes,
    add_fault_tests,
    assert_all_pass,
    having,
)

DRAW = '{"action":"game","command":"draw","game_id":482913377}'
OTHERS_THROW = '"reply":0,"action":"throw"'


def client(fault=None):
    return Simulation("okey", BOT.play, fault, **{"bot-level": BotLevel.NORMAL})


class Keeps(Fault):
    """Rewrites the tiles of a throw, given those of the prompt and the new one, and how it came."""

    def __init__(self, change):
        self._change = change

    def read(self, text):
        message = json.loads(text)
        if message.get("action") == "get":
            rows = message["hand"] if len(message["hand"]) == 2 else [message["hand"]]
            self._hand = [tile for row in rows for tile in row if tile["number"]]
        self._new = message.get("get") or getattr(self, "_new", None)
        return text

    def wrote(self, text):
        request = json.loads(text)
        if request["command"] != "throw":
            self._how = request["command"]
            return text
        return json.dumps(request | {"hand": self._change(self._hand, self._new, self._how)})


def _red_one(hand, new, how):
    return [*hand[1:], {"color": "red", "number": 1} if how == "take" else new]


def _without_both(hand, new, how):
    return [tile for tile in (*hand, new) if tile != hand[0]]


class Stale(Keeps):
    """It still has the tile that it threw last."""

    def __init__(self):
        super().__init__(self._keep)

    def start(self, program):
        self._first = None

    def _keep(self, hand, new, how):
        kept, self._first = self._first or [*hand[1:], new], hand
        return kept


class InsistsOnTaking(Writes):
    def __init__(self):
        super().__init__('"draw"', '"take"')


class CrashesWhenLeft(NeverEnds):
    def ends(self, exit):
        return SEGFAULT


FAULTS = {
    "no action": (Writes('"action":"room",', ""), "start.room", '`"action":"room"`'),
    "single quotes": (Writes('"', "'"), "start.room", "unreadable"),
    "no game id": (Writes('"game_id":\\d+,', ""), "start.turn", "`game_id` 482913377"),
    "it sends all 15": (Keeps(lambda hand, new, _: [*hand, new]), "start.turn", "15 tiles"),
    "it sends the thrown tile": (Keeps(lambda hand, new, _: [new]), "start.turn", "1 tiles"),
    "only wrapped news": (
        Crashes(OTHERS_THROW),
        "start.dialect",
        "--okey-broadcasts wrapped",
        Verdict.WARN,
    ),
    "no greeting is expected": (
        Crashes("Welcome"),
        "start.dialect",
        "--okey-greeting off",
        Verdict.WARN,
    ),
    "it takes from nobody": (InsistsOnTaking(), "turns.first", "the command `draw`"),
    "it draws at once": (Answers("Game Start", DRAW), "turns.first", "before its prompt"),
    "any take is a prompt": (Answers('"take","player":1', DRAW), "turns.of-others", "no move"),
    "a stale rack": (Stale(), "rack.draw", "which it does not hold"),
    "a taken tile is lost": (Keeps(_red_one), "rack.take", "red1, which"),
    "a joker goes back as the okey": (Writes("joker", "red"), "rack.jokers", "red5, which"),
    "both twins go": (Keeps(_without_both), "rack.twins", "13 tiles, without black1 black1"),
    "a read is a message": (Crashes("[^}]$"), "reading.split", "SIGSEGV"),
    "one message a read": (Reads("(?<=})\\{.*", ""), "reading.joined", "nothing in"),
    "an error ends it": (Crashes('"error"'), "trouble.error", "SIGSEGV"),
    "a drop ends it": (Crashes("disconnected"), "trouble.another-drops", "SIGSEGV"),
    "it reads nothing for ever": (NeverEnds(spinning=True), "trouble.it-drops", "of a core"),
    "its win crashes it": (CrashesWhenLeft(spinning=False), "endings.won", "SIGSEGV"),
    "it plays on": (Answers('"end"', DRAW), "endings.lost", "no move after `end`"),
    "there is no player 0": (Crashes('"winner":0'), "endings.nobody", "SIGSEGV"),
}


class ClientTests(SynchronousTestCase):
    def test_our_bot_passes_every_check(self):
        assert_all_pass(self, client().check())

    def test_a_key_is_not_shown_even_in_an_object_that_is_never_closed(self):
        for key in '"hunter2"', '"a\\"hunter2', "4711":
            fault = Writes(".+", lambda _, key=key: f'{{"player_key": {key}')
            result = client(fault).check("start.room")["start.room"]
            self.assertEqual(result.got, 'an object that is still open: `{"player_key": "*"`')

    def test_a_client_of_the_first_server_is_checked_in_its_dialect(self):
        results = client(Crashes(OTHERS_THROW)).check("start", "turns", "rack.draw")
        self.assertEqual(having(Verdict.WARN, results), ["start.dialect"])
        self.assertEqual(len(having(Verdict.PASS, results)), len(results) - 1)

    def test_a_client_that_ends_its_messages_with_a_newline_gets_lines(self):
        class InLines(Writes):
            def read(self, text):
                return text if "Welcome" in text or text.endswith("\n") else ""

        assert_all_pass(self, client(InLines("$", "\n")).check("start", "reading.joined"))


add_fault_tests(ClientTests, client, FAULTS)
