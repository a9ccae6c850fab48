"""Two evenings of five people, with the real command, OpenSSH's client and the web door."""

import asyncio
import re
from contextlib import ExitStack, suppress

from cardhall.settings.folders import Home
from tests.server.hosting import ANSWER, UNPACED, Server, password_in, play_until, press
from tests.server.web.page import Page
from tests.support import audit
from tests.terminal import DOWN, ENTER, ESCAPE, Terminal

FRIDAY = 'name = "Friday"\nplayer.insurance = false\nstakes.bankroll = 700\n'
MENU, END, UP = "\x10", "\x1b[F", "\x1b[A"


class Browser:
    """A page, which is driven as a terminal is."""

    wait_until, wait_for = Terminal.wait_until, Terminal.wait_for

    def __init__(self, stack, url, code):
        self._run = stack.enter_context(asyncio.Runner()).run
        self._run(self._join(url, code))
        stack.callback(lambda: self._run(self._page.http.close()))

    @property
    def text(self):
        return self._page.text

    def send(self, keys):
        self._run(self._page.socket.send_bytes(keys.encode()))

    def read(self, seconds=0.05):
        self._run(asyncio.sleep(seconds))

    async def _join(self, url, code):
        self._page = Page(url)
        await self._page.hello(code)
        await self._open(code=code)

    async def _open(self, **proof):
        await self._page.open(**proof)
        self._reading = asyncio.create_task(self._read())

    async def _read(self):
        while True:
            with suppress(TimeoutError):
                return await self._page.goodbye()


def go_to(terminal, place, then):
    press(terminal, MENU, "Search", place, place, ENTER, then)


def first_evening(server, stack):
    """Blackjack, through a drop, a kick and a restart."""
    ann = stack.enter_context(server.connect("ann", user=server.invite("Ann")))
    with server.connect(None, user=server.invite("Bob")) as bob:
        login = password_in(bob)
        press(bob, ENTER, "☺ Bob")
    for folder in (server.home / "players").iterdir():
        (folder / "settings.toml").write_text(UNPACED)

    press(ann, "", "▸ Friday", "t", "o open", "o", "Which rules?", ENTER, "Who may come")
    press(ann, DOWN + " ", "3 hands", ENTER, "Press enter to start")
    with server.log_in(*login) as bob:
        press(bob, "", "Ann opened Friday", ANSWER, "Waiting for Ann")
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
    assert audit(Home.at(server.home).database) == 3
    return login


def second_evening(server, stack, login):
    """Dou Dizhu for five, whom Ann invites from her screen."""
    assert server.host("promote", "ann").exit_code == 0
    ann = stack.enter_context(server.connect("ann", size=(120, 40)))
    ann.wait_for("enter play")
    go_to(ann, "Invite a friend", "friend's name")
    press(ann, "Cy" + ENTER, "This is for Cy")
    url, code = re.search(r"(http://\S+)#(\S+)", ann.text).groups()
    press(ann, ESCAPE, "enter play")
    others = [
        stack.enter_context(server.log_in(*login)),
        Browser(stack, url, code),
        Browser(stack, url, server.invite("Di")),
        stack.enter_context(server.connect("ed", user=server.invite("Ed"))),
    ]
    press(ann, "t", "o open", "o", "▸ As last time: Friday", DOWN * 2, "▸ Dou Dizhu  ")
    press(ann, ENTER, "Who may come", DOWN + " ", "3 hands", ENTER, "Press enter to start")
    for each in others:
        press(each, "", "Ann opened Dou Dizhu", ANSWER, "Waiting for Ann")
    press(ann, "", "Match of 5 hands", ENTER, "Ed sits out", "z", "Paused")
    others[3].wait_for("Paused")
    press(others[1], "", "until Ann goes on", "/", "Chat", "tea?" + ENTER, "Cy: tea?")
    ann.wait_for("Cy: tea?")
    for name in ("Ed", "Di", "Cy", "Bob"):
        press(ann, "o", f"play for {name}", END + ENTER, f"{name} bot plays")
    ann.send("z")
    play_until("Match over", ann, watching=others)
    press(ann, "o", "Show everyone")
    ann.click("Show everyone")
    press(others[2], "", "Ann shows a hand", "f", "Replay")
    go_to(others[2], "Standings", "Dou Dizhu · This month")
    assert len(re.findall(r"won \d of 1", others[2].text)) == 5


def test_from_invitations_to_standings(tmp_path):
    (presets := Home.at(tmp_path / "hall").presets).mkdir(parents=True)
    (presets / "friday.toml").write_text(FRIDAY)
    with Server(tmp_path, "--web", 0) as server:
        with ExitStack() as stack:
            login = first_evening(server, stack)
        server.process.terminate()
        assert server.process.wait(20) == 0
        server.start()
        with ExitStack() as stack:
            second_evening(server, stack, login)
        blackjack, doudizhu = server.rows("results")
        assert {row["name"] for row in blackjack["all_time"]} == {"Ann", "Bob"}
        assert [row["matches"] for row in doudizhu["all_time"]] == [1] * 5
        assert "Traceback" not in server.output
    audit(Home.at(server.home).database)
