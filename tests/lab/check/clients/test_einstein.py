"""`boardsvc check einstein`, on our own bot with and without faults."""

import re

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.strategy import BotLevel
from boardsvc.games.einstein.client import BOT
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


def board(fault=None):
    return Simulation("einstein", BOT.play, fault, **{"bot-level": BotLevel.EASY})


class Steps(Fault):
    """Rewrites the cell of a move, given its piece and where that stands."""

    def __init__(self, change):
        self._change = change

    def read(self, text):
        if update := re.match(r"update,((?:-?\d+,){12})", text):
            self.cells = [int(cell) for cell in update[1].split(",")[:12]]
        return text

    def wrote(self, text):
        if not (move := re.match(r"move,(\d+),(\d+),", text)):
            return text
        piece = int(move[1])
        return f"move,{piece},{self._change(piece, self.cells[piece], int(move[2]))},"


class NeverTakesItsOwn(Steps):
    def __init__(self):
        super().__init__(None)

    def wrote(self, text):
        move = re.match(r"move,(\d+),(\d+),", text)
        is_forced = move and self.cells[int(move[1])] in (5, 10, 15)
        return "" if is_forced and int(move[2]) in self.cells[6:] else text


class NeverConnects(Fault):
    def start(self, program):
        program.end(Exit(2, None, ("no such network",)))


class GivesUp(Fault):
    def read(self, text):
        if text == "wait,":
            self._timer = self.program.clock.callLater(10, self.program.sockets[0].loseConnection)
        elif self._timer.active():
            self._timer.cancel()
        return text


class AnswersOnce(Fault):
    def start(self, program):
        self._reads = []

    def read(self, text):
        self._reads.append(text)
        return "" if text.startswith("move") and text in self._reads[:-1] else text


class MovesAtEachUpdate(Answers):
    def read(self, text):
        return text if "update,0,1,2,5,6,10," in text else super().read(text)


def plays_only_red():
    return Steps(lambda piece, cell, to: to if piece < 6 else cell + 1)


FAULTS = {
    "it never connects": (NeverConnects(), "start.connects", "no such network"),
    "no word before the move": (Writes("move,", ""), "start.first-move", "unknown word"),
    "cells from 1": (Steps(lambda p, c, to: c + 2), "games.red", "not one step"),
    "always piece 0": (Writes(r"move,\d+", "move,0"), "games.red", "not the piece"),
    "only red": (plays_only_red(), "games.blue", "--arduino-view mirrored"),
    "red wraps": (Steps(lambda p, c, to: c + 1), "edges.red", "wraps round the edge"),
    "red falls off": (Steps(lambda p, c, to: c + 5), "edges.red", "off the board"),
    "a corner wraps": (Steps(lambda p, c, to: 20 if c == 19 else to), "edges.red", "on cell 19"),
    "blue wraps": (Steps(lambda p, c, to: c - 1), "edges.blue", "wraps round the edge"),
    "it never takes its own": (NeverTakesItsOwn(), "edges.blue", "nothing in"),
    "a dead piece is an index": (Crashes("-1"), "dead.red", "SIGSEGV"),
    "the minus is passed over": (Reads("-1", "99"), "dead.blue", "status 1"),
    "a read is an instruction": (Reads(r"^.$", ""), "reading.split", "nothing in"),
    "one instruction a read": (Reads(r"(?<=,)[a-z].*", ""), "reading.joined", "nothing in"),
    "it waits ten seconds": (GivesUp(), "turns.long-wait", "to wait for an opponent"),
    "each update is a prompt": (
        MovesAtEachUpdate("update", "move,0,1,"),
        "turns.not-its-own",
        "no instruction",
    ),
    "a prompt is answered once": (AnswersOnce(), "turns.repeated-prompt", "nothing in"),
    "it spins after a win": (NeverEnds(spinning=True), "endings.win", "of a core"),
    "it moves after a loss": (Answers("lose", "move,1,8,"), "endings.lose", "no move after"),
    "abort crashes it": (Crashes("abort"), "endings.abort", "SIGSEGV"),
}


class BoardTests(SynchronousTestCase):
    def test_our_bot_passes_every_check(self):
        assert_all_pass(self, board().check())

    def test_what_the_server_forgives_is_no_fault(self):
        for fault in (
            Writes(r"move,(\d+),(\d+),", r"AT+CIPSEND=9\r\nMOVE \1 \2\r\n"),
            Writes(",$", ""),
            Answers("wait", "start,name,Team 3,"),
            NeverEnds(spinning=False),
        ):
            assert_all_pass(self, board(fault).check("games.red", "endings.win"))

    def test_one_fault_fails_once(self):
        self.assertEqual(having(Verdict.FAIL, board(plays_only_red()).check()), ["games.blue"])

    def test_a_key_stays_out_of_the_transcript(self):
        fault = Writes(r"^move,\d+", "key,sesame,move,0")
        [result] = board(fault).check("start.first-move").values()
        self.assertEqual((result.verdict, "sesame" in result.transcript), (Verdict.FAIL, False))


add_fault_tests(BoardTests, board, FAULTS)
