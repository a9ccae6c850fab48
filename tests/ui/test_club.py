"""A club's screens: being called to a table, a table's pace, hosting and the standings."""

from cardhall.hall.hall import Sharing
from cardhall.protocol.commands import ShowHand, StartMatch
from cardhall.protocol.messages import Join, OpenTable
from cardhall.protocol.options import NO_CLOCK, TableOptions
from cardhall.settings.actions import ACTIONS
from cardhall.settings.bindings import usable
from cardhall.ui import navigation as nav
from tests.hall.test_club import ann_beats_bo, both_bet
from tests.hall.test_shared import host, join
from tests.support import enter, open_hall, preset, until
from tests.ui.driving import choose, lines, press, see, settle, shared_app, text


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


async def test_the_call_to_look_at_a_hand_ends_with_the_next_deal(home):
    hall, others = open_hall(home, "T 9 T T T 9 K 8 K K K T " * 2, sharing=Sharing()), []

    async def watch(session):
        others.extend(await ann_beats_bo(hall))
        await others[0].send(ShowHand())

    start = nav.OpenTable(Join(1, watch=True))
    async with shared_app(hall, home, watch, start, identity="cy", name="Cy").run_test() as pilot:
        await see(pilot, "Ann shows a hand")
        for who in others:
            await who.send(StartMatch())
        await both_bet(*others)
        await until(lambda: "shows a hand" not in text(pilot.app))
        await press(pilot, "o")
        await see(pilot, "Open the hand that Ann showed")


def opening_a_match(home):
    start = nav.OpenTable(OpenTable(preset("doudizhu"), TableOptions(hands=3)))
    return shared_app(open_hall(home, "", sharing=Sharing()), home, start=start)


async def test_a_match_with_nobody_else_seated_asks_before_it_starts(home):
    async with opening_a_match(home).run_test() as pilot:
        await see(pilot, "once everyone is here")
        await press(pilot, "enter")
        await see(pilot, "Nobody else has sat down")
        await press(pilot, "escape")
        ann = await join(pilot.app.session.live, "Ann")
        assert ann.now.seated
        await see(pilot, "Ann")
        await press(pilot, "enter")
        await see(pilot, "Hand 1 of 3")


async def test_a_match_may_still_be_started_with_bots_alone(home):
    async with opening_a_match(home).run_test() as pilot:
        await see(pilot, "once everyone is here")
        await press(pilot, "enter enter")
        await see(pilot, "Hand 1 of 3")


async def test_the_scores_above_a_table_follow_the_screens_size(home):
    hall = open_hall(home, "T 9 T T T 9 K 8 K K K T", sharing=Sharing())
    start = nav.OpenTable(Join(1, watch=True))
    app = shared_app(hall, home, lambda _: ann_beats_bo(hall), start, identity="cy", name="Cy")
    async with app.run_test(size=(100, 30)) as pilot:
        await see(pilot, "Match over")
        await pilot.resize_terminal(70, 24)
        await until(lambda: "1. " in lines(app)[1])
        await pilot.resize_terminal(100, 30)
        await until(lambda: "1. " not in lines(app)[1])


async def test_a_refusal_goes_when_the_turn_comes(home):
    hall, others = open_hall(home, "T 9 T T T 9 K 8", sharing=Sharing()), []

    async def sit(session):
        others.append(await host(hall, "Ann"))
        await hall.join(session.guest, 1)
        await others[0].bet(10)

    async with shared_app(hall, home, sit).run_test() as pilot:
        await see(pilot, "enter Deal")
        await press(pilot, "enter s")
        await see(pilot, "not your turn")
        await others[0].move("stand")
        await until(lambda: "not your turn" not in text(pilot.app))


async def test_among_friends_a_guest_is_asked_a_matchs_rules_and_not_offered_to_invite(home):
    hall = open_hall(home, "", sharing=Sharing())
    enter(hall, "Cy")
    await until(lambda: hall.presence.told.people)
    async with shared_app(hall, home, overrides={}).run_test() as pilot:
        await see(pilot, "▸ Open a table")
        assert "Invite" not in text(pilot.app)
        await choose(pilot, "Match against bots")
        await press(pilot, "enter")
        await see(pilot, "Which rules?")
        await choose(pilot, "Dou Dizhu")
        await press(pilot, "enter")
        await see(pilot, "Dou Dizhu: a match against bots")
