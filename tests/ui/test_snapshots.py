"""One picture for each behaviour. After a change: `pytest --snapshot-update`, and look at them."""

import pytest

from cardhall.protocol.commands import Say
from cardhall.store import ledger
from cardhall.ui import navigation as nav
from tests.support import preset, store_hands
from tests.ui.deals import (
    BOMB_GAME,
    ELEVEN_CARDS,
    FOUR_HANDS,
    LOSING_GAME,
    THREE_SPOTS,
    WINNING_KEYS,
)
from tests.ui.driving import SIZES, activity, app_beside_ann, choose, make_app, press, settle


@pytest.fixture
def picture(snap_compare, home):
    def compare(keys="", size="usual", app=None, row=None, **options):
        async def play(pilot):
            await settle(pilot)
            if row:
                await choose(pilot, row)
            await press(pilot, keys)

        return snap_compare(
            app or make_app(home, **options), terminal_size=SIZES[size], run_before=play
        )

    return compare


@pytest.fixture
def played(home, monkeypatch):
    """A few hands in the store, with a mistake in the last."""
    monkeypatch.setattr(ledger.time, "time", lambda: 1_780_000_000)
    cards = "As 9d Kh 7c Th 6s 6h Td 9c Ts Qd Kc 9h 5s 5d 6c Td 9s 8c Ah 9d 7s Tc"
    store_hands(home, cards, [50, (25, "hit"), 25, (25, "double"), 25])
    monkeypatch.undo()


def test_betting(picture):
    assert picture("right right right")


@pytest.mark.parametrize("size", SIZES)
def test_a_deal(picture, size):
    assert picture("2 5 enter", size, cards="Ah Ks 7c 9d", aids__coach="always", aids__count=True)


def test_insurance(picture):
    assert picture("enter", cards="Th As 9c 5d")


def test_a_split(picture):
    assert picture("enter p d", cards="8s 6d 8h Tc 3d Kh Qs")


def test_placing_spots_and_side_bets(picture):
    assert picture("b 5 plus 3 5", table="downtown")


@pytest.mark.parametrize("size", ["phone", "usual"])
def test_three_spots_with_splits(picture, size):
    assert picture("b 5 b 2 plus plus enter p p h", size, table="downtown", cards=THREE_SPOTS)


def test_house_stakes(picture):
    assert picture("enter p d", table="free-bet", cards="8s 6d 8h Tc 3d Kh 2s")


def test_a_blackjack(picture):
    assert picture("2 5 enter", cards="As 9d Kh 7c")


def test_a_bust(picture):
    assert picture("enter h", cards="Ts 9d 6h 7c Kd")


def test_game_over(picture):
    assert picture("end enter s", table="five-card", cards="Ts Kd 7h Qc")


def test_points_mode(picture):
    assert picture("enter s enter s", table="classic", cards=["Ts 9d Kh 9c", "9s Kd 9h 8c"])


@pytest.mark.parametrize("size", SIZES)
def test_four_split_hands(picture, size):
    assert picture("enter p p p d h h s", size, cards=FOUR_HANDS)


@pytest.mark.parametrize("size", SIZES)
def test_eleven_cards(picture, size):
    assert picture("enter" + " h" * 9, size, cards=ELEVEN_CARDS)


@pytest.mark.parametrize("size", SIZES)
def test_six_bots(picture, size):
    assert picture("enter s", size, table="atlantic-city", cards="Ts", bots__seats=6)


@pytest.mark.parametrize("size", SIZES)
def test_lobby(picture, size):
    assert picture("", size, table=None)


def test_light_theme(picture):
    assert picture("enter", cards="Ah Ks 7c 9d", theme="light")


def test_retro_theme(picture):
    assert picture("enter", cards="Ah Ks 7c 9d", theme="retro")


def test_ascii_without_colour(picture):
    assert picture("enter", cards="Ah Ks 7c 9d", environ={"LANG": "C", "NO_COLOR": "1"})


def test_sixteen_colours(picture):
    assert picture("enter", cards="Ah Ks 7c 9d", environ={"TERM": "xterm"})


def test_history(played, picture):
    assert picture("h", table=None)


def test_replay(played, picture):
    assert picture(start=nav.OpenStoredHand())


def test_editor(picture):
    assert picture("right", row="On soft 17", start=nav.OpenEditor(preset()))


def test_the_editors_text_with_an_error(picture):
    assert picture("up enter end enter down x", start=nav.OpenEditor(preset()))


def test_settings(picture):
    assert picture("left", row="Theme", start=nav.OpenSettings())


def test_shared_table(picture, home):
    async def greet(ann):
        await ann.send(Say("[b]good luck[/b] everyone"))

    assert picture(app=app_beside_ann(home, "vegas-strip", "Ts 9h 6d Kc 7s 9c", greet))


def test_the_end_of_a_match(picture):
    keys = "n left left enter enter s enter s enter s"
    assert picture(keys, table=None, cards="T 9 8 7 K 7 J T " * 3)


def test_help(picture):
    assert picture("question_mark")


def test_palette(picture):
    assert picture("ctrl+p p l a y", table=None)


def test_a_question(picture):
    assert picture("enter", start=nav.OpenSettings())


def test_bidding(picture):
    assert picture("", table="doudizhu", cards=BOMB_GAME)


@pytest.mark.parametrize("size", SIZES)
def test_selecting(picture, size):
    keys = "3 3 4 5 6 7 right"
    assert picture(keys, size, table="doudizhu", cards=BOMB_GAME, aids__tracker=True)


def test_a_bomb(picture):
    assert picture("3 2 2 2 2 enter", table="doudizhu", cards=BOMB_GAME)


@pytest.mark.parametrize("size", SIZES)
def test_the_end_of_a_deal(picture, size):
    assert picture(WINNING_KEYS, size, table="doudizhu", cards=BOMB_GAME)


def test_grabbing(picture):
    assert picture("y", table="doudizhu-grab", cards=LOSING_GAME)


def test_an_open_hand_in_sixteen_colours(picture):
    options = {"aids__auto_pass": False, "environ": {"TERM": "xterm"}}
    assert picture("p p", table="doudizhu-grab", cards=LOSING_GAME, **options)


def test_a_puzzle(picture):
    assert picture("4 4 enter q q", start=activity("puzzles"))
