"""The blackjack table, played by keyboard and by mouse."""

import asyncio

import pytest
from textual import events

from cardhall.ui.offers import RepeatGuard
from cardhall.ui.widgets.bet_slider import BetSlider
from tests.support import audit, preset
from tests.ui.deals import ELEVEN_CARDS, FOUR_HANDS
from tests.ui.driving import SIZES, click, lines, make_app, place_of, press, see, settle, text


def moves(app):
    return list(app.screen.table.play.round.moves)


async def test_the_first_hand_is_two_keys_from_the_start(home):
    async with make_app(home, None, "T 9 T 9").run_test() as pilot:
        await press(pilot, "enter enter")
        await see(pilot, "You · hard 20")


async def test_a_round_by_keyboard_and_the_bet_is_remembered(home):
    app = make_app(home, cards="5 9 6 8 T  T 9 7 T")
    async with app.run_test() as pilot:
        await press(pilot, "4 0 enter d")
        assert all(words in text(app) for words in ("Win +80", "1,080", "▲ 80", "21 v 17"))
        await press(pilot, "enter")
        assert "◉ 40" in text(app)
    async with make_app(home).run_test() as pilot:
        await press(pilot, "s")
        assert "Lose −40" in text(pilot.app)
        assert pilot.app.screen.query_one(BetSlider).bet == 40


async def test_a_round_by_mouse_from_the_lobby_and_back(home):
    app = make_app(home, None, "T A 6 8 5")
    async with app.run_test() as pilot:
        await settle(pilot)
        for words in ("Atlantic City", "Atlantic City", "Deal", "Decline", "Split"):
            await click(pilot, words)
        assert "Only two cards of equal value can split" in text(app)
        await click(pilot, "Hit")
        await click(pilot, "21 v 19")
        assert "Replay: Atlantic City" in text(app)
        for words in ("back", "back"):
            await click(pilot, words)
        assert "1,010" in text(app)


@pytest.mark.parametrize(
    ("keys", "bet"),
    [
        ("right right left", 15),
        ("left", 10),
        ("pageup pageup pagedown", 60),
        ("end", 500),
        ("end home", 10),
        ("1 2 5", 125),
        ("1 2 5 backspace 0", 120),
        ("９ ９ ９", 500),
    ],
)
async def test_the_slider_by_keys(home, keys, bet):
    async with make_app(home).run_test() as pilot:
        await pilot.press(*keys.split())
        assert pilot.app.screen.query_one(BetSlider).bet == bet


async def test_the_slider_by_click_drag_and_wheel_stays_within_the_bankroll(home):
    async with make_app(home, "five-card").run_test() as pilot:
        await settle(pilot)
        slider, (x, y) = pilot.app.screen.query_one(BetSlider), place_of(pilot.app, "●")
        await pilot.click(offset=(x + 30, y))
        assert slider.bet == 60
        await pilot.mouse_down(offset=(x, y))
        await pilot.hover(offset=(79, y - 3))
        await pilot.mouse_up(offset=(79, y - 3))
        assert slider.bet == 100
        pilot.app.post_message(events.MouseScrollDown(None, x, y, 0, 0, 0, False, False, False))
        await settle(pilot)
        assert slider.bet == 90


async def test_a_typed_bet_that_is_not_allowed_is_not_dealt(home):
    async with make_app(home).run_test() as pilot:
        await press(pilot, "2 3 enter")
        assert "The nearest bet is 25" in text(pilot.app)
        assert pilot.app.screen.table.play is None


async def test_a_key_skips_the_deal_and_decides_nothing(home):
    app = make_app(home, cards="T 9 6 8", pace__deal_ms=10_000)
    async with app.run_test() as pilot:
        await press(pilot, "enter")
        assert "hard" not in text(app)
        await press(pilot, "h")
        assert ("You · hard 16" in text(app), moves(app)) == (True, [])


async def test_the_result_is_not_given_away_before_its_cards(home):
    app = make_app(home, cards="A 9 K 8", pace__deal_ms=10_000)
    async with app.run_test() as pilot:
        await press(pilot, "enter")
        assert (audit(home.database), "990" in text(app), "+15" in text(app)) == (1, True, False)


@pytest.mark.parametrize(
    ("times", "hits"),
    [([0, 0.08], 1), ([0, 0.5, 0.53, 0.56, 0.59], 1), ([0, 0.4], 2), ([0, 1, 2], 3)],
    ids=["doubled", "held", "quick", "slow"],
)
async def test_a_held_or_doubled_key_hits_once(home, times, hits):
    app = make_app(home, cards=ELEVEN_CARDS, pace__repeat_guard=True)
    async with app.run_test() as pilot:
        await press(pilot, "enter")
        for time in times:
            key = events.Key("h", "h")
            key.time = time
            app.screen.pane.on_key(key)
        await asyncio.sleep(2 * RepeatGuard.WAIT)
        await settle(pilot)
        assert moves(app) == ["hit"] * hits


@pytest.mark.parametrize(
    ("cards", "keys", "question", "result"),
    [
        ("T A 9 K", "y", "Insurance for 5?", "insurance +10"),
        ("A A K Q", "y", "Even money?", "Even money +10"),
        ("T K 6 A", "r", "Surrender now", "Surrender −5"),
    ],
)
async def test_prompts(home, cards, keys, question, result):
    table = preset(player__surrender="early" if keys == "r" else "late")
    async with make_app(home, table, cards).run_test() as pilot:
        await press(pilot, "enter")
        assert question in text(pilot.app)
        await press(pilot, keys)
        assert result in text(pilot.app)


async def test_game_over_and_a_fresh_start(home):
    async with make_app(home, "five-card", "T K 7 Q").run_test() as pilot:
        await press(pilot, "end enter s")
        assert "Game over" in text(pilot.app)
        await press(pilot, "enter enter")
        assert "Round 2" in text(pilot.app)


async def test_leaving_a_game_for_points_announces_the_winner(home):
    async with make_app(home, "classic", ["T 9 K 9", "9 K 9 8"]).run_test() as pilot:
        await press(pilot, "enter s enter s escape")
        assert "You win, 2 to 1." in text(pilot.app)


@pytest.mark.parametrize(
    ("cards", "keys", "totals"),
    [
        (FOUR_HANDS, "enter p p p d h h s", ["20", "17", "18", "8"]),
        (ELEVEN_CARDS, "enter" + " h" * 9, ["17"]),
    ],
)
async def test_a_resize_in_mid_hand_keeps_every_hand_in_view(home, cards, keys, totals):
    app = make_app(home, cards=cards)
    async with app.run_test() as pilot:
        await pilot.press(*keys.split())
        shown = len(app.screen.pane.view.showing)
        for size in SIZES.values():
            await pilot.resize_terminal(*size)
            await settle(pilot)
            assert all(f"hard {total}" in text(app) for total in totals)
            assert sum(map("\n".join(lines(app)[1:]).count, "♠♥♦♣")) >= shown
        await pilot.resize_terminal(39, 15)
        await see(pilot, "at least")


async def test_a_saved_preset_applies_from_the_next_round_and_a_broken_one_does_not(home, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('payout.blackjack = "none"')
    app = make_app(
        home,
        None,
        ["T 9 9 8", "A 9 K 7 A 9 K 7"],
        start=lambda app: app.sit(app.session.presets.load(str(path))),
    )
    async with app.run_test(notifications=True) as pilot:
        await press(pilot, "enter")
        path.write_text('payout.blackjack = "2:1"')
        await press(pilot, "s enter")
        assert "Blackjack! +20" in text(app)
        path.write_text('payout.blackjak = "5:1"')
        await see(pilot, "The old rules stay in force")
        await press(pilot, "enter")
        assert app.screen.table.play.round.net == [2000]


async def test_the_coach_answers_on_request_and_not_when_off(home):
    async with make_app(home, cards="T T 6 7").run_test() as pilot:
        await press(pilot, "enter")
        assert "%" not in text(pilot.app)
        await press(pilot, "c")
        assert "▸ Surrender" in text(pilot.app)
    async with make_app(home, aids__coach="off").run_test() as pilot:
        await press(pilot, "c")
        assert ("hard 16" in text(pilot.app), "Coach" in text(pilot.app)) == (True, False)


async def test_the_count_leaves_the_hole_card_out_until_it_is_turned(home):
    async with make_app(home, cards="T 9 9 5 6", aids__count=True).run_test() as pilot:
        await press(pilot, "enter")
        assert "Run −1" in text(pilot.app)
        await press(pilot, "s")
        assert "Run +1" in text(pilot.app)


async def test_the_window_that_lost_the_table_says_so(home):
    first = make_app(home, cards="T 9 9 8")
    async with first.run_test() as pilot:
        await press(pilot, "enter")
        make_app(home).session.sit(preset())
        await press(pilot, "s")
        assert "opened in another window" in text(first)
        assert audit(home.database) == 0


async def test_the_bell_rings_for_a_turn_and_a_win(home):
    app, rings = make_app(home, cards="5 9 6 8 2 7", sound__bell=True), []
    app.bell = lambda: rings.append(len(moves(app)))
    async with app.run_test() as pilot:
        await press(pilot, "enter h h s")
    assert rings == [0, 3]


async def test_chips_and_points_are_not_mixed_when_the_rules_change(home):
    app = make_app(home, cards=["T 9 7 T", "T 9 K 9"])
    async with app.run_test() as pilot:
        await press(pilot, "enter")
        app.screen.table.change_rules(preset("classic"))
        await settle(pilot)
        assert "990" in text(app)
        await press(pilot, "s enter s")
        assert all(words in text(app) for words in ("You 1 · Dealer 0", "1 round", "next seal"))
