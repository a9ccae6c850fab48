"""Plays an installed Cardhall from another folder: `python -m tests.installed PROGRAM`.

The program gets no Python on its PATH, and all that the checkout ships must have reached it.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from tests.terminal import CTRL_C, ENTER, Terminal, environment

ROOT = Path(__file__).parents[1]


class Installed:
    def __init__(self, program, folder):
        self.program, self.folder = program, folder

    def environment(self):
        return environment(Path(tempfile.mkdtemp(dir=self.folder)), PATH=self.folder)

    def run(self, *words, typed="", status=0):
        done = subprocess.run(
            [self.program, *words],
            input=typed,
            capture_output=True,
            encoding="utf-8",
            env=self.environment(),
            cwd=self.folder,
            timeout=120,
        )
        assert done.returncode == status, f"cardhall {' '.join(words)}:\n{done.stderr}"
        return done.stdout + done.stderr

    def sit(self, *words):
        command = [self.program, "play", *words, "--seed", "1"]
        return Terminal(command, self.environment(), cwd=self.folder)


def names(folder, pattern="*"):
    return [path.stem for path in (ROOT / folder).glob(pattern)]


def check_files(cardhall):
    assert re.fullmatch(r"cardhall \d\S+\n", cardhall.run("--version"))
    # Listing the commands imports each of them.
    assert "serve" in cardhall.run("--help")
    presets, themes = cardhall.run("preset", "list"), cardhall.run("play", "--theme", "?", status=2)
    assert all(name in presets for name in names("config", "*.toml")), presets
    assert all(name in themes for name in names("themes")), themes
    systems = cardhall.run("indices", "vegas-strip", "--system", "?", status=2)
    assert all(name in systems for name in names("config/systems")), systems
    assert "Hard 12 v 3" in cardhall.run("indices", "vegas-strip", "--system", "ko")
    for language in names("tui/cardhall/core/language/locales"):
        said = cardhall.run("play", "--plain", "--lang", language)
        assert said.isascii() == (language == "en"), said


def simulate(cardhall):
    """Two million rounds put the mean within 0.3% of this table's edge, and the bet near 1.61."""
    words = "simulate vegas-strip --rounds 2000000 --seed 1 --json --ramp auto"
    found = json.loads(cardhall.run(*words.split()))
    assert abs(sum(row["share"] * row["ev"] for row in found["by_count"]) + 0.003) < 0.003, found
    assert abs(found["average_bet"] - 1.61) < 0.03, found


def play_blackjack(cardhall):
    with cardhall.sit("vegas-strip", "--theme", "retro") as terminal:
        terminal.wait_for("Choose your bet")
        terminal.send(ENTER)
        terminal.wait_for("c coach")
        terminal.send("c")
        terminal.wait_for("▸ Double")
        terminal.send("s")
        terminal.wait_for("10 v 18")
        terminal.send(CTRL_C)
        assert terminal.wait_for_exit() == 0


def play_doudizhu(cardhall):
    with cardhall.sit("doudizhu-grab") as terminal:
        terminal.wait_for("p No call")
        terminal.send(CTRL_C)
        assert terminal.wait_for_exit() == 0
    # Outbid the bots, ask for a hint, lead a 5, and pass until one of them is out.
    typed = "3\nhint\n5\n" + "pass\n" * 30
    said = cardhall.run("play", "doudizhu", "--plain", "--seed", "1", typed=typed)
    assert "chance to win" in said and "weights" not in said, said
    assert "The peasants win" in said, said
    with Terminal([cardhall.program], cardhall.environment(), cwd=cardhall.folder) as terminal:
        terminal.wait_for("enter play")
        terminal.send("p")
        terminal.wait_for("only one lead wins")


def serve(cardhall):
    """A lobby needs a worker, and a list of presets a job's process."""
    environment, key = cardhall.environment(), Path(cardhall.folder, "key")
    words = ["serve", "--open", "--port", "0", "--web", "0"]
    with Terminal([cardhall.program, *words], environment, cwd=cardhall.folder) as server:
        server.wait_for("Connect with")
        page = re.search(r"come to (\S+)", server.text)[1]
        for name in ("", "screen.js", "xterm.js", "font.ttf"):
            assert build_opener(ProxyHandler({})).open(page + name).read()
        subprocess.run(["ssh-keygen", "-qN", "", "-t", "ed25519", "-f", key], check=True)
        port = re.search(r"ssh -p (\d+)", server.text)[1]
        options = "StrictHostKeyChecking=no UserKnownHostsFile=/dev/null IdentitiesOnly=yes"
        ssh = [shutil.which("ssh"), "-F", "/dev/null", "-i", key, "-p", port, "ann@127.0.0.1"]
        ssh += [f"-o{each}" for each in options.split()]
        assert "vegas-strip" in subprocess.check_output([*ssh, "preset", "list"], text=True)
        with Terminal(ssh, environment) as ann:
            ann.wait_for("enter play")
            ann.send(ENTER)
            ann.wait_for("enter Deal")
        server.send(CTRL_C)
        assert server.wait_for_exit() == 0


def main():
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        cardhall = Installed(str(Path(sys.argv[1]).absolute()), folder)
        checks = check_files, simulate, play_blackjack, play_doudizhu, serve
        list(pool.map(lambda check: check(cardhall), checks))
    print("All the shipped files arrived, both games play, and the simulator and server run.")


if __name__ == "__main__":
    main()
