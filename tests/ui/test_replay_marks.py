"""What a replay says of moves and cards that need a word of explanation."""

import re

from textual import events

from cardhall.core.cards import parse_cards
from cardhall.core.game import Deal
from cardhall.core.record import HandRecord
from cardhall.formats.browse import ListedHands
from cardhall.formats.hand_line import LONGEST, read_line, write_line
from cardhall.ui import navigation as nav
from tests.support import preset, store_hands
from tests.ui.driving import make_app, press, see, settle, text


def replay_of(home, cards, moves, seen="", automatic=()):
    deal = Deal(preset("double-deck").rules, parse_cards(cards), [10], seen=parse_cards(seen))
    record = HandRecord("double-deck", deal, moves, automatic=frozenset(automatic))
    return make_app(home, None, start=nav.OpenReplay(ListedHands([read_line(write_line(record))])))


async def test_a_long_shared_line_can_be_pasted_into_the_history(home):
    deal = Deal(preset("double-deck").rules, parse_cards("T 2 2 T 9"), [10])
    line = write_line(HandRecord("double-deck", deal, ["stand"]))
    async with make_app(home, None, start=nav.OpenHistory()).run_test() as pilot:
        await settle(pilot)
        await press(pilot, "o")
        pilot.app.post_message(events.Paste(line.rjust(LONGEST)))
        await settle(pilot)
        await press(pilot, "enter")
        await see(pilot, "Replay")


async def test_a_move_that_beat_the_chart_is_told_with_the_charts(home):
    async with replay_of(home, "T 2 2 T 9", ["stand"], "2 3 4 5 6 " * 3).run_test() as pilot:
        await see(pilot, "✓ Stand. The chart says Hit")
        assert "✗" not in text(pilot.app)


async def test_an_automatic_move_gets_no_verdict(home):
    async with replay_of(home, "4 T 2 T 3", ["hit", "stand"], automatic=[1]).run_test() as pilot:
        await see(pilot, "✓ Hit")
        await press(pilot, "right")
        assert "Stand (by the clock or autoplay)" in text(pilot.app)
        assert re.search("Stand +auto", text(pilot.app)) and "✗" not in text(pilot.app)


async def test_practice_names_its_invented_cards_and_keeps_to_them(home):
    store_hands(home, "5 6 2 T 4", [(10, "stand")])
    tries = []
    async with make_app(home, None, start=nav.OpenStoredHand()).run_test() as pilot:
        for _ in range(3):
            await press(pilot, "p h")
            assert "hard 11" in text(pilot.app) and "Invented" not in text(pilot.app)
            await press(pilot, "h")
            tries.append(re.search(r"Invented cards: \w+[♠♥♦♣]", text(pilot.app))[0])
            await press(pilot, "escape")
    assert len(set(tries)) == 1
