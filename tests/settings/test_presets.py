import json
import re
import sys
import tomllib

import pytest

from cardhall.core.errors import CardhallError
from cardhall.settings.keys import keys_of
from cardhall.settings.presets import Presets
from tests.support import save

CLEAN = """name = "Café"
[shoe]
decks = 6
penetration = 0.5
[player]
insurance = false
double = "9-11"
[dealer]
hole_card = "no-peek"
[payout]
blackjack = "6:5"
[stakes]
bankroll = 2000
"""


@pytest.fixture
def write(home):
    def write(name, content):
        home.presets.mkdir(parents=True, exist_ok=True)
        path = home.presets / f"{name}.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" = ", "\u00a0=\u3000"),
        CLEAN.replace("é", "e\u0301"),
        'game = "ＢＬＡＣＫＪＡＣＫ"\n' + CLEAN,
        CLEAN.replace("= 6", '= " 6 "'),
        CLEAN.replace("= 6", "= 6.0"),
        CLEAN.replace("0.5", '"50%"'),
        CLEAN.replace("0.5", '"0,5"'),
        CLEAN.replace("6:5", "6/5"),
        CLEAN.replace("6:5", " 6 TO 5"),
        CLEAN.replace("6:5", "６：５"),
        CLEAN.replace("no-peek", " No Peek "),
        CLEAN.replace("9-11", "9 – 11"),
        CLEAN.replace("false", "False"),
        CLEAN.replace("false", '"no"'),
        CLEAN.replace("2000", '"2,000"'),
        CLEAN.replace("[shoe]\ndecks", "[Shoe]\nDecks"),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(run, write, saved):
    clean = run("preset", "show", write("clean", CLEAN))
    assert run("preset", "show", write("other", saved)).stdout == clean.stdout
    assert tomllib.loads(clean.stdout)["stakes"]["bankroll"] == 2000


def test_all_of_a_files_errors_come_together_with_their_lines(run, write):
    path = write(
        "bad",
        'decks = 2\n[player]\nsurender = "late"\ndouble = "ani"\n'
        "[shoe]\ndecks = 9\n[stakes]\nmin = 600",
    )
    result = run("preset", "check", path)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.replace(str(path), "F").splitlines() == [
        'F:1: decks: unknown key here; did you mean "decks"? It goes under [shoe]',
        'F:3: player.surender: unknown key; did you mean "surrender"?',
        'F:4: player.double: found "ani"; allowed: "any", "none", or a rising range of hard'
        ' totals, such as "9-11";'
        ' did you mean "any"?',
        'F:6: shoe.decks: found 9; allowed: a whole number from 1 to 8, or "infinite"',
        "F:8: stakes.min: the smallest bet, 600, is above stakes.max, 500;"
        " lower one or raise the other",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('dealer.free_draw = "soft"', '"soft" needs player.max_hands = 1'),
        ('stakes.mode = "points"', '"points" needs payout.blackjack = "none"'),
        ("stakes.bankroll = 5", "5 cannot cover the smallest bet, 10"),
        ('extends = "bad"', "in a cycle: bad → bad"),
        ('extends = "vegas-stirp"', 'did you mean "vegas-strip"?'),
        ('extends = "gone.toml"', "gone.toml: no such file"),
        ('extends = "doudizhu"\ngame = "blackjack"', "only one of its own game"),
        ('game = "poker"', 'found "poker"; allowed: "blackjack", "doudizhu"'),
        ("shoe.decks = true", "found true"),
        ("shoe.decks = 2.5", "found 2.5"),
        ("shoe.penetration = nan", "found nan"),
        ('stakes.max = "1.000"', 'found "1.000"'),
        ('payout.blackjack = "3:0"', 'found "3:0"'),
        ("shoe = 3", "this is a table"),
        ("player.surrender = late", "in quotes"),
        ("name = “x”", "curly quotes"),
        ("[shoe]\n[shoe]", "twice"),
        ('"\\u001b[2J" = 1', "[2j: unknown key"),
        (b'name = "caf\xe9"', "save the file as UTF-8"),
        pytest.param("#" * 1_000_001, "over 1 MB", id="large"),
        pytest.param("a = " + "[" * 100_000, "nested too deeply", id="deep"),
        pytest.param("a" + ".a" * 400_000 + " = 1", "nested too deeply", id="dotted"),
        pytest.param("shoe.decks = " + "9" * 100_000, "thousands of digits", id="decimal"),
        pytest.param("shoe.decks = 0x" + "f" * 100_000, "a huge number", id="hex"),
    ],
)
def test_each_fault_has_its_own_message(run, write, content, message):
    path = write("bad", content)
    result = run("preset", "check", "bad")
    assert result.exit_code == 2
    assert result.stderr.startswith(str(path))
    assert message in result.stderr
    assert "\x1b" not in result.stderr


def test_a_folder_is_not_a_preset(run, tmp_path):
    assert "this is a folder" in run("play", tmp_path).stderr


def test_extends_follows_paths_from_the_file_that_says_it(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "base.toml").write_text('extends = "european"\nshoe.decks = 2')
    (tmp_path / "sub/top.toml").write_text('extends = "../base.toml"')
    rules = Presets().load(str(tmp_path / "sub/top.toml")).rules
    assert (rules.name, rules.shoe.decks, rules.dealer.hole_card) == ("top", 2, "no-peek")


def test_a_preset_may_extend_the_built_in_that_it_hides_but_changes_no_other(write, home):
    write("classic", 'extends = "classic"\nshoe.decks = 3')
    presets = Presets(home.presets)
    assert (presets.load("classic").rules.shoe.decks, presets.load("duel").rules.shoe.decks) == (
        3,
        1,
    )


def test_a_guest_cannot_name_a_file(write, home, tmp_path):
    (tmp_path / "host.toml").write_text("")
    write("sly", f"extends = {json.dumps(str(tmp_path / 'host.toml'))}")
    for reference in (str(tmp_path / "host.toml"), "sly"):
        with pytest.raises(CardhallError, match="there is no preset"):
            Presets(home.presets, paths=False).load(reference)


def test_list_names_a_broken_preset_and_goes_on(run, write):
    write("bad", "=")
    result = run("preset", "list")
    assert result.exit_code == 0
    assert "broken" in result.stdout.splitlines()[-1]


def test_a_new_file_means_the_same_with_every_key_uncommented(run, home):
    assert run("preset", "new", "mine", "--from", "five-card").exit_code == 0
    path, before = home.presets / "mine.toml", run("preset", "show", "mine").stdout
    path.write_text(path.read_text().replace("\n# ", "\n").replace('extends = "five-card"', ""))
    assert run("preset", "show", "mine").stdout == before
    assert "max = 9990" in before


@pytest.mark.parametrize("name", ["../out", "a/b", ".hidden", "con", "", "vegas-strip", "x" * 99])
def test_a_name_is_never_a_path(run, home, name):
    assert run("preset", "new", name).exit_code == 2
    assert not home.config.exists()


def test_new_never_overwrites(run, write):
    path = write("Mine", "# precious")
    assert "exists already" in run("preset", "new", "mine").stderr
    assert path.read_text() == "# precious"


def test_edit_opens_the_editor_and_checks_what_it_leaves(run, write, monkeypatch, tmp_path):
    path, editor = write("mine", ""), tmp_path / "editor.py"
    editor.write_text("import sys; open(sys.argv[-1], 'a').write(sys.argv[1] + '\\n')")
    monkeypatch.setenv("EDITOR", f"{sys.executable} {editor} shoe.decks=2")
    assert "2 decks" in run("preset", "edit", "mine").stdout
    monkeypatch.setenv("VISUAL", f"{sys.executable} {editor} shoe.dekcs=2")
    assert 'did you mean "decks"' in run("preset", "edit", "mine").stderr
    assert "dekcs" in path.read_text()
    assert "is built in" in run("preset", "edit", "european").stderr


def test_the_schema_describes_every_key(run):
    top = json.loads(run("preset", "schema").stdout)["properties"]
    for found in Presets().load_all().values():
        for name in keys_of(type(found.rules)):
            table, _, leaf = name.rpartition(".")
            assert not table or top[table]["properties"][leaf]["description"]
    assert top["player"]["properties"]["max_hands"]["maximum"] == 4


def test_the_list_lines_up_beside_a_wide_name(run, home):
    save(home.presets / "周五之夜.toml", "")
    wide, narrow, *_ = run("preset", "list").stdout.splitlines()
    assert wide.index("6 decks") + 4 == re.search(r"(?<=  )\S", narrow).start()
