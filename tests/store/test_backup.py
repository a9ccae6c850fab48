"""`cardhall backup` and `cardhall restore`."""

import json
import os
import resource
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
import tracemalloc
import warnings
import zipfile
from contextlib import closing
from pathlib import Path
from random import Random
from unicodedata import normalize

import pytest

from cardhall.settings.folders import Home
from cardhall.store.folder_lock import sole_use
from tests.released import admit_players, copy_release
from tests.server.hosting import Server, press, sit_down
from tests.support import audit
from tests.terminal import CARDHALL, ENTER, Terminal, environment


@pytest.fixture
def folder(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return copy_release(home.data)


@pytest.fixture
def saved(folder, run, tmp_path):
    """A backup, made before the settings were last changed."""
    assert run("backup", "saved.zip").exit_code == 0
    (folder / "settings.toml").write_text('name = "Later"\n')
    return tmp_path / "saved.zip"


def contents(folder, *, but=()):
    files = (f for f in folder.rglob("*") if f.is_file() and f.name not in but)
    return {str(f.relative_to(folder)): f.read_bytes() for f in files if f.suffix != ".lock"}


def refused(result, answer):
    assert result.exit_code == 2 and answer in result.stderr, result.output


def repack(file, change):
    """Rewrites a backup after `change` has been at its list of (entry, bytes)."""
    with zipfile.ZipFile(file) as old:
        entries = [(name, old.read(name)) for name in old.namelist()]
    manifest = json.loads(entries.pop()[1])
    change(entries, manifest)
    manifest["files"] = manifest.pop("listed", [getattr(e, "filename", e) for e, _ in entries])
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(file, "w") as new:
        for entry, content in [*entries, ("manifest.json", json.dumps(manifest))]:
            new.writestr(entry, content)


def test_everything_goes_from_one_folder_to_two_and_back(folder, run, tmp_path, monkeypatch):
    for name in ("牌桌.toml", "a\\b 100%.toml", os.fsdecode(b"\xc5\xc6.toml")):
        (folder / "presets" / name).write_text('extends = "european"\n')
    before, hands = contents(folder, but=["cardhall.db"]), run("history", "--json").stdout
    report = json.loads(run("backup", "one.zip", "--json").stdout)
    assert (report["files"], report["skipped"]) == (len(before) + 1, [])
    assert report["bytes"] == Path("one.zip").stat().st_size
    monkeypatch.delenv("CARDHALL_HOME")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    assert json.loads(run("restore", "one.zip", "--json").stdout)["kept"] == []
    assert {f.name for f in Path("config/cardhall").iterdir()} == {
        "presets",
        "settings.toml",
        "themes",
    }
    assert run("history", "--json").stdout == hands
    assert run("backup", "two.zip").exit_code == 0
    kept = json.loads(run("restore", "two.zip", "--json").stdout)["kept"]
    assert [Path(place).parts[-3] for place in kept] == ["data", "config"]
    monkeypatch.setenv("CARDHALL_HOME", "third")
    assert run("restore", "two.zip").exit_code == 0
    assert contents(Path("third"), but=["cardhall.db"]) == before
    assert run("history", "--json").stdout == hands
    for private in ("one.zip", "third/ssh_host_key", "third/cardhall.db", "third/players"):
        assert not Path(private).stat().st_mode & 0o077


def test_a_backup_has_the_latest_hand_of_a_server_that_plays_or_was_killed(
    run, tmp_path, monkeypatch
):
    hall = copy_release(tmp_path / "hall")
    monkeypatch.setenv("CARDHALL_HOME", str(hall))
    with Server(tmp_path, "--open") as server:
        admit_players(server)
        with server.connect("ann") as ann:
            sit_down(ann)
            press(ann, ENTER, "Round 1")
            while "enter Deal" not in ann.text or "Your rounds will" in ann.text:
                ann.send("s" if "s Stand" in ann.text else "n")
                ann.settle()
            assert run("backup", tmp_path / "playing.zip").exit_code == 0
            refused(run("restore", tmp_path / "playing.zip"), "in use")
    stale = {file: file.read_bytes() for file in hall.glob("cardhall.db-*")}
    assert run("backup", tmp_path / "killed.zip").exit_code == 0
    for name in ("playing.zip", "killed.zip"):
        for file, content in stale.items():
            file.write_bytes(content)
        (kept,) = json.loads(run("restore", tmp_path / name, "--json").stdout)["kept"]
        assert stale and not any(map(Path.exists, stale))
        assert all(Path(kept, file.name).read_bytes() == old for file, old in stale.items())
        assert audit(hall / "cardhall.db") == 19


def test_what_is_replaced_is_kept_even_if_it_is_damaged(saved, folder, run):
    (folder / "cardhall.db").write_text("damaged")
    (folder / "presets" / "later.toml").write_text("# mine")
    before = contents(folder)
    refused(run("backup", saved), "is damaged")
    (kept,) = json.loads(run("restore", saved, "--json").stdout)["kept"]
    assert contents(Path(kept)) == before
    assert not (folder / "presets" / "later.toml").exists()
    assert audit(folder / "cardhall.db") == 18
    assert kept not in json.loads(run("restore", saved, "--json").stdout)["kept"]


def test_the_restored_database_is_in_wal_mode(folder, run):
    with closing(sqlite3.connect(folder / "cardhall.db")) as store:
        store.execute("PRAGMA journal_mode = DELETE")
    assert run("backup", "b.zip").exit_code == run("restore", "b.zip").exit_code == 0
    with closing(sqlite3.connect(folder / "cardhall.db")) as store:
        assert store.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_links_are_followed_in_a_backup_and_never_by_a_restore(folder, run, tmp_path):
    (folder / "presets").rename(outside := tmp_path / "dotfiles")
    (folder / "presets").symlink_to(outside)
    (outside / "gone.toml").symlink_to("nowhere")
    (outside / "loop").symlink_to(".")
    os.mkfifo(outside / "pipe.toml")
    result = run("backup", "b.zip")
    assert result.exit_code == 0 and result.stderr.count("is left out") == 3
    (outside / "friday.toml").write_text("# later")
    assert run("restore", "b.zip").exit_code == 0
    assert (outside / "friday.toml").read_text() == "# later"
    assert "as at Bob's" in (folder / "presets" / "friday.toml").read_text()


def test_the_file_may_be_in_the_folder_but_not_among_its_files(folder, run):
    first = run("backup", folder / "b.zip").stdout
    assert run("backup", folder / "b.zip").stdout == first
    assert run("restore", folder / "b.zip").exit_code == 0 and (folder / "b.zip").exists()
    before = contents(folder)
    for name in ("cardhall.db", "cardhall.db-wal", "settings.toml", "presets/b.zip"):
        refused(run("backup", folder / name), "among the files")
    os.mkfifo("pipe")
    for name in (".", "pipe"):
        refused(run("backup", name), "Name a file")
    refused(run("restore", "pipe"), "Name a file")
    refused(run("restore", "."), "not a file that `cardhall backup` wrote")
    refused(run("backup", "no/such/b.zip"), "cannot be written")
    refused(run("restore", "missing.zip"), "no such file")
    assert contents(folder) == before


def test_an_empty_folder_does_not_replace_a_backup(saved, run, monkeypatch):
    before = saved.read_bytes()
    monkeypatch.setenv("CARDHALL_HOME", "mistyped")
    refused(run("backup", saved), "nothing to back up")
    assert saved.read_bytes() == before and not Path("mistyped").exists()


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_a_full_disk_changes_nothing(saved, folder, tmp_path, command):
    before = contents(tmp_path)
    done = subprocess.run(
        [*CARDHALL, command, saved],
        env=environment(folder),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "free space" in done.stderr
    assert contents(tmp_path) == before


def test_a_cut_or_changed_backup_is_refused_or_is_still_whole(saved, run, tmp_path, monkeypatch):
    whole, rng = saved.read_bytes(), Random(1)
    monkeypatch.setenv("CARDHALL_HOME", "good")
    run("restore", saved)
    monkeypatch.setenv("CARDHALL_HOME", "new")
    for length in (0, 1, 30, len(whole) // 2, len(whole) - 1):
        saved.write_bytes(whole[:length])
        refused(run("restore", saved), "Nothing was changed")
    for _ in range(int(os.environ.get("FUZZ_EXAMPLES", 25))):
        assert not Path("new").exists()
        changed = bytearray(whole)
        changed[-rng.randrange(1, rng.choice([1200, len(whole)]))] ^= 1 << rng.randrange(8)
        saved.write_bytes(changed)
        if (result := run("restore", saved)).exit_code:
            refused(result, "Nothing was changed")
        else:
            assert contents(Path("new")) == contents(Path("good"))
            shutil.rmtree("new")


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


@pytest.mark.parametrize(
    "entry",
    [
        "../outside",
        "presets/../../outside",
        "presets/%2E%2E/%2E%2E/outside",
        "presets/..%2F..%2Foutside",
        "presets\\..\\..\\outside",
        "presets/a%00.toml",
        "{tmp}/outside",
        "C:/outside",
        "cardhall.db-wal",
        "settings.toml",
        "manifest.json",
        "presets",
        "presets/friday.toml/inside",
        link("presets/link"),
    ],
)
def test_an_entry_that_cardhall_would_not_write_is_refused(saved, run, tmp_path, entry):
    name = entry.format(tmp=tmp_path) if isinstance(entry, str) else entry
    repack(saved, lambda entries, _: entries.append((name, b"..")))
    before = contents(tmp_path)
    refused(run("restore", saved), "not one that Cardhall writes")
    assert contents(tmp_path) == before


def overwrite(offset, data):
    def change(entries, manifest):
        name, store = entries[0]
        entries[0] = name, store[:offset] + data + store[offset + len(data) :]

    return change


@pytest.mark.parametrize(
    ("change", "answer"),
    [
        (lambda _, manifest: manifest.update(format=2, created=None), "newer Cardhall"),
        (overwrite(60, (999).to_bytes(4)), "newer Cardhall"),
        (overwrite(68, b"Else"), "not one that Cardhall writes"),
        (overwrite(8192, b"\xff" * 8192), "damaged (cardhall.db"),
        (lambda entries, m: (m.update(listed=m["files"]), entries.pop()), "lacks"),
    ],
)
def test_a_newer_or_unsound_backup_changes_nothing(saved, run, tmp_path, change, answer):
    repack(saved, change)
    before = contents(tmp_path)
    refused(run("restore", saved), answer)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "answer"), [("cardhall.db", "more than is free"), ("settings.toml", "not one that")]
)
def test_an_enormous_entry_is_refused(saved, run, name, answer):
    with zipfile.ZipFile(saved, "a") as archive:
        archive.getinfo(name).file_size = 2**60
        archive.comment = b"This has the list of entries written again."
    refused(run("restore", saved), answer)


@pytest.mark.parametrize("mode", [["--plain"], []])
def test_a_restore_is_refused_during_play(saved, folder, run, mode):
    with Terminal([*CARDHALL, "play", "friday", *mode], environment(folder)) as player:
        player.wait_for("950")
        refused(run("restore", saved), "in use")
    assert "Later" in (folder / "settings.toml").read_text()
    assert run("restore", saved).exit_code == 0


def test_a_restore_is_refused_while_another_program_has_the_database_open(saved, folder, run):
    with closing(sqlite3.connect(folder / "cardhall.db")) as store:
        store.execute("PRAGMA user_version").fetchall()
        done = subprocess.run(
            [*CARDHALL, "restore", saved], env=environment(folder), capture_output=True, text=True
        )
    assert done.returncode == 2 and "in use" in done.stderr


def test_nothing_starts_during_a_restore(saved, folder, run):
    with sole_use(Home.at(folder)):
        for words in ("play --plain", "serve --open --port 0", "history", "backup b.zip"):
            refused(run(*words.split()), "is at work")
        refused(run("restore", saved), "in use")


@pytest.mark.parametrize("fails_at", [2, 8, 12])
@pytest.mark.parametrize("can_undo", [True, False])
def test_a_restore_that_fails_halfway_loses_nothing(
    saved, folder, run, monkeypatch, fails_at, can_undo
):
    before, rename, calls = contents(folder), Path.rename, []

    def failing(source, target):
        calls.append(source)
        if len(calls) == fails_at or (len(calls) > fails_at and not can_undo):
            raise OSError(5, "Input/output error")
        return rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", failing)
        refused(run("restore", saved), "Input/output error")
    if can_undo:
        assert contents(folder) == before
    else:
        for words in ("play --plain", "history", "preset list", "backup b.zip"):
            refused(run(*words.split()), "has not finished")
    (kept,) = json.loads(run("restore", saved, "--json").stdout)["kept"]
    assert before.items() <= contents(Path(kept)).items()
    assert len(run("history").stdout.splitlines()) == 9


def test_memory_does_not_grow_with_the_database(folder, run):
    with closing(sqlite3.connect(folder / "cardhall.db")) as store:
        store.execute("CREATE TABLE padding AS SELECT zeroblob(8000000)")
    run("backup", "--help")
    tracemalloc.start()
    statuses = run("backup", "b.zip").exit_code, run("restore", "b.zip").exit_code
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert statuses == (0, 0) and peak < 4_000_000


class Unmarked(zipfile.ZipInfo):
    """A name in UTF-8 without the flag that says so, as macOS writes it."""

    def _encodeFilenameFlags(self):
        return self.filename.encode(), self.flag_bits


@pytest.mark.parametrize(
    "rename",
    [
        None,
        lambda name: name,
        lambda name: f"my backup/{name}",
        lambda name: Unmarked(normalize("NFD", f"备份/{name}")),
        lambda name: f"b/{name}".replace("/", "\\"),
    ],
    ids=["folder", "contents", "with its folder", "macOS", "PowerShell"],
)
def test_a_backup_that_was_unzipped_or_zipped_again_is_restored(folder, run, monkeypatch, rename):
    (folder / "presets" / "café 牌桌.toml").write_text('extends = "european"\n')
    before, hands = contents(folder, but=["cardhall.db"]), run("history", "--json").stdout
    run("backup", "b.zip")
    shutil.unpack_archive("b.zip", unzipped := Path("b"))
    for litter in (".DS_Store", "presets/._friday.toml", "themes/Thumbs.db"):
        (unzipped / litter).write_text("litter")
    with zipfile.ZipFile("again.zip", "w") as again:
        again.writestr("__MACOSX/b/._manifest.json", "litter")
        for path in unzipped.rglob("*") if rename else ():
            name = path.relative_to(unzipped).as_posix() + "/" * path.is_dir()
            again.writestr(rename(name), b"" if path.is_dir() else path.read_bytes())
    monkeypatch.setenv("CARDHALL_HOME", "new")
    assert run("restore", "again.zip" if rename else unzipped).exit_code == 0
    assert contents(Path("new"), but=["cardhall.db"]) == before
    assert run("history", "--json").stdout == hands


def test_only_corruption_is_called_damage(saved, run):
    shutil.unpack_archive(saved, "b")
    with zipfile.ZipFile("bzip.zip", "w", zipfile.ZIP_BZIP2) as other:
        other.write("b/manifest.json")
    with zipfile.ZipFile("extension.zip", "w") as other:
        other.writestr("manifest.json", '{"version": 3}')
    Path("b/notes.txt").touch()
    answers = {"bzip.zip": "Unzip it", "extension.zip": "not a file that", "b": '"notes.txt"'}
    for name, answer in answers.items():
        refused(result := run("restore", name), answer)
        assert "damaged" not in result.stderr


def test_all_that_is_made_is_private_under_any_umask(folder, run, monkeypatch):
    before = os.umask(0)
    try:
        run("backup", "b.zip")
        monkeypatch.setenv("CARDHALL_HOME", "new/home")
        assert run("restore", "b.zip").exit_code == run("restore", "b.zip").exit_code == 0
    finally:
        os.umask(before)
    made = [Path("b.zip"), Path("new"), *Path("new").rglob("*")]
    assert {stat.S_IMODE(path.stat().st_mode) for path in made} == {0o600, 0o700}


PAUSED_BACKUP = """
import sys, zipfile
from cardhall.cli import main
zipfile.ZipFile.writestr = lambda *_: (print(flush=True), sys.stdin.read())
main()
"""


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGKILL])
def test_a_backup_that_is_stopped_leaves_no_copy_behind(folder, run, tmp_path, number):
    (disk := tmp_path / "disk").mkdir()
    with subprocess.Popen(
        [sys.executable, "-c", PAUSED_BACKUP, "backup", disk / "b.zip"],
        env=environment(folder),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as paused:
        paused.stdout.readline()
        assert run("backup", "meanwhile.zip").exit_code == 0
        assert list(disk.glob("*/cardhall.db"))
        paused.send_signal(number)
        paused.wait()
    if number == signal.SIGKILL:
        assert run("backup", "elsewhere.zip").exit_code == 0
    assert not [*disk.iterdir(), *folder.glob(".*")]
