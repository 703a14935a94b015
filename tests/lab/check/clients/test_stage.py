"""What the checks of every client rely on."""

import os
import select
import socket
import sys
import time
from pathlib import Path

from twisted.internet import reactor
from twisted.internet.address import IPv4Address
from twisted.internet.defer import Deferred
from twisted.internet.protocol import ClientCreator, Protocol
from twisted.trial.unittest import SkipTest, TestCase

from boardsvc.lab.check.clients.receive_queue import unread_at
from boardsvc.lab.check.clients.stage import GAP, Setup, Stage
from boardsvc.lab.check.clients.targets import LOOPBACK, Caller
from boardsvc.lab.check.connection import Connection
from boardsvc.lab.common.command import Command, MissingProgram
from tests.support.process import free_ports


class Reader(Protocol):
    def __init__(self):
        self.reads, self.gone = [], Deferred()
        self.dataReceived = self.reads.append

    def connectionLost(self, reason):
        self.gone.callback(None)


class StageTests(TestCase):
    async def test_a_slow_turn_of_the_reactor_does_not_join_two_messages(self):
        [port] = free_ports(1)
        caller = Caller(reactor, LOOPBACK, port)
        self.addCleanup(caller._port.stopListening)
        stage = Stage(Setup(caller, reactor, 60), 60)
        connecting = ClientCreator(reactor, Reader).connectTCP(LOOPBACK, port)
        connection, reader = await stage.meet(Connection), await connecting
        writes, send = [], connection.transport.writeSomeData
        connection.transport.writeSomeData = lambda data: writes.append(bytes(data)) or send(data)
        said = Deferred()

        def answer_slowly(line):
            Deferred.fromCoroutine(stage.say(connection, "one", "two")).chainDeferred(said)
            time.sleep(2 * GAP)

        connection.on_line = answer_slowly
        reader.transport.write(b"Look\n")
        await said
        await stage.close()
        await reader.gone
        self.assertEqual([each for each in writes if each], [b"one\n", b"two\n"])

    def test_what_a_program_has_not_read_is_counted(self):
        if sys.platform != "linux":
            raise SkipTest("only Linux tells")
        with socket.create_server((LOOPBACK, 0)) as door:
            theirs = socket.create_connection(door.getsockname())
            with theirs, door.accept()[0] as ours:
                ends = [IPv4Address("TCP", *end.getsockname()) for end in (theirs, ours)]
                ours.sendall(b"hello")
                select.select([theirs], [], [])
                theirs.recv(2)
                self.assertEqual((unread_at(*ends), unread_at(*reversed(ends))), (3, 0))
        self.assertEqual(unread_at(*ends), 0)

    def test_a_name_that_no_file_can_have_is_a_missing_program(self):
        for command in Command(("a" * 300,)), Command(("a",), Path("a" * 300)):
            self.assertIn("there is no", str(self.assertRaises(MissingProgram, command.program)))

    def test_a_script_that_was_saved_on_windows_is_named_as_that(self):
        if os.name != "posix":
            raise SkipTest("only Unix reads `#!`")
        script = Path(self.mktemp()).absolute()
        script.touch(0o700)
        script.write_bytes(b"#!/bin/sh\necho\r\n")
        self.assertEqual(Command((str(script),)).program(), str(script))
        script.write_bytes(b"#!/bin/sh\r\necho\r\n")
        error = self.assertRaises(MissingProgram, Command((str(script),)).program)
        self.assertIn("CRLF", str(error))
