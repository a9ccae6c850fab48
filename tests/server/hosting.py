"""A real `cardhall serve` on loopback, and OpenSSH clients for it, all in a scratch folder."""

import asyncio
import json
import re
import subprocess
import threading
import time
from concurrent.futures import Future
from hashlib import sha256
from pathlib import Path

import asyncssh
from click.testing import CliRunner

from cardhall.cli import cardhall
from cardhall.core.jobs import Jobs
from cardhall.hall.hall import Sharing
from cardhall.protocol.options import Clocks
from cardhall.server.keys import GuestList
from cardhall.server.limits import ConnectionLimits, Doors
from cardhall.server.server import serving
from cardhall.server.worker.worker import Worker
from cardhall.settings.folders import Home
from cardhall.store.invitations import Invitations
from tests.programs import require
from tests.support import Stacked
from tests.terminal import CARDHALL, ENTER, ESCAPE, Terminal, environment

ANSWER = "\x07"
"""The key that answers a call to a table."""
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


class Clients:
    def __init__(self, folder: Path):
        self.folder, self.home = folder, folder / "hall"
        self.keys: dict[str, asyncssh.SSHKey] = {}
        self.port = 0

    def key(self, name: str, settings: str = UNPACED) -> asyncssh.SSHKey:
        if name not in self.keys:
            self.keys[name] = key = new_key(self.home, settings)
            key.write_private_key(self.folder / name)
            (self.folder / name).chmod(0o600)
        return self.keys[name]

    def host(self, *words):
        """Runs `cardhall host`, in this process."""
        runner = CliRunner(env={"CARDHALL_HOME": str(self.home)})
        return runner.invoke(cardhall, ["host", *map(str, words)], catch_exceptions=False)

    def rows(self, *words) -> list[dict]:
        """What a `cardhall host` command that must succeed prints with --json."""
        result = self.host(*words, "--json")
        assert result.exit_code == 0, result.output
        return [json.loads(line) for line in result.stdout.splitlines()]

    def invite(self, *words) -> str:
        """A code, to give as the `user` of `connect` or `run`."""
        return self.rows("invite", *words)[0]["code"]

    def ssh(self, name: str | None, *options, command="", port=0, user="") -> list[str]:
        """The command line of a client with that key, or none. It reads no file of the user's."""
        require("ssh")
        settings = {
            "UserKnownHostsFile": self.folder / "known_hosts",
            "GlobalKnownHostsFile": "/dev/null",
            "StrictHostKeyChecking": "accept-new",
            "IdentitiesOnly": "yes",
            "IdentityAgent": "none",
            "IdentityFile": self.folder / name if name else "none",
            "SendEnv": "LANG LANGUAGE LC_* COLORTERM NO_COLOR TERM_PROGRAM",
        }
        if name:
            self.key(name)
        return [
            *("ssh", "-F", "/dev/null", "-p", str(port or self.port)),
            *map(str, options),
            *(f"-o{setting}={value}" for setting, value in settings.items()),
            f"{user or name or 'nobody'}@127.0.0.1",
            *command.split(),
        ]

    def dropbear(self, name: str, *options, command: str = "") -> list[str]:
        """The command line of Dropbear's client."""
        require("dbclient")
        self.key(name)
        key = self.folder / f"{name}.dropbear"
        convert = ["dropbearconvert", "openssh", "dropbear", self.folder / name, key]
        subprocess.run(convert, check=True, capture_output=True)
        words = ["dbclient", "-y", "-y", "-i", key, "-p", self.port, *options, f"{name}@127.0.0.1"]
        return [*map(str, words), *command.split()]

    def keyless(self, client: str, user: str) -> Terminal:
        """`ssh`, `dbclient` or `plink`, on a terminal."""
        require(client)
        if client == "ssh":
            return self.connect(None, user=user)
        options = ["-y", "-y", "-p"]
        if client == "plink":
            options = ["-no-antispoof", "-noagent", "-hostkey", self.fingerprint, "-P"]
        command = [client, *options, self.port, f"{user}@127.0.0.1"]
        return Terminal(command, environment(self.folder), (300, 24))

    def run(self, name: str | None, *options, command="", user="", password=""):
        """A client without a terminal. It tries the password once, if it is asked for one."""
        if not (typist := self.folder / "typist").exists():
            typist.write_text('#!/bin/sh\necho "$PASSWORD"\n')
            typist.chmod(0o700)
        asking = {"SSH_ASKPASS": str(typist), "SSH_ASKPASS_REQUIRE": "force", "PASSWORD": password}
        return subprocess.run(
            self.ssh(name, *options, "-oNumberOfPasswordPrompts=1", command=command, user=user),
            env=environment(self.folder, **asking),
            input="",
            capture_output=True,
            text=True,
            timeout=30,
        )

    def connect(self, name: str | None, size=(80, 24), port=0, user="", **variables) -> Terminal:
        command = self.ssh(name, port=port, user=user)
        return Terminal(command, environment(self.folder, **variables), size)

    def log_in(self, login: str, password: str, **options) -> Terminal:
        """A client with no key, at which the password has been typed."""
        terminal = self.connect(None, user=login, **options)
        press(terminal, "", "password:")
        terminal.send(password + ENTER)
        return terminal


class Server(Clients):
    """The real command, in a process of its own."""

    def __init__(self, folder: Path, *options, command=CARDHALL):
        super().__init__(folder)
        self._command = [*command, "serve", *map(str, options)]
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
                start_new_session=True,
            )
        self.port = int(self.wait_for(r"(?s), port (\d+)\..*ssh -p .*\n")[1])

    @property
    def url(self) -> str:
        return self.wait_for(r"Browsers come to (\S+)")[1]

    @property
    def output(self) -> str:
        return (self.folder / "output").read_text()

    def wait_for(self, pattern: str) -> re.Match[str]:
        deadline = time.monotonic() + 30
        while not (found := re.search(pattern, self.output)):
            assert self.process.poll() is None and time.monotonic() < deadline, self.output
            time.sleep(0.02)
        return found


class Inside(Clients):
    """A server and its worker on a thread of this process, with a stacked shoe."""

    def __init__(
        self,
        folder: Path,
        *tops: str,
        guests=None,
        clocks=None,
        workers=1,
        web=False,
        web_url=None,
        **limits,
    ):
        super().__init__(folder)
        guests = GuestList() if guests is None else guests
        sharing = Sharing(clocks=clocks or Clocks())
        started, self._skipped = Future(), 0

        self.workers = []

        def launch(link):
            """A worker that starts at once, and whose code a test can watch."""
            self.workers.append(Worker(Jobs()))
            return asyncio.create_task(self.workers[-1].serve(link)).cancel

        async def serve():
            self.loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
            self.loop.time = lambda: time.monotonic() + self._skipped
            home, held_to = Home.at(self.home), ConnectionLimits(**limits)
            async with serving(
                home,
                Doors("127.0.0.1", 0, web_port=0 if web else None, web_url=web_url),
                guests,
                held_to,
                sharing,
                most_workers=workers,
                launch=launch,
                jobs=Jobs(),
            ) as server:
                server.hall.rng = Stacked(*tops)
                started.set_result(server)
                await self._stop.wait()

        self._thread = threading.Thread(target=asyncio.run, args=[serve()], daemon=True)
        self._thread.start()
        self.port, self.fingerprint, self.hall, address, _, self.web_port = started.result(20)
        self.url = address.web

    def close(self):
        if self._thread.is_alive():
            self.loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    def skip(self, seconds: float) -> None:
        """Puts the server's clock forward, and waits until what fell due has been set going."""
        self._skipped += seconds
        asyncio.run_coroutine_threadsafe(asyncio.sleep(1e-6), self.loop).result(20)

    def skip_until(self, test, step: float = 10) -> None:
        eventually(lambda: self.skip(step) or test())

    def add_device(self, player: int = 1) -> str:
        """A code such as the Devices screen gives."""
        return Invitations(self.hall.database).issue(2**40, by_host=False, player=player)

    def dial(self, name: str, **options):
        """AsyncSSH's client, for what OpenSSH's cannot be made to do."""
        return dial(self.port, name, self.key(name), **options)


def dial(port: int, name: str, key: asyncssh.SSHKey, **options):
    return asyncssh.connect(
        "127.0.0.1",
        port,
        username=name,
        client_keys=[key],
        known_hosts=None,
        config=None,
        agent_path=None,
        x509_trusted_certs=None,
        x509_trusted_cert_paths=[],
        gss_host=None,
        **options,
    )


def password_in(shown: Terminal | str) -> tuple[str, str]:
    """The login name and the password that a player has been given. A terminal is waited on."""
    if isinstance(shown, Terminal):
        shown.wait_for("press Enter", "Press Enter")
        shown = shown.text
    return re.search(r"Login name: (\S+)", shown)[1], re.search(r"Password: (\S+)", shown)[1]


def descendants(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for file in lists for child in file.read_text().split()]
    return [each for child in children for each in (child, *descendants(child))]


def gets_in(server, key, user="", password=""):
    return server.run(key, command="export", user=user, password=password).returncode == 0


def eventually(test):
    deadline = time.monotonic() + 20
    while not test():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def press(terminal: Terminal, *steps: str) -> None:
    """Keys, and the text that they should bring up, in turn."""
    for keys, text in zip(steps[::2], steps[1::2], strict=True):
        # A key that follows Escape too closely is read as Alt, so Escape must be seen to act.
        shown_already = keys == ESCAPE and text in terminal.text
        if shown_already:
            terminal.settle()
        before = terminal.text
        terminal.send(keys)
        if shown_already:
            terminal.wait_until(lambda before=before: terminal.text != before, what="Escape to act")
        terminal.wait_for(text)


def sit_down(terminal: Terminal) -> None:
    press(terminal, "", "enter play", ENTER, "enter Deal")


def open_table(terminal: Terminal, *, choose: str = "", coded: bool = False) -> None:
    press(terminal, "", "t shared tables", choose + "t", "o open", "o", "Which rules?")
    press(terminal, ENTER, "Who may come", " " * coded + ENTER, "enter Deal")


def join_table(terminal: Terminal) -> None:
    press(
        terminal, "", "enter play", "t", "enter join", ENTER, "Time for a turn", ENTER, "enter Deal"
    )


def play_until(words, *terminals, watching=()):
    """Each bets the least and stands, or passes, until all of them see the words."""
    deadline = time.monotonic() + 60
    moves = {"s Stand": "s", "p Pass": "p", "p No bid": "p", "enter Deal": ENTER}
    while not all(words in terminal.text for terminal in terminals):
        assert time.monotonic() < deadline, "\n".join(terminal.text for terminal in terminals)
        for terminal in watching:
            terminal.read(0.001)
        for terminal in terminals:
            terminal.read(0.02)
            before = terminal.text
            key = next((key for shown, key in moves.items() if shown in before), "")
            if key and words not in before:
                terminal.send(key)
                terminal.wait_until(lambda: terminal.text != before)  # noqa: B023 (used at once)
