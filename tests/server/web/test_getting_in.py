"""Nobody gets in by the web door who was not asked."""

import asyncio
import subprocess
import sys

import aiohttp
import pytest

from cardhall.server.keys import GuestList
from cardhall.server.play import Play
from cardhall.store.invitations import Invitations
from tests.server.hosting import gets_in, password_in
from tests.server.web.page import Page
from tests.support import until
from tests.terminal import ENTER

LOBBY, PUBLIC = "Vegas Strip", "https://cards.example.org/hall/"
# Only ever written in a header, as a proxy would.
FAR_AWAY = "93.184.216.34"


@pytest.fixture
def start(serve, tmp_path):
    (tmp_path / "keys").touch()
    return lambda *tops, **options: serve(
        *tops, guests=GuestList.in_file(tmp_path / "keys"), web=True, **options
    )


@pytest.fixture
def server(start):
    return start("A 9 K 7")


async def test_a_code_is_spent_by_joining_and_by_nothing_before(server, caplog):
    (invitation,) = server.rows("invite", "Dana", "--lang", "zh")
    code = invitation["code"]
    assert invitation["url"] == f"{server.url}#{code}"
    async with Page(server.url) as preview, Page(server.url) as dana:
        page = await preview.http.get(invitation["url"])
        assert ("Set-Cookie" in page.headers, code in await page.text()) == (False, False)
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]
        assert (await preview.hello(code))["invited"] == "Dana，欢迎来打牌！"
        await (await dana.join(code)).see("斗地主")
        assert "has been used" in await (await preview.join(code)).goodbye()
        await (await dana.open("another tab")).see("Dana")
        cookie = next(iter(dana.http.cookie_jar))
        assert (cookie["httponly"], cookie["samesite"]) == (True, "Strict")
        stored = b"".join(file.read_bytes() for file in server.home.rglob("*") if file.is_file())
        for secret in (code, dana.token):
            assert secret not in caplog.text and secret.encode() not in stored


async def test_wrong_expired_and_missing_codes_are_refused_and_guesses_run_out(server):
    expired = Invitations(server.hall.database).issue(expires=1, by_host=True)
    good = server.invite()
    async with Page(server.url) as page:
        assert "cookie" in await (await page.open(code=good)).goodbye()
        assert "for invited friends" in await (await page.join()).goodbye()
        for code in (expired, *(f"join-{n}aaa-bbbb-cccc-dddd-eeee" for n in range(4))):
            assert (
                "has expired" in await (await page.join(code)).goodbye() or "Too many" in page.said
            )
        assert "Too many wrong" in await (await page.join(good)).goodbye()
    assert (server.rows("players"), gets_in(server, "ann", good)) == ([], False)


async def test_one_player_uses_both_doors_and_a_password(server):
    first = server.run(None, command="export", user=server.invite("Ann"))
    login, password = password_in(first.stderr)
    async with Page(server.url) as phone:
        await phone.hello()
        assert "is wrong" in await (await phone.open(login=login, password="x")).goodbye()
        await (await phone.open(login=login.upper(), password=password)).see("Ann")
        await phone.press(ENTER, "enter Deal", "10" + ENTER, "1,015")
        exported = await phone.http.get(phone.url / "export", params={"options": "--format csv"})
        over_ssh = server.run(None, command="export --format csv", user=login, password=password)
        assert (await exported.text()).splitlines() == over_ssh.stdout.splitlines()
        assert [(row["browsers"], row["online"]) for row in server.rows("players")] == [(1, True)]
    async with Page(server.url) as stranger:
        await stranger.hello()
        assert (await stranger.http.get(stranger.url / "export")).status == 403


async def test_a_removed_device_and_a_ban_end_a_visit_and_keep_it_out(server):
    async with Page(server.url) as phone, Page(server.url) as laptop:
        await (await phone.join(server.invite("Ann"))).see(LOBBY)
        await phone.press("s", "devices", "\t", "this device", ENTER, "Scan the code")
        await phone.see(f"{server.url}#join-")
        assert "█▀" in phone.text
        await (await laptop.join(server.add_device())).see("Ann")
        await laptop.press(
            "s", "devices", "\t", "this device", "\x1b[B\x1b[B" + ENTER, "no longer gets in"
        )
        await laptop.socket.send_bytes(b"\r")
        assert "has been removed" in await phone.goodbye()
        assert "has been removed" in await (await phone.open()).goodbye()
        server.rows("ban", "Ann")
        assert "banned" in await laptop.goodbye()
        assert "banned" in await (await laptop.join()).goodbye()


@pytest.mark.parametrize(
    ("headers", "refusal"),
    [
        ({"Origin": "http://cards.example.net"}, "another site"),
        ({"Origin": "http://127.0.0.1:1"}, "another site"),
        ({"Origin": "null"}, "another site"),
        ({"Host": "rebound.example.net", "Origin": "http://rebound.example.net"}, "that name"),
        ({"Host": "[::1", "Origin": "http://[::1"}, "that name"),
    ],
)
async def test_another_origin_or_host_name_is_refused(server, headers, refusal):
    async with Page(server.url, **headers) as page:
        assert refusal in await (await page.http.post(page.url / "hello", json={})).text()
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await page.open()


async def test_a_forwarded_address_is_believed_only_from_the_proxy(start):
    server = start(web_url=PUBLIC)
    ours = {"Host": "cards.example.org", "Origin": "https://cards.example.org"}
    direct = f"http://127.0.0.1:{server.web_port}/hall/"
    async with Page(direct, **ours, X_Forwarded_For=FAR_AWAY, X_Forwarded_Proto="http") as page:
        assert "only on its own network" in await (await page.http.get(page.url)).text()
    forged = f"10.0.0.1, {FAR_AWAY}"
    async with Page(direct, **ours, X_Forwarded_For=forged, X_Forwarded_Proto="https") as page:
        cookie = next(iter((await page.http.post(page.url / "hello", json={})).cookies.values()))
        assert (cookie["secure"], cookie["path"]) == (True, "/hall/")
        page.http.headers["Cookie"] = f"{cookie.key}={cookie.value}"
        await (await page.open(code=server.invite("Ann"))).see(LOBBY)
        assert server.rows("who")[0]["addresses"] == [FAR_AWAY]


@pytest.mark.parametrize(("public", "peer"), [(None, "127.0.0.1"), (PUBLIC, "192.168.1.9")])
def test_anyone_elses_forwarded_address_is_ignored(public, peer):
    from aiohttp.test_utils import make_mocked_request

    from cardhall.server.web.site import Site

    headers = {"Host": "localhost", "X-Forwarded-For": "10.0.0.1", "X-Forwarded-Proto": "https"}
    request = make_mocked_request("GET", "/", headers)
    assert Site(public, "").caller(request.clone(remote=peer)).address == peer
    with pytest.raises(Exception, match="only on its own network"):
        Site(public, "").caller(request.clone(remote=FAR_AWAY))


@pytest.mark.parametrize(
    "message", [b"k" * 9000, "x" * 9000, "{", "[0, -1]", '["a", 1]', "[[" * 3000], ids=range(6)
)
async def test_an_oversized_or_malformed_message_ends_only_that_socket(server, caplog, message):
    async with Page(server.url) as page:
        await (await page.join(server.invite("Ann"))).see(LOBBY)
        fresh = await page.http.ws_connect(page.url / "socket")
        for socket in (page.socket, fresh):
            await (socket.send_bytes if isinstance(message, bytes) else socket.send_str)(message)
            page.socket = socket
            await page.goodbye()
        assert (await page.http.post(page.url / "hello", data=message)).status == 400
        reader, writer = await asyncio.open_connection("127.0.0.1", server.web_port)
        writer.write(f"GET / HTTP/1.1\r\nCookie: a={page.token}\0\r\n\r\n".encode())
        assert b" 400 " in await reader.readline() and page.token not in caplog.text
        writer.close()
        await (await page.open()).see(LOBBY)


async def test_a_client_that_never_reads_is_sent_no_more_and_can_be_shown_out(server, monkeypatch):
    plays, opened = [], Play.open
    monkeypatch.setattr(Play, "open", lambda play: plays.append(play) or opened(play))
    async with Page(server.url) as page:
        await (await page.join(server.invite("Ann"))).see(LOBBY)
        page.socket._conn.transport.pause_reading()
        visit = plays[0]._terminal
        for _ in range(2):
            server.loop.call_soon_threadsafe(visit.write, "x" * 20_000_000)
            server.skip(0)
        await page.socket.send_bytes(b"\r")
        await until(lambda: plays[0]._missed_frames)
        server.rows("kick", "Ann")
        await asyncio.to_thread(server.skip_until, lambda: not server.rows("who"), 2)
        await until(lambda: not server.hall.guests)


async def test_a_page_that_comes_back_has_the_screen_that_it_left(server):
    async with Page(server.url) as page:
        await (await page.join(server.invite("Ann"))).see(LOBBY)
        await page.press(ENTER, "enter Deal", "35", "35")
        page.socket._conn.transport.abort()
        await (await page.open()).see("Bet   35")
        assert len(server.hall.guests) == 1


async def test_the_limits_count_both_doors(start):
    server = start(per_address=1)
    async with Page(server.url) as page, Page(server.url) as other:
        await (await page.join(server.invite("Ann"))).see(LOBBY)
        code = server.invite("Bo")
        assert "open already" in await (await other.join(code)).goodbye()
        assert not gets_in(server, "bo", code)
        await page.socket.close()
        await until(lambda: not server.rows("who"))
        await (await other.join(code)).see(LOBBY)


async def test_an_open_hall_lets_anyone_in_and_forgets_those_who_never_play(serve):
    server = serve(web=True)
    async with Page(server.url) as page:
        await (await page.join()).see("call you?")
        await page.socket.close()
    await asyncio.to_thread(server.skip_until, lambda: not server.rows("players"), 1)


def test_only_a_web_door_loads_its_packages():
    code = "import sys, cardhall.server.server, cardhall.server.worker.worker; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"aiohttp", "segno", "textual_serve"}.isdisjoint(loaded)
