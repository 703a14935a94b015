"""`boardsvc check robot`, on our own bot with and without faults, over real HTTP."""

from functools import partial
from random import Random

from twisted.internet import reactor
from twisted.internet.defer import CancelledError, Deferred, maybeDeferred
from twisted.internet.task import deferLater
from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.bots import BotFailure, BotRun
from boardsvc.core.flags import Settings
from boardsvc.core.workers import WorkerPool
from boardsvc.games.chessrobot import client
from boardsvc.lab.check import subjects
from boardsvc.lab.check.catalogue import chosen
from boardsvc.lab.check.clients.robot.front import Call
from boardsvc.lab.check.clients.stage import Setup
from boardsvc.lab.check.clients.subject import ClientUnderTest
from boardsvc.lab.check.runner import Runner
from boardsvc.lab.check.verdicts import Verdict
from boardsvc.lab.common.process import Exit, Usage
from boardsvc.lab.common.waiting import together
from tests.support.memory import InlineWorkers

PLAY = "/api/games/play"


class Program:
    """A target whose every start is our bot, with `fault` round each of its requests."""

    fresh = True

    def __init__(self, fault):
        self._fault = fault

    async def start(self, factory, on_exit):
        return Run(self._fault, reactor.listenTCP(0, factory, interface="127.0.0.1"), on_exit)


class Run:
    origin, exit = "$ robot", None

    def __init__(self, fault, port, on_exit):
        settings, number = Settings({}), port.getHost().port
        robot = client.Robot(
            BotRun(reactor, "127.0.0.1", number, 1, settings, InlineWorkers(), Random(1))
        )
        self._exchange, self._is_stopped = robot._exchange, False
        robot._exchange = partial(fault, self._send)
        self._port = port
        self._playing = Deferred.fromCoroutine(self._play(robot, on_exit))

    async def _send(self, path, fields):
        if self._is_stopped:
            raise CancelledError
        return await self._exchange(path, fields)

    async def _play(self, robot, on_exit):
        try:
            await robot.play_one_game()
            self.exit = Exit(0)
        except BotFailure as failure:
            self.exit = Exit(1, None, (str(failure),))
        except Crashed:
            self.exit = Exit(None, "SIGSEGV")
        except CancelledError:
            return
        on_exit()

    def usage(self):
        return Usage(0, runnable=False)

    async def stop(self):
        self._is_stopped = True
        self._playing.cancel()
        await self._port.stopListening()
        await self._playing


class Crashed(Exception):
    pass


def sound(send, path, fields):
    return send(path, fields)


def asks(change):
    return lambda send, path, fields: send(*change(path, fields))


def reads(old, new):
    async def fault(send, path, fields):
        status, body = await send(path, fields)
        return status, body.replace(old, new)

    return fault


def crashes_at(text):
    async def fault(send, path, fields):
        status, body = await send(path, fields)
        if text in b"%d %s" % (status, body):
            raise Crashed
        return status, body

    return fault


async def never_retries(send, path, fields):
    try:
        return await send(path, fields)
    except client._LOST:
        raise BotFailure("no reply") from None


async def goes_on_to_the_next_move(send, path, fields):
    try:
        return await send(path, fields)
    except client._LOST:
        return await send(path, fields | {"move": "h2h3" if fields["move"] != "h2h3" else "a2a3"})


async def insists(send, path, fields):
    while path == PLAY:
        await send(path, fields | {"move": "g1g3"})
    return await send(path, fields)


async def plays_on(send, path, fields):
    status, body = await send(path, fields)
    if path == PLAY and b"AI_MOVE" not in body:
        await send(path, fields | {"move": "a2a3"})
    return status, body


# The check that finds it, the fault, and a part of what that check says.
FAULTS = (
    ("standby.first", asks(lambda path, fields: (path, {"serial": 1})), "status 400"),
    ("standby.again", crashes_at(b"200 {}"), "SIGSEGV"),
    ("games.white", asks(lambda path, fields: (path, fields | {"token": "x"})), "status 403"),
    ("games.white", insists, "cannot reach g3"),
    ("games.black", crashes_at(b'"BLACK"'), "SIGSEGV"),
    ("lost.game", never_retries, "a hang-up in place of a reply"),
    ("lost.move", never_retries, "the same request again"),
    ("lost.move", goes_on_to_the_next_move, "another move"),
    ("replies.illegal", reads(b'"illegal"', b'"what"'), "another move after `illegal`"),
    ("replies.unavailable", crashes_at(b"503 "), "SIGSEGV"),
    ("endings.person-mates", crashes_at(b'MATE", "move": null'), "SIGSEGV"),
    ("endings.robot-mates", plays_on, "no more moves after `CHECKMATE`"),
    ("endings.person-draws", plays_on, "no more moves after `STALEMATE`"),
    ("endings.robot-draws", crashes_at(b'STALEMATE", "move": "'), "SIGSEGV"),
    ("endings.resigned-elsewhere", crashes_at(b"409 "), "SIGSEGV"),
)


class CallTests(SynchronousTestCase):
    def test_a_body_is_read_as_the_server_reads_it(self):
        for body in b"move=e4&wait=9&key=k", b'{"move":"e4","wait":9,"key":"k"}\0':
            call = Call("POST", PLAY, body)
            self.assertEqual(call.move, ("e4", None))
            self.assertEqual(call.with_fields("wait").body, b'{"move": "e4", "key": "k"}')

    def test_a_key_is_never_shown(self):
        for body, shown in (
            (b"sn=1", "sn=1"),
            (b"{sn:1}", "{sn:1}"),
            (b"sn=1&key=hunter2&player_key=hunter2", '{"sn": "1"}'),
            (b"{key:hunter2}", "(13 bytes, not shown)"),
        ):
            self.assertEqual(Call("POST", PLAY, body).shown, shown)


class RobotTests(TestCase):
    timeout = 180

    def setUp(self):
        def at_once(pool, function, *arguments, **options):
            return maybeDeferred(function, *arguments)

        self.patch(WorkerPool, "run", at_once)
        self.patch(client, "PAUSE_SECONDS", 0.1)
        self.patch(client, "THINK_SECONDS", 0.01)
        self.addCleanup(deferLater, reactor, 0.1)

    async def check(self, fault, glob):
        suite = subjects.suite_of("robot")
        subject = ClientUnderTest(suite, Setup(Program(fault), reactor, patience=30))
        return await Runner(subject, chosen(suite.checks, [glob]), jobs=16).run()

    async def test_our_bot_passes_every_check(self):
        results = await self.check(sound, "*")
        self.assertEqual([each for each in results if each.verdict is not Verdict.PASS], [])

    async def test_a_robot_that_cannot_play_black_fails_no_check_of_lost_replies(self):
        [result] = await self.check(crashes_at(b'"BLACK"'), "lost.game")
        self.assertEqual(result.verdict, Verdict.PASS, result)

    async def test_each_check_finds_its_fault(self):
        self.assertEqual(
            {row[0] for row in FAULTS}, {each.name for each in subjects.checks_for("robot")}
        )
        found = await together(*(self.check(fault, name) for name, fault, _ in FAULTS))
        for [result], (_, _, explanation) in zip(found, FAULTS, strict=True):
            self.assertEqual(result.verdict, Verdict.FAIL, result)
            self.assertIn(explanation, f"{result.expected} {result.got}", result)
