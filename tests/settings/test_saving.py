"""Saving changes a person's file as they would have changed it."""

import tomllib

import pytest

from cardhall.core.errors import CardhallError
from cardhall.settings.keys import build, values_of
from cardhall.settings.preferences import read_preferences, save_preferences
from cardhall.settings.preset_files import save_over
from cardhall.settings.presets import Presets
from tests.support import save

WRITTEN = """# Ann's settings
Theme   = 'light'   # for daytime

# How fast
[pace]
bot_ms = "1,000"
typo = 1

# Help
[aids]
count = true
"""


@pytest.mark.parametrize(
    ("changes", "old", "new"),
    [
        ({"theme": "retro"}, "'light'", '"retro"'),
        ({"aids.count": False}, "true", "false"),
        ({"pace.deal_ms": 5}, "typo = 1\n", "typo = 1\ndeal_ms = 5\n"),
        ({"name": "小明"}, "daytime\n", 'daytime\nname = "小明"\n'),
        ({"bots.seats": 2}, "true\n", "true\n\n[bots]\nseats = 2\n"),
        ({"bots.seats": 0, "pace.bot_ms": 1000}, "", ""),
    ],
)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_only_the_changed_line_changes(home, changes, old, new, encoding, newline):
    path = save(home.settings, WRITTEN.replace("\n", newline).encode(encoding))
    save_preferences(path, changes)
    assert path.read_bytes().decode(encoding) == WRITTEN.replace(old, new).replace("\n", newline)
    assert list(home.config.iterdir()) == [path]


@pytest.mark.parametrize(
    "content",
    [
        "",
        "# nothing yet",
        "pace.bot_ms = 7\nname = 'A'\npace.result_ms = 8",
        "pace = {bot_ms = 7}",
        '"pace.deal_ms" = 7',
        "[PACE]\nDeal_MS = -1",
        "[pace]\nrepeat_guard\u3000= False",
        "# first\n[keys]\nhit = 'shift+j'\n\n[[x]]\n[sound]\n[[x]]",
        "# about x\n\n# more\n[[x]]",
    ],
)
def test_a_change_is_saved_however_the_file_is_laid_out(home, content):
    changes = {"pace.deal_ms": 5, "theme": "retro", "keys.hit": "j"}
    before = read_preferences(save(home.settings, content))[0]
    save_preferences(home.settings, changes)
    assert read_preferences(home.settings)[0] == before.changed(changes)
    assert home.settings.read_text().count("#") == content.count("#")


def test_a_file_without_comments_holds_only_what_differs(home):
    save_preferences(home.settings, {"name": "Ann", "aids.count": True, "bots.seats": 0})
    assert home.settings.read_text() == 'name = "Ann"\n\n[aids]\ncount = true\n'
    save_preferences(home.settings, {"aids.count": False})
    assert tomllib.loads(home.settings.read_text()) == {"name": "Ann"}


@pytest.mark.parametrize("content", ["pace = 3", "pace = 'fast'", "pace = true", "[[pace]]"])
def test_a_key_in_the_way_is_not_written_over(home, content):
    with pytest.raises(CardhallError, match=r"pace\.deal_ms cannot be set"):
        save_preferences(save(home.settings, content), {"pace.deal_ms": 5})
    assert home.settings.read_text() == content


@pytest.fixture
def edit(home):
    """Opens a preset, lets its file change meanwhile, and saves a larger minimum bet."""

    def edit(meanwhile):
        path = save(home.presets / "mine.toml", 'extends = "european"\nshoe.decks = 2')
        own = Presets(home.presets).load("mine")
        save(path, meanwhile)
        rules = build(type(own.rules), values_of(own.rules) | {"stakes.min": 50})
        return save_over(Presets(home.presets), own, rules)

    return edit


def test_saving_a_preset_keeps_what_was_written_meanwhile(edit):
    saved = edit('# Fridays\nextends = "European"\n[stakes]\nmin = 20  # chips\nmax = 900\n')
    text = saved.files[0].read_text()
    assert text == '# Fridays\nextends = "European"\n[stakes]\nmin = 50  # chips\nmax = 900\n'


@pytest.mark.parametrize(
    ("meanwhile", "why"),
    [
        ("name = Friday", "in quotes"),
        (b'name = "caf\xe9"', "save the file as UTF-8"),
        ("shoe.decks = 99", "found 99"),
        ("stakes.max = 20", "above stakes.max"),
        ('game = "doudizhu"', "doudizhu"),
    ],
)
def test_a_preset_that_cannot_take_the_change_is_left_alone(edit, home, meanwhile, why):
    with pytest.raises(CardhallError, match=f"(?s)Not saved.*{why}"):
        edit(meanwhile)
    content = meanwhile if isinstance(meanwhile, bytes) else meanwhile.encode()
    assert (home.presets / "mine.toml").read_bytes() == content
