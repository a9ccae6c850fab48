"""A real `cardhall serve` on loopback, and OpenSSH clients for it, all in a scratch folder."""

import re
import subprocess
import time
from hashlib import sha256
from pathlib import Path

import asyncssh

from tests.terminal import CARDHALL, ENTER, Terminal, environment

UNPACED = """
[pace]
deal_ms = 0
result_ms = 0
doudizhu_deal_ms = 0
bot_ms = 0
repeat_guard = false
"""


def folder_of(home: Path, key: asyncssh.SSHKey) -> Path:
    folder = home / "players" / sha256(key.public_data).hexdigest()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def new_key(home: Path, settings: str = UNPACED) -> asyncssh.SSHKey:
    key = asyncssh.generate_private_key("ssh-ed25519")
    (folder_of(home, key) / "settings.toml").write_text(settings)
    return key


class Server:
    def __init__(self, folder: Path, *options, command=CARDHALL):
        self.folder, self.home = folder, folder / "hall"
        self.keys: dict[str, asyncssh.SSHKey] = {}
        self._command = [*command, "serve", *map(str, options)]
        self.port = 0
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()

    def start(self):
        """On the port that it had before, if it has run before."""
        with (self.folder / "output").open("w") as output:
            self.process = subprocess.Popen(
                [*self._command, "--port", str(self.port)],
                env=environment(self.folder, CARDHALL_HOME=str(self.home)),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        self.port = int(self.wait_for(r"ssh -p (\d+) \S+\n")[1])

    @property
    def output(self) -> str:
        return (self.folder / "output").read_text()

    def wait_for(self, pattern: str) -> re.Match[str]:
        deadline = time.monotonic() + 30
        while not (found := re.search(pattern, self.output)):
            assert self.process.poll() is None and time.monotonic() < deadline, self.output
            time.sleep(0.02)
        return found

    def key(self, name: str, settings: str = UNPACED) -> asyncssh.SSHKey:
        if name not in self.keys:
            self.keys[name] = key = new_key(self.home, settings)
            key.write_private_key(self.folder / name)
            (self.folder / name).chmod(0o600)
        return self.keys[name]

    def ssh(self, name: str | None, *options, command: str = "", port: int = 0) -> list[str]:
        """The client's command line. No file of the real user's is read."""
        settings = {
            "UserKnownHostsFile": self.folder / "known_hosts",
            "GlobalKnownHostsFile": "/dev/null",
            "StrictHostKeyChecking": "accept-new",
            "IdentitiesOnly": "yes",
            "IdentityAgent": "none",
            "IdentityFile": self.folder / name if name else "none",
            "SendEnv": "LANG LC_* COLORTERM NO_COLOR",
        }
        if name:
            self.key(name)
        return [
            *("ssh", "-F", "/dev/null", "-p", str(port or self.port), "-l", name or "nobody"),
            *map(str, options),
            *(f"-o{setting}={value}" for setting, value in settings.items()),
            "127.0.0.1",
            *command.split(),
        ]

    def run(self, name: str | None, *options, command: str = ""):
        """A client without a terminal."""
        return subprocess.run(
            self.ssh(name, *options, command=command),
            env=environment(self.folder),
            input="",
            capture_output=True,
            text=True,
            timeout=30,
        )

    def connect(self, name: str, size=(80, 24), port: int = 0, **variables: str) -> Terminal:
        return Terminal(self.ssh(name, port=port), environment(self.folder, **variables), size)


def sit_down(terminal: Terminal) -> None:
    terminal.wait_for("Atlantic City")
    terminal.send(ENTER)
    terminal.wait_for("enter deal")
