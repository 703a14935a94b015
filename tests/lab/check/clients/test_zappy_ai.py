"""`boardsvc check zappy-ai`, on our own bot with and without faults."""

from itertools import cycle

from attrs import evolve
from twisted.internet.defer import Deferred
from twisted.protocols.basic import LineOnlyReceiver
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.zappy.client import BotGroup
from boardsvc.lab.check.verdicts import Verdict
from boardsvc.lab.common.process import Exit
from tests.lab.check.clients.simulation import (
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

VALUE_ERROR = Exit(1, None, ("Traceback (most recent call last):", "ValueError: no number"))


def ai(fault=None, **settings):
    return Simulation("zappy-ai", lambda run: BotGroup().play(run), fault, **settings)


class TakesForAReply(Fault):
    """It sends its next command at that line, and so is one more ahead from then on."""

    def __init__(self, start):
        self._start = start

    def read(self, text):
        is_surplus = text.strip().isdecimal()
        if is_surplus or text.startswith(self._start):
            self.program.sockets[0].write(b"Connect_nbr\n")
        return "" if is_surplus else text


class Impatient(Fault):
    """It asks again after each 50 ms of silence."""

    _timer = None

    def wrote(self, text):
        if text != "red\n":
            self.read("")
            socket = self.program.sockets[0]
            self._timer = self.program.clock.callLater(0.05, socket.write, b"Inventory\n")
        return text

    def read(self, text):
        if self._timer and self._timer.active():
            self._timer.cancel()
        return text


class Hurried(Fault):
    """It dies of a line that a real socket would give it in one read with its ritual's first."""

    rituals, _began = 0, None

    def read(self, text):
        now = self.program.clock.seconds()
        if self._began is not None and now - self._began < 0.01:
            self.program.end(VALUE_ERROR)
        self._began = now if text.startswith("Elevation") else None
        self.rituals += self._began is not None
        return text


class Caster(LineOnlyReceiver):
    delimiter = b"\n"

    def connectionMade(self):
        self._commands = cycle([b"Forward", b"Incantation"])

    def lineReceived(self, line):
        if line == b"WELCOME":
            self.sendLine(b"red")
        elif line.startswith((b"10 10", b"ok", b"ko", b"Current")):
            self.sendLine(next(self._commands))


async def cast_on_every_tile(run):
    await run.connect(Caster())
    await Deferred()


class Polls(Fault):
    def spins(self):
        return True


class FallsSilent(Fault):
    def start(self, program):
        self._writes = 0

    def wrote(self, text):
        self._writes += 1
        return text if self._writes < 20 else ""


FAULTS = {
    "no line feed": (Writes("red\n", "red"), "handshake.welcome", "no line feed"),
    "a name of its own": (Writes("red\n", "team1\n"), "handshake.welcome", "`team1`"),
    "a read for each line": (Crashes(r"^\d\n\d"), "handshake.join", "SIGSEGV"),
    "one read for both lines": (
        Crashes(r"^\d\n$", VALUE_ERROR),
        "handshake.two-reads",
        "ValueError",
    ),
    "the greeting is one read": (Crashes("^W$"), "handshake.split", "in pieces"),
    "0 is taken for full": (Reads(r"^0\n10 10", "ko"), "handshake.no-slots-left", "closed"),
    "ko is taken for a number": (Crashes("^ko", VALUE_ERROR), "handshake.refused", "ValueError"),
    "it plays with no player": (Answers("^ko", "Look\n"), "handshake.refused", "`Look`"),
    "it falls silent": (FallsSilent(), "commands.plays", "all its commands answered"),
    "lower case": (Writes("Forward", "forward"), "commands.valid", "`forward`"),
    "it cannot wait": (Impatient(), "commands.at-most-ten", "an eleventh"),
    "it polls": (Polls(), "commands.no-spinning", "of a core"),
    "a reply is one read": (Crashes(r"^\[$"), "reading.split", "in pieces"),
    "one line a read": (Reads(r"(message.*\n)(?s:.*)", r"\1"), "reading.joined", "nothing in"),
    "a message is a reply": (TakesForAReply("message"), "events.message", "an eleventh"),
    "K is never 0": (Crashes("message 0"), "events.message", "SIGSEGV"),
    "any `dead` is its death": (Reads(".*, dead", "dead"), "events.stranger", "its next command"),
    "a small buffer": (Crashes(".{512}"), "events.stranger", "SIGSEGV"),
    "only UTF-8": (Crashes("\xff"), "events.binary", "SIGSEGV", Verdict.WARN),
    "a push is a reply": (TakesForAReply("eject"), "events.eject", "an eleventh"),
    "a ritual is two replies": (
        TakesForAReply(("Elev", "Curr")),
        "events.anothers-ritual",
        "an eleventh",
    ),
    "its `ko` is a reply": (TakesForAReply("ko"), "events.failed-ritual", "an eleventh"),
    "it outlives its death": (NeverEnds(spinning=False), "ending.dead", "still ran"),
    "it reads nothing for ever": (NeverEnds(spinning=True), "ending.hang-up", "of a core"),
    "it never eats": (Writes("Take food", "Take sibur"), "scenes.eats", "starved", Verdict.WARN),
    "it never casts": (Writes("Incantation", "Eject"), "scenes.rises", "level 1", Verdict.WARN),
}


class CrashesTwice(Fault):
    """Of a broadcast, and of an ejection."""

    def __init__(self, first, second):
        self._exits = {"message": first, "eject": second}

    def read(self, text):
        for word, exit in self._exits.items():
            if word in text:
                self.program.clock.callLater(0, self.program.end, exit)
                return ""
        return text


class AITests(SynchronousTestCase):
    def test_our_bot_passes_every_check(self):
        assert_all_pass(self, ai().check())

    def test_like_checks_it_in_french(self):
        results = ai(like="epitech-french").check("handshake.join", "events", like="epitech-french")
        assert_all_pass(self, results)

    def test_a_crash_names_the_event_as_well_as_the_reply_that_followed_it(self):
        [result] = ai(Crashes("^eject", after=0.055)).check("events.eject").values()
        self.assertRegex(result.got, "the last that it was sent was `.*`, after `eject: 1`")

    def test_only_the_check_of_joined_lines_joins_one_to_a_rituals_first(self):
        caster = Simulation("zappy-ai", cast_on_every_tile, fault := Hurried())
        assert_all_pass(self, caster.check("events.message", "events.eject"))
        self.assertTrue(fault.rituals)

    def test_two_crashes_with_the_same_last_line_are_two_unless_they_are_at_one_place(self):
        here, there = (evolve(VALUE_ERROR, place=f'"ai.py", line {line}') for line in (3, 9))
        logged = Exit(None, "SIGSEGV", ("connected",))
        asserted = Exit(None, "SIGABRT", ("ai.c:3: Assertion `n' failed.",))
        both = ["events.message", "events.eject"]
        for exits, failed in (
            ((here, there), both),
            ((here, here), both[:1]),
            ((logged, logged), both),
            ((asserted, asserted), both[:1]),
        ):
            self.assertEqual(having(Verdict.FAIL, ai(CrashesTwice(*exits)).check(*both)), failed)

    def test_one_fault_fails_once(self):
        results = ai(TakesForAReply("message")).check("events", "reading.joined")
        self.assertEqual(having(Verdict.FAIL, results), ["events.message"])


add_fault_tests(AITests, ai, FAULTS)
