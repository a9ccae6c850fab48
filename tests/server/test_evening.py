"""A whole evening, with the real command and OpenSSH's client."""

import re
import time
from contextlib import ExitStack

from cardhall.settings.folders import Home
from tests.server.hosting import UNPACED, Server, password_in, press
from tests.support import audit
from tests.terminal import DOWN, ENTER, ESCAPE

FRIDAY = 'name = "Friday"\nplayer.insurance = false\nstakes.bankroll = 700\n'


def play_until(words, *terminals):
    """Each bets the least and stands, until all of them see the words."""
    deadline = time.monotonic() + 60
    while not all(words in terminal.text for terminal in terminals):
        assert time.monotonic() < deadline, "\n".join(terminal.text for terminal in terminals)
        for terminal in terminals:
            before = terminal.text
            key = "s" if "s Stand" in before else ENTER if "enter Deal" in before else ""
            if key and words not in before:
                terminal.send(key)
                terminal.wait_until(lambda: terminal.text != before)  # noqa: B023 (used at once)
            terminal.read(0.05)


def test_from_invitations_to_a_winner(tmp_path):
    (presets := Home.at(tmp_path / "hall").presets).mkdir(parents=True)
    (presets / "friday.toml").write_text(FRIDAY)
    with Server(tmp_path) as server, ExitStack() as stack:
        ann = stack.enter_context(server.connect("ann", user=server.invite("Ann")))
        with server.connect(None, user=server.invite("Bob")) as bob:
            login = password_in(bob)
            press(bob, ENTER, "☺ Bob")
        for folder in (server.home / "players").iterdir():
            (folder / "settings.toml").write_text(UNPACED)

        press(ann, "", "▸ Friday", "t", "o open", "o", "Which rules?", ENTER, "Who may come")
        press(ann, DOWN + " ", "3 hands", ENTER, "Press enter to start")
        with server.log_in(*login) as bob:
            press(bob, "", "enter play", "t", "match of 3", ENTER, "Length: 3 hands")
            press(bob, ENTER, "Waiting for Ann")
            press(ann, "", "Bob", ENTER, "Hand 1 of 3")
            play_until("Hand 2 of 3", ann, bob)
        ann.wait_for("Bob away")

        with server.log_in(*login) as bob:
            bob.wait_for("Hand 2 of 3")
            assert server.host("kick", "bob").exit_code == 0
            bob.wait_for_exit()

        server.process.terminate()
        assert server.process.wait(20) == 0
        ann.wait_for_exit()
        assert b"Your match is saved" in ann.raw and b"returned" not in ann.raw
        server.start()

        ann = stack.enter_context(server.connect("ann"))
        bob = stack.enter_context(server.log_in(*login))
        for terminal in (ann, bob):
            terminal.wait_for("Hand 2 of 3")
        play_until("Match over", ann, bob)
        said = [re.search(r"★ .* with ([\d,.]+) ★", each.text) for each in (ann, bob)]
        assert said[0] and said[1] and said[0][1] == said[1][1]
        press(ann, ESCAPE, "enter play", "h", "3 hands", "n", "of 2", ENTER, "Replay")
        assert "Traceback" not in server.output
    assert audit(Home.at(server.home).database) == 3
