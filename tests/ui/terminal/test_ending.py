"""The terminal goes, a signal comes, or the job is suspended."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.programs import require
from tests.server.hosting import UNPACED, press, sit_down
from tests.terminal import CARDHALL, CTRL_C, ENTER, Terminal, environment

CTRL_Z = "\x1a"
PLAIN = [*CARDHALL, "play", "--plain"]


def closed_in_order(home):
    return home.database.exists() and not Path(f"{home.database}-wal").exists()


def read_until(descriptor, words):
    shown = b""
    while words not in shown:
        shown += os.read(descriptor, 65536)


@pytest.mark.parametrize("options", [[], ["--plain"]])
def test_play_ends_when_the_terminal_closes_without_a_signal(unpaced, options):
    master, slave = os.openpty()
    with subprocess.Popen(
        [*CARDHALL, "play", *options],
        env=environment(unpaced.config),
        stdin=slave,
        stdout=slave,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            os.close(slave)
            read_until(master, b"our bet")
            os.close(master)
            assert (process.wait(20), process.stderr.read()) == (0, b"")
        finally:
            process.kill()
    assert closed_in_order(unpaced)


def test_the_full_screen_ends_when_only_its_output_fails(unpaced):
    (keys, keys_in), (screen, screen_in) = os.openpty(), os.openpty()
    with subprocess.Popen(
        [*CARDHALL, "play"],
        env=environment(unpaced.config),
        stdin=keys_in,
        stdout=screen_in,
        stderr=screen_in,
        start_new_session=True,
    ) as process:
        try:
            read_until(screen, b"our bet")
            os.close(screen)
            os.write(keys, b"\r")
            assert process.wait(20) == 0
        finally:
            process.kill()
            for descriptor in (keys, keys_in, screen_in):
                os.close(descriptor)
    assert closed_in_order(unpaced)


@pytest.mark.parametrize("signals", [[signal.SIGTERM], [signal.SIGHUP, signal.SIGHUP]])
def test_a_signal_closes_plain_modes_store(start, home, signals):
    with start("play", "--plain") as terminal:
        press(terminal, "", "Your bet", ENTER, "Round 1")
        for number in signals:
            terminal.process.send_signal(number)
        terminal.wait_for_exit()
        assert b"Traceback" not in terminal.raw
    assert closed_in_order(home)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_plain_mode_says_when_its_output_fails(unpaced):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            PLAIN, env=environment(unpaced.config), input=b"", stdout=full, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert b"No space left" in done.stderr and closed_in_order(unpaced)


def is_stopped(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "T"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_ctrl_z_stops_the_job_and_its_music_and_fg_brings_both_back(unpaced, tmp_path):
    require("bash")
    player, song = tmp_path / "mpv", tmp_path / "song.ogg"
    player.write_text(f"#!/bin/sh\necho $$ $PPID > {song}\nexec sleep 60\n")
    player.chmod(0o755)
    song.touch()
    unpaced.settings.write_text(f'{UNPACED}[sound]\nmusic = "{song}"')
    variables = environment(unpaced.config, PS1="shell> ", PATH=f"{tmp_path}:{os.environ['PATH']}")
    with Terminal(["bash", "--norc", "--noediting", "-i"], variables) as terminal:
        press(
            terminal,
            "",
            "shell> ",
            " ".join([*CARDHALL, "play & wait; echo behind$?\n"]),
            "behind0",
        )
        press(terminal, "fg\n", "Choose your bet")
        pids = terminal.wait_until(lambda: song.read_text().split())

        def suspend():
            terminal.raw = b""
            terminal.send(CTRL_Z)
            terminal.wait_until(lambda: b"Stopped" in terminal.raw and all(map(is_stopped, pids)))
            assert terminal.restored and b"\x1b[?1049l" in terminal.raw

        terminal.settle()
        table = terminal.lines
        suspend()
        press(terminal, "bg; wait %1; echo back$?\n", "back1")
        assert terminal.restored
        terminal.screen.reset()
        terminal.send("fg\n")
        terminal.wait_until(lambda: terminal.lines == table, what="the same table")
        assert not any(map(is_stopped, pids))
        press(terminal, ENTER, "Round 1")
        suspend()
        terminal.send("kill %1\n")
        terminal.wait_until(lambda: closed_in_order(unpaced))
        assert terminal.restored


def test_with_no_shell_to_go_to_the_screen_comes_straight_back(start):
    with start("play") as terminal:
        terminal.wait_for("Choose your bet")
        for times, interrupt in enumerate(
            [lambda: terminal.send(CTRL_Z), lambda: terminal.process.send_signal(signal.SIGCONT)], 2
        ):
            interrupt()
            terminal.wait_until(lambda times=times: terminal.raw.count(b"\x1b[?2004h") == times)
        press(terminal, ENTER, "Round 1")
        terminal.send(CTRL_C)
        assert (terminal.wait_for_exit(), terminal.restored) == (0, True)


def test_ctrl_z_does_not_stop_the_server(serve, monkeypatch):
    hall, signalled = serve(), []
    with hall.connect("ann") as terminal, monkeypatch.context() as patch:
        sit_down(terminal)
        patch.setattr(os, "kill", lambda *sent: signalled.append(sent))
        press(terminal, CTRL_Z + "\x1b[122;5u" + ENTER, "Round 1")
    assert signalled == []
