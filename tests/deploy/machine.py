"""A folder that stands for a Debian machine on which docs/deploying.md's first step is done."""

import os
import pwd
import re
import shlex
import shutil
import signal
import site
import subprocess
import sys
import tempfile
from pathlib import Path

import boardsvc
from tests.deploy.trust import trusting
from tests.support.certificates import Certificates
from tests.support.child import Child
from tests.support.process import free_ports

PATH = f"{os.environ['PATH']}:/usr/sbin"
NAME = "okey.example.org"
FOLDERS = ("etc/systemd/system", "etc/caddy", "etc/nginx/conf.d", "var/lib", "home")
# With these Caddy asks nothing of any other machine, and listens on loopback alone.
CADDY_OPTIONS = "{\n\tadmin off\n\tauto_https off\n\tocsp_stapling off\n}\n"
NGINX_MAIN = """
    daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
    http {
        client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
        uwsgi_temp_path uwsgi; scgi_temp_path scgi; access_log off;
        include conf.d/*.conf;
    }
"""


class Machine:
    """Its `systemctl` runs the commands of a unit's file, as `nobody` if the tests run as root."""

    def __init__(self, test):
        self._test = test
        self.root = Path(tempfile.mkdtemp(prefix="boardsvc-machine-"))
        test.addCleanup(shutil.rmtree, self.root)
        self.root.chmod(0o755)
        for folder in FOLDERS:
            (self.root / folder).mkdir(parents=True)
        self.http, self.https = free_ports(2)
        self.certificate = Certificates(self.root / "etc/letsencrypt/live/localhost")
        self.trust = trusting(self.certificate)
        self.user = pwd.getpwuid(os.geteuid()) if os.geteuid() else pwd.getpwnam("nobody")
        self.running = {}
        self._environment = {"PATH": PATH, "BOARDSVC_NO_MDNS": "1"}
        self._install()

    def mapped(self, text):
        text = re.sub(r"(?<![\w/])/(etc|opt|var)/", rf"{self.root}/\1/", text)
        text = text.replace(f"//{NAME}", f"//localhost:{self.https}").replace(NAME, "localhost")
        return re.sub(r"\b8080\b", str(self.http), text)

    async def run(self, command):
        """One command of the page, as root would type it. Gives its output."""
        if command.startswith("systemctl "):
            verb, *units = (word for word in command.split()[1:] if word != "--now")
            for unit in units:
                await self._systemctl(verb, unit)
            return ""
        path = f"{self.root}/opt/boardsvc/bin:{PATH}"
        environment = self._environment | self.trust | {"PATH": path}
        options = {"cwd": self.root / "home", "env": environment}
        shell = Child(self._test, "bash", "-c", self.mapped(command), **options)
        self._test.assertEqual(await shell.status(), 0, f"$ {command}\n{shell.output}{self.log}")
        return shell.output

    @property
    def log(self):
        return "".join(child.output for child in self.running.values())

    def unit_files(self):
        return [self._map_file(file) for file in self.root.glob("etc/systemd/system/*")]

    async def _systemctl(self, verb, unit):
        if verb in ("stop", "restart"):
            server = self.running.pop(unit)
            server.process.send_signal(signal.SIGTERM)
            self._test.assertEqual(await server.status(), 0, server.output)
            self._test.assertNotRegex(server.output, r"Traceback|\[(warn|error|critical)\]")
        if verb == "reload":
            self.running[unit] = {"caddy": self._caddy, "nginx": self._nginx}[unit]()
        elif verb != "stop" and not unit.endswith(".timer"):
            await self._start(unit)

    async def _start(self, unit):
        self._map_file(self.root / "etc/boardsvc/boardsvc.toml")
        text = self._map_file(self.root / f"etc/systemd/system/{unit}.service").read_text()
        settings = dict(re.findall(r"(?m)^(\w+)=(.*)", text))
        self._test.assertEqual(settings["User"], "boardsvc")
        state = self.root / "var/lib" / settings["StateDirectory"]
        state.mkdir(int(settings["StateDirectoryMode"], 8), exist_ok=True)
        options = {"cwd": "/", "env": self._environment}
        if not os.geteuid():
            os.chown(state, self.user.pw_uid, self.user.pw_gid)
            options |= {"user": self.user.pw_uid, "group": self.user.pw_gid, "extra_groups": []}
        for line in re.findall(r"(?m)^ExecStart=(.*)", text):
            command = shlex.split(line.replace("%%", "%").replace("$$", "$"))
            child = Child(self._test, *command, **options)
            if settings.get("Type") == "oneshot":
                self._test.assertEqual(await child.status(), 0, child.output)
            else:
                self.running[unit] = child

    def _caddy(self):
        file, certificate = self.root / "etc/caddy/Caddyfile", self.certificate
        own = f"https://localhost:{self.https} {{\n\tbind 127.0.0.1\n"
        own += f"\ttls {certificate.chain} {certificate.key}"
        text = self.mapped(file.read_text())
        # Caddy would ask Let's Encrypt for any other site's certificate.
        self._test.assertEqual(re.findall(r"(?m)^[^\s#}].*", text), ["localhost {"])
        file.write_text(CADDY_OPTIONS + text.replace("localhost {", own))
        environment = {"PATH": PATH, "HOME": str(self.root / "home")}
        return Child(self._test, "caddy", "run", "--config", file, env=environment)

    def _nginx(self):
        folder = self.root / "etc/nginx"
        file = self._map_file(folder / "conf.d/boardsvc.conf")
        text = file.read_text().replace("listen 443", f"listen 127.0.0.1:{self.https}")
        file.write_text(text := text.replace("listen [::]:443 ssl;", ""))
        self._test.assertEqual(re.findall(r"listen (\S*):", text), ["127.0.0.1"])
        self._test.assertEqual(text.count("listen "), 1)
        (folder / "nginx.conf").write_text(NGINX_MAIN)
        command = ("nginx", "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf")
        return Child(self._test, *command, env={"PATH": PATH})

    def _map_file(self, file):
        file.write_text(self.mapped(file.read_text()))
        return file

    def _install(self):
        """/opt/boardsvc, with this environment's packages in it."""
        home = self.root / "opt/boardsvc"
        base = self._reachable(Path(sys.base_prefix), "site-packages", "test", "*.a")
        if base != Path(sys.base_prefix):
            self._environment["LD_LIBRARY_PATH"] = str(base / "lib")
        python = base / f"bin/python3.{sys.version_info.minor}"
        subprocess.run([python, "-m", "venv", "--without-pip", home], check=True)
        places = [Path(boardsvc.__file__).parents[1], *map(Path, site.getsitepackages())]
        places += [Path(each) for each in sys.path if each.endswith("site-packages")]
        found = [self._reachable(each, ".*") for each in dict.fromkeys(places) if each.is_dir()]
        [packages] = home.glob("lib/*/site-packages")
        (packages / "boardsvc.pth").write_text("".join(f"{each}\n" for each in found))
        script = home / "bin/boardsvc"
        script.write_text(f"#!{home}/bin/python\nfrom boardsvc.cli.main import main\nmain()\n")
        script.chmod(0o755)

    def _reachable(self, folder, *left_out):
        """That folder, or a copy if it lies where the user cannot go, as under /root."""
        if os.geteuid() or all(each.stat().st_mode & 1 for each in (folder, *folder.parents)):
            return folder
        copy = Path(tempfile.mkdtemp(dir=self.root))
        ignore = shutil.ignore_patterns(*left_out)
        shutil.copytree(folder, copy, ignore=ignore, symlinks=True, dirs_exist_ok=True)
        copy.chmod(0o755)
        return copy
