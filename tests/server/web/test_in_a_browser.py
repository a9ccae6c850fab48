"""The page in Chromium, against the real command."""

import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.programs import require
from tests.server.hosting import UNPACED, Server, eventually, open_table, press
from tests.server.web.browser import DESKTOP, Browser, chromium
from tests.server.web.relay import Relay, free_port
from tests.terminal import ENTER

MANUAL = Path(__file__).parents[3] / "docs/reference/web.md"
NAME = "<b>Dana</b>"


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


def without_pauses(server, browser):
    """For those who have a folder, as a friend does who was invited in a language."""
    for folder in (server.home / "players").iterdir():
        (folder / "settings.toml").write_text(UNPACED)
    browser.page.reload()
    browser.see("Vegas Strip")


def play_blackjack_together(ann, dana):
    ann.send(ENTER)
    dana.tap("Deal")

    def over():
        for key, button in (("s", "s Stand"), ("n", "n Decline")):
            if button in ann.text and "▸ Ann" in ann.text:
                ann.send(key)
        ann.read()
        dana.tap_any("Stand", "Decline")
        return "Round 1" in dana.text and "Deal " in dana.text

    dana.wait_until(over, "the hand to end")


def play_doudizhu(dana):
    def over():
        if dana.tap_any("Hint"):
            dana.tap_any("Play ")
        dana.tap_any("Pass", "No bid")
        return re.search("landlord wins|peasants win", dana.text)

    dana.wait_until(over, "the game to end", seconds=120)


def test_an_evening_by_touch_beside_a_friend_on_ssh(tmp_path, stack):
    browser, port = stack.enter_context(chromium()), free_port()
    network = stack.enter_context(Relay(port))
    (tmp_path / "keys").touch()
    server = stack.enter_context(Server(tmp_path, "--web", port, "--authorized-keys", "keys"))
    ann = stack.enter_context(server.connect("ann", user=server.invite("Ann")))
    open_table(ann)

    dana = Browser(browser)
    link = server.rows("invite", NAME, "--lang", "en")[0]["url"].replace(
        str(port), str(network.port), 1
    )
    dana.join(link)
    dana.see("Vegas Strip")
    assert network.sent < 400_000 and "join-" not in dana.page.url
    assert not dana.page.locator("#bar").is_visible()
    without_pauses(server, dana)

    dana.see("Ann opened")
    dana.tap("Join   ", then="Deal")
    ann.wait_for(NAME)
    play_blackjack_together(ann, dana)

    dana.tap("Chat")
    dana.page.locator("#field").wait_for()
    dana.page.keyboard.insert_text("好牌")
    dana.page.locator("#submit").tap()
    ann.wait_for("好牌")

    network.up = False
    dana.page.get_by_text("Connecting again").wait_for()
    press(ann, "/", "Chat", "back?" + ENTER, "back?")
    network.up = True
    dana.see("back?")
    assert not dana.page.locator("#status").is_visible()

    server.process.terminate()
    server.process.wait()
    dana.page.get_by_text("Connecting again").wait_for()
    server.start()
    dana.see("Atlantic City")

    dana.tap("One landlord", then="▎ Dou Dizhu")
    dana.tap("Play")
    play_doudizhu(dana)
    assert [row["name"] for row in server.rows("players")] == ["Ann", NAME]
    assert dana.errors == [] and "Traceback" not in server.output


def test_the_manuals_nginx_serves_the_page_over_tls(tmp_path, stack):
    require("nginx")
    browser, port, outer = stack.enter_context(chromium()), free_port(), free_port()
    key, certificate = tmp_path / "privkey.pem", tmp_path / "fullchain.pem"
    made = (
        "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=localhost"
    )
    subprocess.run([*made.split(), "-keyout", key, "-out", certificate], check=True)
    site = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1]
    ours = {
        "/etc/letsencrypt/live/example.org": tmp_path,
        "example.org": "localhost",
        "listen 443": f"listen 127.0.0.1:{outer}",
        ":8080": f":{port}",
    }
    for theirs, own in ours.items():
        assert theirs in site
        site = site.replace(theirs, str(own))
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    folders = "".join(f"{kind}_temp_path {tmp_path / kind};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid pid; events {}"
        f" http {{ access_log access.log; {folders} {site} }}"
    )
    command = [shutil.which("nginx"), "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"]
    nginx = stack.enter_context(subprocess.Popen(command, stderr=sys.stderr))
    stack.callback(nginx.terminate)
    public = f"https://localhost:{outer}/cards/"
    server = stack.enter_context(Server(tmp_path, "--web", port, "--web-url", public))
    with socket.socket() as probe:
        eventually(lambda: probe.connect_ex(("127.0.0.1", outer)) == 0)

    (invitation,) = server.rows("invite", "Dana", "--lang", "en")
    dana = Browser(browser, DESKTOP, ignore_https_errors=True)
    dana.join(invitation["url"])
    dana.see("Vegas Strip")
    without_pauses(server, dana)
    dana.page.keyboard.press("Enter")
    dana.see("enter Deal")
    (cookie,) = dana.context.cookies()
    assert (cookie["secure"], cookie["httpOnly"], cookie["path"]) == (True, True, "/cards/")
    logs = server.output + (tmp_path / "access.log").read_text()
    assert "/cards/hello" in logs
    assert invitation["code"] not in logs and cookie["value"] not in logs
    assert dana.errors == []


def test_the_page_names_the_turn_downloads_the_history_and_copies_a_hand(serve):
    server = serve("T 9 9 8", web=True)
    with chromium() as browser:
        dana = Browser(browser, DESKTOP, permissions=["clipboard-read", "clipboard-write"])
        page = dana.page
        dana.join(server.rows("invite", NAME, "--lang", "en")[0]["url"])
        without_pauses(server, dana)
        dana.press("Enter", "enter Deal", "Enter", "hard 19")
        dana.wait_until(lambda: page.title() == "▸ Your turn · Cardhall")
        dana.press("s", "1,010", "Escape", "Atlantic City", "h", "enter replay")
        assert page.title() == "Cardhall"
        dana.press("Control+s", "for a spreadsheet")
        with page.expect_download() as download:
            page.keyboard.press("Enter")
        assert 'moves = ["stand"]' in Path(download.value.path()).read_text()
        dana.press("Enter", "x share", "x", "hand1")
        assert dana.wait_until(lambda: page.evaluate("navigator.clipboard.readText()")) in (
            dana.text.replace("\n", "").replace(" ", "").replace("│", "")
        )
        assert dana.errors == []
