"""A club's screens: being called to a table, a table's pace, hosting and the standings."""

from cardhall.hall.hall import Sharing
from cardhall.protocol.commands import ShowHand, StartMatch
from cardhall.protocol.messages import Join
from cardhall.protocol.options import NO_CLOCK, TableOptions
from cardhall.settings.actions import ACTIONS
from cardhall.settings.bindings import usable
from cardhall.ui import navigation as nav
from tests.hall.test_club import ann_beats_bo
from tests.hall.test_shared import host, join
from tests.support import enter, open_hall, until
from tests.ui.driving import lines, press, see, settle, shared_app


def test_no_two_actions_in_one_place_have_the_same_usual_key():
    assert usable({})[0] == {name: action.keys.split(", ") for name, action in ACTIONS.items()}


async def tap(pilot, words):
    await see(pilot, words)
    y, line = next((y, line) for y, line in enumerate(lines(pilot.app)) if words in line)
    await pilot.click(offset=(line.index(words), y))
    await settle(pilot)


async def test_a_new_guest_starts_among_friends_and_one_tap_answers_a_call(home):
    hall = open_hall(home, "", sharing=Sharing())
    enter(hall, "Cy")
    await until(lambda: hall.presence.told.people)
    async with shared_app(hall, home, overrides={}).run_test(size=(40, 16)) as pilot:
        await see(pilot, "▸ Open a table")
        await host(hall, "Di", options=TableOptions(coded=True))
        await host(hall, "Ann", "doudizhu", options=TableOptions(hands=3))
        await see(pilot, "▸ Dou Dizhu with Ann")
        await tap(pilot, "Ann opened")
        await see(pilot, "Waiting for Ann")
        assert pilot.app.calls.table is None


async def test_whoever_is_in_charge_stops_the_clock_and_hands_a_seat_over_by_taps(home):
    hall, others = open_hall(home, "", sharing=Sharing()), []

    async def gather(session):
        others.append(ann := await host(hall, "Ann", options=TableOptions(hands=3)))
        await hall.join(session.guest, 1)
        others.append(await join(hall, "Cy"))
        await ann.send(StartMatch())
        hall.exit(ann.guest, dropped=True)

    async with shared_app(hall, home, gather).run_test() as pilot:
        await tap(pilot, "o options")
        await tap(pilot, "Change the clocks")
        await see(pilot, "Time for a turn")
        await press(pilot, "left left left left enter")
        await tap(pilot, "Ann is away")
        await tap(pilot, "Let a bot play for Ann")
        await press(pilot, "z")
        await see(pilot, "Press z to go on")
        await tap(pilot, "o options")
        await tap(pilot, "Go on")
        await until(lambda: not others[1].now.paused)
        company = others[1].now.company
        assert (company.clocks.turn, company.members[0].state) == (NO_CLOCK, "with_bot")
    await hall.close()


async def test_the_standings_show_a_record_on_the_smallest_screen(home):
    hall = open_hall(home, "T 9 T T T 9 K 8 K K K T", sharing=Sharing())
    await ann_beats_bo(hall)
    async with shared_app(hall, home).run_test(size=(40, 16)) as pilot:
        await settle(pilot)
        pilot.app.post_message(nav.OpenStandings())
        await see(pilot, "Blackjack · This month")
        await tap(pilot, "won 1 of 1")
        await see(pilot, "ahead 1, behind 0")
        await press(pilot, "escape space right")
        await see(pilot, "you are a Novice")


async def test_a_hand_that_someone_shows_opens_with_one_key(home):
    hall, others = open_hall(home, "T 9 T T T 9 K 8 K K K T", sharing=Sharing()), []

    async def watch(session):
        others.extend(await ann_beats_bo(hall))

    app = shared_app(hall, home, watch, identity="cy", name="Cy")
    async with app.run_test() as pilot:
        await settle(pilot)
        app.post_message(nav.OpenTable(Join(1, watch=True)))
        await others[0].send(ShowHand())
        await see(pilot, "Ann shows a hand")
        await press(pilot, "f")
        await see(pilot, "Replay")
