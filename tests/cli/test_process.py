"""The installed command, through a real pseudo-terminal."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import audit
from tests.terminal import CTRL_C, ENTER, NO_PAUSES, Terminal, environment

INSTALLED = Path(sys.executable).with_name("cardhall")


@pytest.fixture
def start(home):
    home.config.mkdir()
    home.settings.write_text(NO_PAUSES)
    return lambda *words: Terminal([INSTALLED, *words], environment(home.config))


def test_a_round_from_the_lobby(start, home):
    with start() as terminal:
        terminal.wait_for("Vegas Strip")
        terminal.send(ENTER)
        terminal.wait_for("Choose your bet")
        terminal.send("25" + ENTER)
        terminal.wait_for("Round 1")
        terminal.send("ns")
        terminal.wait_for("tab recent")
        terminal.settle(1.2)
        assert terminal.read(1.2) == b"", "an idle table sends nothing"
        terminal.send(CTRL_C)
        assert (terminal.wait_for_exit(), terminal.restored) == (0, True)
    assert audit(home.database) == 1


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_loses_nothing(start, how):
    with start("play", "--seed", "3") as terminal:
        terminal.wait_for("Choose your bet")
        terminal.send(ENTER)
        terminal.wait_for("h Hit")
        terminal.settle()
        table = terminal.lines[1:21]
        terminal.process.send_signal(how)
        terminal.wait_for_exit()
        assert terminal.restored == (how != signal.SIGKILL)
    with start() as terminal:
        terminal.wait_until(lambda: terminal.lines[1:21] == table, what="the same hand")


def test_the_process_ends_when_its_terminal_goes(home):
    master, slave = os.openpty()
    command = ["/bin/sh", "-c", 'exec "$@" <>"$0" >&0 2>&0', os.ttyname(slave), INSTALLED, "play"]
    with subprocess.Popen(command, env=environment(home.config), start_new_session=True) as process:
        try:
            shown = b""
            while b"Choose your bet" not in shown:
                shown += os.read(master, 65536)
            os.close(slave)
            os.close(master)
            assert process.wait(20) is not None
        finally:
            process.kill()


def test_quitting_a_game_for_points_prints_the_winner(start):
    with start("play", "classic", "--seed", "1") as terminal:
        terminal.wait_for("to deal")
        terminal.send(ENTER + "s")
        terminal.wait_for("1 round")
        terminal.send(CTRL_C)
        terminal.wait_for_exit()
        assert terminal.raw.endswith(b"A tie, 1 to 1.\r\n")


def test_without_a_terminal_play_says_how_to_get_one():
    done = subprocess.run(
        [INSTALLED, "play"], stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert (done.returncode, "ssh -t" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "command", ["preset list", "history", "export", "replay --check", "--help"]
)
def test_commands_that_print_leave_textual_and_numpy_alone(command):
    traced = [sys.executable, "-X", "importtime", "-m", "cardhall", *command.split()]
    imports = subprocess.run(traced, capture_output=True, text=True, check=True).stderr
    assert ("click" in imports, "textual" in imports, "numpy" in imports) == (True, False, False)
