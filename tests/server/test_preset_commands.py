"""`ssh HOST preset` and `import`, with OpenSSH's client."""

import subprocess
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from cardhall.core.errors import CardhallError
from cardhall.server.ssh.channel import MOST_IMPORT, MOST_INPUT
from cardhall.server.ssh.presets import PresetCommand
from cardhall.settings import preset_files
from cardhall.settings.presets import GUEST_PRESETS, Presets
from tests.server.hosting import folder_of
from tests.support import save
from tests.terminal import environment

MINE = '# 周五  \r\nname = "Kitchen"\r\n[shoe]\r\ndecks = 2  # as at home'


def ask(server, command, content=b"", *options, name="ann"):
    words = server.ssh(name, "-oLogLevel=ERROR", *options, command=command)
    variables = environment(server.folder)
    return subprocess.run(words, env=variables, input=content, capture_output=True, timeout=30)


@pytest.fixture
def guest(home):
    return Presets(home.presets, paths=False)


def test_a_preset_comes_back_byte_for_byte_and_reaches_an_open_lobby(serve):
    server, content = serve(), MINE.encode("utf-16")
    with server.connect("ann", (100, 50)) as ann:
        ann.wait_for("enter play")
        sent = ask(server, "preset put My Kitchen", content)
        assert (sent.returncode, sent.stdout[:28]) == (0, b"Saved as my-kitchen: 2 decks")
        ann.wait_for("Kitchen")
    assert ask(server, "preset get my-kitchen").stdout == content
    assert b"my-kitchen" in ask(server, "preset list").stdout
    other = ask(server, "preset get my-kitchen", name="bob")
    assert (other.returncode, other.stdout) == (2, b"") and b"no preset" in other.stderr


def test_bad_input_gets_the_local_messages_and_replaces_nothing(serve, run, tmp_path):
    server, bad = serve(), b"[player]\nsurender = 1\n[shoe]\ndecks = 9"
    file = save(folder_of(server.home, server.key("ann")) / "presets/mine.toml", MINE)
    local = run("preset", "check", save(tmp_path / "mine.toml", bad)).stderr
    sent = ask(server, "preset put mine", bad)
    assert sent.returncode == 2 and len(lines := sent.stderr.decode().splitlines()) == 2
    assert all(line.startswith("mine.toml:") and line in local for line in lines)
    for content, options in ((b"", ()), (b"shoe.decks = 1", ["-tt"])):
        sent = ask(server, "preset put mine", content, *options)
        assert sent.returncode == 2 and b"No file was sent" in sent.stderr
    assert file.read_bytes() == MINE.encode()
    assert b"preset put NAME" in ask(server, "preset put").stderr


@pytest.mark.parametrize(
    ("size", "seconds", "said"), [(MOST_INPUT + 1, 3600, b"over 64 KB"), (9, 0.1, b"not arrive")]
)
def test_input_that_does_not_end_is_refused(serve, size, seconds, said):
    server = serve(upload=seconds)
    words, pipe = server.ssh("ann", command="preset put mine"), subprocess.PIPE
    with subprocess.Popen(words, env=environment(server.folder), stdin=pipe, stderr=pipe) as client:
        client.stdin.write(b"#" * size)
        client.stdin.flush()
        assert client.wait(30) == 2 and said in client.stderr.read()
    assert not list(server.home.rglob("mine.toml"))


def test_the_hosts_preset_is_fetched_without_its_paths(serve, tmp_path):
    base = save(tmp_path / "base.toml", "shoe.decks = 3")
    save(tmp_path / "hall/presets/friday.toml", f"extends = '{base}'")
    server = serve()
    text = ask(server, "preset get friday").stdout
    assert tomllib.loads(text.decode())["shoe"]["decks"] == 3 and b"base" not in text
    assert ask(server, "preset put friday", text.ljust(MOST_INPUT)).returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_encoding_is_kept(guest, encoding):
    preset_files.put(guest, "mine", b"shoe.decks = 1")
    assert preset_files.put(guest, "Mine.toml", MINE.encode(encoding)).rules.shoe.decks == 2
    assert preset_files.get(guest, "MINE") == MINE.encode(encoding)


@pytest.mark.parametrize("name", ["../settings", "~/x", "a/b", "a\\b", ".x", "nul", "\0", "x" * 61])
def test_a_name_is_never_a_path(guest, home, name):
    save(home.settings, "")
    with pytest.raises(CardhallError, match="cannot be a preset's name"):
        preset_files.put(guest, name, b"#")
    with pytest.raises(CardhallError, match="no preset"):
        preset_files.get(guest, name)
    assert not home.presets.exists()


def test_extends_reaches_no_file_and_makes_no_cycle(guest, home):
    other = save(home.config / "other.toml", "")
    preset_files.put(guest, "one", b"#")
    preset_files.put(guest, "two", b'extends = "one"')
    for parent, said in ((other, "no preset"), ("../other.toml", "no preset"), ("two", "cycle")):
        with pytest.raises(CardhallError, match=said):
            preset_files.put(guest, "one", f"extends = '{parent}'".encode())
    assert preset_files.get(guest, "one") == b"#"


def test_no_name_takes_the_place_of_everyones_preset_or_the_hosts_file(guest, home):
    assert preset_files.put(guest, "friday＠host", b"#").key == "friday-host"
    (home.presets / "linked.toml").symlink_to(hosts := save(home.config / "hosts.toml", MINE))
    for name, said in (("Vegas Strip", "built in"), ("linked", "is a link")):
        with pytest.raises(CardhallError, match=said):
            preset_files.put(guest, name, b"#")
    assert hosts.read_bytes() == MINE.encode()


def test_the_number_is_bounded_even_when_they_come_together(guest, home):
    def put(number):
        with suppress(CardhallError):
            return preset_files.put(guest, f"p{number}", b"shoe.decks = 1")

    for number in range(GUEST_PRESETS - 1):
        save(home.presets / f"p{number}.toml", "")
    with ThreadPoolExecutor(8) as threads:
        assert sum(map(bool, threads.map(put, range(100, 108)))) == 1
    assert put(0) and len(guest.own()) == GUEST_PRESETS


@pytest.mark.parametrize("command", ["preset", "preset list x", "preset get", "preset put --help"])
def test_anything_else_gets_the_usage(command):
    assert PresetCommand.parse(command) is None


def test_a_guest_pastes_a_side_bet_into_the_editor_and_reaches_no_file(serve):
    server = serve()
    secret = save(server.home / "secret.toml", "hunter2")
    pairs = '[side_bets.x]\rlines = [{ name = "Pair", ranks = "same", pays = "11:1" }]\r'
    with server.connect("ann") as ann:
        ann.wait_for("enter play")
        ann.send("e")
        ann.wait_for("edit as TOML")
        ann.send("\t")
        ann.wait_for("tab form")
        ann.send(f"\x1b[200~extends = '{secret}'\r\x1b[201~")
        ann.wait_for("Line 1: extends: there is no preset")
        assert "hunter2" not in ann.text
        # F7 selects all. With six decks, 23 of 311 cards make a pair.
        ann.send(f"\x1b[18~\x1b[200~{pairs}\x1b[201~")
        ann.wait_for(f"{1 - 12 * 23 / 311:.3%}")


def test_hands_are_imported_from_standard_input_and_exported_with_their_review(serve):
    server = serve()
    hand = b'[[hand]]\npreset="european"\nbets=[12]\nplayer="6 5"\ndealer="9 8"\nmoves=["stand"]\n'
    bad = ask(server, "import", hand + hand.replace(b"9 8", b"9"))
    assert (bad.returncode, b"hand 2" in bad.stderr) == (2, True)
    assert b"1024 KB" in ask(server, "import", b"#" * (MOST_IMPORT + 1)).stderr
    sent = ask(server, "import --json", b"#" * MOST_INPUT + b"\n" + hand)
    assert sent.stdout == b'{"imported": 1, "skipped": 0}\n'
    _, row = ask(server, "export --format csv").stdout.splitlines()
    assert row.split(b",")[-3] == b"1"
