"""The smaller differences between systems. Each test holds on all of them."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil
from twisted.trial.unittest import TestCase

from boardsvc.core.system import limits
from boardsvc.core.system.commands import boardsvc_command, join_command, split_command
from boardsvc.core.system.files import lock_folder, sync_folder
from boardsvc.core.system.network import has_input, lan_addresses


class CommandTests(TestCase):
    def test_joined_words_split_into_the_same(self):
        words = [str(Path("my engines", "toga #2.exe").absolute()), "--uci", "ş"]
        self.assertEqual(split_command(join_command(words)), words)

    def test_open_quote_is_an_error(self):
        self.assertRaises(ValueError, split_command, 'engine "--uci')

    def test_own_command_runs_with_nothing_on_the_path(self):
        environment = {**os.environ, "PATH": ""}
        line = f"{boardsvc_command()} --help"
        shown = subprocess.run(line, shell=True, env=environment, capture_output=True, check=True)
        self.assertIn(b"usage: boardsvc", shown.stdout)


class OutputTests(TestCase):
    def test_letter_that_the_terminal_lacks_is_escaped(self):
        script = (
            "from boardsvc.core.system import startup as s; s.prepare_process(); print('Zo\\xeb')"
        )
        ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
        said = subprocess.check_output([sys.executable, "-c", script], env=ascii_only)
        # On Windows a pipe gets UTF-8.
        self.assertEqual(said, "Zoë\n".encode() if sys.platform == "win32" else b"Zo\\xeb\n")


class LockTests(TestCase):
    def test_folder_is_held_by_one_at_a_time(self):
        (folder := Path(self.mktemp())).mkdir()
        sync_folder(folder)
        lock = lock_folder(folder)
        self.assertRaises(BlockingIOError, lock_folder, folder)
        os.close(lock)
        os.close(lock_folder(folder))


class CoreTests(TestCase):
    def setUp(self):
        self.patch(limits, "CPU_QUOTA", Path(self.mktemp()))

    def test_containers_quota_is_rounded_up(self):
        every_core = limits.usable_cores()
        for quota, cores in (("50000", 1), ("150000", min(2, every_core)), ("max", every_core)):
            limits.CPU_QUOTA.write_text(f"{quota} 100000\n")
            self.assertEqual(limits.usable_cores(), cores)

    if sys.platform != "darwin":

        def test_only_the_cores_of_this_process_count(self):
            process = psutil.Process()
            self.addCleanup(process.cpu_affinity, process.cpu_affinity())
            process.cpu_affinity(process.cpu_affinity()[:1])
            self.assertEqual(limits.usable_cores(), 1)


class NetworkTests(TestCase):
    def test_port_on_one_address_is_reached_there_alone(self):
        found = [lan_addresses(host) for host in ("127.0.0.1", "::1", "192.168.7.20")]
        self.assertEqual(found, [[], [], ["192.168.7.20"]])

    def test_input_is_noticed_without_reading_it(self):
        one, other = socket.socketpair()
        with one, other:
            self.assertFalse(has_input(one.fileno()))
            other.send(b"x")
            one.recv(1, socket.MSG_PEEK)
            self.assertTrue(has_input(one.fileno()))
