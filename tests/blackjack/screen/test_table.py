"""The blackjack table, played by keyboard and by mouse."""

import asyncio
import re
import sqlite3
from contextlib import closing

import pytest
from textual import events

from cardhall.blackjack.screen.bet_slider import BetSlider
from cardhall.settings.presets import Presets
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import RepeatGuard
from tests.support import audit, open_hall, preset, sit, store_hands
from tests.ui.deals import ELEVEN_CARDS, FOUR_HANDS
from tests.ui.driving import (
    SIZES,
    click,
    lines,
    make_app,
    place_of,
    press,
    see,
    send_key,
    settle,
    stored_moves,
    text,
)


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
        assert stored_moves(home) is None


async def test_a_key_skips_the_deal_and_decides_nothing(home):
    app = make_app(home, cards="T 9 6 8", pace__deal_ms=10_000)
    async with app.run_test() as pilot:
        await press(pilot, "enter")
        assert "hard 16" not in text(app)
        await press(pilot, "h")
        assert ("You · hard 16" in text(app), stored_moves(home)) == (True, [])


async def test_a_key_that_shows_the_chart_does_not_skip_the_deal(home):
    app = make_app(home, cards="T 9 6 8", pace__deal_ms=10_000)
    async with app.run_test() as pilot:
        await press(pilot, "enter g escape")
        assert "hard 16" not in text(app)
        await press(pilot, "space")
        assert "You · hard 16" in text(app)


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
            send_key(app, "h", at=time)
            # Presses that far apart each find the table at rest.
            if time == 0 or times[-1] >= 1:
                await settle(pilot)
        await settle(pilot)
        # A press that waits to be sure is taken before any timer that is set after it.
        later = asyncio.Event()
        app.screen.pane.set_timer(RepeatGuard.WAIT, later.set)
        await later.wait()
        await settle(pilot)
        assert stored_moves(home) == ["hit"] * hits


async def test_a_doubled_enter_that_opens_the_table_stakes_nothing(home):
    app = make_app(home, table=None, pace__repeat_guard=True)
    async with app.run_test() as pilot:
        await settle(pilot)
        for time in (100, 100.12):
            send_key(app, "enter", at=time)
            await settle(pilot)
        assert "Choose your bet" in text(app) and stored_moves(home) is None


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
    ("cards", "keys", "totals", "shown"),
    [
        (FOUR_HANDS, "enter p p p d h h s", ["20", "17", "18", "8"], 11),
        (ELEVEN_CARDS, "enter" + " h" * 9, ["17"], 12),
    ],
)
async def test_a_resize_in_mid_hand_keeps_every_hand_in_view(home, cards, keys, totals, shown):
    app = make_app(home, cards=cards)
    async with app.run_test() as pilot:
        await press(pilot, keys)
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
        start=nav.Sit(Presets(home.presets).load(str(path))),
    )
    async with app.run_test(notifications=True) as pilot:
        await press(pilot, "enter")
        path.write_text('payout.blackjack = "2:1"')
        await press(pilot, "s enter")
        assert "Blackjack! +20" in text(app)
        path.write_text('payout.blackjak = "5:1"')
        await see(pilot, "The old rules stay in force")
        await press(pilot, "enter")
        assert all(words in text(app) for words in ("Round 3", "Blackjack! +20"))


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
        await sit(open_hall(home))
        await press(pilot, "s")
        assert "opened in another window" in text(first)
        assert audit(home.database) == 0


async def test_the_bell_rings_for_a_turn_and_a_win(home):
    app, rings = make_app(home, cards="5 9 6 8 2 7", sound__bell=True), []
    app.bell = lambda: rings.append(len(stored_moves(home)))
    async with app.run_test() as pilot:
        await press(pilot, "enter h h s")
    assert rings == [0, 3]


async def test_chips_and_points_are_not_mixed_when_the_rules_change(home):
    (path := home.config.parent / "mine.toml").write_text("")
    app = make_app(home, Presets().load(str(path)), ["T 9 7 T", "T 9 K 9"])
    async with app.run_test(notifications=True) as pilot:
        await press(pilot, "enter")
        path.write_text('extends = "classic"')
        await see(pilot, "New rules apply")
        app.clear_notifications()
        await settle(pilot)
        assert "990" in text(app)
        await press(pilot, "s enter s")
        assert all(words in text(app) for words in ("You 1 · Dealer 0", "1 round"))


async def test_at_the_usual_pace_each_enter_after_a_result_deals(home):
    app = make_app(home, cards="A 9 K 7  " * 4, paced=True)
    async with app.run_test() as pilot:
        for number in range(1, 5):
            send_key(app, "enter", at=0.4 * number)
            await see(pilot, f"▲ {15 * number}")
    assert audit(home.database) == 4


async def test_at_the_usual_pace_a_key_that_hurries_the_dealer_does_not_deal_again(home):
    app = make_app(home, cards="T 2 9 2 2 2 2 2 2 3", paced=True, pace__deal_ms=10_000)
    async with app.run_test() as pilot:
        await press(pilot, "enter space s enter")
        assert all(words in text(app) for words in ("Round 1", "Win +10", "enter Deal"))


async def test_the_cut_card_and_the_shuffle_are_shown_before_the_next_bet(home):
    table = preset(shoe__decks=1, shoe__penetration=0.15)
    async with make_app(home, table, "T 9 T 9  K 8 K 9").run_test() as pilot:
        await press(pilot, "enter s")
        assert "cut card" not in text(pilot.app)
        await press(pilot, "enter")
        assert "The cut card is out" in text(pilot.app)
        await press(pilot, "s")
        assert all(words in text(pilot.app) for words in ("shuffled", "enter Deal", "Win +10"))


@pytest.mark.parametrize("size", SIZES.values())
@pytest.mark.parametrize("balance", [10**6, 10**11, 10**15])
async def test_a_large_bankroll_is_shown_whole(home, size, balance):
    store_hands(home, "T 9 T 9", [10])
    with closing(sqlite3.connect(home.database)) as store, store:
        store.execute("UPDATE bankrolls SET balance = ?", [100 * (balance - 500)])
    async with make_app(home, cards="T 9 T 9").run_test(size=size) as pilot:
        await press(pilot, "end enter s")
        assert re.search(f"[ │]{balance:,}[ │]", text(pilot.app))
        await press(pilot, "escape")
        assert re.search(f"0.26% +{balance:,} ", text(pilot.app))


@pytest.mark.parametrize("keys", ["р ы", "Р Ы", "η σ", "H S"])
async def test_letter_keys_work_on_other_layouts(home, keys):
    async with make_app(home, cards="2 9 3 8 4").run_test() as pilot:
        await press(pilot, f"enter {keys}")
    assert stored_moves(home) == ["hit", "stand"]


async def test_a_letter_that_is_on_no_known_key_gets_a_notice(home):
    async with make_app(home).run_test(notifications=True) as pilot:
        await pilot.press("好")
        await see(pilot, "input method off")


async def test_a_locked_store_is_said_and_keys_pressed_meanwhile_decide_nothing(home):
    async with make_app(home, cards=ELEVEN_CARDS).run_test() as pilot:
        await press(pilot, "enter")
        with closing(sqlite3.connect(home.database)) as other:
            other.execute("BEGIN IMMEDIATE")
            await pilot.press("h")
            await see(pilot, "Waiting to store")
            await pilot.press("h", "h", "question_mark")
            await see(pilot, "The aim")
        await press(pilot, "escape")
        assert "Waiting" not in text(pilot.app)
    assert stored_moves(home) == ["hit"]


async def test_a_first_hand_that_ends_at_the_deal_offers_the_recent_hands(home):
    async with make_app(home, cards="As 9d Kh 7c").run_test() as pilot:
        assert "tab recent" not in text(pilot.app)
        await press(pilot, "enter")
        assert "Blackjack! +15" in text(pilot.app) and "tab recent" in text(pilot.app)
