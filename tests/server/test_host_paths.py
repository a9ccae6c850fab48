"""A guest is told the cause and the file's name. The host's log has the path."""

import resource
from pathlib import Path
from string import Formatter

import pytest

from cardhall.core.language import LANGUAGES, Phrase, Words, messages
from cardhall.core.language.host_paths import PATH_PLACEHOLDERS
from tests.core.test_catalogue import ENGLISH
from tests.server.hosting import UNPACED, Server, folder_of, press

END = "\x1b[F"
WIDE = (200, 40)


def test_faults_in_a_guests_files_name_no_folder(serve, caplog):
    server = serve()
    folder = folder_of(server.home, server.key("ann", 'theme = "mine"\nnmae = "A"\n' + UNPACED))
    for name, text in (("themes/mine.toml", 'felt = "grene"'), ("presets/zz.toml", "decks =")):
        (folder / name).parent.mkdir()
        (folder / name).write_text(text)
    with server.connect("ann", WIDE) as ann:
        press(ann, "", "ettings.toml:2", "", "mine.toml:1", END, "zz.toml:1")
    assert server.folder.name.encode() not in ann.raw and folder.name.encode() not in ann.raw
    for name in ("settings.toml:2", "themes/mine.toml:1", "presets/zz.toml:1"):
        assert caplog.text.count(f"{folder}/{name}") in (1, 2)


def test_a_new_player_on_a_full_disk_is_told_the_cause(tmp_path):
    with Server(tmp_path, "--open") as server:
        # The log is shorter than this, and the store's files are longer.
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4000, 4000))
        with server.connect("ann") as ann:
            assert ann.wait_for_exit() == 1
        exported = server.run("bob", command="export")
        assert exported.returncode == 1 and "not complete" in exported.stderr
        for said in (ann.raw.decode(), exported.stderr):
            assert "could not write cardhall.db" in said and str(tmp_path) not in said
        assert f"{server.home}/cardhall.db could not be read or written" in server.output


class Anything:
    def __format__(self, form):
        return "x"


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("path", [Path("/srv/my hall/own.toml"), "hall/players/own.toml:3"])
def test_no_message_shows_a_guest_a_folder(language, path):
    words, tried = Words(language, "en", guest=True), 0
    for key, text in ENGLISH.items():
        names = {name for _, name, _, _ in Formatter().parse(text) if name}
        if names & set(PATH_PLACEHOLDERS):
            values = {name: path if name in PATH_PLACEHOLDERS else Anything() for name in names}
            said = words.both(Phrase("files.reason", reason=Phrase(key, **values)))
            assert "own.toml" in said and "hall/" not in said, key
            tried += 1
    assert tried


def test_a_guests_wording_is_for_a_message_that_exists():
    assert messages("en", "guest").keys() <= ENGLISH.keys()
