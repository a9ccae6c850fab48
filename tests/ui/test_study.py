"""The history as a study: entering a hand, finding it, asking what if, and leaks."""

from contextlib import closing
from datetime import date

from cardhall.core.cards import UNKNOWN
from cardhall.settings.actions import ACTIONS
from cardhall.settings.bindings import usable
from cardhall.settings.presets import Presets
from cardhall.ui import navigation as nav
from tests.hall.test_daily import always_stand, finish
from tests.support import Player, audit, open_hall, preset, store_hands
from tests.ui.driving import choose, click, lines, make_app, press, see, text

PEASANT = "2 " + " ".join("3333456789tjqk2br") + " 3 a a 2"


def entering(home, table="european"):
    return make_app(home, None, start=nav.OpenEntry(preset(table)))


async def test_a_hand_is_entered_judged_saved_and_played_another_way(home):
    async with (app := entering(home)).run_test() as pilot:
        await press(pilot, "6 4 u 5 9 h")
        await see(pilot, "Right: Double")
        await press(pilot, "t 8 w 1 2 enter enter")
        await see(pilot, "Replay")
        (entry,) = app.session.archive.page()
        assert (entry.net, entry.imported, str(entry.opening)) == (1200, True, "6 5 v 9")
        await see(pilot, "✓Double +2.")
        await press(pilot, "t")
        await see(pilot, "What if Double: +24. Really: +12.")
        await press(pilot, "escape")
        assert "What if" not in text(app).replace("what if", "")
        await see(pilot, "Right: Double")
    audit(home.database)


async def test_a_hand_is_entered_by_tapping_and_keeps_its_unseen_card_unknown(home):
    async with (app := entering(home, "vegas-strip")).run_test(size=(40, 20)) as pilot:
        for label in (" Q ", " 6 ", " J ", "Hit", " K ", "Not shown", "Save"):
            await click(pilot, label)
        assert app.session.archive.record(1).deal.cards[3] == UNKNOWN


async def test_a_dealers_blackjack_must_fit_the_peek(home):
    async with (app := entering(home, "vegas-strip")).run_test() as pilot:
        await press(pilot, "9 9 a s k")
        await see(pilot, "second card")
        await press(pilot, "u b 5 k enter")
        assert app.session.archive.record(1).moves == ["decline"]


async def test_a_deal_is_entered_from_one_seat_and_solved_near_its_end(home):
    plays = "4 enter 2 enter p p 3 3 3 3 enter p p b r enter p p " + " ".join("456789tjqk")
    async with (app := entering(home, "doudizhu")).run_test() as pilot:
        for key in f"{PEASANT} {plays} enter enter".split():
            await pilot.press(key)
        await see(pilot, "Replay")
        assert [str(row.opening) for row in app.session.archive.page()] == ["1+rocket"]
        await press(pilot, "e")
        assert any("never shown" in each.message for each in app._notifications)


async def test_a_hand_is_noted_starred_and_found_and_only_an_entered_one_is_deleted(home):
    store_hands(home, "8s Td 8h 9c 9s 5d Th 7c 6h", [(10, "stand"), (10, "stand")])
    async with (app := entering(home)).run_test() as pilot:
        await press(pilot, "k k 9 s 8 enter")
        app.post_message(nav.OpenHistory())
        await see(pilot, "K K v 9")
        await press(pilot, "x enter x slash 1 6 v 0 backspace t enter asterisk a o o p s enter")
        assert "9 10 v 5" not in text(app)
        rows = [(str(row.opening), row.note, row.star) for row in app.session.archive.page()]
        assert rows == [("9 10 v 5", "", False), ("8 8 v 10", "oops", True)]


async def test_leaks_are_grouped_priced_and_drilled(home):
    store_hands(home, "6s 6d 5h Tc 2c 6h 5d 4h Td 3c", [(10, "stand"), (10, "stand")])
    async with (app := make_app(home, None, start=nav.OpenLeaks())).run_test() as pilot:
        await see(pilot, "You miss doubles")
        (leak,) = app.screen.list.rows
        assert (leak.times, round(leak.cost, -2)) == (2, 800)
        await press(pilot, "enter")
        await choose(pilot, "Drill it")
        await press(pilot, "enter")
        assert app.screen.place == "drills"


async def test_a_mistake_is_marked_at_the_table_and_one_key_opens_it(home):
    app = make_app(home, cards="2s 6d 3h Tc 6h 9c", aids__mark_mistakes=True)
    async with app.run_test() as pilot:
        await press(pilot, "enter h s")
        await see(pilot, "✗ Best: Hit")
        await press(pilot, "w")
        assert (app.screen.place, app.screen.stop) == ("replay", 1)


async def test_a_finished_daily_deal_lists_its_hands_with_the_right_moves(home):
    with closing((hall := open_hall(home)).database):
        client = await hall.play_daily(guest := hall.register(), "blackjack", date.today())
        await client.at_rest()
        await finish(Player(hall, guest, client), always_stand)
    async with (app := make_app(home, None, start=nav.OpenDaily())).run_test() as pilot:
        await see(pilot, "✗ Stand → ")
        assert " v " in text(app)


def test_no_two_actions_share_a_default_key_in_one_place():
    assert usable({name: action.keys.split(", ") for name, action in ACTIONS.items()})[1] == []


async def test_the_daily_deal_starts_from_its_button(home):
    async with make_app(home, None, start=nav.OpenDaily()).run_test() as pilot:
        await see(pilot, "enter play")
        await click(pilot, "enter play")
        assert pilot.app.screen.place == "blackjack"


async def test_a_mistake_can_be_opened_after_the_rules_change_to_points(home):
    (path := home.config.parent / "mine.toml").write_text("")
    app = make_app(home, Presets().load(str(path)), "2s 6d 3h Tc 6h 9c", aids__mark_mistakes=True)
    async with app.run_test(notifications=True) as pilot:
        await press(pilot, "enter h s")
        await see(pilot, "✗ Best: Hit")
        path.write_text('extends = "classic"')
        await see(pilot, "New rules apply")
        await press(pilot, "w")
        assert app.screen.place == "replay"


async def test_a_wild_card_fills_a_gap_in_an_entered_play_and_an_error_says_what_to_type(home):
    hand = " ".join("334455677") + " 9 t j q k a 2 2"
    async with (app := entering(home, "doudizhu-wild")).run_test(notifications=True) as pilot:
        for key in f"1 {hand} y p p 8 8 9 7 p p p p 3 3 7 7 enter".split():
            await pilot.press(key)
        await see(pilot, "After each wild 7, give the rank")
        await press(pilot, "backspace backspace 3 3")
        await see(pilot, "You: 3 3 (3) (3)")
        assert "After each wild" not in text(app)


async def test_an_entered_plays_verdict_is_shown_whole(home):
    async with (app := entering(home, "doudizhu")).run_test() as pilot:
        for key in (
            "1 " + " ".join("334455667789tjqka") + " 3 2 2 r 3 3 4 4 5 5 6 6 enter"
        ).split():
            await pilot.press(key)
        await see(pilot, "(chain of 4 pairs)")
        assert "…" not in text(app)


async def test_with_no_hands_the_latest_one_leads_to_the_empty_history(home):
    async with make_app(home, None, start=nav.OpenStoredHand()).run_test() as pilot:
        await see(pilot, "No hands yet")


async def test_the_log_names_the_best_move_whole(home):
    app = make_app(home, cards="Ts Td 6h 9c", aids__mark_mistakes=True)
    async with app.run_test() as pilot:
        await press(pilot, "enter s")
        await see(pilot, "✗ → Surrender")


async def test_text_that_has_no_room_is_seen_to_be_cut(home):
    async with make_app(home, None, start=nav.OpenEditor(preset())).run_test() as pilot:
        await choose(pilot, "Side bets")
        assert lines(pilot.app)[-2].rstrip().endswith("…")
