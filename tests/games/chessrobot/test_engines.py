"""Real engine processes: Stockfish, the built-in engine's workers, and one that misbehaves."""

import struct
import subprocess
import sys
from pathlib import Path
from random import Random
from unittest import skipUnless

import chess
import chess.polyglot
import psutil
from twisted.internet import reactor
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.task import Clock, deferLater
from twisted.trial.unittest import TestCase

from boardsvc.core.flags import StartupError
from boardsvc.core.refusal import Unavailable
from boardsvc.core.workers import WorkerPool
from boardsvc.games.chessrobot.engines import probe as probing
from boardsvc.games.chessrobot.engines.builtin import BuiltinEngine
from boardsvc.games.chessrobot.engines.engine import MATE, Position
from boardsvc.games.chessrobot.engines.pool import GRACE_SECONDS, QUEUE_SECONDS, EnginePool
from boardsvc.games.chessrobot.engines.probe import probe
from boardsvc.games.chessrobot.engines.uci import Program
from boardsvc.games.chessrobot.options import find_program, find_stockfish
from boardsvc.games.chessrobot.plugin import GAME
from tests.support.live import LiveServer
from tests.support.memory import MemoryServer, settings_for

THINK = 0.3
FIRST_MOVE = chess.Move.from_uci("a2a3")


class StoppedClockReactor(Clock):
    """Real processes, whose deadlines pass only when the test says."""

    spawnProcess = staticmethod(reactor.spawnProcess)


class FaultyEngine:
    def __init__(self, folder, *faults):
        self.folder = Path(folder).absolute()
        self.folder.mkdir()
        (self.folder / "faults").write_text(" ".join(faults))
        script = Path(__file__).with_name("faulty_engine.py")
        program = self.folder / "engine"
        program.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{script}" "{self.folder}"\n')
        program.chmod(0o700)
        self.program = str(program)

    @property
    def pids(self):
        return [int(pid) for pid in (self.folder / "pids").read_text().split()]

    @property
    def heard(self):
        return (self.folder / "heard").read_text().splitlines()

    def hanging(self):
        return (self.folder / "hanging").exists()


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def until(condition):
    while not condition():
        await deferLater(reactor, 0.01)


def ask(opponent, elo=1500, fen=chess.STARTING_FEN):
    return Deferred.fromCoroutine(opponent.choose(Position.of(chess.Board(fen)), elo))


class Pool(TestCase):
    timeout = 30

    def pool(self, *faults, **limits):
        self.engine = FaultyEngine(self.mktemp(), *faults)
        self.clock = StoppedClockReactor()
        pool = EnginePool(self.clock, Program((self.engine.program,)), THINK, size=1, **limits)
        pool.startService()
        self.addCleanup(pool.stopService)
        return pool

    async def test_one_engine_serves_move_after_move(self):
        pool = self.pool()
        self.assertEqual([await ask(pool), await ask(pool)], [FIRST_MOVE, FIRST_MOVE])
        self.assertEqual(len(self.engine.pids), 1)

    async def test_an_engine_that_dies_or_talks_nonsense_is_replaced_and_asked_again(self):
        for fault in "die", "babble", "e2e5", "0000", "(none)":
            self.assertEqual(await ask(self.pool(fault)), FIRST_MOVE)
            self.assertEqual(len(self.engine.pids), 2)

    async def test_an_engine_that_hangs_is_killed_and_the_move_asked_again(self):
        move = ask(self.pool("hang"))
        await until(self.engine.hanging)
        self.clock.advance(THINK + GRACE_SECONDS)
        self.assertEqual(await move, FIRST_MOVE)
        self.assertTrue(is_gone(self.engine.pids[0]))

    async def test_an_engine_killed_between_moves_is_replaced(self):
        pool = self.pool()
        await ask(pool)
        psutil.Process(self.engine.pids[0]).kill()
        self.assertEqual(await ask(pool), FIRST_MOVE)

    async def test_two_failures_refuse_the_move_and_the_next_is_served(self):
        pool = self.pool("die", "die")
        refusal = await self.assertFailure(ask(pool), Unavailable)
        self.assertEqual(refusal.code, "no-engine")
        self.assertEqual(await ask(pool), FIRST_MOVE)

    async def test_a_program_that_has_gone_is_refused(self):
        pool = self.pool()
        Path(self.engine.program).unlink()
        await self.assertFailure(ask(pool), Unavailable)

    async def test_the_queue_is_bounded_in_length_and_in_time(self):
        pool = self.pool(queue_limit=1)
        served, queued, excess = ask(pool), ask(pool), ask(pool)
        self.assertEqual(self.failureResultOf(excess).value.code, "engines-busy")
        await served  # The stopped clock holds back the next in the queue.
        [release, deadline] = sorted(self.clock.getDelayedCalls(), key=lambda call: call.getTime())
        self.assertEqual(deadline.getTime(), QUEUE_SECONDS)
        release.delay(2 * QUEUE_SECONDS)
        self.clock.advance(QUEUE_SECONDS)
        self.assertEqual(self.failureResultOf(queued).value.code, "engines-busy")

    async def test_stopping_kills_a_hung_engine_at_once(self):
        pool = self.pool("hang")
        refused = self.assertFailure(ask(pool), Unavailable)
        await until(self.engine.hanging)
        await pool.stopService()
        await refused
        self.assertEqual([is_gone(pid) for pid in self.engine.pids], [True])

    @skipUnless(sys.platform == "linux", "only Linux can tie a child to its parent's life")
    async def test_a_hung_engine_does_not_outlive_a_server_that_is_killed(self):
        engine = FaultyEngine(self.mktemp(), "hang")
        server = subprocess.Popen(
            [sys.executable, "-c", LONE_POOL, engine.program], cwd=Path(__file__).parents[3]
        )
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        await until(engine.hanging)
        server.kill()
        await until(lambda: is_gone(engine.pids[0]))


LONE_POOL = """
import chess, sys
from twisted.internet.task import react
from boardsvc.games.chessrobot.engines.pool import EnginePool, Position, uci

def main(reactor):
    pool = EnginePool(reactor, uci.Program((sys.argv[1],)), 600, size=1)
    pool.startService()
    return pool.choose(Position.of(chess.Board()), 1500)

react(main)
"""

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"


@skipUnless(find_stockfish(), "Stockfish is not installed")
class Stockfish(TestCase):
    def setUp(self):
        self.pool = EnginePool(reactor, probe([find_stockfish()], {}, None), THINK, size=2)
        self.pool.startService()
        self.addCleanup(self.pool.stopService)

    async def test_more_games_than_engines_are_all_answered_at_every_elo(self):
        moves = await gatherResults([ask(self.pool, elo) for elo in range(100, 3201, 310)])
        self.assertEqual([move in chess.Board().legal_moves for move in moves], [True] * 11)

    async def test_full_strength_mates(self):
        self.assertEqual((await ask(self.pool, 3200, MATE_IN_ONE)).uci(), "a1a8")

    async def test_an_analysis_has_the_score(self):
        analysis = await self.pool.analyse(Position.of(chess.Board(MATE_IN_ONE)))
        self.assertEqual((analysis.move.uci(), analysis.score), ("a1a8", MATE - 1))


class Flags(TestCase):
    def refusal(self, *flags):
        return str(self.assertRaises((StartupError, SystemExit), MemoryServer, GAME, *flags))

    async def reply_to(self, server, move, elo):
        await server.post("/api/robots/", {"sn": move})
        game = await server.post("/api/games/", {"sn": move, "elo": elo, "player": "white"})
        return (await server.post("/api/games/play", {**game, "move": move}))["move"]

    async def test_an_engine_gets_its_arguments_and_options_but_no_elo_under_its_range(self):
        engine = FaultyEngine(self.mktemp() + " with spaces")
        command = f'"{sys.executable}" "{Path(__file__).with_name("faulty_engine.py")}"'
        flags = "--chess-engine", f'{command} "{engine.folder}"', "--chess-engine-options"
        server = await LiveServer.start(self, [GAME], *flags, "hash=32, Style=solid, calm")
        await self.reply_to(server, "h2h3", 800)
        self.assertEqual(len(engine.pids), 1, "only the check at the start has run it")
        self.assertEqual(await self.reply_to(server, "a2a3", 1600), "a7a5")
        self.assertEqual(
            engine.heard[-6:-3],
            [
                "setoption name Hash value 32",
                "setoption name Style value solid, calm",
                "ucinewgame",
            ],
        )

    async def test_with_nodes_the_engine_plays_every_move_at_any_elo(self):
        engine = FaultyEngine(self.mktemp() + " with spaces")
        flags = "--chess-engine", engine.program, "--chess-nodes", 1
        server = await LiveServer.start(self, [GAME], *flags)
        self.assertEqual(await self.reply_to(server, "e2e4", 800), "a7a5")
        self.assertEqual(engine.heard[-1], "go movetime 300 nodes 1")

    def test_an_engine_that_cannot_play_stops_the_start(self):
        for fault in "die", "e2e5", "(none)":
            refusal = self.refusal("--chess-engine", FaultyEngine(self.mktemp(), fault).program)
            self.assertRegex(refusal, "--chess-engine: .* (could not play a first|found no) move")
        self.assertIn("exited", self.refusal("--chess-engine", f'"{sys.executable}" -c pass'))
        self.patch(probing, "START_SECONDS", 1)
        silent = f'"{sys.executable}" -c "import sys; sys.stdin.read()"'
        self.assertIn("`gnuchess --uci`", self.refusal("--chess-engine", silent))

    def test_so_does_an_option_that_it_lacks_or_cannot_take(self):
        flags = "--chess-engine", FaultyEngine(self.mktemp()).program, "--chess-engine-options"
        self.assertIn("no option 'Hush'; it has Hash, Style", self.refusal(*flags, "Hush=1"))
        self.assertIn("at most 64", self.refusal(*flags, "Hash=65"))
        for text in "Hash", "Style=a\nquit":
            self.assertIn(
                "NAME=VALUE", str(self.assertRaises(SystemExit, settings_for, [GAME], *flags, text))
            )
        self.assertIn("for a UCI engine", self.refusal("--chess-engine=builtin", "--chess-nodes=1"))

    async def test_a_polyglot_book_serves_every_elo(self):
        board, book = chess.Board(), Path(self.mktemp())
        board.push_uci("a2a3")
        h7h5 = chess.H7 << 6 | chess.H5
        book.write_bytes(struct.pack(">QHHI", chess.polyglot.zobrist_hash(board), h7h5, 1, 0))
        flags = "--chess-engine", FaultyEngine(self.mktemp()).program, "--chess-book", book
        server = await LiveServer.start(self, [GAME], *flags)
        self.assertEqual(await self.reply_to(server, "a2a3", 2000), "h7h5")
        self.assertEqual(await self.reply_to(server, "a3", 200), "h7h5")
        self.assertEqual(await self.reply_to(server, "b2b3", 2000), "a7a5")

    def test_a_file_that_is_no_book_stops_the_start(self):
        book = Path(self.mktemp())
        flags = "--chess-engine", "builtin", "--chess-book", book
        self.assertIn("--chess-book: cannot use", self.refusal(*flags))
        for content in b"", b"1. e4 e5", b"1. e4 e5 2. Nf3 " + b"1. d4 d5 2. Nf3 ":
            book.write_bytes(content)
            self.assertIn("not a Polyglot book", self.refusal(*flags))

    @skipUnless(find_program("gnuchess"), "GNU Chess is not installed")
    async def test_gnu_chess_plays(self):
        server = await LiveServer.start(self, [GAME], "--chess-engine", "gnuchess --uci")
        self.assertRegex(await self.reply_to(server, "a2a3", 1600), r"\A[a-h][78][a-h][56]\Z")


class Builtin(TestCase):
    async def test_a_move_whose_worker_is_killed_is_asked_again(self):
        workers = WorkerPool(reactor, size=1)
        workers.startService()
        self.addCleanup(workers.stopService)
        others = set(psutil.Process().children())
        move = ask(BuiltinEngine(workers, THINK, Random(1)), 3200, MATE_IN_ONE)
        [worker] = set(psutil.Process().children()) - others
        worker.kill()
        self.assertEqual((await move).uci(), "a1a8")
