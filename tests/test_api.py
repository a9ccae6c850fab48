import json
import os
import subprocess
import sys

import pytest

import cardhall
from cardhall import CardhallError, IllegalMove, OutOfCards, deal, load_preset
from cardhall.settings.presets import Presets
from tests.pages import ROOT
from tests.terminal import CARDHALL, environment


def test_the_docs_name_the_whole_public_surface():
    page = (ROOT / "docs/reference/python.md").read_text("utf-8").partition("## The public API")[2]
    members = [name for kind in (cardhall.Preset, cardhall.Round) for name in vars(kind)]
    for name in [*cardhall.__all__, *members]:
        assert name.startswith("_") or f"`{name}" in page
    assert all(getattr(cardhall, name).__name__ == name for name in cardhall.__all__)
    assert not hasattr(cardhall, "resolve")


def test_playing_a_round_loads_neither_textual_nor_numpy():
    code = (
        "import sys, cardhall\n"
        "assert 'cardhall.api' not in sys.modules\n"
        "cardhall.deal('vegas-strip'), cardhall.deal('doudizhu').apply('bid 3')\n"
        "assert not {'textual', 'numpy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_21_after_a_split_is_not_a_natural():
    round = deal("vegas-strip", bet=10, cards="A 9 A 9 K Q")
    round.apply("split")
    assert (round.net, round.moves, round.turn) == ([20], ["split"], None)


def test_half_chips_are_exact():
    assert deal("vegas-strip", bet=25, cards="A 9 K 7").net == [37.5]


@pytest.mark.parametrize("name", Presets().names())
def test_every_preset_plays_repeatably_and_gives_out_only_plain_data(name):
    def play():
        round = deal(name, seed=3)
        told = [round.view()]
        while not round.over:
            told += [round.legal_moves(), round.net]
            round.apply(round.legal_moves()[-1 if round.moves == [] else 0])
        return [*told, round.view(), round.moves, round.net, load_preset(name).rules]

    told = play()
    assert told == play() and told[-2]
    assert repr(json.loads(json.dumps(told))) == repr(told)


def test_a_view_leaves_hidden_cards_out():
    assert deal("vegas-strip", cards="Ah 9d 7s Kc").view() == {
        "dealer": {"cards": ["9d"], "total": 9, "soft": False},
        "hands": [{"cards": ["Ah", "7s"], "total": 18, "soft": True}],
        "active": 0,
    }
    round = deal("doudizhu", seed=1)
    assert round.view(1)["kitty"] == [] and len(round.view(1)["hand"]) == 17
    round.apply("bid 3")
    round.apply(lead := round.legal_moves()[0])
    assert round.view(1)["to_beat"] == lead and len(round.view(1)["kitty"]) == 3


def test_a_refused_move_changes_nothing():
    round = deal("vegas-strip", cards="T 9 6 8")
    for move, error in [("split", IllegalMove), ("fold", IllegalMove), ("hit", OutOfCards)]:
        with pytest.raises(error):
            round.apply(move)
    round.apply("stand")
    assert (round.moves, round.net) == (["stand"], [-10])
    with pytest.raises(IllegalMove, match="over"):
        round.best_move()


@pytest.mark.parametrize(
    ("attempt", "said"),
    [
        (lambda: deal("vegas-strip", bet=7), "outside the table's limits"),
        (lambda: deal("match", bet=10), "takes no bets"),
        (lambda: deal("doudizhu", cards="3 4 5"), "too few cards"),
        (lambda: deal("single-deck", cards="As As K K"), "2 copies of As"),
        (lambda: deal("vegas-strip", cards="A X"), "is not a card"),
        (lambda: load_preset("missing.toml"), "missing.toml"),
        (lambda: load_preset("classic", {"shoe.deks": 2}), "decks"),
        (lambda: load_preset("classic", {"stakes.min": 10**6}), "stakes.min"),
        (lambda: load_preset("classic", {"game": "doudizhu"}), "its own game"),
    ],
)
def test_bad_input_is_named(attempt, said):
    with pytest.raises(CardhallError, match=said):
        attempt()


def test_a_web_visitor_is_a_guest_whose_folder_is_thrown_away(tmp_path):
    """Speaks textual-serve's side of the pipes: a type, a length and a payload."""
    (scratch := tmp_path / "scratch").mkdir()
    web = {"TEXTUAL_DRIVER": "textual.drivers.web_driver:WebDriver", "TMPDIR": str(scratch)}
    web |= {"TERM": "xterm", "COLORTERM": ""}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(CARDHALL, env=environment(tmp_path / "host", **web), **pipes) as app:
        screen = b""
        while b"Vegas Strip" not in screen:
            screen += (more := os.read(app.stdout.fileno(), 65536))
            assert more
        assert list(scratch.glob("*/cardhall.db"))
        assert b"48;2;" in screen, "a browser has every colour, whatever the server's terminal has"
        app.communicate(b'M\0\0\0\x0f{"type":"quit"}', timeout=20)
    assert app.returncode == 0
    assert list(tmp_path.rglob("*")) == [scratch]
