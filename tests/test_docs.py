"""Runs what the README and docs/ show, each page in order and in a folder of its own.

- A `python` block is run; as a doctest if it has `>>>`.
- In an `sh` or `console` block, each line that runs `cardhall` must succeed. A full-screen command
  opens its first screen unseen, and what needs a server, or a long simulation, is only parsed.
  The guide's evening is run again, with a real server.
- A `toml` block must load as a preset, a system, a theme, settings or a hand file. If its first
  line is a comment that names a file, such as `# presets/home.toml`, later commands can use it.
"""

import doctest
import re
import shlex
import tomllib
from functools import partialmethod
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from cardhall.blackjack.counting.systems import load_system
from cardhall.blackjack.simulate import lab
from cardhall.cli import cardhall, screen
from cardhall.core.errors import CardhallError
from cardhall.formats.hand_file import HandFile
from cardhall.settings.preferences import Preferences, read_preferences
from cardhall.settings.presets import Presets
from cardhall.ui.app import CardhallApp
from cardhall.ui.drawing.themes import Theme, load_theme
from tests.pages import FENCE, GUIDE, PAGES, ROOT, blocks
from tests.server.hosting import Server
from tests.support import store_hands

MOST_ROUNDS = 100_000
each_page = pytest.mark.parametrize(
    "page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix()
)


@pytest.fixture
def reader(home, monkeypatch):
    """Someone at a terminal, in their Cardhall folder, who has played two hands."""

    async def look_and_leave(pilot):
        await pilot.pause()
        pilot.app.exit()

    store_hands(home, "As 9d Kh 7c Th 6s 6h Td 9c", [10, 10])
    monkeypatch.chdir(home.config)
    monkeypatch.setattr(lab, "USUAL_ROUNDS", MOST_ROUNDS)
    monkeypatch.setenv("EDITOR", "true")
    monkeypatch.setattr(screen, "_on_a_terminal", lambda: True)
    headless = partialmethod(CardhallApp.run_async, headless=True, auto_pilot=look_and_leave)
    monkeypatch.setattr(CardhallApp, "run_async", headless)


def run_python(text, names):
    if ">>>" not in text:
        exec(compile(text, "<example>", "exec"), names)
        return
    example, report = doctest.DocTestParser().get_doctest(text, names, "example", None, 0), []
    results = doctest.DocTestRunner().run(example, out=report.append, clear_globs=False)
    assert not results.failed, "".join(report)
    names |= example.globs


def load_toml(text, home):
    keys = tomllib.loads(text).keys()
    own = keys - {"name"}
    is_theme = own and own <= set(Theme.__struct_fields__)
    is_settings = own & set(Preferences.__struct_fields__)
    folder = home.themes if is_theme else home.config if "hand" in keys else home.presets
    folder = home.systems if "tags" in keys else folder
    named = re.match(r"#.*?([\w-]+\.toml)", text)
    path = home.settings if is_settings else folder / (named[1] if named else "example.toml")
    for copy in (path, home.config / path.name):
        copy.parent.mkdir(exist_ok=True)
        copy.write_text(text, "utf-8")
    if is_settings:
        assert read_preferences(path)[1] is None
    elif is_theme:
        load_theme(path.stem, home.themes)
    elif "tags" in keys:
        load_system(path.stem, home.systems)
    elif "hand" in keys:
        hands = HandFile(path, home.presets)
        for number in range(1, len(hands) + 1):
            hands.check(number)
    else:
        Presets(home.presets).load(path.stem)


def commands(kind, text):
    lines = text.replace("\\\n", " ").splitlines()
    return [line[2:] for line in lines if line.startswith("$ ")] if kind == "console" else lines


def run_line(line):
    """Understands `echo TEXT |` before a command, and `> FILE` or a pipe after it."""
    # A guest's export over SSH gives what the local one does.
    line = re.sub(r"^ssh .* export\b", "cardhall export", line)
    if not re.match(r"(echo .*\| *)?cardhall\b", line):
        return
    words, typed, output = shlex.split(line, comments=True), "", None
    if words[0] == "echo":
        typed, words = words[1] + "\n", words[words.index("|") + 1 :]
    end = next((n for n, word in enumerate(words) if word in (">", "|", "&")), len(words))
    if ">" in words[end : end + 1]:
        output = Path(words[end + 1])
    words = words[1:end]
    rounds = words[words.index("--rounds") + 1] if "--rounds" in words else 0
    if words[:1] in (["serve"], ["host"]) or int(rounds) > MOST_ROUNDS:
        context = click.Context(cardhall)
        command = cardhall
        while isinstance(command, click.Group):
            name, *words = words
            command = command.get_command(context, name)
        command.make_context(name, words, context)
        return
    result = CliRunner().invoke(cardhall, words, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"
    if output:
        output.write_bytes(result.stdout_bytes)


def follow(page, home):
    names = {"__name__": "example"}
    for kind, text in blocks(page, "python", "pycon", "sh", "bash", "console", "toml"):
        if kind == "toml":
            load_toml(text, home)
        elif kind in ("python", "pycon"):
            run_python(text, names)
        else:
            for line in commands(kind, text):
                run_line(line)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCE.sub("", page.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    prose = FENCE.sub("", page.read_text("utf-8"))
    for link in re.findall(r"""(?:\]\(|src=")(?![a-z]+:)([^)"\s]+)""", prose):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@each_page
def test_the_examples_run(page, home, reader):
    follow(page, home)


def test_the_guides_evening_runs(tmp_path, run, monkeypatch):
    lines = "".join(text for _, text in blocks(ROOT / "docs/guide/host.md", "sh")).splitlines()
    serve, *later = (shlex.split(line)[1:] for line in lines)
    assert serve[0] == "serve"
    # Of two values for an option, the later holds.
    with Server(tmp_path, *serve[1:], "--host", "127.0.0.1", "--web", 0) as server:
        monkeypatch.setenv("CARDHALL_HOME", str(server.home))
        results = [run(*words) for words in later if words[0] == "host"]
        assert server.url in results[0].stdout
    assert [result.stderr for result in results if result.exit_code] == []


def test_the_guide_is_short_and_has_a_picture_on_each_page():
    texts = [page.read_text("utf-8") for page in GUIDE]
    assert 0 < len(" ".join(texts).split()) <= 8000
    assert all("](../pictures/" in text for text in texts)


def test_every_page_and_picture_is_linked_to():
    linked = {
        (page.parent / link).resolve()
        for page in PAGES
        for link in re.findall(r"\]\(([\w./-]+)", page.read_text("utf-8"))
    }
    assert {path.resolve() for path in (ROOT / "docs").rglob("*.*")} - linked == set()


@each_page
def test_the_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("python", ">>> 1 + 1\n3"),
        ("python", "from cardhall import shuffle"),
        ("sh", "cardhall play vegas-stripe"),
        ("sh", "cardhall serve --prot 22"),
        ("console", "$ cardhall replay missing.toml --check"),
        ("toml", "[shoe]\ndecks = 0"),
        ("toml", 'felt = "grene"'),
        ("toml", "[pace]\ndeal_ms = -1"),
        ("toml", '[[hand]]\npreset = "vegas-strip"\nbets = [10]\ncards = "A 9 K 7"\nnet = [10]'),
    ],
)
def test_a_wrong_example_is_caught(kind, text, tmp_path, home, reader):
    (page := tmp_path / "page.md").write_text(f"```{kind}\n{text}\n```\n")
    with pytest.raises((AssertionError, ImportError, CardhallError, click.UsageError)):
        follow(page, home)


def test_a_broken_link_is_caught(tmp_path):
    (page := tmp_path / "page.md").write_text("# A b\n[1](#a-b) [2](#c) [3](page.md) [4](x.md)")
    assert list(broken_links(page)) == ["#c", "x.md"]
